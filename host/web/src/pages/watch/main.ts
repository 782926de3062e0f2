import '../common/base.css';
import '../tool/tool.css';
import './watch.css';
import { button, el, fill, link, withRole } from '../common/dom.js';
import type { LobbyError } from '../common/party/api.js';
import { LOBBY_URL } from '../common/party/urls.js';
import { commandPass, type Pass } from '../tool/backend.js';
import { LobbyPass } from './lobby-pass.js';
import { Viewer } from './viewer.js';

// A page that the Back button brings out of the browser's cache has lost its socket.
addEventListener('pageshow', ({ persisted }) => {
  if (persisted) location.reload();
});

const query = new URLSearchParams(location.search);
const run = query.get('run');
if (run) void watchFromLobby(run);
else new Viewer(passInAddress(), null).start();

/** `runhost replay watch` serves this page at its root. At `/watch`, the address is one that the API gave out. */
function passInAddress(): Pass {
  const pass = commandPass('runhost replay watch');
  if (!location.pathname.endsWith('/watch')) return pass;
  const refused = 'This replay has been closed. Ask to watch the recording again.';
  return { ...pass, words: { refused, silent: 'The server cannot be reached.' } };
}

async function watchFromLobby(run: string): Promise<void> {
  fill(document.body, withRole('status', el('section', 'notice dim', 'Getting the recording…')));
  const pass = new LobbyPass(run, showRefusal);
  if (pass.token === '' && !(await pass.renew())) return;
  const seat = Number(query.get('seat'));
  new Viewer(pass, { run, seat }).start();
}

function showRefusal({ message, retryable }: LobbyError): void {
  const retry = retryable && button('Try again', 'primary', () => location.reload());
  const ways = el('div', 'actions', retry, link('Back to the lobby', 'button', LOBBY_URL));
  fill(document.body, el('section', 'notice', withRole('alert', el('strong', '', message)), ways));
}
