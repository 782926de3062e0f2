import { onTestFinished } from 'vitest';
import { Server } from './server.js';

/** One process of a fleet. It is stopped when the test ends. */
export async function start(...command: string[]): Promise<Server> {
  const server = await Server.start(command, { RUNHOST_ROOM_SECRET: 'x'.repeat(32) });
  onTestFinished(() => server.stop());
  return server;
}
