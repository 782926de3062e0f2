import type { CarKind, Entity, Kinds, PersonKind, PropKind } from './wire.js';

export type Kind = ({ is: 'person' } & PersonKind) | ({ is: 'car' } & CarKind) | ({ is: 'prop' } & PropKind);

/** Of a person's height upright. */
const CROUCHING_SHARE = 0.66;

/** As on the server, a person who crouches is never lower than its width and a step. */
export function heightOf({ crouching }: Entity, { size: [width, height] }: Kind, stepHeight: number): number {
  return crouching ? Math.max(height * CROUCHING_SHARE, width + stepHeight) : height;
}

/** A scene's three tables of kinds as one, each kind knowing which it came from. */
export function kindsByName({ people, cars, props }: Kinds): Map<string, Kind> {
  const kinds = new Map<string, Kind>();
  for (const [name, kind] of Object.entries(people)) kinds.set(name, { is: 'person', ...kind });
  for (const [name, kind] of Object.entries(cars)) kinds.set(name, { is: 'car', ...kind });
  for (const [name, kind] of Object.entries(props)) kinds.set(name, { is: 'prop', ...kind });
  return kinds;
}
