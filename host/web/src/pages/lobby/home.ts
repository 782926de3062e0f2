import type { Lobby, MissionInfo, OpenParty, RunResult } from '../../client/index.js';
import { button, el, fill, link, onChange, tinted } from '../common/dom.js';
import { clockTime, counted, outcomeLine } from '../common/words.js';
import { createParty, fetchLobby, LobbyError, playLevel, startParty } from './api.js';
import { rememberMembership } from './membership.js';
import { botsChoice, gameUrl, MODE_COLORS, modeLine, partyUrl, poll, Problem } from './parts.js';

const REFRESH_MS = 4000;

/** The missions, the open seats and the recent results. */
export class Home {
  readonly element = el('main');
  private readonly outage = new Problem();
  private readonly refusal = new Problem();
  private readonly bots = botsChoice();
  private readonly missions = el('fieldset', 'missions');
  private readonly activity = el('div', 'activity');
  private readonly showMissions = onChange((missions: MissionInfo[]) =>
    fill(this.missions, ...missions.map((mission) => this.card(mission))),
  );
  private readonly showActivity = onChange((lobby: Lobby) => fill(this.activity, ...activity(lobby)));

  constructor() {
    const heading = el('div', 'heading', el('h1', '', 'Pick a mission'), this.bots.element);
    const content = el('div', 'stack', heading, this.refusal.element, this.missions, this.activity);
    content.hidden = true;
    fill(this.element, this.outage.element, content);
    void poll(REFRESH_MS, async () => {
      if (document.hidden && !content.hidden) return true;
      try {
        const lobby = await fetchLobby();
        this.showMissions(lobby.missions);
        this.showActivity(lobby);
        this.outage.clear();
        content.hidden = false;
        return true;
      } catch (error) {
        this.outage.show(error);
        return error instanceof LobbyError && error.retryable;
      }
    });
  }

  private card(mission: MissionInfo): HTMLElement {
    const action = (label: string, className: string, destination: () => Promise<string>) =>
      button(label, className, () => void this.go(destination));
    const card = el(
      'article',
      `mission ${mission.mode}`,
      el('p', 'eyebrow', modeLine(mission)),
      el('h2', '', mission.title),
      el('p', 'dim description', mission.description),
      el(
        'div',
        'actions',
        action('Play now', 'primary', () => this.playNow(mission)),
        mission.mode !== 'level' && action('Invite friends', '', () => openParty(mission)),
      ),
    );
    card.dataset.mission = mission.id;
    return tinted(MODE_COLORS[mission.mode], card);
  }

  private async playNow(mission: MissionInfo): Promise<string> {
    if (mission.mode === 'level') return gameUrl((await playLevel(mission.id)).joinUrl);
    const membership = await createParty(mission.id);
    rememberMembership(membership);
    const { joinUrl } = await startParty(membership, this.bots.wanted());
    return joinUrl ? gameUrl(joinUrl, membership.party) : partyUrl(membership.party);
  }

  private async go(destination: () => Promise<string>): Promise<void> {
    this.missions.disabled = true;
    this.refusal.clear();
    try {
      location.assign(await destination());
    } catch (error) {
      this.refusal.show(error);
      this.refusal.element.scrollIntoView({ block: 'nearest' });
    }
    this.missions.disabled = false;
  }
}

async function openParty(mission: MissionInfo): Promise<string> {
  const membership = await createParty(mission.id);
  rememberMembership(membership);
  return partyUrl(membership.party);
}

function activity({ missions, open, results }: Lobby): HTMLElement[] {
  const missionOf = (id: string) => missions.find((mission) => mission.id === id);
  const section = (title: string, empty: string, rows: HTMLElement[]) =>
    el('section', 'panel', el('h2', 'eyebrow', title), rows.length ? el('ul', '', ...rows) : el('p', 'dim', empty));
  return [
    section(
      'Open seats',
      'No run has a seat open just now.',
      open.map((party) => openRow(party, missionOf(party.mission))),
    ),
    section(
      'Recent results',
      'Finished runs appear here.',
      results.map((result) => resultRow(result, missionOf(result.mission))),
    ),
  ];
}

function openRow(party: OpenParty, mission: MissionInfo | undefined): HTMLElement {
  const seats = `${party.players} playing · ${counted(party.open, 'seat')} open`;
  const about = el('div', '', el('strong', '', mission?.title ?? party.mission), el('p', 'dim', seats));
  return el('li', '', about, link('Join', 'button', partyUrl(party.party)));
}

function resultRow(result: RunResult, mission: MissionInfo | undefined): HTMLElement {
  const people = result.seats.filter(({ bot }) => !bot).map(({ account }) => account);
  const bots = result.seats.length - people.length;
  const players = [...people, ...(bots > 0 ? [counted(bots, 'bot')] : [])].join(', ');
  const tone = { complete: 'good', won: 'good', failed: 'bad', error: 'bad', draw: '', abandoned: 'dim' };
  const nameOf = (seat: number) => (result.seats[seat]?.bot ? 'A bot' : result.seats[seat]?.account);
  return el(
    'li',
    '',
    el('div', '', el('strong', '', mission?.title ?? result.mission), el('p', 'dim', players)),
    el(
      'div',
      'outcome',
      el('span', tone[result.outcome], outcomeLine(result, mission, nameOf)),
      el('p', 'dim', clockTime(Math.round(result.durationS))),
    ),
  );
}
