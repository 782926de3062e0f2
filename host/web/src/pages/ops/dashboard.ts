import { el, link, setText } from '../common/dom.js';
import type { Api } from './api.js';
import { audit } from './audit.js';
import { keys } from './keys.js';
import { LoadPlots } from './load-plots.js';
import { missionErrors } from './mission-errors.js';
import { missions } from './missions.js';
import { Polling } from './polling.js';
import { queues } from './queues.js';
import { results } from './results.js';
import { Rooms } from './rooms.js';
import { showRunDialog } from './run-dialog.js';
import { Servers } from './servers.js';
import { Totals } from './totals.js';
import { usage } from './usage.js';
import { webhooks } from './webhooks.js';
import { timeOfDay } from './words.js';

/**
 * What someone who has signed in sees: `tools` for the page's header, and `sections` below it.
 * A section that the key may not read is never made, so nothing asks for it.
 */
export function dashboard(api: Api): { tools: HTMLElement[]; sections: HTMLElement[] } {
  const polling = new Polling(api.signedOut);
  const showRun = (id: string) => showRunDialog(api, id);
  const creator = api.caller?.creator;
  const status = el('p', 'dim updated', creator && `Creator ${creator}`);
  const fleet = api.may('listServers') ? followFleet(api, polling, status) : null;

  const panels = [
    ...(fleet?.panels ?? []),
    api.may('listQueues') && queues(api, polling),
    api.may('listRuns') && results(api, polling, showRun),
    api.may('listRuns') && missionErrors(api, polling, showRun),
    api.may('listVersions') && missions(api, polling),
    api.may('getUsage') && usage(api, polling),
    api.may('listFailedWebhooks') && webhooks(api, polling),
    api.may('manageKeys') && keys(api, polling),
    api.may('listAudit') && audit(api, polling),
  ].filter((panel) => panel !== false);
  const nav = el('nav', '', ...panels.map(({ id, ariaLabel }) => link(ariaLabel ?? id, '', `#${id}`)));
  if (panels.length === 0)
    panels.push(el('p', 'panel', 'This key has nothing to see here. It lacks the scope “read”.'));
  return { tools: [nav, status, polling.banner], sections: fleet ? [fleet.totals, ...panels] : panels };
}

/** The sections that are drawn from the list of servers. */
function followFleet(api: Api, polling: Polling, updated: HTMLElement): { totals: HTMLElement; panels: HTMLElement[] } {
  const totals = new Totals();
  const plots = new LoadPlots(api.signedOut);
  const servers = new Servers(api, () => refresh());
  const rooms = new Rooms(api, polling);

  const refresh = polling.start(
    async () => {
      const fleet = await api.servers().catch((error: unknown) => {
        plots.add(null);
        throw error;
      });
      totals.show(fleet);
      plots.add(fleet);
      servers.show(fleet);
      rooms.follow(fleet);
      setText(updated, `Updated ${timeOfDay(Date.now())}`);
    },
    // The plots should have what happened while the operator looked elsewhere.
    { whileHidden: true },
  );
  return { totals: totals.element, panels: [plots.element, servers.element, rooms.element] };
}
