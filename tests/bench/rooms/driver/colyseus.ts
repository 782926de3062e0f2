// Starts the Colyseus server and its load.

import { join } from 'node:path';
import type { Side } from './trial.ts';

/** Longer than runhost's, for V8 to optimise the hot code. */
const WARM_UP_S = 8;
/** Compiles rapier with the optimising compiler from the start, so that no trial measures its baseline code. */
const SERVER_FLAGS = ['--no-liftoff'];

const script = (name: string) => join(import.meta.dirname, '../colyseus', name);

export const colyseus: Side = {
  name: 'Colyseus',

  async start(stage, { machine, rooms, seconds }) {
    const serve = [process.execPath, ...SERVER_FLAGS, script('server.ts')];
    const server = stage.start(machine.serverCore, serve, { NODE_ENV: 'production' });
    const plan = [await server.listening(), rooms, WARM_UP_S, seconds].map(String);
    return { server, load: stage.start(machine.loadCore, [process.execPath, script('load.ts'), ...plan]) };
  },
};
