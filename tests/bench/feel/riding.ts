import { join, lookAlong, type Vec3 } from '../../../host/web/src/client/index.js';
import { add, flat, length, sub } from '../../../host/web/src/client/math.js';
import { Restless } from './restless.js';
import { correctionsDuring, play, settle, type Rig } from './rig.js';

const RIDE_S = 45;
const DECK: Vec3 = [0, 2, 0];
const DECK_WIDTH_M = 14;
const MAP = `
box at 0 -1 0 size 200 1 200
part deck at 0 1.5 0 size ${DECK_WIDTH_M} 0.5 ${DECK_WIDTH_M}
spawn at 30 0 30 repeat 4 step 3 0 0
`;
const SLIDE_SPEED = 3;
/** The deck's round: where it makes for, and when the next order comes. It stops twice, and twice turns back mid-way. */
const LEGS: { to: Vec3; nextInS: number }[] = [
  { to: [9, 0, 0], nextInS: 4 },
  { to: [-30, 0, 0], nextInS: 3 },
  { to: [12, 3, 4], nextInS: 3 },
  { to: [0, 0, 0], nextInS: 4 },
];

/** A restless player, as in the city, on a deck that slides to and fro. Near the edge it heads for the middle. */
export async function onPart({ server, through, random }: Rig) {
  const run = await server.openRun({ mission: await server.publishProbeOn(MAP), seats: [{ account: 'rider' }] });
  const client = await join(through(run.joinUrl(0)));
  await settle(client);
  client.action('commands', [['place', 'pawn0', DECK]]);
  await settle(client);
  const hands = new Restless(random);
  let [leg, legAt] = [0, 0];
  const aboard: boolean[] = [];
  const corrections = await correctionsDuring(client, () =>
    play(client, RIDE_S, ({ you, parts }, elapsedS) => {
      const offset = parts[0]?.offset ?? [0, 0, 0];
      const order = elapsedS >= legAt && LEGS[leg++ % LEGS.length];
      if (order) {
        client.action('commands', [['slide', 'deck', order.to, length(sub(order.to, offset)) / SLIDE_SPEED]]);
        legAt = elapsedS + order.nextInS;
      }
      const toMiddle = sub(add(DECK, offset), you?.position ?? DECK);
      aboard.push(toMiddle[1] < 0.3);
      const nearEdge = length(flat(toMiddle)) > DECK_WIDTH_M / 4;
      client.setInput(hands.input(elapsedS, nearEdge ? lookAlong(toMiddle)[0] : undefined));
    }),
  );
  client.close();
  await server.closeRun(run.id);
  return { corrections, shareAboard: aboard.filter(Boolean).length / aboard.length };
}
