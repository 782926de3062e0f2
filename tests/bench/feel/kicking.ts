import { distance, join, type Client, type Entity, type Vec3, type View } from '../../../host/web/src/client/index.js';
import { clamp, perAxis, quatOf, sub, unrotate } from '../../../host/web/src/client/math.js';
import { play, quantile, settle, type Rig } from './rig.js';

const HITS = 12;
const RADIUS_M = 1;
const MAP = `
box at 0 -1 0 size 600 1 600
spawn at 30 0 30 repeat 4 step 3 0 0
`;
const KINDS = `
[props.ball]
shape = "ball"
size = [${2 * RADIUS_M}, ${2 * RADIUS_M}, ${2 * RADIUS_M}]
mass = 30
bounce = 0.6
`;
/** More than a state's rounding. */
const MOVED_M = 0.03;

/** How long the ball is watched after a state has told of the hit. */
const WATCHED_S = 0.3;

export interface Kick {
  /** From the frame in which the car is shown touching the ball, until the ball has moved in a view, and in a state. */
  shownMs: number;
  toldMs: number;
  /** The ball's speed in its slowest frame after that, as a share of its usual. A correction shows as a stumble. */
  slowestShare: number;
}

/** A car that drives into a resting ball, from near and far, and a little to either side. */
export async function kickBalls({ server, through, random }: Rig): Promise<Kick[]> {
  const run = await server.openRun({
    mission: await server.publishProbeOn(MAP, KINDS),
    seats: [{ account: 'striker' }],
  });
  const client = await join(through(run.joinUrl(0)));
  await settle(client);
  client.action('commands', [
    ['car', 'car', [0, 0, 0]],
    ['prop', 'ball', [0, 0, -9]],
    ['drive', 'pawn0', 'e0'],
  ]);
  const kicks: Kick[] = [];
  while (kicks.length < HITS) {
    client.setInput({ brake: true });
    client.action('commands', [
      ['place', 'e0', [0, 0, 0]],
      ['place', 'e1', [2 * random() - 1, 0, -6 - 30 * random()]],
    ]);
    await play(client, 1.5, () => false);
    kicks.push(await kick(client));
  }
  client.close();
  await server.closeRun(run.id);
  return kicks;
}

async function kick(client: Client): Promise<Kick> {
  const ballIn = (world: { entities: Entity[] } | null) =>
    world?.entities.find(({ kind }) => kind === 'ball')?.position;
  const spot = ballIn(client.state);
  if (!spot) throw new Error('there is no ball');
  const hasMoved = (ball = spot) => distance(ball, spot) > MOVED_M;
  const at: { touch?: number; shown?: number; told?: number } = {};
  const speeds: number[] = [];
  let last = { away: 0, elapsedS: 0 };
  client.setInput({ move: [0, 1] });
  await play(client, 8, (view, elapsedS) => {
    const away = distance(ballIn(view) ?? spot, spot);
    if (at.shown !== undefined) speeds.push((away - last.away) / (elapsedS - last.elapsedS));
    last = { away, elapsedS };
    if (gapTo(spot, view) <= RADIUS_M) at.touch ??= elapsedS;
    if (hasMoved(ballIn(view))) at.shown ??= elapsedS;
    if (hasMoved(ballIn(client.state))) at.told ??= elapsedS;
    return elapsedS > (at.told ?? Infinity) + WATCHED_S;
  });
  const { touch = NaN, shown = Infinity, told = Infinity } = at;
  if (Number.isNaN(touch)) throw new Error('the car missed the ball');
  const slowestShare = quantile(speeds, 0) / quantile(speeds, 0.5);
  return { shownMs: 1000 * (shown - touch), toldMs: 1000 * (told - touch), slowestShare };
}

/** From the box of the player's car, as it is shown. */
function gapTo(point: Vec3, view: View): number {
  const size = view.you && view.kindOf(view.you)?.size;
  if (!view.you || !size) return Infinity;
  const local = unrotate(quatOf(view.you.rotation), sub(point, view.you.position));
  return distance(
    local,
    perAxis((i) => clamp(local[i], -size[i] / 2, size[i] / 2)),
  );
}
