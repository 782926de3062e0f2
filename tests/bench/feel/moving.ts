import { distance, join, lookAlong, type Client } from '../../../host/web/src/client/index.js';
import { sub, wrapAngle } from '../../../host/web/src/client/math.js';
import { Restless } from './restless.js';
import { correctionsDuring, play, settle, type Rig } from './rig.js';

const WALK_S = 45;
const DRIVE_S = 60;

/** For each of 20 presses from a standstill, how many frames pass before the view shows a millimetre of movement. */
export async function framesToMove(client: Client): Promise<number[]> {
  const counts: number[] = [];
  for (let press = 0; press < 20; press++) {
    await play(client, 0.8, () => client.setInput({}));
    let [frames, start] = [0, client.view().you?.position];
    await play(client, 1, ({ you }) => {
      if (frames === 0) start = you?.position;
      if (you && start && distance(you.position, start) > 0.001) return true;
      client.setInput({ move: [press % 2 === 0 ? 1 : -1, 0] });
      frames++;
      return false;
    });
    counts.push(frames);
  }
  return counts;
}

/** A restless player among the city's walls. */
export async function onFoot({ server, through, random }: Rig) {
  const client = await join(through(await server.playLevel('city', 'walker')));
  await settle(client);
  const frames = await framesToMove(client);
  const hands = new Restless(random);
  const corrections = await correctionsDuring(client, () =>
    play(client, WALK_S, (_, elapsedS) => client.setInput(hands.input(elapsedS))),
  );
  client.leave();
  return { frames, corrections };
}

/** A street race against a bot, driven as with a keyboard: full throttle and full lock, or none. */
export async function inCar({ server, through }: Rig) {
  const seats = [
    { account: 'driver', team: 0 },
    { account: 'rival', team: 1, bot: true },
  ];
  const run = await server.openRun({ mission: 'street-race', seats, seed: 1 });
  const client = await join(through(run.joinUrl(0)));
  await settle(client);
  const speeds: number[] = [];
  let [movingAt, reverseUntil] = [0, 0];
  const corrections = await correctionsDuring(client, () =>
    play(client, DRIVE_S, ({ you }, elapsedS) => {
      const gate = client.hud.markers[0]?.position;
      if (!you || !gate) return client.result !== null;
      const speed = Math.hypot(...you.velocity);
      speeds.push(speed);
      if (speed > 1) movingAt = elapsedS;
      if (elapsedS - movingAt > 1) [movingAt, reverseUntil] = [elapsedS, elapsedS + 1.2];
      const off = wrapAngle(lookAlong(sub(gate, you.position))[0] - you.rotation[0]);
      const steer = Math.abs(off) > 0.06 ? -Math.sign(off) : 0;
      const tooFast = speed > (Math.abs(off) > 0.5 ? 9 : 10 + distance(gate, you.position) / 2);
      client.setInput({ move: elapsedS < reverseUntil ? [-steer, -1] : [steer, tooFast ? -1 : 1] });
      return false;
    }),
  );
  client.close();
  await server.closeRun(run.id);
  return { corrections, speeds };
}
