import { TICKS_PER_SECOND } from '../../client/index.js';
import { button, el, setText, withRole } from '../common/dom.js';
import { exactTime } from '../tool/time.js';
import { isInPlay, type Command, type Status } from './status.js';

/** Pauses, steps and restarts the room. Its keys work while the game has captured the mouse. */
export class RunControls {
  private readonly trouble = withRole('alert', el('p', 'bad'));
  private readonly time = el('span', 'time dim');
  private readonly pause = button('Pause', 'pause', () => this.togglePause());
  private readonly tick = button('+1 tick', '', () => this.post('dev/step', { ticks: 1 }));
  private readonly second = button('+1 second', '', () => this.post('dev/step', { ticks: TICKS_PER_SECOND }));
  private readonly checkpoint = button('From checkpoint', '', () => this.post('dev/restart', { fromCheckpoint: true }));
  private readonly restart = button('Restart', 'primary', () => this.post('dev/restart', { fromCheckpoint: false }));
  readonly element = el('div', 'actions');
  private paused = false;
  private queue = Promise.resolve();

  constructor(private readonly command: Command) {
    const { trouble, time, pause, tick, second, checkpoint, restart } = this;
    this.element.append(trouble, time, pause, tick, second, checkpoint, restart);
    pause.title = 'F8';
    tick.title = 'F9';
    second.title = 'Shift+F9';
    checkpoint.title = 'Restarts from the last checkpoint, also after each save, until you press Restart.';
    this.update(null);
  }

  /** Null while the server doesn't answer. */
  update(status: Status | null): void {
    const { pause, tick, second, checkpoint, restart } = this;
    for (const control of [pause, tick, second]) control.disabled = !status || !isInPlay(status);
    restart.disabled = !status?.mission || status.building;
    checkpoint.disabled = restart.disabled || !status?.hasCheckpoint;
    if (!status) return;
    this.paused = status.paused;
    setText(pause, status.paused ? 'Resume' : 'Pause');
    const time = `${exactTime(status.tick / TICKS_PER_SECOND)} · tick ${status.tick}`;
    setText(this.time, status.paused ? `Paused at ${time}` : '');
    checkpoint.ariaPressed = String(status.fromCheckpoint);
  }

  keyDown(event: KeyboardEvent): void {
    if (event.code !== 'F8' && event.code !== 'F9') return;
    event.preventDefault();
    if (event.code === 'F9') (event.shiftKey ? this.second : this.tick).click();
    else if (!event.repeat) this.pause.click();
  }

  /** Noted at once, since a second press may come before the next status. */
  private togglePause(): void {
    this.paused = !this.paused;
    this.post('dev/pause', { paused: this.paused });
  }

  /** One at a time, so that they arrive in order. */
  private post(path: string, body: object): void {
    this.queue = this.queue.then(async () => setText(this.trouble, await this.command('POST', path, body)));
  }
}
