import { button, el, link, setText } from '../common/dom.js';
import type { Api } from './api.js';
import { LoadPlots } from './load-plots.js';
import { missionErrors } from './mission-errors.js';
import { Polling } from './polling.js';
import { results } from './results.js';
import { Rooms } from './rooms.js';
import { showRunDialog } from './run-dialog.js';
import { Servers } from './servers.js';
import { Totals } from './totals.js';
import { timeOfDay } from './words.js';

/** What an operator who has signed in sees: `tools` for the page's header, and `sections` below it. */
export function dashboard(api: Api): { tools: HTMLElement[]; sections: HTMLElement[] } {
  const polling = new Polling(api.signedOut);
  const showRun = (id: string) => showRunDialog(api, id);
  const updated = el('p', 'dim updated');
  const totals = new Totals();
  const plots = new LoadPlots(api.signedOut);
  const servers = new Servers((server) => api.drain(server).then(refreshFleet));
  const rooms = new Rooms(api, polling);

  const refreshFleet = polling.start(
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

  const panels = [
    plots.element,
    servers.element,
    rooms.element,
    results(api, polling, showRun),
    missionErrors(api, polling, showRun),
  ];
  const nav = el('nav', '', ...panels.map(({ id, ariaLabel }) => link(ariaLabel ?? id, '', `#${id}`)));
  return {
    tools: [nav, updated, button('Sign out', 'small', () => api.signOut()), polling.banner],
    sections: [totals.element, ...panels],
  };
}
