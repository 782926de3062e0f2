export type DeviceName = 'keyboard' | 'gamepad' | 'touch';

/** What one device says in one frame. */
export interface Reading {
  move: [right: number, forward: number];
  /** Radians of yaw and pitch since the last reading. */
  turn: [yaw: number, pitch: number];
  fire: boolean;
  jump: boolean;
  use: boolean;
  brake: boolean;
}

export type ButtonName = 'fire' | 'jump' | 'use' | 'brake';

/** What a press does on the page, as opposed to in the world. */
export type Command = 'menu' | 'help' | 'yes' | 'no' | 'previous' | 'next' | 'confirm';

/** How a device reaches the page between frames. */
export interface DeviceHost {
  /** The player touched this device, and what it reads may have changed. */
  changed(device: DeviceName): void;
  command(command: Command): void;
  /** False while a dialog has the keys. */
  playing(): boolean;
}

export interface Device {
  read(seconds: number, driving: boolean): Reading;
  /** Lets go of every button. One that is still down counts again only after it has been up. */
  release(): void;
}

/** Whether the player is at a car's wheel, or in another of its places. */
export interface Seating {
  driving: boolean;
  riding: boolean;
}
