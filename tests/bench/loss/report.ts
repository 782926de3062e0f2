/** The figures as text, and the targets that they are held to. */

import type { Transport } from '../../../host/web/src/client/index.js';
import type { Blocked } from './blocking.js';
import type { Traffic } from './link.js';
import { SMALL_CORRECTION_M, type Play } from './playing.js';
import type { Presses } from './taps.js';

export interface Figures {
  machine: { cpus: string; chromium: string; tcp: string; load: number };
  link: { roundTripMs: { median: number; p99: number }; toServer: Traffic; toPlayer: Traffic };
  play: Partial<Record<Transport, Play>>;
  blocked?: Blocked;
}

const MAX_GAP_MS = 150;
const MIN_PERCENT = 95;

/** Each target that was measured, and whether it is met. They are all WebTransport's. */
export function judge({ play: { webSocket, webTransport }, blocked }: Figures): Record<string, boolean> {
  if (!webTransport) return {};
  const { stateGapsMs, correctionsM, shots, presses } = webTransport;
  return {
    [`99% of gaps are under ${MAX_GAP_MS} ms`]: stateGapsMs.p99 < MAX_GAP_MS,
    ...(webSocket && { "that is at most half of WebSocket's": stateGapsMs.p99 <= webSocket.stateGapsMs.p99 / 2 }),
    [`${MIN_PERCENT}% of corrections are under ${SMALL_CORRECTION_M} m`]: correctionsM.smallPercent >= MIN_PERCENT,
    [`${MIN_PERCENT}% of aimed shots hit`]: shots.hitPercent >= MIN_PERCENT,
    'no press is lost or doubled': presses.lost === 0 && presses.doubled === 0,
    ...(blocked && {
      'with UDP blocked from the start, the run goes on': blocked.fromStart.goesOn,
      'with UDP blocked in mid-run, it goes on with the same seat and pawn': blocked.inMidRun.goesOn,
    }),
  };
}

export function describe(figures: Figures): string {
  const { machine, link, play, blocked } = figures;
  const lost = ({ lostPercent, packets }: Traffic) => `${lostPercent.toFixed(2)}% of ${packets} packets`;
  return [
    `${machine.cpus} at a load of ${machine.load.toFixed(1)}; Chromium ${machine.chromium}; TCP with ${machine.tcp}`,
    `round trip: median ${ms(link.roundTripMs.median)}, 99% ${ms(link.roundTripMs.p99)}`,
    `lost: ${lost(link.toServer)} to the server, ${lost(link.toPlayer)} to the player`,
    ...Object.entries(play).flatMap(([transport, measured]) => ['', transport, ...describePlay(measured)]),
    ...(blocked ? ['', 'UDP blocked', ...describeBlocks(blocked)] : []),
    '',
    ...Object.entries(judge(figures)).map(([target, isMet]) => `${isMet ? 'ok    ' : 'MISSED'} ${target}`),
  ].join('\n');
}

function describePlay({ stateGapsMs, frameGapsMs, correctionsM, shots, presses }: Play): string[] {
  const gaps = ({ median, p99, worst, count }: Play['stateGapsMs']) =>
    `median ${ms(median)}, 99% ${ms(p99)}, worst ${ms(worst)}, of ${count}`;
  const { smallPercent, p95, worst, count } = correctionsM;
  const small = `${smallPercent.toFixed(1)}% under ${SMALL_CORRECTION_M} m`;
  return [
    row('gaps between fresh states', gaps(stateGapsMs)),
    row('corrections', `${small}; 95% ${p95.toFixed(3)} m, worst ${worst.toFixed(2)} m, of ${count}`),
    row(
      'aimed shots',
      `${shots.hitPercent.toFixed(1)}% hit: ${shots.hits} of ${shots.aimed} aimed, ${shots.fired} fired`,
    ),
    row('presses', counted(presses)),
    row("gaps between the pages' frames", gaps(frameGapsMs)),
  ];
}

function describeBlocks({ fromStart, inMidRun }: Blocked): string[] {
  const joined = `joined in ${ms(fromStart.joinMs)}, against ${ms(fromStart.unblockedJoinMs)} with UDP`;
  return [
    row('from the start', `${joined}; presses: ${counted(fromStart.presses)}`),
    row('in mid-run', `no state for ${ms(inMidRun.pauseMs)}; presses: ${counted(inMidRun.presses)}`),
  ];
}

const row = (what: string, figures: string) => `  ${what.padEnd(32)}${figures}`;
const ms = (value: number) => `${value.toFixed(0)} ms`;
const counted = ({ made, lost, doubled }: Presses) => `${lost} lost and ${doubled} doubled, of ${made}`;
