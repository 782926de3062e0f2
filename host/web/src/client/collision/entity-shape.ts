import type { Kind } from '../kinds.js';
import { NO_TURN, quatOf, scale } from '../math.js';
import type { Entity } from '../wire.js';
import { Box } from './box.js';
import { Capsule } from './capsule.js';
import { ball, cylinder, hull } from './convex.js';
import { Placed } from './placed.js';
import type { Target } from './shape.js';

/** A hull's faces take milliseconds to find. */
const bodies = new WeakMap<Kind, Target>();

/** What stops a shot at an entity. Null for the dead, for what rides or is carried, and for props that aren't solid. */
export function shapeOf(entity: Entity, kind: Kind | undefined, height: number): Target | null {
  if (!kind || entity.parent !== undefined || (kind.is === 'prop' && !kind.solid)) return null;
  if (kind.is === 'person') {
    return entity.health === 0 ? null : new Capsule(entity.position, height, kind.size[0] / 2);
  }
  const body = bodies.get(kind) ?? bodyOf(kind);
  bodies.set(kind, body);
  return new Placed(body, entity.position, quatOf(entity.rotation));
}

function bodyOf(kind: Kind): Target {
  const [width, height] = kind.size;
  if (kind.is === 'prop') {
    if (kind.shape === 'ball') return ball(width / 2);
    if (kind.shape === 'cylinder') return cylinder(width / 2, height);
    if (kind.shape === 'hull' && kind.hull) return hull(kind.hull);
  }
  return new Box({ center: [0, 0, 0], halfSize: scale(kind.size, 0.5), rotation: NO_TURN });
}
