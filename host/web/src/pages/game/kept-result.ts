import type { PartyLink } from './party/party-link.js';
import type { Overlay } from './screens/overlay.js';
import { resultScreen } from './screens/result.js';
import type { Kept } from './ticket.js';

/** The same screen at the end of a run and after a reload. */
export function showResult(overlay: Overlay, { result, mission, names, seat }: Kept, party: PartyLink): void {
  const bySeat = new Map(names);
  document.title = `${mission.title} · runhost`;
  const screen = resultScreen({ result, mission, names: (seat) => bySeat.get(seat), seat, actions: party.actions() });
  overlay.show('result', ...screen);
}
