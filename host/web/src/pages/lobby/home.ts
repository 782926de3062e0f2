import type { Lobby, MissionInfo } from '../../client/index.js';
import { button, el, fill, onChange, tinted } from '../common/dom.js';
import { createParty, fetchLobby, LobbyError, playLevel, startParty } from '../common/party/api.js';
import { rememberMembership } from '../common/party/membership.js';
import { gameUrl, levelUrl, partyUrl } from '../common/party/urls.js';
import { pause } from '../common/pause.js';
import { Activity } from './activity.js';
import { BotsChoice } from './bots-choice.js';
import { coverOf } from './cover.js';
import { MODE_COLORS, modeLine, Problem } from './parts.js';
import { needsBots } from './party-rules.js';
import { QuickPlay } from './quick-play.js';
import { YourParty } from './your-party.js';

const REFRESH_MS = 3000;

/** Finds the address to go to, or null to stay. */
type Destination = () => Promise<string | null>;

/** The player's own game or party, the missions, the open seats and the recent results. */
export class Home {
  readonly element = el('main');
  private readonly outage = new Problem();
  private readonly refusal = new Problem();
  private readonly bots = new BotsChoice();
  private readonly yours = new YourParty();
  private readonly quickPlay = new QuickPlay();
  private readonly missions = el('fieldset', 'missions');
  private readonly activity = new Activity();
  private readonly content = Object.assign(el('div', 'stack'), { hidden: true });
  private readonly showMissions = onChange((missions: Lobby['missions']) =>
    fill(this.missions, ...missions.map((mission) => this.card(mission))),
  );

  constructor() {
    const pitch = el(
      'p',
      'dim',
      'Play at once, meet others in Quick play, or send your friends a link. Nobody needs an account.',
    );
    const heading = el('div', 'heading', el('div', '', el('h1', '', 'Pick a mission'), pitch), this.bots.element);
    fill(this.content, this.yours.element, heading, this.refusal.element, this.missions, this.activity.element);
    fill(this.element, this.outage.element, this.content, this.quickPlay.element);
    void this.keepFresh();
  }

  private async keepFresh(): Promise<void> {
    for (;;) {
      try {
        if (!document.hidden || this.content.hidden) await this.refresh();
      } catch (error) {
        this.outage.show(error);
        if (!LobbyError.of(error).retryable) return;
      }
      await pause(REFRESH_MS);
    }
  }

  private async refresh(): Promise<void> {
    // Together, or the player's party would push the missions from under a finger.
    const [lobby] = await Promise.all([fetchLobby(), this.yours.refresh()]);
    this.showMissions(lobby.missions);
    this.activity.update(lobby);
    this.outage.clear();
    this.content.hidden = false;
  }

  private card(mission: MissionInfo): HTMLElement {
    const action = (label: string, className: string, destination: Destination) =>
      button(label, className, () => void this.go(destination));
    const card = el(
      'article',
      'mission',
      coverOf(mission),
      el('p', 'eyebrow', modeLine(mission)),
      el('h2', '', mission.title),
      el('p', 'dim description', mission.description),
      el(
        'div',
        'actions',
        action('Play now', 'primary', () => this.playNow(mission)),
        mission.mode !== 'level' && action('Quick play', '', () => this.quickPlay.find(mission)),
        mission.mode !== 'level' && action('Invite friends', '', () => openParty(mission)),
      ),
    );
    card.dataset.mission = mission.id;
    return tinted(MODE_COLORS[mission.mode], card);
  }

  private async playNow(mission: MissionInfo): Promise<string> {
    if (mission.mode === 'level') return levelUrl((await playLevel(mission.id)).joinUrl);
    const membership = await createParty(mission.id);
    const view = await startParty(membership, this.bots.checked || needsBots(mission, 1));
    rememberMembership(membership);
    return gameUrl(membership.party, view) ?? partyUrl(membership.party);
  }

  private async go(destination: Destination): Promise<void> {
    this.missions.disabled = true;
    this.refusal.clear();
    try {
      const url = await destination();
      if (url !== null) location.assign(url);
    } catch (error) {
      this.refusal.show(error, () => void this.go(destination));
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
