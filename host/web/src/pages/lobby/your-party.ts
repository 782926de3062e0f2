import type { Membership, PartyView } from '../../client/index.js';
import { button, el, fill, link, onChange } from '../common/dom.js';
import { leaveParty, LobbyError, peekAtParty } from '../common/party/api.js';
import {
  browserMemberships,
  forgetMembership,
  hasGathered,
  hasLeftRun,
  tabMembership,
} from '../common/party/membership.js';
import { partyUrl } from '../common/party/urls.js';
import { standingOf } from './party-rules.js';

/** Each costs a request at every refresh. */
const MOST_ASKED = 3;

interface Offer {
  membership: Membership;
  holdsSeat: boolean;
  title: string;
  detail: string;
}

/** The way back to a seat that is being held, or else to the party that the player was last in. */
export class YourParty {
  readonly element = Object.assign(el('section', 'panel yours'), { hidden: true });
  private readonly show = onChange((offer: Offer | null) => {
    this.element.hidden = offer === null;
    if (offer) this.render(offer);
  });

  async refresh(): Promise<void> {
    const answers = await Promise.all(browserMemberships().slice(0, MOST_ASKED).map(offerFor));
    const held = answers.find((offer) => offer?.holdsSeat);
    this.show(held ?? answers.find((offer) => offer !== null) ?? null);
  }

  private render({ membership, holdsSeat, title, detail }: Offer): void {
    const leave = () => {
      this.show(null);
      forgetMembership(membership);
      // Unheard, it does no harm: the place of a member who is away is free already.
      leaveParty(membership).catch(() => undefined);
    };
    fill(
      this.element,
      el('div', '', el('h2', '', title), el('p', 'dim', detail)),
      el(
        'div',
        'actions',
        link(holdsSeat ? 'Return to your game' : 'Back to your party', 'button primary', partyUrl(membership.party)),
        !holdsSeat && button('Leave party', '', leave),
      ),
    );
  }
}

async function offerFor(membership: Membership): Promise<Offer | null> {
  try {
    return describe(membership, await peekAtParty(membership));
  } catch (error) {
    if (LobbyError.of(error).endsMembership) forgetMembership(membership);
    return null;
  }
}

function describe(membership: Membership, view: PartyView): Offer | null {
  const { mission, members, you, playing, seat, run } = view;
  const isThisTabs = tabMembership(membership.party)?.member === membership.member;
  // Another tab is playing it.
  if (seat === 'present' && !isThisTabs) return null;
  if (standingOf(view, hasLeftRun(run)) === 'enter') {
    const detail = `Your seat is being held, ${members[you] ?? 'player'}.`;
    return { membership, holdsSeat: true, title: `${mission.title} is still on`, detail };
  }
  const others = members.filter((_, index) => index !== you);
  if (others.length === 0 && !hasGathered(membership)) return null;
  const company = others.length > 0 ? `With ${others.join(', ')}` : 'Nobody else is there just now';
  const detail = `${company} · ${playing ? 'playing' : 'next is'} ${mission.title}`;
  return { membership, holdsSeat: false, title: 'Your party', detail };
}
