import type { Query } from './api.js';
import type { LiveList } from '../common/live-list.js';
import { Pager } from './parts.js';
import type { Polling } from './polling.js';

interface Listing<Item> {
  rows: LiveList<Item>;
  fetch: (query: Query) => Promise<[items: Item[], next: string | null]>;
  pageSize: number;
  whenEmpty: string;
  filter?: Query;
  pauseMs?: number;
  /** New items then push others off the page, and one that is in use stays at its end. */
  isNewestFirst?: boolean;
}

/** Keeps a list filled with one page of a listing. */
export class Pages<Item> {
  readonly pager: Pager;
  readonly refresh: () => void;
  /** The `after` of each page past the first, up to the one that is wanted. */
  private trail: string[] = [];
  /** Null until the wanted page has arrived. */
  private next: string | null = null;
  private wanted: Query;
  private shown: Query | null = null;

  constructor(
    polling: Polling,
    private readonly listing: Listing<Item>,
  ) {
    const [back, on] = listing.isNewestFirst ? ['Newer', 'Older'] : ['Previous', 'Next'];
    this.pager = new Pager(back, on, (by) => this.turn(by));
    this.wanted = listing.filter ?? {};
    this.refresh = polling.start(() => this.load(), { pauseMs: listing.pauseMs });
  }

  filterBy(filter: Query): void {
    this.trail = [];
    this.want(filter);
  }

  private turn(by: -1 | 1): void {
    if (by < 0) this.trail.pop();
    else if (this.next) this.trail.push(this.next);
    this.want(this.wanted);
  }

  private want(filter: Query): void {
    this.wanted = { ...filter, after: this.trail.at(-1) };
    this.next = null;
    this.refresh();
  }

  private async load(): Promise<void> {
    const { rows, fetch, pageSize, whenEmpty, isNewestFirst } = this.listing;
    const query = this.wanted;
    const [items, next] = await fetch({ ...query, limit: String(pageSize) });
    if (query !== this.wanted) return;
    const listed = new Set(items.map(rows.keyOf));
    const inUse = isNewestFirst && query === this.shown ? rows.inUse() : [];
    rows.show([...items, ...inUse.filter((item) => !listed.has(rows.keyOf(item)))]);
    [this.shown, this.next] = [query, next];
    this.pager.show(
      items.length > 0 ? `Page ${this.trail.length + 1}` : whenEmpty,
      this.trail.length > 0,
      next !== null,
    );
  }
}
