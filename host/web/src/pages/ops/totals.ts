import { el, setText } from '../common/dom.js';
import { counted } from '../common/words.js';
import { latenessTone, loadOf, stateOf, type ServerState } from './load.js';
import type { Tone } from './parts.js';
import type { ServerEntry } from './wire.js';
import { amount, milliseconds } from './words.js';

/** The whole fleet in five figures. */
export class Totals {
  readonly element = el('dl', 'totals');
  private readonly servers = this.tile('Servers ok');
  private readonly players = this.tile('Players');
  private readonly rooms = this.tile('Rooms');
  private readonly lateness = this.tile('Tick lateness');
  private readonly reports = this.tile('Reports waiting');

  show(servers: ServerEntry[]): void {
    const load = loadOf(servers);
    const count = (state: ServerState) => servers.filter((server) => stateOf(server) === state).length;
    const [ok, draining, unreachable] = [count('ok'), count('draining'), count('unreachable')];
    const serversTone = ok === 0 ? 'bad' : unreachable > 0 ? 'warn' : '';
    this.servers(`${ok} of ${servers.length}`, `${draining} draining · ${unreachable} unreachable`, serversTone);
    this.players(amount(load.players), `of ${amount(load.capacity)} places`);
    this.rooms(amount(load.rooms), `${counted(load.runs, 'run')} · ${counted(load.rooms - load.runs, 'level room')}`);
    this.lateness(milliseconds(load.worstLatenessMs), 'on the worst server', latenessTone(load.worstLatenessMs));
    this.reports(amount(load.reportsWaiting), 'results and recordings', load.reportsWaiting > 0 ? 'warn' : '');
  }

  private tile(title: string): (figure: string, note: string, tone?: Tone) => void {
    const [main, aside] = [el('dd', 'figure', '–'), el('dd', 'dim aside')];
    this.element.append(el('div', 'panel', el('dt', 'eyebrow', title), main, aside));
    return (figure, note, tone = '') => {
      setText(main, figure);
      setText(aside, note);
      main.className = `figure ${tone}`;
    };
  }
}
