/** Storage that does nothing in a browser that forbids it: the pages then only forget more. */
function guarded(storage: () => Storage) {
  return {
    get(key: string): string | null {
      try {
        return storage().getItem(`runhost.${key}`);
      } catch {
        return null;
      }
    },
    /** Returns whether the value was kept. */
    set(key: string, value: string): boolean {
      try {
        storage().setItem(`runhost.${key}`, value);
        return true;
      } catch {
        return false;
      }
    },
  };
}

/** Outlives a reload, and is another in a second tab. */
export const tabStorage = guarded(() => sessionStorage);
export const settings = guarded(() => localStorage);
