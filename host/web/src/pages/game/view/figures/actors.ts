import * as THREE from 'three';
import type { EntityId, Kind, Looks, Show, ShownEntity, Spot, Vec3, View } from '../../../../client/index.js';
import { flat, length, scale as scaled } from '../../../../client/math.js';
import type { Palette } from '../../palette.js';
import type { Sprites } from '../effects/sprites.js';
import { Footing } from '../footing.js';
import { Actor } from './actor.js';
import { Batches, type Painted } from './batches.js';
import { Cues } from './cues.js';
import { orient, SEATED_HEIGHT_M, type Carry, type Direction, type Figure } from './figure.js';
import { guiseOf, type Guise } from './guise.js';
import { carryOf } from './loads.js';
import { OwnHands } from './own-hands.js';
import { stanceOf } from './stance.js';
import type { Costume, Wardrobe } from './wardrobe.js';
import { heldOf } from './weapon.js';

/** A figure this far outside the picture may still throw its shadow or its headlights into it. */
const SIGHT_MARGIN_M = 10;

/** What the actors are told each frame. */
export interface Frame {
  view: View;
  show: Show;
  /** Since the last frame, by the wall clock. */
  seconds: number;
  /** Whoever isn't drawn, because the camera is in it. */
  inside: EntityId | null;
  firstPerson: boolean;
  darkness: number;
  sprites: Sprites;
}

/** An entity as it is to be drawn in one frame, and as it really is. */
interface Role extends Guise {
  real: ShownEntity;
  looks: Looks;
}

/** Keeps a figure for each entity in view, and poses and draws those that the camera may see. */
export class Actors {
  readonly root = new THREE.Group();
  readonly cues = new Cues();
  /** The figures of this frame that have a line round them, each with that line's colour. */
  outlined: Painted[] = [];
  private readonly actors = new Map<EntityId, Actor>();
  private readonly footing = new Footing();
  private readonly batches = new Batches('world');
  private readonly hands: OwnHands;
  private readonly frustum = new THREE.Frustum();
  /** Whose hands are before the camera. */
  private handsOf: EntityId | null = null;
  private drivers = new Map<EntityId | undefined, ShownEntity>();
  private carriers = new Map<EntityId | undefined, Carry>();

  constructor(
    private readonly wardrobe: Wardrobe,
    private readonly palette: Pick<Palette, 'entity'>,
    private readonly camera: THREE.PerspectiveCamera,
  ) {
    this.hands = new OwnHands(camera);
    this.root.add(this.batches.root, this.hands.root);
    // Until the first frame, so that their shaders can be compiled ahead.
    this.batches.draw(wardrobe.samples());
  }

  update(frame: Frame): void {
    const { view, show, seconds, inside } = frame;
    const { projectionMatrix, matrixWorldInverse } = this.camera;
    this.frustum.setFromProjectionMatrix(projectionMatrix.clone().multiply(matrixWorldInverse));
    for (const id of this.actors.keys()) if (!view.entity(id)) this.actors.delete(id);
    this.footing.update(view, seconds);
    this.cues.pass(seconds * show.rate);

    const riders = view.entities.filter(({ place }) => place !== undefined);
    const loads = view.entities.filter(({ parent, place }) => parent !== undefined && place === undefined);
    this.drivers = new Map(riders.filter(({ place }) => place === 0).map((rider) => [rider.parent, rider]));
    this.carriers.clear();
    for (const load of loads) {
      const carry = carryOf(load, view);
      if (carry) this.carriers.set(load.parent, carry);
    }
    // What is carried goes by its carrier's figure, so that comes first.
    const free = view.entities.filter(({ parent }) => parent === undefined);
    this.outlined = [];
    for (const entity of [...free, ...riders, ...loads]) this.direct(entity, frame);
    this.batches.draw([...this.actors.values()].flatMap(({ shown, figure }) => (shown ? [figure] : [])));
    this.showHands(frame.firstPerson ? view.entity(inside) : null, frame);
  }

  /** After a jump in time, nothing carries over. */
  forget(): void {
    this.actors.clear();
    this.cues.clear();
  }

  /** Has an entity fire, or swing what it holds. Returns where its gun ends, if that is seen. */
  strike(id: EntityId): THREE.Vector3 | null {
    const actor = this.actors.get(id);
    const own = id === this.handsOf ? this.hands : undefined;
    const striker = own ?? (actor?.shown ? actor.figure : undefined);
    striker?.strike?.();
    return striker?.muzzle?.() ?? null;
  }

  /** As the view says, but for a prop that is drawn elsewhere than the server has it. */
  placeOf(spot: Spot, view: View): Vec3 | null {
    const entity = view.entity(spot.entity);
    const actor = entity && carryOf(entity, view) ? this.actors.get(entity.id) : undefined;
    return actor?.shown ? actor.figure.root.position.toArray() : view.placeOf(spot);
  }

  /** Null while it isn't drawn. */
  figureOf(id: EntityId | undefined): Figure | null {
    const actor = id === undefined ? undefined : this.actors.get(id);
    return actor?.shown ? actor.figure : null;
  }

  private direct(real: ShownEntity, frame: Frame): void {
    const { view, show, inside } = frame;
    const looks = show.looksOf(real.id);
    const guise = guiseOf(real, looks, view, this.wardrobe.scene.movement.rideHeight);
    if (!guise) return;
    const actor = this.actorFor(guise, view);
    const role = { ...guise, entity: this.follow(actor, real, guise, frame), real, looks };
    this.dress(actor.figure, role, view);
    const isHidden = looks.visible?.visible === false || real.id === inside || real.parent === inside;
    if (isHidden || !this.mayBeSeen(actor.figure, guise.kind)) return;

    const direction = this.directionFor(actor, role, frame);
    // In a paused replay a figure has no time to go over to another pose, and a new one starts in it.
    if (actor.changes(direction) && show.rate === 0) {
      actor.figure = this.wardrobe.figureFor(guise.kind, costumeOf(guise, view));
      this.dress(actor.figure, role, view);
    }
    actor.act(direction);
    if (!looks.outline) return;
    actor.outline.main.set(looks.outline.color);
    this.outlined.push({ root: actor.figure.root, paint: actor.outline });
  }

  /** Returns the guise's entity, moving and facing as its figure is to. */
  private follow(
    actor: Actor,
    real: ShownEntity,
    { entity, kind }: Guise,
    { view, show, seconds }: Frame,
  ): ShownEntity {
    const walks = view.kindOf(real)?.is === 'person';
    const velocity = walks ? this.footing.strideOf(real, view) : real.velocity;
    // A view's velocities go by the wall clock. In a paused replay, a runner stays in mid-stride.
    if (show.rate > 0) actor.velocity = scaled(velocity, 1 / show.rate);
    actor.pass(real, seconds * show.rate);
    // A driver faces the road wherever its player looks.
    const facing = (entity.place === 0 ? view.entity(entity.parent) : null) ?? entity;
    const rotation = walks && kind.is === 'prop' ? actor.restingRotation(real, seconds * show.rate) : facing.rotation;
    return { ...entity, rotation, velocity: actor.velocity };
  }

  private dress({ paint, root }: Figure, role: Role, view: View): void {
    const { entity, kind, looks } = role;
    const driver = this.wardrobe.scene.mission.mode === 'versus' ? this.drivers.get(entity.id) : undefined;
    paint.main.set(looks.tint?.color ?? this.palette.entity(entity, kind, driver));
    paint.tinted = looks.tint !== undefined;
    this.place(root, role, view);
  }

  private mayBeSeen({ root, radius }: Figure, kind: Kind): boolean {
    const reach = (radius ?? length(kind.size)) * root.scale.x + SIGHT_MARGIN_M;
    return this.frustum.intersectsSphere(new THREE.Sphere(root.position, reach));
  }

  private directionFor(actor: Actor, { entity, kind, real, looks }: Role, frame: Frame): Omit<Direction, 'seconds'> {
    const { view, show, darkness, sprites } = frame;
    const airborne = view.kindOf(real)?.is === 'person' && actor.isAirborne(real, view);
    return {
      entity,
      stance: kind.is === 'person' ? stanceOf(entity, airborne) : 'idle',
      cues: this.cues.of(real.id, show, view.tick),
      // Another model holds the entity's own weapon, and a disguise that of its kind.
      holds: heldOf(view.weaponOf(looks.model ? real : entity)),
      carries: this.carriers.get(real.id) ?? null,
      darkness,
      sprites,
    };
  }

  private actorFor(guise: Guise, view: View): Actor {
    const { entity, kind } = guise;
    const costume = costumeOf(guise, view);
    const key = Object.values(costume).join();
    const known = this.actors.get(entity.id);
    const actor = known?.costume === key ? known : new Actor(this.wardrobe.figureFor(kind, costume), key);
    this.actors.set(entity.id, actor);
    return actor;
  }

  private place(root: THREE.Object3D, { entity, kind, scale, real }: Role, view: View): void {
    const staysUpright = kind.is === 'person' && entity.place !== 0;
    orient(root, staysUpright ? [entity.rotation[0], 0, 0] : entity.rotation);
    root.position.set(...entity.position);
    root.scale.setScalar(scale);
    const carrier = view.entity(real.parent);
    const carrying = this.figureOf(real.parent);
    if (!carrier || !carrying) return;
    if (real.place !== undefined) {
      // A rider's position is on its car's floor. In a tall car that is below the windows.
      root.position.y += Math.max(0, view.heightOf(carrier) * 0.94 - SEATED_HEIGHT_M);
      const carScale = carrying.root.scale.x;
      root.position
        .sub(new THREE.Vector3(...carrier.position))
        .multiplyScalar(carScale)
        .add(carrying.root.position);
      root.scale.multiplyScalar(carScale);
    } else if (carryOf(real, view) === 'inHand') {
      root.position.copy(carrying.freeHand?.() ?? root.position);
    }
  }

  private showHands(person: ShownEntity | null, { view, show, seconds }: Frame): void {
    const actor = person ? this.actors.get(person.id) : undefined;
    const holds = person && heldOf(view.weaponOf(person));
    const holder = actor && holds ? { holds, paint: actor.figure.paint, speed: length(flat(actor.velocity)) } : null;
    this.handsOf = holder && (person?.id ?? null);
    this.hands.show(holder, seconds * show.rate);
  }
}

function costumeOf({ entity }: Guise, view: View): Costume {
  return {
    kind: entity.kind,
    hostile: entity.hostile ?? false,
    variant: entity.seat ?? entity.id,
    launches: view.propertyOf(entity, 'launch') > 0,
  };
}
