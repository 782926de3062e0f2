import { WebSocket } from 'ws';
import { join, type SocketClass } from '../../../host/web/src/client/index.js';
import { quietRun } from '../../browser/support/server.js';
import { Runner, Shooter } from './duel.js';
import { play, settle, type Rig } from './rig.js';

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
  const [legs, hands] = [new Runner(random), new Shooter()];
  await play(shooter, 30, (view, elapsedS) => {
    const [target, self] = [view.entity(runnerId), runner.view().you];
    if (!view.you || !target?.health || !self || tally.shots >= shots) return true;
    runner.setInput(legs.input(elapsedS, self.position, view.you.position));
    shooter.setInput(hands.input(elapsedS, view, target));
    return false;
  });
  shooter.close();
  runner.close();
  await server.closeRun(run.id);
}
