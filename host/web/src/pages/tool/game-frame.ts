import { el, fill } from '../common/dom.js';
import type { Embedding } from '../common/embedding.js';

/** The ordinary game page, inside a tool's. */
export class GameFrame {
  readonly element = el('main', 'stage');
  private frame: HTMLIFrameElement | null = null;
  private joinUrl: string | null = null;
  private keyListener: ((event: KeyboardEvent) => void) | null = null;

  constructor(private readonly embedding: Embedding) {}

  join(joinUrl: string): void {
    if (joinUrl === this.joinUrl) return;
    this.joinUrl = joinUrl;
    // A new `src` on the old frame would add a step to the browser's history.
    const src = `play#join=${encodeURIComponent(joinUrl)}`;
    const frame = (this.frame = Object.assign(el('iframe'), { title: 'The game', src, allow: 'autoplay' }));
    frame.addEventListener('load', () => {
      frame.contentWindow?.addEventListener('keydown', (event) => this.keyListener?.(event));
    });
    this.ask({});
    fill(this.element, frame);
  }

  /** It holds for later games too. */
  ask(change: Embedding): void {
    Object.assign(this.embedding, change);
    if (this.frame) Object.assign(this.frame.dataset, this.embedding);
  }

  /** A browser lets sound start only after a click or a key, and the game hears of none outside its frame. */
  shareGestures(): void {
    const tell = () => this.frame?.contentDocument?.dispatchEvent(new Event('pointerup'));
    for (const gesture of ['click', 'keydown']) addEventListener(gesture, tell);
  }

  /** Hears every key, whether the game or the page round it has the keyboard. */
  onKey(listener: (event: KeyboardEvent) => void): void {
    this.keyListener = listener;
    addEventListener('keydown', listener);
  }

  /** Hands the keyboard to the game. */
  focus(): void {
    this.frame?.focus();
  }
}
