/** How the client library feels over a slow link, against the real server. Exits with 1 if a goal is missed. */

import { cpus } from 'node:os';
import { Server } from '../browser/support/server.js';
import { inCar, onFoot } from './feel/moving.js';
import { startRelay } from './feel/relay.js';
import { onPart } from './feel/riding.js';
import { quantile } from './feel/rig.js';
import { shootRunners, SocketWithoutRewind, type Tally } from './feel/shooting.js';

const LINK = { roundTripMs: 150, jitterMs: 15 };

function seeded(seed: number): () => number {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

function report(what: string, figures: string, met: boolean): void {
  console.log(`${met ? 'ok    ' : 'MISSED'} ${what.padEnd(44)} ${figures}`);
  if (!met) process.exitCode = 1;
}

function reportCorrections(where: string, metres: number[], goal: number): void {
  const [median, p95, worst] = [0.5, 0.95, 1].map((share) => quantile(metres, share).toFixed(3));
  const figures = `median ${median} m, 95% ${p95} m, worst ${worst} m, of ${metres.length} states`;
  report(`corrections ${where} (95% < ${goal} m)`, figures, quantile(metres, 0.95) < goal);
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

  reportCorrections('on a moving part', ride.corrections, 0.25);
  // So is a rider who has fallen off.
  report('the part was ridden', `${(100 * ride.shareAboard).toFixed(0)}% of the time`, ride.shareAboard > 0.95);

  const counted = ({ hits, shots }: Tally) => `${hits} of ${shots}`;
  report('hits on a running target', counted(rewound), rewound.hits >= 0.95 * rewound.shots);
  report('the same without the rewind', counted(unaided), unaided.hits < 0.5 * unaided.shots);
} finally {
  relay.stop();
  await server.stop();
}
