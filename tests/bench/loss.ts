/**
 * How both transports play in Chromium over a link that loses packets, against the real server. `loss/run` starts it.
 * Exits with 1 if a target is missed, and with 2 if it could not measure.
 */

import { readFile } from 'node:fs/promises';
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import type { Transport } from '../../host/web/src/client/index.js';
import { measureBlocks } from './loss/blocking.js';
import { Browser } from './loss/browser.js';
import { Link, PLAYER, SERVER } from './loss/link.js';
import { measurePlay, seatPlayers } from './loss/playing.js';
import { describe, judge, type Figures } from './loss/report.js';
import { Rooms } from './loss/rooms.js';

const TRANSPORTS: Transport[] = ['webSocket', 'webTransport'];

function readOptions() {
  const { values } = parseArgs({
    options: {
      'round-trip-ms': { type: 'string', default: '150' },
      'loss-percent': { type: 'string', default: '5' },
      seconds: { type: 'string', default: '120' },
      only: { type: 'string' },
      json: { type: 'boolean', default: false },
    },
  });
  const number = (name: 'round-trip-ms' | 'loss-percent' | 'seconds', least: number, most: number) => {
    const value = Number(values[name]);
    if (!(value >= least && value <= most)) throw new Error(`--${name} takes a number from ${least} to ${most}`);
    return value;
  };
  const transports = TRANSPORTS.filter((transport) => transport === (values.only ?? transport));
  if (transports.length === 0) throw new Error(`--only takes ${TRANSPORTS.join(' or ')}`);
  return {
    settings: { roundTripMs: number('round-trip-ms', 0, 1000), lossPercent: number('loss-percent', 0, 50) },
    // The mission's log holds no more presses than that.
    seconds: number('seconds', 1, 240),
    transports,
    json: values.json,
  };
}

async function measure({ settings, seconds, transports }: ReturnType<typeof readOptions>): Promise<Figures> {
  const link = await Link.open(settings);
  const [rooms, browser] = await Promise.all([Rooms.start(), Browser.launch()]);
  const seated = await Promise.all(transports.map((transport) => seatPlayers(rooms, browser, transport)));
  // At once, so that a busy machine is the same to both.
  const playing = seated.map(
    async (players) => [players.transport, await measurePlay(rooms, players, seconds)] as const,
  );
  const [roundTripMs, ...play] = await Promise.all([link.roundTripMs(), ...playing]);
  return {
    machine: {
      cpus: `${cpus().length} × ${cpus()[0]?.model ?? ''}`,
      chromium: browser.version,
      tcp: (await readFile('/proc/sys/net/ipv4/tcp_congestion_control', 'utf8')).trim(),
      load: loadavg()[0] ?? NaN,
    },
    link: { roundTripMs, toServer: await link.trafficTo(SERVER), toPlayer: await link.trafficTo(PLAYER) },
    play: Object.fromEntries(play),
    blocked: transports.length > 1 ? await measureBlocks(rooms, browser, link) : undefined,
  };
}

// `loss/run` ends every process, however this one does.
try {
  const options = readOptions();
  const figures = await measure(options);
  const targets = judge(figures);
  console.log(options.json ? JSON.stringify({ ...figures, targets }, null, 2) : describe(figures));
  process.exit(Object.values(targets).every(Boolean) ? 0 : 1);
} catch (error) {
  console.error(error);
  process.exit(2);
}
