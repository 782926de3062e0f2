import type { Kind } from '../kinds.js';
import { quatOf, scale } from '../math.js';
import type { Entity } from '../wire.js';
import { Box } from './box.js';
import { Capsule } from './capsule.js';
import type { Shape } from './shape.js';

/** What stops a shot at an entity. Null for the dead, for people in cars and for props that aren't solid. */
export function shapeOf(entity: Entity, kind: Kind | undefined): Shape | null {
  if (!kind || entity.parent !== undefined || (kind.is === 'prop' && !kind.solid)) return null;
  if (kind.is === 'person') {
    return entity.health === 0 ? null : new Capsule(entity.position, kind.size[1], kind.size[0] / 2);
  }
  return new Box({ center: entity.position, halfSize: scale(kind.size, 0.5), rotation: quatOf(entity.rotation) });
}
