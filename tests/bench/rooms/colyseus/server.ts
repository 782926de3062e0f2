// The Colyseus server, on a free loopback port. Its uWebSockets transport is not used, because that needs a
// package from GitHub and this one installs from the npm registry alone.

import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createEndpoint, createRouter, defineRoom, defineServer } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { init } from '@dimforge/rapier3d-simd-compat';
import { openRooms, ReferenceRoom } from './room.ts';

/** The answer to `GET /ticks`. */
export interface TickCounts {
  atMs: number;
  byRoom: Record<string, number>;
}

const ticks = createEndpoint('/ticks', { method: 'GET' }, (): Promise<TickCounts> => {
  const byRoom = Object.fromEntries([...openRooms].map((room) => [room.roomId, room.ticks]));
  return Promise.resolve({ atMs: performance.now(), byRoom });
});

await init();
const http = createServer();
await defineServer({
  greet: false,
  transport: new WebSocketTransport({ server: http, perMessageDeflate: false }),
  rooms: { reference: defineRoom(ReferenceRoom) },
  routes: createRouter({ ticks }),
}).listen(0, '127.0.0.1');
console.log(`listening on http://127.0.0.1:${(http.address() as AddressInfo).port}`);
