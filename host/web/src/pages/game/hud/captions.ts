import { el } from '../../common/dom.js';
import { onPreference, preferences } from '../preferences.js';
import type { Caption } from '../sound/caption.js';
import { Feed } from './feed.js';

const CAPTION_MS = 3500;
const SIDES = {
  left: { arrow: '◀', words: 'to the left' },
  right: { arrow: '▶', words: 'to the right' },
  behind: { arrow: '▼', words: 'behind you' },
};

/** Important sounds in words, each with an arrow to where it came from. */
export class Captions {
  private readonly feed = new Feed('captions', { most: 3, kind: 'caption' });
  readonly element = this.feed.element;

  constructor() {
    onPreference('captions', () => this.element.replaceChildren());
  }

  add({ text, side }: Caption): void {
    if (!preferences.captions) return;
    const arrow =
      side && Object.assign(el('span', 'side', SIDES[side].arrow), { role: 'img', ariaLabel: SIDES[side].words });
    const parts = side === 'right' ? [text, arrow] : [arrow, text];
    this.feed.add(el('p', '', ...parts), text, CAPTION_MS);
  }
}
