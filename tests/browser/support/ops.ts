/** What the tests of the operator's page share. */

import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile, copyFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import type { Locator, Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import type { Player } from './player.js';
import { BINARY, Server } from './server.js';

const MISSIONS = resolve(import.meta.dirname, '../../missions');

export const DESKTOP = { viewport: { width: 1200, height: 800 }, deviceScaleFactor: 1 };
export const HTML = '<img src=x>';

export const press = (within: Page | Locator, name: string) => within.getByRole('button', { name }).click();
export const rowsOf = (page: Page, table: string) => page.getByRole('table', { name: table }).locator('tbody tr');

export async function enterKey({ page }: Player, key: string): Promise<void> {
  await page.getByLabel('API key').fill(key);
  await page.keyboard.press('Enter');
}

export async function signIn(operator: Player, server: Server, base = server.url): Promise<Page> {
  await operator.page.goto(`${base}/ops`);
  await enterKey(operator, server.key);
  await operator.sees('#servers .badge', 'ok');
  return operator.page;
}

/** Browsers log every request that fails. */
export function forgive(operator: Player, failure: RegExp): void {
  expect(operator.complaints.splice(0).filter((complaint) => !failure.test(complaint))).toEqual([]);
}

/** For a test that counts rooms or runs, or that drains. */
export async function ownServer(): Promise<Server> {
  const server = await Server.start();
  onTestFinished(() => server.stop());
  return server;
}

/** Calls the API with any key. */
export async function call<Answer>(
  as: { url: string; key: string },
  method: string,
  path: string,
  content?: Blob | object,
): Promise<Answer> {
  const body = content instanceof Blob ? content : JSON.stringify(content);
  const response = await fetch(`${as.url}/api/v1/${path}`, {
    method,
    body,
    headers: { Authorization: `Bearer ${as.key}` },
  });
  if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
  return (response.status === 204 ? null : await response.json()) as Answer;
}

/** The probe's artifact under another name. */
export async function probeAs(id: string, version: string, mode: 'coop' | 'level' = 'coop'): Promise<Blob> {
  const folder = await mkdtemp(join(tmpdir(), 'runhost-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  const params = /^\[params\]\n(.+\n)+/m.exec(await readFile(join(MISSIONS, 'probe/mission.toml'), 'utf8'))?.[0] ?? '';
  const head = `id = "${id}"\nversion = "${version}"\nmode = "${mode}"\nteams = [{ max = 2 }]`;
  await writeFile(join(folder, 'mission.toml'), `${head}\nmaps = { flat = "flat.blockout" }\n${params}`);
  await copyFile(join(MISSIONS, 'probe/flat.blockout'), join(folder, 'flat.blockout'));
  const [component, artifact] = [join(MISSIONS, 'built/probe.wasm'), join(folder, 'artifact.wasm')];
  await promisify(execFile)(BINARY, ['mission', 'build', folder, '--component', component, '--out', artifact]);
  return new Blob([await readFile(artifact)]);
}
