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
    const { answer, trouble } = await this.request(method, path, body);
    setText(this.alert, trouble);
    return answer as Answer | null;
  }

  /** Resolves with why it was not done, or ''. In `alert`, the next poll would wipe that out. */
  async command(method: string, path: string, body: object): Promise<string> {
    return (await this.request(method, path, body)).trouble;
  }

  /** Calls `ask` again and again, one call at a time, until it is done or the page is shut out. */
  async poll(pauseMs: number, ask: () => Promise<void>, isDone = () => false): Promise<void> {
    while (!this.shutOut && !isDone()) {
      await ask();
      await pause(this.alert.textContent ? 4 * pauseMs : pauseMs);
    }
  }

  private async request(method: string, path: string, body?: object): Promise<{ answer: unknown; trouble: string }> {
    const { pass } = this;
    const headers = { Authorization: `Bearer ${encodeURIComponent(pass.token)}`, 'Content-Type': 'application/json' };
    try {
      const response = await fetch(path, { method, headers, body: JSON.stringify(body) });
      const answer: unknown = response.status === 204 ? null : await response.json();
      if (response.ok) return { answer, trouble: '' };
      if (response.status !== 401) return { answer: null, trouble: (answer as ErrorBody).message };
      this.shutOut ||= !(await pass.renew());
      return { answer: null, trouble: this.shutOut ? pass.words.refused : '' };
    } catch {
      return { answer: null, trouble: pass.words.silent };
    }
  }
}
