import type { MissionInfo, PartyView } from '../../client/index.js';
import { button, el, fill, setText } from '../common/dom.js';
import { LiveList, type Row } from '../common/live-list.js';
import { fetchLobby } from '../common/party/api.js';
import { coverOf } from './cover.js';
import { modeLine } from './parts.js';
import { whyTooSmall } from './party-rules.js';

interface Candidate {
  mission: MissionInfo;
  view: PartyView;
}

/** The missions that a party can play next, with who wants which. */
export class MissionVote {
  private readonly list = new LiveList<Candidate>(
    el('div', 'candidates'),
    ({ mission }) => mission.id,
    ({ mission }) => this.tile(mission),
  );
  readonly element = el(
    'section',
    'vote',
    el('h2', '', 'Vote for the next mission'),
    el('p', 'dim', 'The most votes win. In a tie, whoever is first in the party decides.'),
    this.list.element,
  );
  private missions: Promise<MissionInfo[]> | null = null;

  constructor(private readonly vote: (mission: string) => void) {}

  update(view: PartyView): void {
    this.missions ??= fetchLobby().then(({ missions }) => missions.filter(({ mode }) => mode !== 'level'));
    this.missions.then(
      (missions) => this.list.show(missions.map((mission) => ({ mission, view }))),
      // The party's own request tells of an outage, and the next update asks again.
      () => (this.missions = null),
    );
  }

  private tile(mission: MissionInfo): Row<Candidate> {
    const note = el('span', 'note');
    const next = el('span', 'tag', 'next');
    const element = button('', 'candidate', () => this.vote(mission.id));
    const words = el('span', 'words', el('strong', '', mission.title), el('span', 'dim', modeLine(mission)), note);
    fill(element, coverOf(mission), words, next);
    element.dataset.mission = mission.id;
    element.title = mission.description;
    const update = ({ view }: Candidate) => {
      const voters = view.members.filter((_, index) => view.votes[index] === mission.id);
      const tooSmall = whyTooSmall(mission, view.members.length);
      setText(note, tooSmall ?? (voters.length > 0 ? `✓ ${voters.join(', ')}` : ''));
      element.disabled = tooSmall !== null;
      element.ariaPressed = String(view.votes[view.you] === mission.id);
      next.hidden = view.playing || view.mission.id !== mission.id;
    };
    return { element, update };
  }
}
