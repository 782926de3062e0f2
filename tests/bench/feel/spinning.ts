import { join, lookAlong, type JsonValue, type Vec3 } from '../../../host/web/src/client/index.js';
import { flat, length, sub } from '../../../host/web/src/client/math.js';
import { Restless } from './restless.js';
import { correctionsDuring, play, settle, type Rig } from './rig.js';

const SPIN_S = 45;
const MAP = `
box at 0 -1 0 size 200 1 200
part deck at 0 1.5 0 size 18 0.5 18
spawn at 30 0 30 repeat 4 step 3 0 0
`;
const KINDS = `
[props.arm]
size = [16, 0.8, 0.5]
mass = 0
`;
const MIDDLE: Vec3 = [0, 2, 0];
const ROAMING_M = 5;
/** Radians a second, which is 7.5 m/s at the edge of the player's range. */
const SPIN = { spin: [0, 1.5, 0] };

/** The deck turns under the player, or an arm sweeps over it and shoves the player about. */
const SPINNERS = {
  deck: [['move-part', 'deck', SPIN]],
  arm: [
    ['prop', 'arm', MIDDLE],
    ['move-prop', 'e0', SPIN],
  ],
} satisfies Record<string, JsonValue>;

/** A restless player on a spinner, who heads for its middle when far from that. */
export async function onSpinner({ server, through, random }: Rig, spinner: keyof typeof SPINNERS) {
  const run = await server.openRun({ mission: await server.publishProbeOn(MAP, KINDS), seats: [{ account: 'rider' }] });
  const client = await join(through(run.joinUrl(0)));
  await settle(client);
  client.action('commands', [...SPINNERS[spinner], ['place', 'pawn0', [0, 2, 3]]]);
  await settle(client);
  const hands = new Restless(random);
  const aboard: boolean[] = [];
  const corrections = await correctionsDuring(client, () =>
    play(client, SPIN_S, ({ you }, elapsedS) => {
      const toMiddle = sub(MIDDLE, you?.position ?? MIDDLE);
      aboard.push(toMiddle[1] < 0.3 && client.state?.step !== undefined);
      const isFar = length(flat(toMiddle)) > ROAMING_M;
      client.setInput(hands.input(elapsedS, isFar ? lookAlong(toMiddle)[0] : undefined));
    }),
  );
  client.close();
  await server.closeRun(run.id);
  return { corrections, shareAboard: aboard.filter(Boolean).length / aboard.length };
}
