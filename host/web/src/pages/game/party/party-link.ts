import type { Client, PartyView } from '../../../client/index.js';
import { button, el, fill, link, onChange, type Child } from '../../common/dom.js';
import { forgetMembership, noteLeftRun, rememberMembership, tabMembership } from '../../common/party/membership.js';
import { Presence } from '../../common/party/presence.js';
import { gameUrl, LOBBY_URL, partyUrl, replayUrl } from '../../common/party/urls.js';
import { keptResult, type Ticket } from '../ticket.js';

interface Offer {
  /** Null without a party to go back to. */
  party: string | null;
  /** The lobby's run, once it is over. */
  endedRun: string | null;
}

/** The game page's tie to its party: it keeps the member present, and takes it along into the next game. */
export class PartyLink {
  private readonly buttons = el('div');
  private readonly showOffer = onChange((offer: Offer) => fill(this.buttons, ...this.buttonsFor(offer)));
  private readonly presence: Presence | null = null;
  private party: string | null;
  private isOver: boolean;

  /** `client` is null on a page that only shows a kept result. */
  constructor(
    private readonly ticket: Ticket,
    private readonly client: Client | null,
  ) {
    this.party = ticket.party;
    this.isOver = client === null;
    this.buttons.style.display = 'contents';
    const membership = ticket.party === null ? null : tabMembership(ticket.party);
    if (membership) {
      rememberMembership(membership);
      this.presence = new Presence(membership, {
        changed: (view) => this.partyChanged(membership.party, view),
        failed: (error) => {
          if (error.endsMembership) forgetMembership(membership);
          if (error.code === 'NOT_FOUND') this.party = null;
          this.offer();
        },
      });
    }
    client?.on('status', () => this.update());
    client?.on('result', () => {
      this.isOver = true;
      this.update();
    });
    this.update();
  }

  /** The ways on from a result or a refusal. They keep themselves up to date. */
  actions(): Child[] {
    return [this.buttons];
  }

  /** Where to go after Leave: to the party while friends play on, and otherwise to the lobby. */
  afterLeaving(): string {
    const { client, party } = this;
    noteLeftRun(this.ticket.run);
    const others = client?.roster.seats.filter(({ seat }) => seat !== client.welcome?.seat) ?? [];
    const hasCompany = others.some(({ bot, state }) => !bot && state !== 'gone');
    return party !== null && hasCompany ? partyUrl(party) : LOBBY_URL;
  }

  private update(): void {
    const status = this.client?.status;
    // A seat in use counts as present by itself, which leaves the browser's few connections to others.
    const isSeated = status?.is === 'connected' && !this.isOver;
    const isReplaced = status?.is === 'closed' && status.refusal.reason === 'replaced';
    if (isSeated || isReplaced || this.party === null) this.presence?.stop();
    else this.presence?.start();
    this.offer();
  }

  private partyChanged(party: string, view: PartyView): void {
    const hasMovedOn = view.run !== this.ticket.run;
    const nextGame = hasMovedOn ? gameUrl(party, view) : null;
    if (nextGame !== null) {
      this.presence?.stop();
      // Only the fragment differs, which by itself loads no page.
      history.replaceState(null, '', nextGame);
      location.reload();
    }
    this.isOver ||= hasMovedOn || !view.playing;
    this.offer();
  }

  private offer(): void {
    this.showOffer({ party: this.party, endedRun: this.isOver ? this.ticket.run : null });
  }

  private buttonsFor({ party, endedRun }: Offer): Child[] {
    const seat = this.client?.welcome?.seat ?? keptResult(this.ticket)?.seat;
    const label = endedRun === null ? 'Back to the party' : 'Play again';
    return [
      // In this page's place, so that Back doesn't lead through the games before.
      party !== null && button(label, 'primary', () => location.replace(partyUrl(party))),
      endedRun !== null && link('Watch the replay', 'button', replayUrl(endedRun, seat)),
      link('Back to the lobby', party === null ? 'button primary' : 'button', LOBBY_URL),
    ];
  }
}
