import type { ErrorBody } from '../../client/index.js';
import { el, setText, withRole } from '../common/dom.js';
import { pause } from '../common/pause.js';

/** How a page is let in by the server that serves it. */
export interface Pass {
  readonly token: string;
  /** Called when the token is refused. Resolves with whether there is a new one. */
  renew(): Promise<boolean>;
  readonly words: { refused: string; silent: string };
}

/** The token in the address that a `runhost` command prints. */
export function commandPass(command: string): Pass {
  // The address that a restarted command prints may differ only in the fragment, which loads no page.
  addEventListener('hashchange', () => location.reload());
  return {
    token: new URLSearchParams(location.hash.slice(1)).get('token') ?? '',
    renew: () => Promise.resolve(false),
    words: {
      refused: `Open the whole address that “${command}” printed when it last started.`,
      silent: `“${command}” does not answer. Is it still running?`,
    },
  };
}

/** The server of a tool's page. */
export class Backend {
  /** Says what is wrong for as long as requests fail. */
  readonly alert = withRole('alert', el('p', 'trouble'));
  private shutOut = false;

  constructor(private readonly pass: Pass) {}

  /** Null when the answer is empty, or a failure. */
  async call<Answer>(method: string, path: string, body?: object): Promise<Answer | null> {
    const { pass } = this;
    const headers = { Authorization: `Bearer ${encodeURIComponent(pass.token)}`, 'Content-Type': 'application/json' };
    try {
      const response = await fetch(path, { method, headers, body: JSON.stringify(body) });
      const answer: unknown = response.status === 204 ? null : await response.json();
      if (response.status === 401) {
        this.shutOut ||= !(await pass.renew());
        setText(this.alert, this.shutOut ? pass.words.refused : '');
      } else setText(this.alert, response.ok ? '' : (answer as ErrorBody).message);
      return response.ok ? (answer as Answer) : null;
    } catch {
      setText(this.alert, pass.words.silent);
      return null;
    }
  }

  /** Calls `ask` again and again, one call at a time, until the page is shut out. */
  async poll(pauseMs: number, ask: () => Promise<void>): Promise<void> {
    while (!this.shutOut) {
      await ask();
      await pause(this.alert.textContent ? 4 * pauseMs : pauseMs);
    }
  }
}
