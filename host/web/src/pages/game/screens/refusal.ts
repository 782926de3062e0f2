import type { Refusal, RefusalReason } from '../../../client/index.js';
import { button, el, link, type Child } from '../../common/dom.js';

/** What a reload would do, for the refusals after which it can help. */
const RETRIES: Partial<Record<RefusalReason, string>> = {
  replaced: 'Play here instead',
  unreachable: 'Try again',
  connectionLost: 'Try again',
  loadFailed: 'Try again',
  roomFull: 'Try again',
  malformed: 'Reload',
};

export function refusalScreen({ reason, message, detail }: Refusal, votedOut: boolean): Child[] {
  if (votedOut) return problemScreen('Your team voted you out of this run.');
  return problemScreen(message, detail, RETRIES[reason]);
}

export function problemScreen(message: string, detail?: string, retry?: string): Child[] {
  return [
    el('h2', '', message),
    detail && el('p', 'dim', detail),
    el(
      'div',
      'actions',
      retry && button(retry, 'primary', () => location.reload()),
      link('Back to the lobby', retry ? 'button' : 'button primary', './'),
    ),
  ];
}
