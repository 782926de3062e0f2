import { type Mission, mission, type Run } from 'runhost-sdk';
import { commands } from './commands.js';
import { faults } from './faults.js';
import { features } from './features.js';

const cases: Record<string, (run: Run) => Mission> = { commands, ...faults, ...features };

export default mission((run) => cases[run.params<{ case: string }>().case]?.(run) ?? {});
