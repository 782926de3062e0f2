import { el } from '../common/dom.js';
import { LiveList } from '../common/live-list.js';
import { loadOf } from './load.js';
import { choice, option, section } from './parts.js';
import { Plot, type Line } from './plot.js';
import { REFRESH_MS } from './polling.js';
import type { ServerEntry } from './wire.js';

const MINUTE_MS = 60_000;
const KEPT_MS = 60 * MINUTE_MS;
/** A hidden tab still samples once a minute. A longer pause is a sleeping machine, and no line is drawn across it. */
const LONGEST_PAUSE_MS = 2 * MINUTE_MS;
const SPANS: [minutes: string, text: string][] = [
  ['15', 'Last 15 minutes'],
  ['5', 'Last 5 minutes'],
  ['60', 'Last hour'],
];
const PLOTS: Record<string, Line[]> = {
  Players: [{ name: 'all', figure: 'players', color: '#5fe08f' }],
  Rooms: [
    { name: 'all', figure: 'rooms', color: '#6cb8ff' },
    { name: 'runs', figure: 'runs', color: '#b980ff' },
  ],
  'Lateness, ms': [
    { name: 'worst', figure: 'worstLatenessMs', color: '#ffc24b' },
    { name: 'mean', figure: 'meanLatenessMs', color: '#35dcd4' },
  ],
};

interface Sample {
  epochMs: number;
  /** Null if the API did not answer. */
  servers: ServerEntry[] | null;
}

/** The load of the fleet or of one server, as sampled since the page was opened. */
export class LoadPlots {
  readonly element: HTMLElement;
  private readonly scope = choice('Server to plot', [], () => this.draw());
  private readonly span = choice('Time to plot', SPANS, () => this.draw());
  private readonly scopes = new LiveList<string>(this.scope, String, (id) => ({
    element: option(id, id || 'Whole fleet'),
  }));
  private readonly plots: Plot[];
  private history: Sample[] = [];

  constructor(removed: AbortSignal) {
    this.plots = Object.entries(PLOTS).map(([title, lines]) => new Plot(title, lines, removed));
    const plots = el('div', 'plots', ...this.plots.map(({ element }) => element));
    this.element = section('load', 'Load', [this.scope, this.span], plots);
    this.scopes.show(['']);
  }

  add(servers: ServerEntry[] | null): void {
    const epochMs = Date.now();
    // Samples from the future are left when the clock is set back.
    this.history = this.history.filter((sample) => sample.epochMs > epochMs - KEPT_MS && sample.epochMs < epochMs);
    const last = this.history.at(-1);
    if (last && epochMs - last.epochMs > LONGEST_PAUSE_MS) {
      this.history.push({ epochMs: last.epochMs + REFRESH_MS, servers: null });
    }
    this.history.push({ epochMs, servers });
    // The chosen server stays on offer after it has gone.
    if (servers) this.scopes.show(['', ...servers.map(({ id }) => id), this.scope.value].sort());
    if (!document.hidden) this.draw();
  }

  private draw(): void {
    const [scope, since] = [this.scope.value, Date.now() - Number(this.span.value) * MINUTE_MS];
    const loadInScope = (servers: ServerEntry[]) => {
      if (!scope) return loadOf(servers);
      const server = servers.find(({ id, reachable }) => id === scope && reachable);
      return server ? loadOf([server]) : null;
    };
    const points = this.history
      .filter(({ epochMs }) => epochMs >= since)
      .map(({ epochMs, servers }) => ({ epochMs, load: servers && loadInScope(servers) }));
    for (const plot of this.plots) plot.show(points);
  }
}
