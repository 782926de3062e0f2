import type { PageAction } from './key-actions.js';
import type { Binding, Scheme } from './scheme.js';

export type DeviceName = 'keyboard' | 'gamepad' | 'touch';

/** What one device's sticks say in one frame. */
export interface Sticks {
  move: [right: number, forward: number];
  /** Radians of yaw and pitch since the last reading. */
  turn: [yaw: number, pitch: number];
  pointing: Pointing;
}

/** Where the player points under a camera that doesn't turn. Both go right and up, from -1 to 1. */
export type Pointing = { cursor: [x: number, y: number] } | { direction: [x: number, y: number] | null };

/** What a press does on the page, as opposed to in the world. */
export type Command = PageAction | 'menu' | 'previous' | 'next' | 'less' | 'more' | 'confirm' | 'back';

/** What a press would do among the mission's choices. A number is an item's, from 1. */
export type ChoiceKey = 'toggle' | 'up' | 'down' | 'left' | 'right' | 'confirm' | 'back' | number;

/** How a device reaches the page between frames. */
export interface DeviceHost {
  scheme(): Scheme;
  /** The player touched this device, and what it reads may have changed. */
  changed(device: DeviceName): void;
  command(command: Command): void;
  /** Offers a press to the mission's choices. One that they take must do nothing else. */
  offer(key: ChoiceKey): boolean;
  /** False while a dialog has the keys. */
  playing(): boolean;
}

export interface Device {
  read(seconds: number): Sticks;
  holds(binding: Binding): boolean;
  /** Lets go of every button. One that is still down counts again only after it has been up. */
  release(): void;
}
