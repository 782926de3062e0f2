import type { ErrorBody } from '../../client/index.js';
import { el, setText, withRole } from '../common/dom.js';

/** The `runhost` command that serves this page. */
export class Backend {
  /** Says what is wrong for as long as requests fail. */
  readonly alert = withRole('alert', el('p', 'trouble'));
  private readonly token = new URLSearchParams(location.hash.slice(1)).get('token') ?? '';
  private shutOut = false;

  constructor(private readonly command: string) {
    // The address that a restarted command prints may differ only in the fragment, which loads no page.
    addEventListener('hashchange', () => location.reload());
  }

  /** Null when the answer is empty, or a failure. */
  async call<Answer>(method: string, path: string, body?: object): Promise<Answer | null> {
    const headers = { Authorization: `Bearer ${encodeURIComponent(this.token)}`, 'Content-Type': 'application/json' };
    try {
      const response = await fetch(path, { method, headers, body: JSON.stringify(body) });
      const answer: unknown = response.status === 204 ? null : await response.json();
      this.shutOut = response.status === 401;
      if (this.shutOut)
        setText(this.alert, `Open the whole address that “${this.command}” printed when it last started.`);
      else setText(this.alert, response.ok ? '' : (answer as ErrorBody).message);
      return response.ok ? (answer as Answer) : null;
    } catch {
      setText(this.alert, `“${this.command}” does not answer. Is it still running?`);
      return null;
    }
  }

  /** Calls `ask` again and again, one call at a time, until the token is refused. */
  async poll(pauseMs: number, ask: () => Promise<void>): Promise<void> {
    while (!this.shutOut) {
      await ask();
      await new Promise((resume) => setTimeout(resume, this.alert.textContent ? 4 * pauseMs : pauseMs));
    }
  }
}
