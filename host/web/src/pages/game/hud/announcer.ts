import type { Client, PhaseInfo } from '../../../client/index.js';
import { el, setText, withRole } from '../../common/dom.js';
import { controlName } from '../input/key-names.js';
import { isFrozen } from '../input/means.js';
import { seatName, type Frame } from './frame.js';
import { CALL_LETTERS, CALL_MS } from './notices.js';
import { spare } from './region.js';

/** Where the game stands, in words: gathering, countdowns, spectating and the connection. */
export class Announcer {
  readonly headline = spare('headline', el('div', 'headline'));
  readonly subline = spare('subline', el('div', 'subline'));
  readonly banner = withRole('status', el('div', 'banner'));
  private phaseEndsAt: number | null = null;
  private goUntil = 0;
  private loaded = 0;

  constructor(client: Client) {
    let gate: PhaseInfo['gate'] = null;
    client.on('phase', (phase) => {
      const now = performance.now();
      this.phaseEndsAt = phase.endsInS === null ? null : now + phase.endsInS * 1000;
      if (phase.gate === 'live' && gate !== null && gate !== 'live') this.goUntil = now + CALL_MS;
      gate = phase.gate;
    });
    client.on('progress', ({ loadedBytes, totalBytes }) => (this.loaded = loadedBytes / totalBytes));
  }

  update(frame: Frame): void {
    const [headline, subline] = this.lines(frame);
    setText(this.headline, headline);
    setText(this.subline, subline);
    this.headline.classList.toggle('huge', headline.length <= CALL_LETTERS);
    setText(this.banner, frame.client.status.is === 'reconnecting' ? 'Reconnecting…' : '');
  }

  private lines({ client, view, device, scheme }: Frame): [string, string] {
    const { phase } = client;
    const now = performance.now();
    const left = this.phaseEndsAt === null ? null : Math.max(1, Math.ceil((this.phaseEndsAt - now) / 1000));
    // No countdown is true now: only the server knows whether its clock is running.
    if (client.status.is === 'reconnecting') return ['', outageAdvice(client)];
    if (client.map === null) return ['Next map', `Loading, ${Math.round(this.loaded * 100)}%`];
    if (!phase || phase.phase === 'ended') return ['', ''];
    if (phase.phase === 'gathering') {
      const { seats } = client.roster;
      const here = `${seats.filter(({ state }) => state === 'present').length} of ${seats.length} are here`;
      return ['Waiting for players', left === null ? here : `${here} · starting in ${left} s`];
    }
    if (phase.gate === 'endGrace') return ['', 'Round over'];
    if (phase.gate !== null && phase.gate !== 'live') return [left === null ? '' : String(left), roundName(phase)];
    if (now < this.goUntil && !isFrozen(view)) return ['Go!', ''];
    const down = view.pawn?.health === 0 ? 'You are down' : '';
    if (view.watching) {
      const name = seatName(client, view.watching.seat) ?? 'a teammate';
      const control = controlName(device, scheme.binding('fire'));
      return [down, `Watching ${name}${control && ` · ${control} for the next`}`];
    }
    return [down, view.you ? '' : 'Waiting to spawn'];
  }
}

function outageAdvice({ welcome, status }: Client): string {
  if (status.is === 'reconnecting' && status.cause) return `${status.cause.message} Still trying.`;
  const run = welcome?.run ? ' If the server is down, the run is paused.' : '';
  return `Keep this page open.${run} You can leave from the menu.`;
}

function roundName({ attempt, round }: PhaseInfo): string {
  if (attempt > 1) return `Attempt ${attempt}`;
  return round > 1 ? `Round ${round}` : 'Get ready';
}
