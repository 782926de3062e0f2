// Missions that run out of fuel or stack, and one that only comes near. The test finds each place by its comment.

import type { Mission, Run } from 'runhost-sdk';
import { expect } from './expect.js';
import { story } from './story.js';

function sumTo(count: number): number {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += i;
  return sum;
}

const isEven = (n: number): boolean => n === 0 || isOdd(n - 1); // recursion
const isOdd = (n: number): boolean => n !== 0 && [n - 1].every(isEven); // recursion

export const runaways = {
  'endless-loop': (): Mission => ({
    roundStart() {
      // endless-loop
      for (;;) {
        try {
          sumTo(100);
        } catch {
          // It would hide an exception.
        }
      }
    },
  }),

  // Its loop went round far more often at the start than a tick's fuel allows.
  'endless-condition'(run: Run): Mission {
    const countTo = (count: number, step: () => unknown) => {
      for (let i = 0; i < count; i++) step(); // endless-condition
      return undefined;
    };
    countTo(100_000, () => 0);
    return { roundOver: () => countTo(Infinity, () => run.players()) };
  },

  'endless-task': story(async (run) => {
    // endless-task
    while (run.seconds < 100) if (run.seconds < 20) await run.sleep(0);
  }),

  overspending: (): Mission => ({ tick: () => void sumTo(4000) }),

  recursion: (): Mission => ({ tick: () => void isEven(-1) }),

  burst: story(async (run) => {
    let laps = 0;
    rows: for (let row = 0; row < 100; row++) {
      for (let column = 0; column < 100; column++, laps++) if (column === row) continue rows;
    }
    expect(laps === sumTo(100) && isEven(40));
    await run.sleep(1);
    expect(sumTo(25_000) > 0);
  }),
};
