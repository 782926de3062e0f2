import * as THREE from 'three';
import type { ShownEntity, Stance, Vec3 } from '../../../../client/index.js';
import type { Sprites } from '../effects/sprites.js';

/** From a sitting figure's seat to the top of its head. */
export const SEATED_HEIGHT_M = 0.8;
/** A car's cabin is lower than a sitting person. */
export const SEATED_SCALE = 0.72;

/** How an entity looks. Its root is put and turned as the entity is, and it does the rest. `Batches` draws it. */
export interface Figure {
  readonly root: THREE.Object3D;
  readonly paint: Paint;
  /** How far it reaches from its root, if that may be well beyond its kind's box. */
  readonly radius?: number;
  act(direction: Direction): void;
  /** Where its tracers start, if it shows a gun. */
  muzzle?(): THREE.Vector3 | null;
  /** Where a small prop that it carries goes, if it has a hand for that. */
  freeHand?(): THREE.Vector3 | null;
  /** It has fired, or swung what it holds. */
  strike?(): void;
}

export type Held = 'gun' | 'launcher' | 'club';
/** Where a person has a prop that it carries. */
export type Carry = 'inHand' | 'overhead';

/** What a figure is to show in one frame. */
export interface Direction {
  /** Its velocity is by the game's time, and a person's is over what it stands on. */
  entity: ShownEntity;
  /** Of the game's time, since the last frame. */
  seconds: number;
  stance: Stance;
  /** The mission's clips. The first that the figure has, and that isn't over, plays. */
  cues: Cue[];
  holds: Held | null;
  carries: Carry | null;
  /** From 0 by day to 1 at night. */
  darkness: number;
  sprites: Sprites;
}

export interface Cue {
  clip: string;
  /** How far into the clip it is, not counting loops off. */
  seconds: number;
  playback: 'once' | 'looped' | 'held';
}

/** Where a cue is in a clip of this length, or null once it is over. */
export function timeIn({ seconds, playback }: Cue, duration: number): number | null {
  if (playback === 'looped') return duration > 0 ? seconds % duration : 0;
  return playback === 'once' && seconds > duration ? null : Math.min(seconds, duration);
}

/** The colours of one figure, whose shapes it shares with others. */
export class Paint {
  /** Its team's or its kind's colour, or its tint. */
  readonly main = new THREE.Color();
  readonly second = new THREE.Color();
  readonly third = new THREE.Color();
  tinted = false;
  /** How far every colour goes over to the main one, from 0 to 1. */
  wash = 0;
  /** Of being hit, from 0 to 1. */
  flash = 0;
  brightness = 1;
}

/** Turns `object` as a car or prop is turned. */
export function orient(object: THREE.Object3D, [yaw, pitch, roll]: Vec3): void {
  object.rotation.set(pitch, yaw, roll, 'YXZ');
}
