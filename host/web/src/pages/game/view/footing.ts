import type { PartState, Ray, ShownEntity, Vec3, View } from '../../../client/index.js';
import { add, distance, length, rotate, scale, sub, unrotate } from '../../../client/math.js';

const STILL: Vec3 = [0, 0, 0];
/** Ground counts this far above and below the feet: others are shown a little behind a lift that they stand in. */
const REACH_M = 1.2;

/** How fast people go over what they stand on. One who is carried along stands still, and doesn't run on the spot. */
export class Footing {
  private parts: PartState[] = [];
  private movingParts = new Map<string, { before: PartState; now: PartState }>();
  private movingBodies: { entity: ShownEntity; radius: number }[] = [];
  private seconds = 0;

  /** Call once a frame. */
  update(view: View, seconds: number): void {
    const earlier = new Map(this.parts.map((part) => [part.name, part]));
    this.movingParts = new Map();
    for (const now of view.parts) {
      const before = earlier.get(now.name);
      if (!before || seconds === 0) continue;
      const turned = now.turn?.rotation.some((value, index) => value !== before.turn?.rotation[index]);
      if (turned || distance(before.offset, now.offset) > 0) this.movingParts.set(now.name, { before, now });
    }
    this.parts = view.parts;
    this.seconds = seconds;
    this.movingBodies = view.entities.flatMap((entity) => {
      const kind = view.kindOf(entity);
      const carries = kind && kind.is !== 'person' && length(entity.velocity) > 0;
      return carries ? [{ entity, radius: length(kind.size) / 2 + REACH_M }] : [];
    });
  }

  strideOf(person: ShownEntity, view: View): Vec3 {
    return person.parent === undefined ? sub(person.velocity, this.groundVelocity(person.position, view)) : STILL;
  }

  private groundVelocity(feet: Vec3, view: View): Vec3 {
    const downFrom = (height: number): Ray => ({ origin: add(feet, [0, height, 0]), direction: [0, -1, 0] });
    // A ray among entities is dear, and few people are near one that moves.
    if (this.movingBodies.some(({ entity, radius }) => distance(entity.position, feet) < radius)) {
      // From inside the sole, so that it doesn't meet the person itself.
      const body = view.raycast(downFrom(0.05), REACH_M)?.entity;
      if (body) return body.velocity;
    }
    const name = this.movingParts.size > 0 ? view.raycastMap(downFrom(REACH_M), 2 * REACH_M)?.part : null;
    const part = this.movingParts.get(name ?? '');
    return part ? scale(sub(feet, carried(atRest(feet, part.now), part.before)), 1 / this.seconds) : STILL;
  }
}

/** Where the map has the point of a part that is at `point` now. */
function atRest(point: Vec3, { offset, turn }: PartState): Vec3 {
  const unmoved = sub(point, offset);
  return turn ? add(unrotate(turn.rotation, sub(unmoved, turn.pivot)), turn.pivot) : unmoved;
}

function carried(point: Vec3, { offset, turn }: PartState): Vec3 {
  return add(turn ? add(rotate(turn.rotation, sub(point, turn.pivot)), turn.pivot) : point, offset);
}
