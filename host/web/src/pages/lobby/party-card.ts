import type { MissionInfo, PartyView } from '../../client/index.js';
import { button, el, fill, link, onChange, setText, tinted, withRole } from '../common/dom.js';
import { inviteField } from '../common/invite.js';
import { resultUrl } from '../common/party/urls.js';
import { seatCount } from '../common/words.js';
import { BotsChoice } from './bots-choice.js';
import { coverOf } from './cover.js';
import { hashOf, MODE_COLORS, modeLine } from './parts.js';
import { needsBots, whyTooSmall, type Standing } from './party-rules.js';

export interface PartyActions {
  start(bots: boolean): Promise<void>;
  join(): Promise<void>;
}

/** A party's mission, its invite, its members, and what the player can do next. */
export class PartyCard {
  private readonly about = el('div', 'about');
  private readonly count = el('h2', 'eyebrow');
  private readonly members = el('ul', 'members');
  private readonly status = withRole('status', el('p', 'waiting'));
  private readonly bots = new BotsChoice();
  private readonly start: HTMLButtonElement;
  private readonly join: HTMLButtonElement;
  private readonly lastResult = link('The last game’s result', 'back', '');
  readonly element = el('section', 'panel party');

  private readonly showMission = onChange((mission: MissionInfo) => {
    tinted(MODE_COLORS[mission.mode], this.element);
    const title = [el('p', 'eyebrow', modeLine(mission)), el('h1', '', mission.title)];
    fill(this.about, coverOf(mission), ...title, el('p', 'dim', mission.description));
  });
  private readonly showMembers = onChange(({ members, you }: Pick<PartyView, 'members' | 'you'>) =>
    fill(this.members, ...members.map((name, index) => memberRow(name, index === 0, index === you))),
  );

  constructor(party: string, actions: PartyActions) {
    this.start = busyButton('Start', () => actions.start(this.bots.checked));
    this.join = busyButton('Join again', () => actions.join());
    fill(
      this.element,
      this.about,
      el('div', 'next', this.status, this.bots.element, this.start, this.join),
      el('h2', 'eyebrow', 'Send this link to your friends'),
      inviteField(party),
      this.count,
      this.members,
      this.lastResult,
    );
  }

  update(view: PartyView, standing: Standing): void {
    const { mission, members, you, run, playing } = view;
    const mayStart = standing === 'gather' && you === 0 && whyTooSmall(mission, members.length) === null;
    this.showMission(mission);
    this.showMembers({ members, you });
    setText(this.count, `Players: ${members.length} of ${seatCount(mission)}`);
    setText(this.status, statusLine(view, standing));
    this.bots.require(needsBots(mission, members.length));
    this.bots.element.hidden = !mayStart || members.length === seatCount(mission);
    this.start.hidden = !mayStart;
    this.join.hidden = standing !== 'mayRejoin' && standing !== 'takeSeat';
    setText(this.join, view.seat === null ? 'Join' : 'Join again');
    this.lastResult.hidden = run === null || playing;
    if (run !== null) this.lastResult.href = resultUrl(run);
  }
}

function statusLine({ mission, members, you, seat }: PartyView, standing: Standing): string {
  switch (standing) {
    case 'enter':
      return 'Going in…';
    case 'takeSeat':
      return 'The game is on, and has a seat for you.';
    case 'mayRejoin':
      return 'The game goes on without you.';
    case 'wait':
      return `${seat === null ? 'The game is on, with no seat open' : 'The game goes on without you'}. Stay here to be in the next.`;
    case 'gather':
      if (whyTooSmall(mission, members.length)) return 'You are too many for this mission. Vote for another.';
      if (you !== 0) return `Waiting for ${members[0] ?? 'the leader'} to start…`;
      if (needsBots(mission, members.length)) return 'You lead. This mission needs bots, or more friends.';
      return 'You lead. Start when everyone is here.';
  }
}

function memberRow(name: string, leads: boolean, isYou: boolean): HTMLElement {
  const initials = name.replace(/(\S)\S*\s*/g, '$1').slice(0, 2);
  const avatar = tinted(`hsl(${hashOf(name) % 360} 70% 70%)`, el('span', 'avatar', initials));
  avatar.ariaHidden = 'true';
  const notes = [isYou && el('span', 'dim', 'you'), leads && el('span', 'tag', 'leader')];
  return el('li', isYou ? 'you' : '', avatar, el('strong', '', name), ...notes);
}

/** It can't be pressed again while its action is under way. */
function busyButton(label: string, action: () => Promise<void>): HTMLButtonElement {
  const element = button(label, 'primary', () => {
    element.disabled = true;
    void action().finally(() => (element.disabled = false));
  });
  return element;
}
