import type { Refusal, RefusalReason } from '../../../client/index.js';
import { button, el, link, type Child } from '../../common/dom.js';

/** What a reload would do, for the refusals after which it can help. */
const RETRIES: Partial<Record<RefusalReason, string>> = {
  replaced: 'Play here instead',
  unreachable: 'Try again',
  udpBlocked: 'Try again',
  roomFull: 'Try again',
  malformed: 'Reload',
};

/** `actions` are the ways on from here. Without them, there is the way to the lobby. */
export function refusalScreen({ reason, message, detail }: Refusal, votedOut: boolean, actions?: Child[]): Child[] {
  if (votedOut) return screen('Your team voted you out of this game.', null, actions);
  // The server's words are for whoever looks into it, not for the player.
  if (detail) console.info(`${reason}: ${detail}`);
  const retry = RETRIES[reason];
  const reload = retry && button(retry, 'primary retry', () => location.reload());
  return screen(message, null, [reload, ...(actions ?? [lobbyLink()])]);
}

export const problemScreen = (message: string, advice: string): Child[] => screen(message, advice);

const lobbyLink = () => link('Back to the lobby', 'button primary', './');

function screen(message: string, advice: string | null, actions: Child[] = [lobbyLink()]): Child[] {
  return [el('h2', '', message), advice && el('p', 'dim', advice), el('div', 'actions', ...actions)];
}
