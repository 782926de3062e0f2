/** How the client library feels over a slow link, against the real server. Exits with 1 if a goal is missed. */

import { cpus } from 'node:os';
import { Server } from '../browser/support/server.js';
import { offPads } from './feel/bouncing.js';
import { kickBalls } from './feel/kicking.js';
import { inCar, onFoot } from './feel/moving.js';
import { startRelay } from './feel/relay.js';
import { onPart } from './feel/riding.js';
import { quantile, seeded } from './feel/rig.js';
import { shootRunners, SocketWithoutRewind, type Tally } from './feel/shooting.js';
import { onSpinner } from './feel/spinning.js';

const LINK = { roundTripMs: 150, jitterMs: 15 };
/** One frame, and the unevenness of timers. */
const AT_ONCE_MS = 25;

function report(what: string, figures: string, met: boolean): void {
  console.log(`${met ? 'ok    ' : 'MISSED'} ${what.padEnd(58)} ${figures}`);
  if (!met) process.exitCode = 1;
}

function reportCorrections(where: string, metres: number[], goal: number): void {
  const [median, p95, worst] = [0.5, 0.95, 1].map((share) => quantile(metres, share).toFixed(3));
  const figures = `median ${median} m, 95% ${p95} m, worst ${worst} m, of ${metres.length} states`;
  report(`corrections ${where} (95% < ${goal} m)`, figures, quantile(metres, 0.95) < goal);
}

/** A rider who has fallen off is easy to predict. */
function reportRide(what: string, { corrections, shareAboard }: { corrections: number[]; shareAboard: number }): void {
  reportCorrections(`on ${what}`, corrections, 0.25);
  report('the player stayed on it', `${(100 * shareAboard).toFixed(0)}% of the time`, shareAboard > 0.95);
}

const server = await Server.start();
const relay = await startRelay(server.url, LINK, seeded(1));
const rig = { server, through: relay.through, random: seeded(2) };
console.log(
  `${LINK.roundTripMs} ms round trip, ±${LINK.jitterMs} ms each way; ${cpus().length} × ${cpus()[0]?.model ?? ''}`,
);
try {
  const [walk, drive, ride, rewound, unaided] = await Promise.all([
    onFoot(rig),
    inCar(rig),
    onPart({ ...rig, random: seeded(3) }),
    shootRunners({ ...rig, random: seeded(4) }, 60),
    shootRunners({ ...rig, random: seeded(5) }, 20, SocketWithoutRewind),
  ]);
  const slowest = Math.max(...walk.frames);
  report('frames from key to movement (1)', `at most ${slowest}, of ${walk.frames.length} presses`, slowest <= 1);
  reportCorrections('on foot', walk.corrections, 0.25);

  reportCorrections('in a car', drive.corrections, 1);
  const [typical, top] = [quantile(drive.speeds, 0.5), quantile(drive.speeds, 1)];
  // A car that is stuck is easy to predict.
  report('the car was driven', `median ${typical.toFixed(1)} m/s, top ${top.toFixed(1)} m/s`, typical > 8);

  reportRide('a moving part', ride);

  const counted = ({ hits, shots }: Tally) => `${hits} of ${shots}`;
  report('hits on a running target', counted(rewound), rewound.hits >= 0.95 * rewound.shots);
  report('the same without the rewind', counted(unaided), unaided.hits < 0.5 * unaided.shots);

  // After the others, since all the clients share one thread.
  const [deck, arm, pads, kicks] = await Promise.all([
    onSpinner({ ...rig, random: seeded(6) }, 'deck'),
    onSpinner({ ...rig, random: seeded(7) }, 'arm'),
    offPads({ ...rig, random: seeded(8) }),
    kickBalls({ ...rig, random: seeded(9) }),
  ]);
  reportRide('a spinning deck', deck);
  reportRide('a deck with a spinning arm', arm);
  reportCorrections('after a jump pad', pads.corrections, 0.25);
  report('the player was thrown', `${pads.flights} times`, pads.flights >= 10);

  const slowestKick = Math.max(...kicks.map(({ shownMs }) => shownMs));
  const toldMs = quantile(
    kicks.map(({ toldMs }) => toldMs),
    0.5,
  );
  const waits = `at most ${slowestKick.toFixed(0)} ms, of ${kicks.length} hits; a state says so after ${toldMs.toFixed(0)} ms`;
  report(`from a car's touch to the ball's move (< ${AT_ONCE_MS} ms)`, waits, slowestKick < AT_ONCE_MS);
  const shares = kicks.map(({ slowestShare }) => slowestShare);
  const [usual, worst] = [0.5, 0].map((share) => (100 * quantile(shares, share)).toFixed(0));
  report(
    "the ball's slowest frame after a hit (median > 75%)",
    `median ${usual}% of its speed, worst ${worst}%`,
    quantile(shares, 0.5) > 0.75,
  );
} finally {
  relay.stop();
  await server.stop();
}
