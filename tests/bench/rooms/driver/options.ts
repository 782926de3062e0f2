// The command line.

import { parseArgs } from 'node:util';

export const USAGE = `Usage: tests/bench/run [--json] [--only PART] [--earlier BINARY] [--rooms N] [--seconds S]

Finds the most reference rooms that one core holds at 60 ticks and 20 states a second. It takes about six minutes,
and needs two cores that nothing else is using.

  --json            Print one object instead of a table
  --only PART       Measure only runhost, colyseus, floor (bare rapier), costs (sim, opening a room) or scale (larger
                    rooms, a second core); or games (each bundled game, and each transport), which is otherwise
                    left out; repeatable
  --earlier BINARY  Measure another build of runhost too, such as an earlier release
  --rooms N         Try this one count instead of searching, to profile the server. Only for runhost and colyseus
  --seconds S       The length of each trial's window [default: 10]`;

const USUAL_PARTS = ['runhost', 'colyseus', 'floor', 'costs', 'scale'];
const PARTS = [...USUAL_PARTS, 'games'];

function count(flag: string, text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`${flag} takes a whole number from 1, not "${text}"`);
  return Number(text);
}

export function readOptions() {
  const { values } = parseArgs({
    options: {
      help: { type: 'boolean' },
      json: { type: 'boolean' },
      only: { type: 'string', multiple: true, default: USUAL_PARTS },
      earlier: { type: 'string' },
      rooms: { type: 'string' },
      seconds: { type: 'string', default: '10' },
    },
  });
  const unknown = values.only.find((part) => !PARTS.includes(part));
  if (unknown !== undefined) throw new Error(`--only takes one of ${PARTS.join(', ')}, not "${unknown}"`);
  if (values.rooms !== undefined && !values.only.includes('runhost') && !values.only.includes('colyseus')) {
    throw new Error('--rooms is for runhost and colyseus');
  }
  const rooms = values.rooms === undefined ? undefined : count('--rooms', values.rooms);
  return { ...values, rooms, seconds: count('--seconds', values.seconds) };
}

export type Options = ReturnType<typeof readOptions>;
