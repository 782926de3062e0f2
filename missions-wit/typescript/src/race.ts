import { MissionPromise } from './promise.js';

/** Settles as the first of its contenders does, and gives the others up. */
export class Race extends MissionPromise {
  readonly #watchers: MissionPromise[];

  constructor(contenders: unknown[]) {
    super();
    this.#watchers = contenders.map((contender) =>
      MissionPromise.resolve(contender).then(
        (value) => this.#finish('fulfilled', value),
        (reason: unknown) => this.#finish('rejected', reason),
      ),
    );
  }

  override giveUp(): void {
    super.giveUp();
    if (this.state === 'cancelled') this.#giveUpContenders();
  }

  #finish(outcome: 'fulfilled' | 'rejected', value: unknown): void {
    this.#giveUpContenders();
    this.settle(outcome, value);
  }

  #giveUpContenders(): void {
    for (const watcher of this.#watchers) watcher.giveUp();
  }
}
