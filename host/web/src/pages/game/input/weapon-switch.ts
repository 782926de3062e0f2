import type { OwnGear } from '../../../client/index.js';

/** The host acts when an input's slot changes, so a slot is sent for some ticks and then taken back. */
const SENT_FOR_MS = 120;
/** Until then the server may not have answered, and a further step counts from the slot that was asked for. */
const ANSWERED_MS = 600;

/** Turns presses and turns of the wheel into an input's `weapon`. */
export class WeaponSwitch {
  private asked = { slot: 0, at: -Infinity };

  constructor(private readonly gear: () => OwnGear) {}

  /** From 1; 0 for no change. */
  get slot(): number {
    return performance.now() - this.asked.at < SENT_FOR_MS ? this.asked.slot : 0;
  }

  select(slot: number): void {
    this.asked = { slot, at: performance.now() };
  }

  step(by: 1 | -1): void {
    const { weapons, selected } = this.gear();
    const from = performance.now() - this.asked.at < ANSWERED_MS ? this.asked.slot - 1 : selected;
    if (weapons.length > 1) this.select(((from + by + weapons.length) % weapons.length) + 1);
  }
}
