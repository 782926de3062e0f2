import { clamp } from '../../../client/math.js';
import type { ButtonName, Command, DeviceHost, DeviceName, Reading } from './device.js';
import { GamepadDevice } from './gamepad.js';
import { KeyboardMouse } from './keyboard-mouse.js';
import { TouchDevice } from './touch.js';

export interface ControlsHost {
  /** A key went down or up. Reading it now, not in the next frame, loses no tap however slow the frames are. */
  changed(): void;
  command(command: Command): void;
  playing(): boolean;
}

/** Keyboard and mouse, gamepad and touch, all live at once. */
export class Controls {
  /** The one that was touched last, whose controls are shown. */
  device: DeviceName = matchMedia('(pointer: coarse)').matches ? 'touch' : 'keyboard';
  readonly mouse: KeyboardMouse;
  readonly touch: TouchDevice;
  private readonly gamepad: GamepadDevice;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly host: ControlsHost,
  ) {
    const deviceHost: DeviceHost = {
      ...host,
      changed: (device) => {
        this.device = device;
        if (device !== 'gamepad') host.changed();
      },
    };
    this.mouse = new KeyboardMouse(canvas, deviceHost);
    this.touch = new TouchDevice(canvas, deviceHost);
    this.gamepad = new GamepadDevice(deviceHost);
    // A key that is let go in another window sends no event here.
    addEventListener('blur', () => this.release());
    document.addEventListener('visibilitychange', () => this.release());
  }

  /** Call once a frame, before `read`. */
  poll(): void {
    this.gamepad.poll();
  }

  /** The devices' sum. It is neutral while a dialog is open. */
  read(seconds: number, driving: boolean): Reading {
    const all = [this.mouse, this.touch, this.gamepad].map((device) => device.read(seconds, driving));
    const readings = this.host.playing() ? all : [];
    const sum = (part: 'move' | 'turn', i: 0 | 1) => readings.reduce((total, next) => total + next[part][i], 0);
    const any = (name: ButtonName) => readings.some((reading) => reading[name]);
    return {
      move: [clamp(sum('move', 0), -1, 1), clamp(sum('move', 1), -1, 1)],
      turn: [sum('turn', 0), sum('turn', 1)],
      fire: any('fire'),
      jump: any('jump'),
      use: any('use'),
      brake: any('brake'),
    };
  }

  release(): void {
    for (const device of [this.mouse, this.touch, this.gamepad]) device.release();
    this.host.changed();
  }
}
