import type { Tone } from './parts.js';
import type { ServerEntry } from './wire.js';

const ONE_TICK_MS = 1000 / 60;
/** The default of `--too-slow-ms`, from which a server refuses rooms. */
const TOO_SLOW_MS = 50;

export interface Load {
  players: number;
  capacity: number;
  rooms: number;
  runs: number;
  reportsWaiting: number;
  worstLatenessMs: number;
  meanLatenessMs: number;
}

/** The load of those that answer: the figures of the others are old. */
export function loadOf(servers: ServerEntry[]): Load {
  const reachable = servers.filter((server) => server.reachable);
  const total = (figure: (keyof Load & keyof ServerEntry) | 'latenessMs') =>
    reachable.reduce((sum, server) => sum + server[figure], 0);
  return {
    players: total('players'),
    capacity: total('capacity'),
    rooms: total('rooms'),
    runs: total('runs'),
    reportsWaiting: total('reportsWaiting'),
    worstLatenessMs: Math.max(0, ...reachable.map(({ latenessMs }) => latenessMs)),
    meanLatenessMs: total('latenessMs') / Math.max(1, reachable.length),
  };
}

export type ServerState = 'ok' | 'draining' | 'unreachable';

export function stateOf({ reachable, draining }: ServerEntry): ServerState {
  if (!reachable) return 'unreachable';
  return draining ? 'draining' : 'ok';
}

export function latenessTone(latenessMs: number): Tone {
  if (latenessMs >= TOO_SLOW_MS) return 'bad';
  return latenessMs >= ONE_TICK_MS ? 'warn' : '';
}
