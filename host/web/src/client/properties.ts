import type { Kind } from './kinds.js';
import type { Entity, Property } from './wire.js';

/** For a kind that neither has a field of that name nor declares it. In the order that `runhost.bin.v2` numbers them. */
const FALLBACKS: Record<Property, number> = {
  speed: 0,
  jumpSpeed: 0,
  gravity: 1,
  frozen: 0,
  invulnerable: 0,
  sprint: 1,
  crouch: 0,
  topSpeed: 0,
  acceleration: 0,
  braking: 0,
  grip: 0,
  bounce: 0,
  friction: 0.6,
  drag: 0,
  spinDrag: 0,
  launch: 0,
  layer: 0,
  ignores: 0,
  contacts: 0,
  sight: 0,
  sightAngle: 2,
  hearing: 0,
};

export const PROPERTIES = Object.keys(FALLBACKS) as Property[];

export function propertyOf(entity: Entity, kind: Kind | undefined, property: Property): number {
  const fields = kind as Partial<Record<Property, number>> | undefined;
  return entity.properties?.[property] ?? kind?.properties?.[property] ?? fields?.[property] ?? FALLBACKS[property];
}
