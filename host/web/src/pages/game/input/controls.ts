import type { Input, OwnGear } from '../../../client/index.js';
import { clamp } from '../../../client/math.js';
import { onChange } from '../../common/dom.js';
import type { Device, DeviceHost, DeviceName, Sticks } from './device.js';
import { GamepadDevice } from './gamepad.js';
import type { PageAction } from './key-actions.js';
import { keyMap } from './key-map.js';
import { KeyboardMouse } from './keyboard-mouse.js';
import { NO_MEANS, type Means } from './means.js';
import { abilityAction, Scheme, type Action } from './scheme.js';
import { preferredTurn } from './sensitivity.js';
import { TouchDevice } from './touch.js';
import { WeaponSwitch } from './weapon-switch.js';

export interface ControlsHost extends Pick<DeviceHost, 'command' | 'offer' | 'playing'> {
  /** A key went down or up. Reading it now, not in the next frame, loses no tap however slow the frames are. */
  changed(): void;
  gear(): OwnGear;
}

/** What the player's hands do: an input, but for the look, which is the camera's to say. */
export type Reading = Required<Omit<Input, 'look'>> & Pick<Sticks, 'turn' | 'pointing'>;

/** A thumb can't hold one of these and aim too, so on a gamepad or a screen a press turns it on or off. */
const GAITS = ['sprint', 'crouch'] as const;
const PAGE_ACTIONS: PageAction[] = ['ping', 'yes', 'no', 'help', 'skip'];

/** Keyboard and mouse, gamepad and touch, all live at once. */
export class Controls {
  /** The one that was touched last, whose controls are shown. */
  device: DeviceName = matchMedia('(pointer: coarse)').matches ? 'touch' : 'keyboard';
  /** The gait that a press has turned on. */
  gait: (typeof GAITS)[number] | null = null;
  readonly mouse: KeyboardMouse;
  readonly touch: TouchDevice;
  private readonly gamepad: GamepadDevice;
  private readonly devices: Device[];
  private readonly weapons: WeaponSwitch;
  private down = new Set<Action>();
  private offered = { scheme: new Scheme(NO_MEANS), keysVersion: keyMap.version };
  /** Offers the controls for these means from now on. */
  readonly adopt = onChange((means: Means) => {
    this.offer(means);
    if (this.gait && !this.scheme.binding(this.gait)) this.gait = null;
  });

  constructor(
    canvas: HTMLElement,
    private readonly host: ControlsHost,
  ) {
    const deviceHost: DeviceHost = {
      ...host,
      scheme: () => this.scheme,
      changed: (device) => {
        this.device = device;
        if (device === 'keyboard') this.gait = null;
        if (device !== 'gamepad') host.changed();
      },
    };
    this.weapons = new WeaponSwitch(() => host.gear());
    this.mouse = new KeyboardMouse(canvas, deviceHost, (by) => this.weapons.step(by));
    this.touch = new TouchDevice(canvas, deviceHost);
    this.gamepad = new GamepadDevice(deviceHost);
    this.devices = [this.mouse, this.touch, this.gamepad];
    // A key that is let go in another window sends no event here.
    addEventListener('blur', () => this.release());
    document.addEventListener('visibilitychange', () => this.release());
  }

  get scheme(): Scheme {
    if (this.offered.keysVersion !== keyMap.version) this.offer(this.offered.scheme.means);
    return this.offered.scheme;
  }

  /** Call once a frame, before `read`. */
  poll(): void {
    this.gamepad.poll();
  }

  /** The devices' sum. It is neutral while a dialog is open. */
  read(seconds: number): Reading {
    const all = {
      keyboard: this.mouse.read(),
      touch: this.touch.read(),
      gamepad: this.gamepad.read(seconds),
    };
    const sticks = this.host.playing() ? Object.values(all) : [];
    const sum = (part: 'move' | 'turn', i: 0 | 1) => sticks.reduce((total, next) => total + next[part][i], 0);
    this.readButtons();
    const { down, gait } = this;
    const held = (action: Action) => (this.device === 'keyboard' ? down.has(action) : gait === action);
    return {
      move: [clamp(sum('move', 0), -1, 1), clamp(sum('move', 1), -1, 1)],
      turn: preferredTurn([sum('turn', 0), sum('turn', 1)]),
      pointing: this.host.playing() ? all[this.device].pointing : { direction: null },
      fire: down.has('fire'),
      jump: down.has('jump'),
      use: down.has('use'),
      brake: down.has('brake'),
      reload: down.has('reload'),
      sprint: held('sprint'),
      crouch: held('crouch'),
      weapon: this.weapons.slot,
      abilities: this.scheme.means.abilities.filter((one) => down.has(abilityAction(one))).map(({ name }) => name),
    };
  }

  release(): void {
    for (const device of this.devices) device.release();
    this.gait = null;
    this.host.changed();
  }

  private offer(means: Means): void {
    this.offered = { scheme: new Scheme(means), keysVersion: keyMap.version };
  }

  private readButtons(): void {
    const devices = this.host.playing() ? this.devices : [];
    const held = this.scheme.bindings.filter((binding) => devices.some((device) => device.holds(binding)));
    const before = this.down;
    this.down = new Set(held.map(({ action }) => action));
    const began = (action: Action) => this.down.has(action) && !before.has(action);
    for (const gait of GAITS)
      if (began(gait) && this.device !== 'keyboard') this.gait = this.gait === gait ? null : gait;
    if (began('swap')) this.weapons.step(1);
    for (let slot = 1; slot <= this.scheme.means.weapons; slot++)
      if (began(`weapon ${slot}`)) this.weapons.select(slot);
    for (const action of PAGE_ACTIONS) if (began(action)) this.host.command(action);
  }
}
