import type { Membership, PartyView } from '../../client/index.js';
import { button, el, fill, link, onChange, tinted } from '../common/dom.js';
import { inviteField } from '../common/invite.js';
import { seatCount } from '../common/words.js';
import { fetchParty, joinParty, LobbyError, startParty } from './api.js';
import { forgetMembership, knownMembership, rememberMembership } from './membership.js';
import { botsChoice, gameUrl, MODE_COLORS, modeLine, poll, Problem } from './parts.js';

const REFRESH_MS = 1000;

/** Where an invite leads: friends wait here until the owner starts, and a later visitor is seated or told why not. */
export class Party {
  readonly element = el('main', 'narrow');
  private readonly outage = new Problem();
  private readonly refusal = new Problem();
  private readonly bots = botsChoice();
  private readonly card = Object.assign(el('section', 'panel party'), { hidden: true });
  private readonly invite: HTMLElement;
  private readonly start = button('Start', 'primary', () => void this.startRun());
  private readonly show = onChange((view: PartyView) => this.render(view));
  private membership: Membership | null;
  private leaving = false;

  constructor(private readonly party: string) {
    this.membership = knownMembership(party);
    this.invite = inviteField(party);
    fill(this.element, this.outage.element, this.refusal.element, this.card, link('← All missions', 'back', './'));
    void poll(REFRESH_MS, () => this.refresh());
  }

  private async refresh(): Promise<boolean> {
    try {
      this.membership ??= await joinParty(this.party);
      rememberMembership(this.membership);
      this.accept(await fetchParty(this.membership));
      this.outage.clear();
      return !this.leaving;
    } catch (error) {
      this.outage.show(error);
      const retryable = error instanceof LobbyError && error.retryable;
      if (retryable && this.membership) return true;
      // Trying again asks for a new place. The old one may have lapsed while this tab slept.
      forgetMembership(this.party);
      this.card.hidden = true;
      if (retryable || this.membership) this.outage.element.append(button('Try again', '', () => location.reload()));
      return false;
    }
  }

  private async startRun(): Promise<void> {
    if (!this.membership) return;
    this.start.disabled = true;
    this.refusal.clear();
    try {
      this.accept(await startParty(this.membership, this.bots.wanted()));
    } catch (error) {
      this.refusal.show(error);
      this.start.disabled = false;
    }
  }

  private accept(view: PartyView): void {
    this.show(view);
    if (!view.joinUrl || this.leaving) return;
    this.leaving = true;
    // Going back from the game must not land here and bounce forward again.
    location.replace(gameUrl(view.joinUrl, this.party));
  }

  private render({ mission, members, you }: PartyView): void {
    const rows = members.map((name, index) => {
      const notes = [index === 0 && 'host', index === you && 'you'].filter(Boolean).join(' · ');
      return el('li', '', el('strong', '', name), el('span', 'dim', notes));
    });
    fill(
      tinted(MODE_COLORS[mission.mode], this.card),
      el('div', '', el('p', 'eyebrow', modeLine(mission)), el('h1', '', mission.title)),
      el('p', 'dim', mission.description),
      el('h2', 'eyebrow', 'Send this link to your friends'),
      this.invite,
      el('h2', 'eyebrow', `Players: ${members.length} of ${seatCount(mission)}`),
      el('ul', 'members', ...rows),
      you === 0
        ? el('div', 'heading', this.bots.element, this.start)
        : el('p', 'waiting', `Waiting for ${members[0] ?? 'the host'} to start…`),
    );
    this.card.hidden = false;
  }
}
