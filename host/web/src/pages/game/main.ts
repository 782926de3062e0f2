import '../common/base.css';
import './hud/hud.css';
import './hud/layout.css';
import './hud/gear.css';
import './input/touch.css';
import './screens/screens.css';
import './widgets/widgets.css';
import './embedded/embedded.css';
import { embedding } from '../common/embedding.js';
import { Spectator } from './embedded/spectator.js';
import { SurveyView } from './embedded/survey-view.js';
import { Game } from './game.js';
import { showResult } from './kept-result.js';
import { PartyLink } from './party/party-link.js';
import { Overlay } from './screens/overlay.js';
import { problemScreen } from './screens/refusal.js';
import { keptResult, takeTicket, type Ticket } from './ticket.js';
import { WorldView } from './view/world-view.js';

const overlay = new Overlay();
document.body.append(overlay.element);
document.body.classList.toggle('embedded', embedding.tool !== undefined);

// Another join URL in the address bar changes only the fragment, which loads no page.
addEventListener('hashchange', () => location.reload());
// A page that the Back button brings out of the browser's cache has lost its socket.
addEventListener('pageshow', ({ persisted }) => {
  if (persisted) location.reload();
});

const ticket = takeTicket();
const kept = ticket && keptResult(ticket);
if (kept) showResult(overlay, kept, new PartyLink(ticket, null));
else if (ticket) play(ticket);
else overlay.show('refusal', ...problemScreen('This page needs a join link.', 'Pick a mission, or open an invite.'));

function play(ticket: Ticket): void {
  let world: WorldView;
  try {
    world = embedding.tool === 'dev' ? new SurveyView() : new WorldView();
  } catch {
    overlay.show('refusal', ...problemScreen('This browser cannot show the game.', 'It needs WebGL 2.'));
    return;
  }
  const game = new (embedding.tool === 'watch' ? Spectator : Game)(ticket, world, overlay);
  // For the browser's console, and for tests.
  Object.assign(window, { runhost: game.client, runhostStage: world.stage });
  void game.start();
}
