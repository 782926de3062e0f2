import { button, el, fill, onChange, setText, withRole } from '../common/dom.js';
import { prefer, preferences } from '../game/preferences.js';
import type { Replay, Seat, Status } from './replay.js';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];
const SKIPS_S: Partial<Record<string, number>> = { ArrowLeft: -5, ArrowRight: 5 };

/** Play and pause, the speed, whom to follow, the sound, and the keys for them. */
export class Transport {
  readonly play = button('Play', 'primary play', () => this.replay.togglePause());
  private readonly speed = el('select', '', ...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed))));
  private readonly follow = el('select');
  private readonly sound = button('', 'sound', () => this.toggleSound());
  readonly choices = [el('label', '', 'Speed', this.speed), el('label', 'follow', 'Follow', this.follow), this.sound];
  /** Says so while the camera is on someone else than was chosen. */
  readonly detour = withRole('status', el('p', 'detour'));
  private names: string[] = [];
  // Setting a value on every poll would move the highlight in a menu that is open.
  private readonly showChoices = onChange((values: [speed: number, follow: number]) => {
    this.speed.value = String(values[0]);
    this.follow.value = String(values[1]);
  });

  constructor(private readonly replay: Replay) {
    this.speed.addEventListener('change', () => void replay.change({ speed: Number(this.speed.value) }));
    this.follow.addEventListener('change', () => void replay.change({ follow: Number(this.follow.value) }));
    this.play.title = 'Space plays and pauses. The left and right arrows skip.';
    this.showSound();
    addEventListener('keydown', (event) => this.keyDown(event));
  }

  showSeats(seats: Seat[], names: string[]): void {
    this.names = names;
    const options = seats.map(({ account, bot }, seat) => {
      const name = names[seat] ?? account;
      // A moderator acts on accounts. A guest's is its name, and a bot's means nothing.
      return new Option(bot || account.startsWith(name) ? name : `${name} · ${account}`, String(seat));
    });
    fill(this.follow, ...options);
  }

  update({ paused, speed, follow, showing }: Status): void {
    setText(this.play, paused ? 'Play' : 'Pause');
    this.showChoices([speed, follow]);
    const [wanted, shown] = [this.names[follow], showing === null ? undefined : this.names[showing]];
    const isDetour = wanted !== undefined && shown !== undefined && showing !== follow;
    setText(this.detour, isDetour ? `${wanted} is not in play just now. Showing ${shown}.` : '');
  }

  private toggleSound(): void {
    prefer('muted', !preferences.muted);
    this.showSound();
  }

  private showSound(): void {
    setText(this.sound, preferences.muted ? 'Unmute' : 'Mute');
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
