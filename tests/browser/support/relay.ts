import { createSocket, type Socket as UdpSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Relay {
  readonly port: number;
  /** The URL of the server behind it. */
  target: string;
  /** While this is set, UDP is dropped without a word, as by a firewall. */
  blocksUdp: boolean;
  /** The same URL by way of the relay, and with that scheme and host. */
  through(url: string, origin?: string): string;
}

const LOOPBACK = '127.0.0.1';
const portOf = (url: string) => Number(new URL(url).port);

/** Passes TCP and UDP from one port of its own to the port of `target`, on loopback. */
export async function startRelay(target = ''): Promise<Relay> {
  const { tcp, udp, port } = await listenOnBoth();
  const relay: Relay = {
    port,
    target,
    blocksUdp: false,
    through: (url, origin = `ws://${LOOPBACK}`) => url.replace(/^\w+:\/\/[^/]+/, `${origin}:${port}`),
  };
  passOn(tcp, 'connection', () => relay.target);

  const flows = new Map<number, UdpSocket>();
  const flowOf = (clientPort: number) =>
    createSocket('udp4', (packet) => {
      if (!relay.blocksUdp) udp.send(packet, clientPort, LOOPBACK);
    }).bind(0, LOOPBACK);
  udp.on('message', (packet, client) => {
    if (relay.blocksUdp) return;
    const flow = flows.get(client.port) ?? flowOf(client.port);
    flows.set(client.port, flow);
    flow.send(packet, portOf(relay.target), LOOPBACK);
  });
  onTestFinished(() => {
    relay.blocksUdp = true;
    for (const socket of [udp, ...flows.values()]) socket.close();
  });
  return relay;
}

/** Joins each of a listener's connections to one of its own to the port of `target`, until the test ends. */
export function passOn(listener: Server, event: 'connection' | 'secureConnection', target: () => string): void {
  const sockets: Socket[] = [];
  listener.on(event, (near: Socket) => {
    if (!target()) return void near.destroy();
    const far = connect({ host: LOOPBACK, port: portOf(target()), noDelay: true });
    near.on('error', () => far.destroy()).pipe(far);
    far.on('error', () => near.destroy()).pipe(near);
    sockets.push(near, far);
  });
  onTestFinished(() => {
    listener.close();
    for (const socket of sockets) socket.destroy();
  });
}

/** A port that is free for TCP may be taken for UDP. */
async function listenOnBoth(): Promise<{ tcp: Server; udp: UdpSocket; port: number }> {
  const [tcp, udp] = [createServer({ noDelay: true }), createSocket('udp4')];
  await once(tcp.listen(0, LOOPBACK), 'listening');
  const { port } = tcp.address() as AddressInfo;
  try {
    await once(udp.bind(port, LOOPBACK), 'listening');
    return { tcp, udp, port };
  } catch (error) {
    tcp.close();
    udp.close();
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    return listenOnBoth();
  }
}
