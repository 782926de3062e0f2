import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

export interface Link {
  roundTripMs: number;
  /** Each way, a packet's delay is off its mean by up to this much. */
  jitterMs: number;
}

/** A slow link on loopback. Like TCP on a real one, it never reorders: a late packet holds up those behind it. */
export async function startRelay(target: string, link: Link, random: () => number) {
  const { hostname, port } = new URL(target);
  const delay = () => link.roundTripMs / 2 + (2 * random() - 1) * link.jitterMs;
  const relay = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: hostname, port: Number(port), noDelay: true });
    forward(near, far, delay);
    forward(far, near, delay);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  return {
    /** The same URL, by way of the relay. */
    through: (url: string) => Object.assign(new URL(url), { port: (relay.address() as AddressInfo).port }).href,
    stop: () => relay.close(),
  };
}

function forward(from: Socket, to: Socket, delay: () => number): void {
  let queue = Promise.resolve();
  const later = (deliver: () => void) => {
    const due = new Promise((resolve) => setTimeout(resolve, delay()));
    queue = queue.then(() => due).then(deliver);
  };
  from.on('data', (bytes) => later(() => to.write(bytes)));
  from.on('close', () => later(() => to.end()));
  from.on('error', () => from.destroy());
}
