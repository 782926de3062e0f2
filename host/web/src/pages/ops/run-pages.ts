import type { Api, RunQuery } from './api.js';
import type { LiveList } from '../common/live-list.js';
import { Pager } from './parts.js';
import type { Polling } from './polling.js';
import type { RunRecord } from './wire.js';

interface Listing {
  rows: LiveList<RunRecord>;
  pageSize: number;
  filter: RunQuery;
  whenEmpty: string;
}

/** Keeps a list filled with one page of runs, newest first. */
export class RunPages {
  readonly pager = new Pager('Newer', 'Older', (by) => this.turn(by));
  private readonly refresh: () => void;
  /** The `after` of each page past the first, up to the one that is wanted. */
  private trail: string[] = [];
  /** Null until the wanted page has arrived. */
  private next: string | null = null;
  private wanted: RunQuery;
  private shown: RunQuery | null = null;

  constructor(
    private readonly api: Api,
    polling: Polling,
    private readonly listing: Listing,
  ) {
    this.wanted = listing.filter;
    this.refresh = polling.start(() => this.load());
  }

  filterBy(filter: RunQuery): void {
    this.trail = [];
    this.want(filter);
  }

  private turn(by: -1 | 1): void {
    if (by < 0) this.trail.pop();
    else if (this.next) this.trail.push(this.next);
    this.want(this.wanted);
  }

  private want(filter: RunQuery): void {
    this.wanted = { ...filter, after: this.trail.at(-1) };
    this.next = null;
    this.refresh();
  }

  private async load(): Promise<void> {
    const { rows, pageSize, whenEmpty } = this.listing;
    const query = this.wanted;
    const { runs, next } = await this.api.runs(query, pageSize);
    if (query !== this.wanted) return;
    const pushedOff = query === this.shown ? rows.inUse().filter(({ id }) => runs.every((run) => run.id !== id)) : [];
    rows.show([...runs, ...pushedOff].sort((a, b) => (a.id < b.id ? 1 : -1)));
    [this.shown, this.next] = [query, next];
    this.pager.show(
      runs.length > 0 ? `Page ${this.trail.length + 1}` : whenEmpty,
      this.trail.length > 0,
      next !== null,
    );
  }
}
