/** Where labels go on the screen, in pixels from its middle: right and up. */

/** A label's size is guessed, since measuring it would cost a layout in each frame. */
const LETTER_PIXELS = 7;
const MOST_LETTERS = 22;
export const LINE_PIXELS = 18;

/** The pixels that a label covers: its middle across, its foot, and its size. */
export type Spot = Record<'x' | 'y' | 'width' | 'height', number>;

/** `x` and `y` are from -1 to 1 of the screen. */
export function spotOf(x: number, y: number, text: string, lines: number): Spot {
  const width = (Math.min(text.length, MOST_LETTERS) + 2) * LETTER_PIXELS;
  return { x: (x * innerWidth) / 2, y: (y * innerHeight) / 2, width, height: lines * LINE_PIXELS };
}

export function overlap(a: Spot, b: Spot): boolean {
  return Math.abs(a.x - b.x) < (a.width + b.width) / 2 && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** How much of the way from the middle of the screen to its spot a label gets before it meets a panel, from 0 to 1. */
export function freeShare(spot: Spot, panels: DOMRect[]): number {
  const [middleX, middleY] = [innerWidth / 2, innerHeight / 2];
  let share = 1;
  for (const { left, right, top, bottom } of panels) {
    const across = crossing(spot.x, left - middleX - spot.width / 2, right - middleX + spot.width / 2);
    const upwards = crossing(spot.y, middleY - bottom - spot.height, middleY - top);
    const [enters, leaves] = [Math.max(across[0], upwards[0]), Math.min(across[1], upwards[1])];
    if (enters < leaves && leaves > 0) share = Math.min(share, Math.max(0, enters));
  }
  return share;
}

/** The shares of the way from 0 to `end` at which it enters and leaves a span. */
function crossing(end: number, from: number, to: number): [number, number] {
  const way = end || Number.EPSILON;
  return way > 0 ? [from / way, to / way] : [to / way, from / way];
}
