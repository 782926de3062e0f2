import type { Ray, ShownEntity, Vec3, View } from '../../../client/index.js';
import { add, distance, length, scale, sub } from '../../../client/math.js';

const STILL: Vec3 = [0, 0, 0];
/** Ground counts this far above and below the feet: others are shown a little behind a lift that they stand in. */
const REACH_M = 1.2;

/** How fast people go over what they stand on. One who is carried along stands still, and doesn't run on the spot. */
export class Footing {
  private offsets = new Map<string, Vec3>();
  private movingParts = new Map<string, Vec3>();
  private movingBodies: { entity: ShownEntity; radius: number }[] = [];

  /** Call once a frame. */
  update(view: View, seconds: number): void {
    this.movingParts = new Map();
    for (const { name, offset } of view.parts) {
      const way = sub(offset, this.offsets.get(name) ?? offset);
      if (length(way) > 0 && seconds > 0) this.movingParts.set(name, scale(way, 1 / seconds));
    }
    this.offsets = new Map(view.parts.map(({ name, offset }) => [name, offset]));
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
    const part = this.movingParts.size > 0 ? view.raycastMap(downFrom(REACH_M), 2 * REACH_M)?.part : null;
    return this.movingParts.get(part ?? '') ?? STILL;
  }
}
