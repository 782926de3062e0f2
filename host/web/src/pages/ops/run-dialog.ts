import { button, el, fill, link, onChange } from '../common/dom.js';
import { ApiError, type Api } from './api.js';
import { showDialog } from './dialogs.js';
import { confirmEnd } from './moderation.js';
import { Action, Attempts } from './parts.js';
import { Polling } from './polling.js';
import { runFacts } from './run-facts.js';
import { runLog } from './run-log.js';
import type { RunRecord } from './wire.js';

/** A browser may read a download's data some time after the click. */
const DOWNLOAD_LIFE_MS = 60_000;

/** Shows one run over the page, and follows it until it has a result. */
export function showRunDialog(api: Api, id: string): void {
  const facts = el('div', 'run-facts', el('p', 'dim', 'Loading…'));
  const attempts = new Attempts();
  const player = el('div', 'player');
  const log = runLog();
  const download = new Action('Download recording', '', () => attempts.make(() => saveRecording(api, id)));
  const watch = new Action('Watch', '', () => attempts.make(() => playRecording(api, id, player)));
  const end = button('End run', '', () => confirmEnd(api, id, refresh));
  download.allow(false);
  watch.allow(false);
  end.hidden = true;

  const following = new AbortController();
  const polling = new Polling(following.signal);
  const done = button('Done', '', () => dialog.close());
  const buttons = el(
    'div',
    'actions',
    done,
    api.may('watchRun') && watch.element,
    api.may('getReplay') && download.element,
    end,
  );
  const dialog = showDialog(
    'Run details',
    'run',
    buttons,
    polling.banner,
    attempts.problem,
    player,
    facts,
    log.element,
  );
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
    watch.allow(run.status === 'ended');
    // A creator can end only the runs that it opened, which are all practice.
    end.hidden = !(run.status === 'open' && api.may('endRun') && (run.practice || !api.caller?.creator));
  });
  let hadEnded = false;
  const refresh = polling.start(async () => {
    try {
      const run = await api.run(id);
      if (!api.missions.some((mission) => mission.id === run.mission)) await api.missionIds();
      // An open run's `lastHeardAt` changes with every sweep, and isn't shown.
      show(run.status === 'open' ? { ...run, lastHeardAt: run.openedAt } : run);
      log.show(await api.log(id));
      // The log's last lines may come just after the result.
      if (run.status === 'ended' && hadEnded) following.abort();
      hadEnded = run.status === 'ended';
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
      fill(facts, el('p', '', `There is no run “${id}”.`));
      following.abort();
    }
  });
}

async function playRecording(api: Api, id: string, player: HTMLElement): Promise<void> {
  fill(player, el('p', 'dim', 'Getting the recording…'));
  const { url } = await api.watch(id).finally(() => fill(player));
  const frame = Object.assign(el('iframe'), { src: url, title: 'Recording', allow: 'autoplay; fullscreen' });
  const inTab = Object.assign(link('Open in a new tab', '', url), { target: '_blank', rel: 'noreferrer' });
  // Two pages of one replay would share its playhead.
  inTab.addEventListener('click', () => frame.remove());
  fill(player, frame, inTab);
}

/** A plain link to the API couldn't carry the key. */
async function saveRecording(api: Api, id: string): Promise<void> {
  const url = URL.createObjectURL(await api.recording(id));
  Object.assign(link('', '', url), { download: `${id}.journal` }).click();
  setTimeout(() => URL.revokeObjectURL(url), DOWNLOAD_LIFE_MS);
}
