import type { Player } from './player.js';
import { watchSent } from './hands.js';
import type { Server } from './server.js';

export const FIELD = `
box at 0 -1 0 size 200 1 200
spawn at 0 0 0 repeat 4 step 3 0 0
`;

/** Puts a player on an empty field with the probe, whose manifest has `tables` too. Returns what its page sends. */
export async function onField(server: Server, player: Player, tables = '') {
  const sent = await watchSent(player);
  const run = await server.openRun({
    mission: await server.publishProbeOn(FIELD, tables),
    seats: [{ account: 'ada' }],
  });
  await player.page.goto(server.gamePage(run.joinUrl(0)));
  await player.playing();
  return sent;
}
