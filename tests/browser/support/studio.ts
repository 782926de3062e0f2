import { readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { glbOf, type File } from '../../../host/web/test/glb-files.js';
import type { Player } from './player.js';
import type { Server } from './server.js';
import { runTool, scratchFolder } from './tool.js';

const MISSIONS = resolve(import.meta.dirname, '../../missions');

/** Puts a player in a run of the probe with these GLB files. `map` is its map, and `kinds` may name the others. */
export async function inStudio(
  server: Server,
  player: Player,
  files: Record<string, File>,
  kinds: string,
): Promise<void> {
  const folder = await scratchFolder();
  const mission = `studio-${crypto.randomUUID().slice(0, 8)}`;
  const params = /^\[params\]\n(.+\n)+/m.exec(await readFile(join(MISSIONS, 'probe/mission.toml'), 'utf8'))?.[0] ?? '';
  const head = `id = "${mission}"\nversion = "1.0.0"\nmode = "coop"\nteams = [{ max = 1 }]\nmaps = { only = "map.glb" }`;
  await writeFile(join(folder, 'mission.toml'), [head, params, kinds].join('\n'));
  for (const [name, file] of Object.entries(files))
    await writeFile(join(folder, `${name}.glb`), Buffer.from(glbOf(file)));
  const artifact = join(folder, 'artifact.wasm');
  await runTool('mission', 'build', folder, '--component', join(MISSIONS, 'built/probe.wasm'), '--out', artifact);
  const headers = { Authorization: `Bearer ${server.key}`, 'Content-Type': 'application/wasm' };
  const body = new Blob([await readFile(artifact)]);
  const published = await fetch(`${server.url}/api/v1/artifacts`, { method: 'POST', headers, body });
  expect(published.ok, await published.text()).toBe(true);

  const run = await server.openRun({ mission, seats: [{ account: 'ada' }] });
  await player.page.goto(server.gamePage(run.joinUrl(0)));
  await player.playing();
}
