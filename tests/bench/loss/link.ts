/**
 * A slow link that loses packets, between the two network namespaces that `run` has made.
 *
 *     server's tap ── vde_plug ── wirefilter (the delay) ── vde_plug ── player's tap
 *
 * Each end drops packets as they arrive, with nftables. A drop on the way out would be reported to the sender.
 */

import { execFile, spawn } from 'node:child_process';
import { promisify } from 'node:util';
import { quantile } from '../feel/rig.js';

export interface LinkSettings {
  roundTripMs: number;
  /** In each direction. */
  lossPercent: number;
}

/** What has arrived at one end. */
export interface Traffic {
  packets: number;
  lostPercent: number;
}

interface End {
  netns: string;
  address: string;
}

export const SERVER: End = { netns: netnsIn('SERVER_NETNS'), address: '10.77.0.1' };
export const PLAYER: End = { netns: netnsIn('PLAYER_NETNS'), address: '10.77.0.2' };

const TAP = 'wire';
const MTU = 1500;
const PINGS = 200;
/** The loss is drawn in hundredths of a percent. */
const DRAWS = 10_000;

export class Link {
  private constructor() {}

  /** It lasts as long as the namespaces. */
  static async open({ roundTripMs, lossPercent }: LinkSettings): Promise<Link> {
    for (const end of [SERVER, PLAYER]) {
      await addTap(end);
      await runAt(end, 'nft', rules(lossPercent));
    }
    const plug = ({ netns }: End) => ['ip', 'netns', 'exec', netns, 'vde_plug', `tap://${TAP}`];
    const delay = ['wirefilter', '-d', String(roundTripMs / 2)];
    spawn('dpipe', [...plug(SERVER), '=', ...delay, '=', ...plug(PLAYER)], { stdio: 'ignore' });
    await runAt(PLAYER, 'ping', '-c1', '-i0.2', '-w10', SERVER.address);
    return new Link();
  }

  /** The round trip that `ping` finds. */
  async roundTripMs(): Promise<{ median: number; p99: number }> {
    const replies = await runAt(PLAYER, 'ping', `-c${PINGS}`, '-i0.02', '-W2', SERVER.address);
    const times = [...replies.matchAll(/time=([\d.]+)/g)].map(([, ms]) => Number(ms));
    return { median: quantile(times, 0.5), p99: quantile(times, 0.99) };
  }

  /** Throws if an offload has joined packets, so that one drop may have lost several. */
  async trafficTo(end: End): Promise<Traffic> {
    const count = async (name: string) =>
      Number(/packets (\d+)/.exec(await runAt(end, 'nft', `list counter ip link ${name}`))?.[1]);
    if ((await count('joined')) !== 0) throw new Error(`packets over ${MTU} bytes have crossed the link`);
    const packets = await count('arrived');
    return { packets, lostPercent: (100 * (await count('lost'))) / packets };
  }

  /** Silently and in both directions, as a firewall on the way would. */
  async setUdpBlocked(isBlocked: boolean): Promise<void> {
    const command = isBlocked ? 'add rule ip link firewall meta l4proto udp drop' : 'flush chain ip link firewall';
    await Promise.all([SERVER, PLAYER].map((end) => runAt(end, 'nft', command)));
  }
}

async function addTap(end: End): Promise<void> {
  await runAt(end, 'ip', 'link', 'set', 'lo', 'up');
  await runAt(end, 'ip', 'tuntap', 'add', TAP, 'mode', 'tap');
  await runAt(end, 'ethtool', '-K', TAP, 'tso', 'off', 'gso', 'off', 'gro', 'off');
  await runAt(end, 'ip', 'address', 'add', `${end.address}/24`, 'dev', TAP);
  // An IPv6 address would come a moment later, and Chromium ends its connections when the network changes.
  await runAt(end, 'ip', 'link', 'set', TAP, 'addrgenmode', 'none');
  await runAt(end, 'ip', 'link', 'set', TAP, 'mtu', String(MTU), 'up');
}

function rules(lossPercent: number): string {
  return `table ip link {
    counter arrived {}
    counter joined {}
    counter lost {}
    chain firewall {}
    chain arrivals {
      type filter hook prerouting priority 0
      iifname != "${TAP}" accept
      jump firewall
      counter name arrived
      meta length > ${MTU} counter name joined
      numgen random mod ${DRAWS} >= ${Math.round((DRAWS * lossPercent) / 100)} accept
      counter name lost drop
    }
  }`;
}

async function runAt({ netns }: End, ...command: string[]): Promise<string> {
  return (await promisify(execFile)('ip', ['netns', 'exec', netns, ...command])).stdout;
}

function netnsIn(variable: string): string {
  const name = process.env[variable];
  if (!name) throw new Error(`${variable} is not set: start this with \`npm run bench:loss\``);
  return name;
}
