// What a kind declares in the manifest, and one entity can change while it plays.

import { bool, list, mismatch } from './check.js';
import type { Car, Person, Prop } from './entity.js';

/**
 * What every entity has.
 *
 * @group bodies
 */
interface Properties {
  /** A multiple of the usual pull. */
  gravity: number;
  /** A person can only look and use abilities. A car or prop hangs where it is. */
  frozen: boolean;
  invulnerable: boolean;
  /** From 0 to 15. */
  layer: number;
  /** It passes through the entities of these layers, and they through it. */
  ignores: readonly number[];
  /** `run.touches` reports what it touches. */
  contacts: boolean;
  /** How far it sees. At 0 it notices nobody, and on an order to fight knows where every enemy is. */
  sight: number;
  /** The whole width of its cone of sight, in radians. */
  sightAngle: number;
  /** A multiple of how far noises carry. At 0 it is deaf. */
  hearing: number;
}

/**
 * What a person has.
 *
 * @group bodies
 */
interface PersonProperties extends Properties {
  speed: number;
  jumpSpeed: number;
  /** A multiple of `speed`. At 1 there is no sprinting. */
  sprint: number;
  /** A multiple of `speed`. At 0 there is no crouching. */
  crouch: number;
}

/**
 * What a car has.
 *
 * @group bodies
 */
interface CarProperties extends Properties {
  /** At 0 it doesn't jump. */
  jumpSpeed: number;
  topSpeed: number;
  acceleration: number;
  braking: number;
  grip: number;
}

/**
 * What a prop has.
 *
 * @group bodies
 */
interface PropProperties extends Properties {
  /** The share of its speed that it comes back with. */
  bounce: number;
  friction: number;
  /** How fast it slows by itself: at 1, to 37% of its speed in a second. */
  drag: number;
  spinDrag: number;
  /** A prop with no mass throws whoever stands or drives on it along its own up, at this speed. */
  launch: number;
}

/**
 * The names and values that `entity.property` and `entity.setProperty` take.
 *
 * @group bodies
 */
export type PropertiesOf<E> = E extends Person
  ? PersonProperties
  : E extends Car
    ? CarProperties
    : E extends Prop
      ? PropProperties
      : Properties;

const FLAGS = ['frozen', 'invulnerable', 'contacts'];
const LAYERS = Array.from({ length: 16 }, (_, layer) => layer);

export function propertyToWit(name: string, value: unknown): number | undefined {
  if (value === undefined) return undefined;
  if (FLAGS.includes(name)) return Number(bool(value, name));
  if (name !== 'ignores') return value as number;
  let bits = 0;
  list(value as number[], name, (layer) => {
    if (!LAYERS.includes(layer)) throw mismatch(layer, name, 'layers from 0 to 15');
    bits |= 1 << layer;
  });
  return bits;
}

export function propertyFromWit(name: string, value: number): unknown {
  if (FLAGS.includes(name)) return value !== 0;
  return name === 'ignores' ? LAYERS.filter((layer) => value & (1 << layer)) : value;
}
