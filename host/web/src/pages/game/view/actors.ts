import * as THREE from 'three';
import type { EntityId, Kind, ShownEntity, View } from '../../../client/index.js';
import { flat, length, wrapAngle } from '../../../client/math.js';
import { outwardly } from '../disguise.js';
import type { Palette } from '../palette.js';
import type { Figure } from './figure.js';
import { Footing } from './footing.js';
import { SEATED_HEIGHT_M } from './person-figure.js';
import type { Wardrobe } from './wardrobe.js';

const FLASH_S = 0.18;
const WALKING_SPEED = 0.5;

interface Actor {
  figure: Figure;
  /** What the figure was built for. */
  look: string;
  health: number | undefined;
  flash: number;
  /** The way that a person who is disguised as a prop last walked. */
  yaw: number;
}

/** Keeps a figure in the scene for each entity in view. */
export class Actors {
  readonly root = new THREE.Group();
  private readonly actors = new Map<EntityId, Actor>();
  private readonly footing = new Footing();

  constructor(
    private readonly wardrobe: Wardrobe,
    private readonly palette: Palette,
    private readonly versus: boolean,
  ) {}

  /** `hidden` is whoever the camera is inside of. */
  update(view: View, seconds: number, hidden: EntityId | null): void {
    for (const id of this.actors.keys()) if (!view.entity(id)) this.remove(id);
    this.footing.update(view, seconds);
    const drivers = new Map(view.entities.filter(({ place }) => place === 0).map((rider) => [rider.parent, rider]));
    for (const real of view.entities) {
      const entity = outwardly(real, view);
      const kind = view.kindOf(entity);
      if (!kind) continue;
      const color = this.palette.entity(entity, kind, this.versus ? drivers.get(entity.id) : undefined);
      const actor = this.actorFor(entity, kind, color, view);
      const hurt = real.health !== undefined && real.health < (actor.health ?? 0);
      actor.flash = hurt ? 1 : Math.max(0, actor.flash - seconds / FLASH_S);
      actor.health = real.health;
      const { figure, flash } = actor;
      for (const { emissive } of figure.materials) emissive.setRGB(flash * 0.55, flash * 0.06, flash * 0.03);
      figure.root.visible = entity.id !== hidden;
      figure.root.position.set(...entity.position);
      figure.root.position.y += seatHeight(entity, view);
      // A driver faces the road wherever its player looks.
      const car = entity.place === 0 ? view.entity(entity.parent) : null;
      const velocity = kind.is === 'person' ? this.footing.strideOf(entity, view) : entity.velocity;
      const rotation = entity !== real && kind.is === 'prop' ? restingRotation(actor, real, seconds) : entity.rotation;
      figure.pose({ ...entity, rotation: car?.rotation ?? rotation, velocity }, seconds);
    }
  }

  figureOf(id: EntityId): Figure | undefined {
    return this.actors.get(id)?.figure;
  }

  private actorFor(entity: ShownEntity, kind: Kind, color: string, view: View): Actor {
    const looks = this.wardrobe.looksOf(entity, color, view);
    const look = Object.values(looks).join();
    const known = this.actors.get(entity.id);
    if (known?.look === look) return known;
    this.remove(entity.id);
    const figure = this.wardrobe.figureFor(kind, looks);
    const actor = { figure, look, health: entity.health, flash: 0, yaw: entity.rotation[0] };
    this.actors.set(entity.id, actor);
    this.root.add(figure.root);
    return actor;
  }

  private remove(id: EntityId): void {
    const figure = this.actors.get(id)?.figure;
    figure?.root.removeFromParent();
    figure?.dispose();
    this.actors.delete(id);
  }
}

/** A crate that turned whenever its player looked round would give itself away. */
function restingRotation(actor: Actor, person: ShownEntity, seconds: number): ShownEntity['rotation'] {
  const walks = length(flat(person.velocity)) > WALKING_SPEED;
  if (walks) actor.yaw += wrapAngle(person.rotation[0] - actor.yaw) * Math.min(1, seconds * 12);
  return [actor.yaw, 0, 0];
}

/** A rider's position is on its car's floor. In a tall car that is below the windows. */
function seatHeight(entity: ShownEntity, view: View): number {
  const car = entity.place === undefined ? null : view.entity(entity.parent);
  const height = (car && view.kindOf(car)?.size[1]) ?? 0;
  return Math.max(0, height * 0.94 - SEATED_HEIGHT_M);
}
