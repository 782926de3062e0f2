/** Presses of abilities, as a player makes them and as the mission counts them. */

import type { Client } from '../../../host/web/src/client/index.js';

/** Taken in turn, so that a press that is lost and another that is doubled are unlikely to cancel out. */
const KEYS = ['B', 'C', 'F', 'G', 'H', 'J', 'K', 'L', 'M', 'N', 'O', 'P', 'Q', 'T', 'U', 'V'];
const nameOf = (key: string) => `tap-${key}`;

export const ABILITIES = KEYS.map((key) => `[abilities.${nameOf(key)}]\nkey = "${key}"\n`).join('');

/** What `markEnd` has the probe log. A log that has this has every press. */
export const END_MARK = 'xxx';

export function markEnd(client: Client): void {
  client.action('commands', [['log', END_MARK.length, 1]]);
}

export interface Presses {
  made: number;
  lost: number;
  doubled: number;
}

/** Taps about four times a second. Every other tap is over within its frame, and the rest last as a finger's do. */
export class Tapper {
  readonly pressed: string[] = [];
  private held: string[] = [];
  private releaseAt = 0;
  private pressAt = 0;

  constructor(private readonly random: () => number) {}

  /** Call once a frame, instead of `setInput`. */
  frame(client: Client, elapsedS: number): void {
    if (elapsedS >= this.pressAt) {
      const name = nameOf(KEYS[this.pressed.length % KEYS.length] ?? '');
      this.pressed.push(name);
      this.held = [name];
      this.releaseAt = elapsedS + (this.pressed.length % 2) * 0.06;
      this.pressAt = elapsedS + 0.1 + 0.3 * this.random();
      client.setInput({ abilities: this.held });
    }
    if (elapsedS >= this.releaseAt) this.held = [];
    client.setInput({ abilities: this.held });
  }
}

/** `log` is the probe's, with its report of abilities. */
export function countPresses(pressed: string[], log: string[]): Presses {
  const seen = log.flatMap((line) => /^ability \d+ (\S+) true/.exec(line)?.[1] ?? []);
  const presses = { made: pressed.length, lost: 0, doubled: 0 };
  for (const name of KEYS.map(nameOf)) {
    const count = (names: string[]) => names.filter((other) => other === name).length;
    presses.lost += Math.max(0, count(pressed) - count(seen));
    presses.doubled += Math.max(0, count(seen) - count(pressed));
  }
  return presses;
}
