/** Measures what a page shows. */

import type { Player } from './player.js';

export interface Rules {
  /** None of these may share a pixel with another, or be cut off. */
  panels: string;
  /** Each of these must match, and all that match must show. */
  needed?: string[];
  /** What a thumb presses. */
  targets?: string;
  /** The part of the screen that no panel may reach into, in shares of its size. */
  clear?: Record<'left' | 'top' | 'right' | 'bottom', number>;
  /** The pixels at each side that a notch or a rounded corner takes. */
  insets?: Record<'left' | 'top' | 'right' | 'bottom', number>;
}

/** Every breach of the rules, in words. */
export function breaches({ page }: Player, rules: Rules): Promise<string[]> {
  return page.evaluate(({ panels, needed = [], targets, clear, insets }) => {
    type Box = Record<'left' | 'top' | 'right' | 'bottom', number>;
    const [TOUCH_PIXELS, ROUNDING] = [44, 0.75];
    const all = (selector: string) => [...document.querySelectorAll(selector)];
    const boxOf = (element: Element) => element.getBoundingClientRect();
    const shows = (element: Element) =>
      element.checkVisibility({ visibilityProperty: true }) && boxOf(element).width > 0;
    const nameOf = (element: Element) =>
      `${element.localName}.${element.className} "${element.textContent.slice(0, 20)}"`;
    const meet = (a: Box, b: Box) =>
      Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > ROUNDING;
    const within = (a: Box, b: Box) =>
      Math.max(b.left - a.left, a.right - b.right, b.top - a.top, a.bottom - b.bottom) < ROUNDING;
    const { left = 0, top = 0, right = 0, bottom = 0 } = insets ?? {};
    const screen = { left, top, right: innerWidth - right, bottom: innerHeight - bottom };
    const isWhole = (element: Element) => {
      for (let outer = element.parentElement; outer; outer = outer.parentElement) {
        const clips = getComputedStyle(outer).overflow !== 'visible' && outer !== document.body;
        if (clips && !within(boxOf(element), boxOf(outer))) return false;
      }
      return within(boxOf(element), screen);
    };
    const middle = clear && {
      left: clear.left * innerWidth,
      right: clear.right * innerWidth,
      top: clear.top * innerHeight,
      bottom: clear.bottom * innerHeight,
    };

    const found: string[] = [];
    const shown = all(panels).filter(shows);
    for (const [index, panel] of shown.entries()) {
      if (!isWhole(panel)) found.push(`${nameOf(panel)} is cut off`);
      if (middle && meet(boxOf(panel), middle)) found.push(`${nameOf(panel)} is in the middle`);
      for (const other of shown.slice(0, index)) {
        if (meet(boxOf(panel), boxOf(other))) found.push(`${nameOf(panel)} covers ${nameOf(other)}`);
      }
    }
    for (const selector of needed) {
      const elements = all(selector);
      if (elements.length === 0 || !elements.every(shows)) found.push(`${selector} is missing`);
      else if (!elements.every(isWhole)) found.push(`${selector} is cut off`);
    }
    for (const target of targets ? all(targets).filter(shows) : []) {
      const { width, height } = boxOf(target);
      if (Math.min(width, height) < TOUCH_PIXELS - ROUNDING) found.push(`${nameOf(target)} is ${width} by ${height}`);
    }
    return found;
  }, rules);
}

export const HUD_PANELS = `.roster, .ballot, .tables, .clock, .placing, .meter, .counter, .objectives li, .feed p, .headline,
  .banner, .subline, .prompt, .frozen, .grab-hint, .sheet, .tab, .slots, .abilities li, .health, .speed, .arms, .keys,
  .minimap, .menu-button, .stick-rest, .touch-button`;
export const HUD_TARGETS = '.hud :is(button, .touch-button, details)';
