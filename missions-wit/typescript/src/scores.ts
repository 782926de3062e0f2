/**
 * The named numbers of a seat, a team or the run. The host can't be asked for them, so they are kept here too.
 *
 * @group run
 * @hideconstructor
 */
export class Scores {
  readonly #values = new Map<string, number>();
  readonly #publish: (name: string, value: number) => void;

  constructor(publish: (name: string, value: number) => void) {
    this.#publish = publish;
  }

  /** 0 until it is set. */
  get(name: string): number {
    return this.#values.get(name) ?? 0;
  }

  set(name: string, value: number): void {
    this.#publish(name, value);
    this.#values.set(name, value);
  }

  add(name: string, amount = 1): void {
    this.set(name, this.get(name) + amount);
  }

  /** @internal For when the host has forgotten them. */
  forget(): void {
    this.#values.clear();
  }
}
