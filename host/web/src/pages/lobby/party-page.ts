import type { Membership, PartyView } from '../../client/index.js';
import { button, el, fill } from '../common/dom.js';
import { joinParty, leaveParty, startParty, takeSeat, voteFor } from '../common/party/api.js';
import {
  browserMemberships,
  forgetMembership,
  hasLeftRun,
  noteLeftRun,
  rememberMembership,
  tabMembership,
} from '../common/party/membership.js';
import { Presence } from '../common/party/presence.js';
import { gameUrl, LOBBY_URL, partyUrl } from '../common/party/urls.js';
import { MissionVote } from './mission-vote.js';
import { backLink, Problem } from './parts.js';
import { PartyCard } from './party-card.js';
import { standingOf } from './party-rules.js';

/** Where an invite leads, and where a party meets between its games. */
export class PartyPage {
  readonly element = el('main');
  private readonly outage = new Problem();
  private readonly refusal = new Problem();
  private readonly card: PartyCard;
  private readonly vote = new MissionVote((mission) => void this.ask((member) => voteFor(member, mission)));
  private readonly leaveButton = button('Leave party', '', () => void this.leave());
  private readonly content = Object.assign(el('div', 'party-page'), { hidden: true });
  private membership: Membership | null = null;
  private presence: Presence | null = null;
  /** The player came by the lobby's Join, which holds for a game that it has left too. */
  private cameToJoin = location.hash === '#join';
  private isTakingSeat = false;
  private isGoing = false;

  constructor(private readonly party: string) {
    if (this.cameToJoin) history.replaceState(null, '', partyUrl(party));
    this.card = new PartyCard(party, {
      start: (bots) => this.ask((member) => startParty(member, bots)),
      join: () => this.takeSeat(),
    });
    this.leaveButton.hidden = true;
    fill(this.content, this.card.element, this.vote.element);
    const ways = el('nav', 'heading', backLink(), this.leaveButton);
    fill(this.element, ways, this.outage.element, this.refusal.element, this.content);
    void this.join();
  }

  private async join(): Promise<void> {
    const known = tabMembership(this.party);
    const returning = browserMemberships().filter(({ party }) => party === this.party);
    try {
      const secrets = returning.map(({ member }) => member);
      this.follow(known ?? (await joinParty(this.party, secrets)), known !== null);
    } catch (error) {
      this.shutOut(error);
    }
  }

  private follow(membership: Membership, isOld: boolean): void {
    this.membership = membership;
    rememberMembership(membership, { gathers: true });
    this.presence = new Presence(membership, {
      changed: (view) => {
        this.outage.clear();
        this.accept(view);
        this.seekSeat(view);
      },
      failed: (error) => {
        if (error.endsMembership) forgetMembership(membership);
        if (error.retryable) this.outage.show(error);
        // The party has forgotten one who was away for long, and may still have a place for it.
        else if (error.code === 'UNAUTHORIZED' && isOld && this.content.hidden) void this.join();
        else this.shutOut(error);
      },
    });
    this.presence.start();
  }

  private shutOut(error: unknown): void {
    this.content.hidden = this.leaveButton.hidden = true;
    this.refusal.clear();
    this.outage.show(error, () => void this.join());
  }

  private accept(view: PartyView): void {
    if (this.isGoing) return;
    const standing = standingOf(view, hasLeftRun(view.run));
    const game = standing === 'enter' ? gameUrl(this.party, view) : null;
    this.card.update(view, standing);
    this.vote.update(view);
    this.content.hidden = this.leaveButton.hidden = false;
    document.title = `Party of ${view.members.length} · runhost`;
    if (game !== null) this.goTo(game);
  }

  private seekSeat(view: PartyView): void {
    const standing = standingOf(view, hasLeftRun(view.run));
    if (standing === 'takeSeat' || (standing === 'mayRejoin' && this.cameToJoin)) void this.takeSeat();
    this.cameToJoin = false;
  }

  private async takeSeat(): Promise<void> {
    if (this.isTakingSeat) return;
    this.isTakingSeat = true;
    await this.ask(async (member) => {
      const view = await takeSeat(member);
      noteLeftRun(null);
      return view;
    });
    this.isTakingSeat = false;
  }

  private async ask(request: (membership: Membership) => Promise<PartyView>): Promise<void> {
    if (!this.membership) return;
    this.refusal.clear();
    try {
      this.accept(await request(this.membership));
    } catch (error) {
      // The button that was pressed is the way to try again.
      this.refusal.show(error);
      this.refusal.element.scrollIntoView({ block: 'nearest' });
    }
  }

  private async leave(): Promise<void> {
    const { membership, presence } = this;
    if (!membership) return;
    presence?.stop();
    this.leaveButton.disabled = true;
    // If the server doesn't hear of it, it frees the place by itself, since nobody waits there any more.
    await leaveParty(membership).catch(() => undefined);
    forgetMembership(membership);
    this.goTo(LOBBY_URL);
  }

  /** In this page's place: going back must not land here, and bounce forward or join again. */
  private goTo(url: string): void {
    this.isGoing = true;
    this.presence?.stop();
    location.replace(url);
  }
}
