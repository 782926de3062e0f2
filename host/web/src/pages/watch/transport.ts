import { button, el, fill, onChange, setText } from '../common/dom.js';
import { nameOf } from './marks.js';
import type { Replay, Seat, Status } from './replay.js';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];
const SKIPS_S: Partial<Record<string, number>> = { ArrowLeft: -5, ArrowRight: 5 };

/** Play and pause, the speed, whom to follow, and the keys for them. */
export class Transport {
  readonly play = button('Play', 'primary play', () => this.replay.togglePause());
  private readonly speed = el('select', '', ...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed))));
  private readonly follow = el('select');
  readonly choices = [el('label', '', 'Speed', this.speed), el('label', '', 'Follow', this.follow)];
  // Setting a value on every poll would move the highlight in a menu that is open.
  private readonly showChoices = onChange((values: [speed: number, follow: number]) => {
    this.speed.value = String(values[0]);
    this.follow.value = String(values[1]);
  });

  constructor(private readonly replay: Replay) {
    this.speed.addEventListener('change', () => void replay.change({ speed: Number(this.speed.value) }));
    this.follow.addEventListener('change', () => void replay.change({ follow: Number(this.follow.value) }));
    this.play.title = 'Space plays and pauses. The left and right arrows skip.';
    addEventListener('keydown', (event) => this.keyDown(event));
  }

  showSeats(seats: Seat[]): void {
    fill(
      this.follow,
      ...seats.map(({ account }, seat) => new Option(`${nameOf(seats, seat)} (${account})`, String(seat))),
    );
  }

  update({ paused, speed, follow }: Status): void {
    setText(this.play, paused ? 'Play' : 'Pause');
    this.showChoices([speed, follow]);
  }

  private keyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
    const skip = SKIPS_S[event.code];
    if (skip === undefined && event.code !== 'Space') return;
    event.preventDefault();
    if (skip !== undefined) this.replay.skip(skip);
    else if (!event.repeat) this.replay.togglePause();
  }
}
