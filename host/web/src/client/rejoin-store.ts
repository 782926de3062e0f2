/** The part of the browser's `Storage` that the client uses. */
export interface TextStore {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
}

/** Keeps a seat's rejoin URL over a page reload, when the token of its join URL may have expired. */
export class RejoinStore {
  private readonly key: string;

  /** `store` is the tab's `sessionStorage` when it is left out. */
  constructor(
    joinUrl: string,
    private readonly store?: TextStore | null,
  ) {
    this.key = `runhost.rejoin:${joinUrl}`;
  }

  recall(): { rejoinUrl?: string; findUrl?: string } {
    const [rejoinUrl, findUrl] = this.withStore((store) => store.getItem(this.key))?.split(' ') ?? [];
    return { rejoinUrl, findUrl };
  }

  remember(rejoinUrl: string, findUrl?: string | null): void {
    this.withStore((store) => store.setItem(this.key, findUrl ? `${rejoinUrl} ${findUrl}` : rejoinUrl));
  }

  private withStore<T>(action: (store: TextStore) => T): T | null {
    try {
      const store =
        this.store === undefined ? (globalThis as { sessionStorage?: TextStore }).sessionStorage : this.store;
      return store ? action(store) : null;
    } catch {
      // A browser that forbids storage throws. The join URL still works until it expires.
      return null;
    }
  }
}
