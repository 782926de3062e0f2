/** What an entity is drawn as, after its disguise and the mission's looks. */

import type { Kind, Looks, ShownEntity, View } from '../../../../client/index.js';
import { add } from '../../../../client/math.js';
import { outwardly } from '../../disguise.js';

export interface Guise {
  /** Has the kind that it is drawn as, and the position that suits that and its scale. */
  entity: ShownEntity;
  kind: Kind;
  scale: number;
}

/** Whatever it is drawn as and however large, its underside stays where it is. */
export function guiseOf(real: ShownEntity, looks: Looks, view: View, rideHeight: number): Guise | null {
  const seen = outwardly(real, view);
  const name = looks.model?.model ?? seen.kind;
  const [seenKind, kind] = [view.kindOf(seen), view.kindOf({ kind: name })];
  if (!seenKind || !kind) return null;
  const scale = looks.scale?.scale ?? 1;
  if (kind === seenKind && scale === 1) return { entity: seen, kind, scale };

  const heightOfPosition = ({ is, size }: Kind) =>
    ({ person: 0, car: size[1] / 2 + rideHeight, prop: size[1] / 2 })[is];
  const position = add(seen.position, [0, heightOfPosition(kind) * scale - heightOfPosition(seenKind), 0]);
  // A person's pitch is where it aims, and anything else's is how it leans.
  const staysUpright = (kind.is === 'person') !== (seenKind.is === 'person');
  const entity: ShownEntity = { ...seen, kind: name, position };
  if (staysUpright) entity.rotation = [seen.rotation[0], 0, 0];
  return { entity, kind, scale };
}
