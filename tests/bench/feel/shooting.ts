import { WebSocket } from 'ws';
import { distance, join, lookAlong, type SocketClass } from '../../../host/web/src/client/index.js';
import { sub } from '../../../host/web/src/client/math.js';
import { quietRun } from '../../browser/support/server.js';
import { play, settle, type Rig } from './rig.js';

const RANGE_M = 10;
const BETWEEN_SHOTS_S = 0.55;
/** The share of its top speed at which a target counts as running. */
const RUNNING = 0.9;

export interface Tally {
  shots: number;
  hits: number;
}

/** Blanks each input's `seenTick`, which shows what the rewind is worth. */
export class SocketWithoutRewind extends WebSocket {
  override send(data: string | Uint8Array): void {
    super.send(typeof data === 'string' ? data : data.fill(0, 12));
  }
}

/** Single shots at the middle of a player who runs across the line of fire, where the shooter's view has it. */
export async function shootRunners(rig: Rig, shots: number, WebSocket?: SocketClass): Promise<Tally> {
  const tally = { shots: 0, hits: 0 };
  while (tally.shots < shots) {
    const before = tally.shots;
    await duel(rig, tally, shots, WebSocket);
    if (tally.shots === before) throw new Error('the shooter never had a clear shot');
  }
  return tally;
}

/** Lasts until the runner falls. */
async function duel({ server, through, random }: Rig, tally: Tally, shots: number, WebSocket?: SocketClass) {
  const run = await server.openRun(quietRun('Shooter', 'Runner'));
  const [shooter, runner] = await Promise.all([join(through(run.joinUrl(0)), { WebSocket }), join(run.joinUrl(1))]);
  await settle(shooter);
  const [shooterId, runnerId] = [shooter.state?.you, runner.state?.you];
  shooter.on('state', (state) => {
    for (const { hit } of state.shots.filter(({ by }) => by === shooterId)) {
      tally.shots++;
      if (hit === runnerId) tally.hits++;
    }
  });
  let [side, turnAt, fireAt] = [1, 0, 0];
  await play(shooter, 30, (view, elapsedS) => {
    const [target, self] = [view.entity(runnerId), runner.view().you];
    if (!view.you || !target?.health || !self || tally.shots >= shots) return true;
    if (elapsedS >= turnAt) [side, turnAt] = [-side, elapsedS + 1 + random()];
    const range = distance(self.position, view.you.position);
    runner.setInput({ look: lookAlong(sub(view.you.position, self.position)), move: [side, (range - RANGE_M) / 4] });

    const kind = view.kindOf(target);
    const running = kind?.is === 'person' && Math.hypot(...target.velocity) > RUNNING * kind.speed;
    const fire = running && elapsedS >= fireAt && range > 0.7 * RANGE_M && view.canSee(target);
    if (fire) fireAt = elapsedS + BETWEEN_SHOTS_S;
    shooter.setInput({ look: view.lookAt(view.centerOf(target)) ?? [0, 0], fire });
    return false;
  });
  shooter.close();
  runner.close();
  await server.closeRun(run.id);
}
