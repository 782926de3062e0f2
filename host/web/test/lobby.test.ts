import { afterEach, expect, test, vi } from 'vitest';
import { fetchLobby } from '../src/pages/lobby/api.js';

afterEach(() => vi.unstubAllGlobals());

test.each([
  ['an answer that is cut short', new Response('{"missions":'), true],
  ['the JSON of a proxy', Response.json({ message: 'no upstream' }, { status: 502 }), true],
  ['a refusal', Response.json({ code: 'LOBBY_CLOSED', message: '', retryable: false }, { status: 403 }), false],
])('whether the lobby asks again after %s', async (_, response, retryable) => {
  vi.stubGlobal('fetch', () => Promise.resolve(response));
  await expect(fetchLobby()).rejects.toMatchObject({ retryable });
});
