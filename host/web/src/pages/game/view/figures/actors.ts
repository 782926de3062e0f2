import * as THREE from 'three';
import type { EntityId, Show, ShownEntity, Spot, Vec3, View } from '../../../../client/index.js';
import { flat, length, scale as scaled } from '../../../../client/math.js';
import type { Palette } from '../../palette.js';
import type { Sprites } from '../effects/sprites.js';
import { Footing } from '../footing.js';
import { Actor } from './actor.js';
import { Batches, type Painted } from './batches.js';
import { Cues } from './cues.js';
import { orient, SEATED_HEIGHT_M, type Carry, type Figure } from './figure.js';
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
    return actor?.shown ? actor.position.toArray() : view.placeOf(spot);
  }

  /** Null while it isn't drawn. */
  figureOf(id: EntityId | undefined): Figure | null {
    const actor = id === undefined ? undefined : this.actors.get(id);
    return actor?.shown ? actor.figure : null;
  }

  private direct(real: ShownEntity, { view, show, inside, darkness, sprites, seconds: wallSeconds }: Frame): void {
    const looks = show.looksOf(real.id);
    const guise = guiseOf(real, looks, view, this.wardrobe.scene.movement.rideHeight);
    if (!guise) return;
    const { kind } = guise;
    const costume: Costume = {
      kind: guise.entity.kind,
      hostile: guise.entity.hostile ?? false,
      variant: guise.entity.seat ?? real.id,
      launches: view.propertyOf(guise.entity, 'launch') > 0,
    };
    const actor = this.actorFor(real.id, guise, costume);
    const seconds = wallSeconds * show.rate;
    const walks = view.kindOf(real)?.is === 'person';
    // A view's velocities go by the wall clock. In a paused replay, a runner stays in mid-stride.
    if (show.rate > 0)
      actor.velocity = scaled(walks ? this.footing.strideOf(real, view) : real.velocity, 1 / show.rate);
    actor.pass(real, seconds);

    const entity = { ...guise.entity, velocity: actor.velocity };
    if (walks && kind.is === 'prop') entity.rotation = actor.restingRotation(real, seconds);
    // A driver faces the road wherever its player looks.
    if (entity.place === 0) entity.rotation = view.entity(entity.parent)?.rotation ?? entity.rotation;
    const driver = this.wardrobe.scene.mission.mode === 'versus' ? this.drivers.get(real.id) : undefined;
    const color = looks.tint?.color ?? this.palette.entity(entity, kind, driver);
    const dress = ({ paint, root }: Figure) => {
      paint.main.set(color);
      paint.tinted = looks.tint !== undefined;
      this.place(root, { ...guise, entity }, real, view);
    };
    dress(actor.figure);

    const reach = (actor.figure.radius ?? length(kind.size)) * actor.figure.root.scale.x + SIGHT_MARGIN_M;
    const isHidden = looks.visible?.visible === false || real.id === inside || real.parent === inside;
    if (isHidden || !this.frustum.intersectsSphere(new THREE.Sphere(actor.position, reach))) return;

    const direction = {
      entity,
      stance: kind.is === 'person' ? stanceOf(entity, walks && actor.isAirborne(real, view)) : ('idle' as const),
      cues: this.cues.of(real.id, show, view.tick),
      holds: heldOf(view.weaponOf({ ...entity, kind: looks.model ? real.kind : entity.kind })),
      carries: this.carriers.get(real.id) ?? null,
      darkness,
      sprites,
    };
    // In a paused replay a figure has no time to go over to another pose, and a new one starts in it.
    if (actor.changes(direction) && show.rate === 0) dress((actor.figure = this.wardrobe.figureFor(kind, costume)));
    actor.act(direction);
    if (!looks.outline) return;
    actor.outline.main.set(looks.outline.color);
    this.outlined.push({ root: actor.figure.root, paint: actor.outline });
  }

  private actorFor(id: EntityId, { kind }: Guise, costume: Costume): Actor {
    const key = Object.values(costume).join();
    const known = this.actors.get(id);
    const actor = known?.costume === key ? known : new Actor(this.wardrobe.figureFor(kind, costume), key);
    this.actors.set(id, actor);
    return actor;
  }

  private place(root: THREE.Object3D, { entity, kind, scale }: Guise, real: ShownEntity, view: View): void {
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
