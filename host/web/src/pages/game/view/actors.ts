import * as THREE from 'three';
import type { EntityId, Kind, Movement, ShownEntity, View } from '../../../client/index.js';
import type { Palette } from '../palette.js';
import { CarFigure } from './car-figure.js';
import type { Figure } from './figure.js';
import { Footing } from './footing.js';
import { ModelFigure } from './model-figure.js';
import { PersonFigure, SEATED_HEIGHT_M } from './person-figure.js';
import { PropFigure } from './prop-figure.js';

const FLASH_S = 0.18;

interface Actor {
  figure: Figure;
  /** What the figure was built for. */
  look: string;
  health: number | undefined;
  flash: number;
}

/** Keeps a figure in the scene for each entity in view. */
export class Actors {
  readonly root = new THREE.Group();
  private readonly actors = new Map<EntityId, Actor>();
  private readonly footing = new Footing();

  constructor(
    private readonly models: Map<string, THREE.Object3D>,
    private readonly movement: Movement,
    private readonly palette: Palette,
    private readonly versus: boolean,
  ) {}

  /** `hidden` is whoever the camera is inside of. */
  update(view: View, seconds: number, hidden: EntityId | null): void {
    for (const id of this.actors.keys()) if (!view.entity(id)) this.remove(id);
    this.footing.update(view, seconds);
    const drivers = new Map(view.entities.filter(({ place }) => place === 0).map((rider) => [rider.parent, rider]));
    for (const entity of view.entities) {
      const kind = view.kindOf(entity);
      if (!kind) continue;
      const color = this.palette.entity(entity, kind, this.versus ? drivers.get(entity.id) : undefined);
      const actor = this.actorFor(entity, kind, color);
      const hurt = (entity.health ?? 0) < (actor.health ?? 0);
      actor.flash = hurt ? 1 : Math.max(0, actor.flash - seconds / FLASH_S);
      actor.health = entity.health;
      const { figure, flash } = actor;
      for (const { emissive } of figure.materials) emissive.setRGB(flash * 0.55, flash * 0.06, flash * 0.03);
      figure.root.visible = entity.id !== hidden;
      figure.root.position.set(...entity.position);
      figure.root.position.y += seatHeight(entity, view);
      // A driver faces the road wherever its player looks.
      const car = entity.place === 0 ? view.entity(entity.parent) : null;
      const velocity = kind.is === 'person' ? this.footing.strideOf(entity, view) : entity.velocity;
      figure.pose({ ...entity, rotation: (car ?? entity).rotation, velocity }, seconds);
    }
  }

  muzzleOf(id: EntityId): THREE.Vector3 | undefined {
    return this.actors.get(id)?.figure.muzzle?.();
  }

  private actorFor(entity: ShownEntity, kind: Kind, color: string): Actor {
    const look = [entity.kind, color, entity.hostile].join();
    const known = this.actors.get(entity.id);
    if (known?.look === look) return known;
    this.remove(entity.id);
    const actor = { figure: this.figureFor(entity, kind, color), look, health: entity.health, flash: 0 };
    this.actors.set(entity.id, actor);
    this.root.add(actor.figure.root);
    return actor;
  }

  private figureFor(entity: ShownEntity, kind: Kind, color: string): Figure {
    const model = kind.model === null ? undefined : this.models.get(kind.model);
    if (model) return new ModelFigure(model, kind, this.movement.rideHeight);
    if (kind.is === 'car') return new CarFigure(kind, this.movement, color);
    if (kind.is === 'prop') return new PropFigure(kind, color);
    const [armed, hostile] = [kind.weapon !== null, entity.hostile ?? false];
    return new PersonFigure({ height: kind.size[1], color, armed, hostile, variant: entity.seat ?? entity.id });
  }

  private remove(id: EntityId): void {
    const figure = this.actors.get(id)?.figure;
    figure?.root.removeFromParent();
    figure?.dispose();
    this.actors.delete(id);
  }
}

/** A rider's position is on its car's floor. In a tall car that is below the windows. */
function seatHeight(entity: ShownEntity, view: View): number {
  const car = entity.place === undefined ? null : view.entity(entity.parent);
  const height = (car && view.kindOf(car)?.size[1]) ?? 0;
  return Math.max(0, height * 0.94 - SEATED_HEIGHT_M);
}
