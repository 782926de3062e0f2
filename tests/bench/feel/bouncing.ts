import { join, lookAlong, type Vec3 } from '../../../host/web/src/client/index.js';
import { flat, sub } from '../../../host/web/src/client/math.js';
import { Restless } from './restless.js';
import { play, settle, type Rig } from './rig.js';

const BOUNCE_S = 60;
const PAD: Vec3 = [0, 0, -8];
const MAP = `
box at 0 -1 0 size 200 1 200
spawn at 0 0 0 repeat 4 step 3 0 0
`;
const KINDS = `
[props.pad]
size = [3, 0.2, 3]
mass = 0
launch = 14
`;
/** Higher than a jump goes. */
const THROWN_M = 2;
const OFF_THE_FLOOR_M = 0.1;

/** A player who runs onto a jump pad again and again, and steers about in the air. Only the flights' corrections count. */
export async function offPads({ server, through, random }: Rig) {
  const run = await server.openRun({
    mission: await server.publishProbeOn(MAP, KINDS),
    seats: [{ account: 'jumper' }],
  });
  const client = await join(through(run.joinUrl(0)));
  client.on('correction', ({ metres }) => {
    if (isFlying) corrections.push(metres);
  });
  const corrections: number[] = [];
  let [isFlying, isHigh, flights] = [false, false, 0];
  await settle(client);
  client.action('commands', [['prop', 'pad', PAD]]);
  const hands = new Restless(random);
  await play(client, BOUNCE_S, ({ you }, elapsedS) => {
    const position = you?.position ?? PAD;
    const told = client.state?.entities.find(({ id }) => id === you?.id)?.position ?? PAD;
    // From the launch that is shown until the landing that is told, so that a misjudged one of either counts.
    isFlying = Math.max(position[1], told[1]) > OFF_THE_FLOOR_M;
    if (position[1] > THROWN_M && !isHigh) flights++;
    isHigh = position[1] > THROWN_M;
    const heading = position[1] > OFF_THE_FLOOR_M ? undefined : lookAlong(flat(sub(PAD, position)))[0];
    client.setInput({ ...hands.input(elapsedS, heading), jump: false });
  });
  client.close();
  await server.closeRun(run.id);
  return { corrections, flights };
}
