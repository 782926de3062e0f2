import type { Client, ShownEntity, View } from '../../client/index.js';
import { add } from '../../client/math.js';
import { isTeammate } from './teams.js';

/** A disguised person as the thing that it passes for, with nothing left of who it is. The dead are themselves. */
export function outwardly(entity: ShownEntity, view: View): ShownEntity {
  const { id, disguise, position, rotation, velocity } = entity;
  const kind = disguise === undefined ? undefined : view.kindOf({ kind: disguise });
  if (disguise === undefined || !kind || entity.health === 0) return entity;
  // A real one's side decides its colours.
  const real = view.entities.find((other) => other.kind === disguise && other.seat === undefined);
  const guise = { id, kind: disguise, velocity, team: real?.team, hostile: real?.hostile };
  if (kind.is !== 'person') {
    return { ...guise, position: add(position, [0, kind.size[1] / 2, 0]), rotation: [rotation[0], 0, 0] };
  }
  const { parent, place, crouching } = entity;
  return { ...guise, position, rotation: [rotation[0], 0, 0], parent, place, crouching };
}

/** An entity as far as the player may know it: only its own team sees through a disguise. */
export function asKnown(entity: ShownEntity, client: Client, view: View): ShownEntity {
  return isTeammate(client, entity) ? entity : outwardly(entity, view);
}
