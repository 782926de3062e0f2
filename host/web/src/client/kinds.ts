import type { CarKind, Entity, Kinds, PersonKind, PropKind } from './wire.js';

export type Kind = ({ is: 'person' } & PersonKind) | ({ is: 'car' } & CarKind) | ({ is: 'prop' } & PropKind);

/** Of a person's height. */
const CROUCHED_SHARE = 0.6;

export const heightOf = ({ crouching }: Entity, { size }: Kind): number => size[1] * (crouching ? CROUCHED_SHARE : 1);

/** A scene's three tables of kinds as one, each kind knowing which it came from. */
export function kindsByName({ people, cars, props }: Kinds): Map<string, Kind> {
  const kinds = new Map<string, Kind>();
  for (const [name, kind] of Object.entries(people)) kinds.set(name, { is: 'person', ...kind });
  for (const [name, kind] of Object.entries(cars)) kinds.set(name, { is: 'car', ...kind });
  for (const [name, kind] of Object.entries(props)) kinds.set(name, { is: 'prop', ...kind });
  return kinds;
}
