// What a room of each bundled game costs, and the reference room over each transport.

import { REFERENCE, runhost, type Play } from './runhost.ts';
import { isMeasured, type Measured, type Plan, type Side, type Trial } from './trial.ts';

const FIRST_ROOMS = 10;
const FIRST_SECONDS = 3;
/** Of the busier core. Bots can cost more than their rooms do, so the server's can't always be filled. */
const FILL = 0.8;

const PLAYS: Play[] = [
  REFERENCE,
  { ...REFERENCE, transport: 'TLS' },
  { ...REFERENCE, transport: 'WebTransport' },
  { mission: 'hold-out', players: 4 },
  { mission: 'escort', players: 4 },
  { mission: 'bank-job', players: 4 },
  { mission: 'car-football', players: 6 },
  { mission: 'street-race', players: 8 },
  { mission: 'turf-war', players: 8 },
  { mission: 'obstacle-course', players: 8 },
  { mission: 'hide-and-seek', players: 8 },
  { mission: 'city', players: 16 },
];

export interface GameCost extends Play {
  /** A core's time over a room's. */
  roomsPerCore: number;
  trial: Measured;
}

type Try = (side: Side, plan: Plan) => Promise<Trial>;

async function measureGame(play: Play, plan: Omit<Plan, 'rooms'>, tryRooms: Try): Promise<GameCost> {
  const measure = async (rooms: number, seconds: number) => {
    const trial = await tryRooms(runhost(play, play.mission), { ...plan, rooms, seconds });
    if (!isMeasured(trial)) throw new Error(`${play.mission}: ${trial.failure}`);
    return trial;
  };
  const { busy } = await measure(FIRST_ROOMS, FIRST_SECONDS);
  const trial = await measure(Math.ceil((FIRST_ROOMS * FILL) / Math.max(busy.server, busy.load)), plan.seconds);
  return { ...play, roomsPerCore: Math.floor(1000 / trial.cpuMsPerRoomS), trial };
}

export async function measureGames(plan: Omit<Plan, 'rooms'>, tryRooms: Try): Promise<GameCost[]> {
  const costs = [];
  for (const play of PLAYS) costs.push(await measureGame(play, plan, tryRooms));
  return costs;
}
