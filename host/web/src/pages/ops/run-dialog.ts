import { button, el, fill, link, onChange, setText, withRole } from '../common/dom.js';
import { ApiError, messageOf, type Api } from './api.js';
import { showDialog } from './dialogs.js';
import { Action } from './parts.js';
import { Polling } from './polling.js';
import { runFacts } from './run-facts.js';
import type { RunRecord } from './wire.js';

/** A browser may read a download's data some time after the click. */
const DOWNLOAD_LIFE_MS = 60_000;

/** Shows one run over the page, and follows it until it has a result. */
export function showRunDialog(api: Api, id: string): void {
  const facts = el('div', 'run-facts', el('p', 'dim', 'Loading…'));
  const problem = withRole('alert', el('p', 'bad'));
  const download = new Action('Download recording', '', () => {
    download.allow(false);
    setText(problem, '');
    void saveRecording(api, id)
      .catch((error: unknown) => setText(problem, messageOf(error)))
      .finally(() => download.allow(true));
  });
  download.allow(false);

  const following = new AbortController();
  const polling = new Polling(following.signal);
  const done = button('Done', '', () => dialog.close());
  const buttons = el('div', 'actions', done, download.element);
  const dialog = showDialog('Run details', 'run', buttons, polling.banner, problem, facts);
  dialog.addEventListener('close', () => following.abort());
  api.signedOut.addEventListener('abort', () => following.abort(), { signal: following.signal });

  const show = onChange((run: RunRecord) => {
    fill(
      facts,
      ...runFacts(
        run,
        api.missions.find(({ id, version }) => id === run.mission && version === run.version),
      ),
    );
    download.allow(run.status === 'ended');
  });
  polling.start(async () => {
    try {
      const run = await api.run(id);
      if (!api.missions.some((mission) => mission.id === run.mission)) await api.missionIds();
      // An open run's `lastHeardAt` changes with every sweep, and isn't shown.
      show(run.status === 'open' ? { ...run, lastHeardAt: run.openedAt } : run);
      if (run.status === 'ended') following.abort();
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
      fill(facts, el('p', '', `There is no run “${id}”.`));
      following.abort();
    }
  });
}

/** A plain link to the API couldn't carry the key. */
async function saveRecording(api: Api, id: string): Promise<void> {
  const url = URL.createObjectURL(await api.recording(id));
  Object.assign(link('', '', url), { download: `${id}.journal` }).click();
  setTimeout(() => URL.revokeObjectURL(url), DOWNLOAD_LIFE_MS);
}
