import type { LobbyTicket, MissionInfo } from '../../client/index.js';
import { button, el, fill, setText, withRole } from '../common/dom.js';
import { awaitTicket, cancelTicket, createTicket, LobbyError } from '../common/party/api.js';
import { quickGameUrl } from '../common/party/urls.js';
import { pause } from '../common/pause.js';

const RETRY_MS = 1000;
const LOOKING = 'If too few come, bots make up the numbers.';

/** The wait for a match, in a dialog over the missions. */
export class QuickPlay {
  readonly element = el('dialog', 'quick-play');
  private readonly mission = el('p', 'eyebrow');
  private readonly status = withRole('status', el('p', 'dim'));
  private search = new AbortController();

  constructor() {
    const cancel = button('Cancel', '', () => this.element.close());
    const heading = el('h2', '', 'Looking for players…');
    fill(this.element, el('div', 'panel', this.mission, heading, this.status, el('progress'), cancel));
    this.element.setAttribute('aria-label', 'Quick play');
    // Esc and a phone's Back gesture close it too.
    this.element.addEventListener('close', () => this.search.abort());
  }

  /** The address of the game that was found, or null if the player cancelled. */
  async find(mission: MissionInfo): Promise<string | null> {
    this.search = new AbortController();
    setText(this.mission, mission.title);
    setText(this.status, LOOKING);
    this.element.showModal();
    try {
      const { id } = await createTicket(mission.id);
      const ticket = await this.follow(id, this.search.signal);
      if (ticket === null || ticket.status === 'cancelled') return null;
      if (ticket.status === 'expired') throw new LobbyError('No game was found in time.', null, true);
      if (ticket.joinUrl === null || ticket.run === null) throw new LobbyError('That game has just ended.', null, true);
      return quickGameUrl(ticket.joinUrl, ticket.run);
    } finally {
      this.element.close();
    }
  }

  /** The ticket once it is waiting no more, or null if it was withdrawn. */
  private async follow(id: string, cancelled: AbortSignal): Promise<LobbyTicket | null> {
    const leave = () => void cancelTicket(id).catch(() => undefined);
    addEventListener('pagehide', leave);
    try {
      while (!cancelled.aborted) {
        const ticket = await this.poll(id, cancelled);
        if (ticket && ticket.status !== 'waiting') return ticket;
      }
      return await withdraw(id);
    } finally {
      removeEventListener('pagehide', leave);
    }
  }

  /** Null if no answer came, and asking again can help. */
  private async poll(id: string, cancelled: AbortSignal): Promise<LobbyTicket | null> {
    try {
      const ticket = await awaitTicket(id, cancelled);
      setText(this.status, LOOKING);
      return ticket;
    } catch (error) {
      if (cancelled.aborted) return null;
      const { message, retryable } = LobbyError.of(error);
      if (!retryable) throw error;
      setText(this.status, `${message} Trying again.`);
      await pause(RETRY_MS);
      return null;
    }
  }
}

/** A match that came first stands, since the others in it are waiting for this player. */
async function withdraw(id: string): Promise<LobbyTicket | null> {
  try {
    await cancelTicket(id);
  } catch (error) {
    if (LobbyError.of(error).code === 'ALREADY_MATCHED') return awaitTicket(id);
    // Unheard, it does little harm: a bot plays for a guest who doesn't come.
  }
  return null;
}
