/** How many scopes have been cancelled. Until that changes, a scope that was alive still is. */
let cancellations = 0;

/**
 * What a round, a task or a promise has set going, which is cancelled with it.
 *
 * Here and in promises, fields are `declare`d and set when they are needed, since each costs fuel at every `await`.
 * @internal
 */
export class Scope {
  declare protected state: 'pending' | 'fulfilled' | 'rejected' | 'cancelled';
  declare private parent: Scope | undefined;
  declare private aliveAt?: number;

  constructor(parent: Scope | undefined) {
    this.state = 'pending';
    this.parent = parent;
  }

  get isCancelled(): boolean {
    if (this.aliveAt === cancellations) return false;
    // Each `await` of a loop makes a child of the last one's scope, and that chain must not grow for good.
    let { parent } = this;
    while (parent?.state === 'fulfilled' || parent?.state === 'rejected') parent = parent.parent;
    this.parent = parent;
    if (this.state === 'cancelled' || parent?.isCancelled) return true;
    this.aliveAt = cancellations;
    return false;
  }

  cancel(): void {
    this.state = 'cancelled';
    cancellations++;
  }
}

export let roundScope = new Scope(undefined);
/** That of the code that is running. */
export let currentScope = roundScope;

/** Returns the scope to go back to. */
export function enterScope(scope: Scope): Scope {
  const outer = currentScope;
  currentScope = scope;
  return outer;
}

export function cancelRound(): void {
  roundScope.cancel();
  currentScope = roundScope = new Scope(undefined);
}
