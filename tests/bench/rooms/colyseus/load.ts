// What `runhost load` is to runhost: node load.ts URL ROOMS WARM_UP_SECONDS SECONDS

import { setTimeout as sleep } from 'node:timers/promises';
import { INPUTS_PER_S, PACE_SHARE, PLAYERS_PER_ROOM, STATES_PER_S, TICKS_PER_S, type LoadReport } from '../pace.ts';
import { Player, type Seat } from './player.ts';
import type { TickCounts } from './server.ts';

const ROOMS_OPENED_AT_ONCE = 4;

const [url = '', ...numbers] = process.argv.slice(2);
const [roomCount = 1, warmUpS = 0, windowS = 1] = numbers.map(Number);

const rooms = new Map<string, Player[]>();
const players: Player[] = [];
let inputsSent = 0;
const errors: Record<string, number> = {};
const countError = (name: string) => (errors[name] = (errors[name] ?? 0) + 1);

async function ask<Answer>(path: string, request?: RequestInit): Promise<Answer> {
  const response = await fetch(url + path, { ...request, signal: AbortSignal.timeout(15_000) });
  if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
  return (await response.json()) as Answer;
}

const reserveSeat = (how: string) =>
  ask<Seat>(`/matchmake/${how}`, { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' });

async function openRoom(): Promise<void> {
  const first = await reserveSeat('create/reference');
  const others = Array.from({ length: PLAYERS_PER_ROOM - 1 }, () => reserveSeat(`joinById/${first.roomId}`));
  const seats = [first, ...(await Promise.all(others))];
  const joined = await Promise.all(seats.map((seat) => Player.join(url, seat, countError)));
  rooms.set(first.roomId, joined);
  players.push(...joined);
}

/** Spreads the inputs evenly over time, as players who don't share a clock would. */
function keepSendingInputs(): void {
  let [last, due, next] = [performance.now(), 0, 0];
  setInterval(() => {
    const now = performance.now();
    // A load that has fallen behind sends less, which shows in the report, rather than falling further behind.
    due = Math.min(due + ((now - last) / 1000) * INPUTS_PER_S * players.length, players.length * 3);
    last = now;
    for (; due >= 1; due--, inputsSent++) {
      next = (next + 1) % players.length;
      players[next]?.sendInput();
    }
  }, 1);
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const spread = (values: number[]) => ({ min: Math.min(...values), mean: sum(values) / values.length });

async function measure() {
  const before = await ask<TickCounts>('/ticks');
  console.error('measuring');
  const start = performance.now();
  for (const player of players) player.states = player.bytes = 0;
  inputsSent = 0;
  await sleep(windowS * 1000);

  const seconds = (performance.now() - start) / 1000;
  const statesPerS = [...rooms.values()].map((room) => Math.min(...room.map(({ states }) => states)) / seconds);
  const bytesPerPlayerS = sum(players.map(({ bytes }) => bytes)) / players.length / seconds;
  const inputsPerPlayerS = inputsSent / players.length / seconds;
  console.error('measured');
  const after = await ask<TickCounts>('/ticks');

  const serverSeconds = (after.atMs - before.atMs) / 1000;
  const ticksPerS = [...rooms.keys()].map((id) => ((after.byRoom[id] ?? 0) - (before.byRoom[id] ?? 0)) / serverSeconds);
  const keepingPace = ticksPerS.filter(
    (ticks, room) => ticks >= TICKS_PER_S * PACE_SHARE && (statesPerS[room] ?? 0) >= STATES_PER_S * PACE_SHARE,
  );
  if (inputsPerPlayerS < INPUTS_PER_S * PACE_SHARE) countError('LOAD_TOO_SLOW');
  const report: LoadReport = {
    rooms: roomCount,
    roomsKeepingPace: keepingPace.length,
    seconds,
    statesPerS: spread(statesPerS),
    bytesPerPlayerS,
    errors,
  };
  return { ...report, ticksPerS: spread(ticksPerS), inputsPerPlayerS };
}

while (rooms.size < roomCount) {
  await Promise.all(Array.from({ length: Math.min(ROOMS_OPENED_AT_ONCE, roomCount - rooms.size) }, openRoom));
}
keepSendingInputs();
await sleep(warmUpS * 1000);
process.stdout.write(`${JSON.stringify(await measure())}\n`, () => process.exit());
