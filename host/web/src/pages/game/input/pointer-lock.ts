/** Captures the mouse for aiming, and frees it for choosing. */
export class PointerLock {
  /** The browser won't capture it here, so clicks count without. */
  refused = false;
  private askedByClick = false;
  /** The page has freed it, and not the player. */
  private lent = false;

  /** `escaped` is called when the player frees the mouse. */
  constructor(
    private readonly canvas: HTMLElement,
    escaped: () => void,
  ) {
    document.addEventListener('pointerlockerror', () => (this.refused ||= this.askedByClick));
    document.addEventListener('pointerlockchange', () => {
      this.refused = false;
      if (this.locked) this.lent = false;
      else if (!this.lent) escaped();
    });
  }

  get locked(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  /** Call from a click. */
  capture(): void {
    this.request(true);
  }

  /** Frees the mouse until `takeBack`. */
  lend(): void {
    if (!this.locked) return;
    this.lent = true;
    document.exitPointerLock();
  }

  takeBack(): void {
    if (this.lent) this.request(false);
  }

  private request(byClick: boolean): void {
    this.askedByClick = byClick;
    // A refusal also comes as `pointerlockerror`. Older browsers return no promise.
    Promise.resolve(this.canvas.requestPointerLock()).catch(() => undefined);
  }
}
