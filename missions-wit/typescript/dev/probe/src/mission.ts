import { type Mission, mission, type Run } from 'runhost-sdk';
import { commands } from './commands.js';
import { faults } from './faults.js';
import { features } from './features.js';
import { fuel } from './fuel.js';
import { groups } from './groups.js';
import { runaways } from './runaways.js';
import { tasks } from './tasks.js';

const cases: Record<string, (run: Run) => Mission> = {
  commands,
  groups,
  ...faults,
  ...features,
  ...fuel,
  ...runaways,
  ...tasks,
};

export default mission((run) => cases[run.params<{ case: string }>().case]?.(run) ?? {});
