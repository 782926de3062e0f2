import { clockTime } from '../common/words.js';

/** As `m:ss.hh`, which tells one tick from the next. */
export function exactTime(seconds: number): string {
  const hundredths = Math.round(seconds * 100);
  return `${clockTime(Math.floor(hundredths / 100))}.${String(hundredths % 100).padStart(2, '0')}`;
}
