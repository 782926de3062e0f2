import '../common/base.css';
import './lobby.css';
import './home.css';
import './party.css';
import { Home } from './home.js';
import { PartyPage } from './party-page.js';
import { resultPage } from './result-page.js';

// A page that the Back button brings out of the browser's cache has stopped following its party.
addEventListener('pageshow', ({ persisted }) => {
  if (persisted) location.reload();
});

document.body.append(pageFor(new URLSearchParams(location.search)));

function pageFor(query: URLSearchParams): HTMLElement {
  const party = query.get('party');
  const run = query.get('run');
  if (party) return new PartyPage(party).element;
  return run ? resultPage(run) : new Home().element;
}
