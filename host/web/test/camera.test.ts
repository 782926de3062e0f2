import { PerspectiveCamera, Vector3 } from 'three';
import { beforeEach, describe, expect, test } from 'vitest';
import { Terrain } from '../src/client/collision/terrain.js';
import { Emitter } from '../src/client/emitter.js';
import type { Camera, ClientEvents, Collider, Entity, ShownEntity, Vec3, Waypoint } from '../src/client/index.js';
import { kindsByName } from '../src/client/kinds.js';
import { distance } from '../src/client/math.js';
import { Show } from '../src/client/show.js';
import { View } from '../src/client/view.js';
import { aimAhead, aimAlong, aimAtCursor } from '../src/pages/game/camera/aim.js';
import { alongPath } from '../src/pages/game/camera/cutscene.js';
import { Director } from '../src/pages/game/camera/director.js';
import { ScreenSteering } from '../src/pages/game/camera/screen-steering.js';
import type { Reading } from '../src/pages/game/input/controls.js';
import { prefer } from '../src/pages/game/preferences.js';
import { box, ground, near, person, SCENE, state } from './fixtures.js';

const [DESKTOP, PHONE] = [16 / 9, 390 / 844];
const FRAME_S = 1 / 60;
const STRAIGHT_DOWN: Camera = { mode: 'above', distance: 14, tilt: 0, yaw: 0 };

const shown = (entity: Entity): ShownEntity => ({ ...entity, velocity: [0, 0, 0] });

/** A director, and a world in which entity 1 is the player. */
class Studio extends Emitter<ClientEvents> {
  readonly show = new Show();
  readonly camera = new PerspectiveCamera(60, DESKTOP, 0.15, 700);
  readonly director = new Director(this, this.camera);
  readonly pawn = shown(person(1, [0, 0, 0], { seat: 0, health: 100 }));
  entities = [this.pawn];
  you: number | null = 1;
  watching: number | null = null;
  tick = 0;
  private readonly terrain: Terrain;

  constructor(...colliders: Collider[]) {
    super();
    this.terrain = new Terrain(ground(...colliders));
  }

  get view(): View {
    const { tick, entities, you, watching, terrain } = this;
    const setting = { terrain, kinds: kindsByName(SCENE.kinds), weapons: new Map(), ...SCENE.movement };
    return new View({ tick, entities, you, watching, parts: [], seat: this.show.playback ? null : 0 }, setting);
  }

  get position(): Vec3 {
    return this.camera.position.toArray();
  }

  add(id: number, kind: string, position: Vec3, traits: Partial<Entity> = {}): ShownEntity {
    const entity = shown(person(id, position, { kind, ...traits }));
    this.entities.push(entity);
    return entity;
  }

  drive(): void {
    this.you = this.pawn.parent = this.add(9, 'car', [0, 0.9, 0]).id;
  }

  replay(rate: number): void {
    this.show.playback = { seat: 0, rate, tick: this.tick, recordedTick: this.tick };
    this.you = null;
    this.watching ??= 1;
  }

  use(camera: Camera): void {
    this.show.change({ set: [{ key: 'camera', sinceTick: this.tick, kind: 'camera', camera }], removed: [] });
  }

  film(path: Waypoint[], sinceTick = this.tick): void {
    this.show.change({ set: [{ key: 'cutscene', sinceTick, kind: 'cutscene', path }], removed: [] });
  }

  tell<Type extends keyof ClientEvents>(type: Type, event: ClientEvents[Type]): void {
    this.emit(type, event);
  }

  play(seconds = 3): void {
    for (let frame = 0; frame < Math.round(seconds / FRAME_S); frame++) {
      this.tick++;
      this.director.update(this.view, FRAME_S, { center: [0, 0, 0], radius: 50 });
    }
  }

  /** By three.js's own projection. */
  project(point: Vec3): Vec3 {
    return new Vector3(...point).project(this.camera).toArray();
  }

  sees(point: Vec3): boolean {
    return this.project(point).every((share) => Math.abs(share) < 1);
  }
}

beforeEach(() => prefer('motion', 'full'));

describe('a camera', () => {
  test.each<[Camera, Vec3]>([
    [{ mode: 'firstPerson' }, [0, 1.53, 0]],
    [{ mode: 'overShoulder', distance: 8 }, [0.7, 2.56, 7.96]],
    [{ mode: 'above', distance: 10, tilt: Math.PI / 6, yaw: Math.PI / 2 }, [5, 10.42, 0]],
    [{ mode: 'fixed', position: [9, 5, 2], target: { entity: 1, position: null } }, [9, 5, 2]],
    [{ mode: 'following', entity: 1, offset: [2, 3, -7] }, [2, 3.9, -7]],
    [{ mode: 'following', entity: 77, offset: [2, 3, -7] }, [0.7, 2.13, 3.68]],
    [{ mode: 'fixed', position: [9, 5, 2], target: { entity: 77, position: null } }, [0.7, 2.13, 3.68]],
    [{ mode: 'tracking', entity: 77 }, [0.7, 2.13, 3.68]],
    [{ mode: 'of a later release' } as unknown as Camera, [0.7, 2.13, 3.68]],
  ])('%j stands at %j', (camera, position) => {
    const studio = new Studio();
    studio.play(0.1);
    studio.use(camera);
    studio.play();
    expect(studio.position).toEqual(near(position, 1));
    expect(studio.director.firstPerson).toBe(camera.mode === 'firstPerson');
    expect(studio.director.inside).toBe(camera.mode === 'firstPerson' ? 1 : null);
  });

  test.each([
    ['full', true],
    ['reduced', false],
  ] as const)('with %s motion, that it glides to the next is %s', (motion, glides) => {
    prefer('motion', motion);
    const studio = new Studio();
    studio.play(0.1);
    const before = studio.position;
    studio.use(STRAIGHT_DOWN);
    studio.play(FRAME_S);
    expect(distance(before, studio.position) < 0.5).toBe(glides);
  });

  test.each([false, true])('keeps a high ball and the player in the picture; in a car: %s', (drives) => {
    const studio = new Studio();
    if (drives) studio.drive();
    const ball = studio.add(2, 'ball', [0, 0, 0]);
    studio.use({ mode: 'tracking', entity: 2 });
    // prettier-ignore
    for (const place of [[30, 1, 30], [-8, 9, 0], [0, 6, -5]] as Vec3[]) {
      ball.position = place;
      studio.play();
      expect([studio.sees(place), studio.sees([0, 1, 0])], place.join()).toEqual([true, true]);
    }
    ball.position = [0, 40, 0];
    studio.play(0.5);
    expect(studio.sees(ball.position)).toBe(true);
  });

  test('from above looks over a wall, and cuts a roof away', () => {
    const tilted: Camera = { ...STRAIGHT_DOWN, tilt: 0.8 };
    const [walled, roofed] = [new Studio(box([0, 4, 2], [9, 4, 0.2])), new Studio(box([0, 4, 0], [9, 0.2, 9]))];
    for (const studio of [walled, roofed]) {
      studio.use(tilted);
      studio.play();
      expect(studio.sees([0, 1.7, 0])).toBe(true);
    }
    expect(walled.position[2]).toBeLessThan(4);
    expect(roofed.sees([0, 3.8, 0])).toBe(false);
  });

  test('from above shows an upright phone as far to the sides as a desktop sees ahead', () => {
    const studio = new Studio();
    studio.camera.aspect = PHONE;
    studio.use(STRAIGHT_DOWN);
    studio.play();
    expect(studio.sees([8, 0, 0])).toBe(true);
  });

  test.each([
    ['full', 'moments', true],
    ['full', 'near', true],
    ['full', 'far', false],
    ['reduced', 'moments', false],
  ] as const)('with %s motion, that it shakes for %s is %s', (motion, cause, shakes) => {
    prefer('motion', motion);
    const studio = new Studio();
    studio.play();
    const [still, { pose }] = [studio.camera.quaternion.clone(), studio.director];
    const blasts = [{ position: [cause === 'near' ? 5 : 90, 0, 0] as Vec3, radius: 4 }];
    if (cause !== 'moments') studio.tell('state', { type: 'state', ...state(0, { blasts }) });
    else studio.tell('moments', { type: 'moments', moments: [{ kind: 'shake', strength: 1, seconds: 1 }] });
    studio.play(0.1);
    expect(studio.camera.quaternion.angleTo(still) > 1e-3).toBe(shakes);
    expect(studio.director.pose.look, 'the aim').toEqual(pose.look);
    studio.play();
    expect(studio.camera.quaternion.angleTo(still)).toBeCloseTo(0);
  });
});

describe('a cutscene', () => {
  const at = (seconds: number, position: Vec3): Waypoint => ({ seconds, position, target: [0, 0, -50] });
  const PATH = [at(1, [0, 9, 0]), at(2, [10, 1, 0]), at(1, [30, 1, 5]), at(0, [-20, 5, 0]), at(1, [-20, 5, 0])];
  const placeAt = (ageS: number) => alongPath(PATH, ageS)?.position ?? [NaN, NaN, NaN];

  test('waits, passes its waypoints on time without a kink or a dip, cuts, and ends', () => {
    expect([0, 0.9, 3, 3.99999, 4].map(placeAt)).toEqual([0, 0, 1, 2, 3].map((i) => near(PATH[i]?.position ?? [], 2)));
    const [before, after] = [distance(placeAt(2.999), placeAt(3)), distance(placeAt(3), placeAt(3.001))];
    expect(before).toBeGreaterThan(0.005);
    expect(after / before).toBeCloseTo(1, 1);
    for (let ageS = 0; ageS < 5; ageS += 0.05) expect(placeAt(ageS)[1]).toBeGreaterThanOrEqual(1);
    expect(alongPath(PATH, 5)).toBeNull();
  });

  test('is taken up where it has got to, and skipping it does not skip the next', () => {
    const studio = new Studio();
    studio.tick = 179;
    studio.film(PATH, 0);
    studio.play(FRAME_S);
    expect(studio.position).toEqual(near([10, 1, 0]));
    studio.director.skipCutscene();
    studio.play(FRAME_S);
    expect(studio.director.cutscene).toBe(false);
    studio.film(PATH);
    studio.play(FRAME_S);
    expect(studio.director.cutscene).toBe(true);
  });
});

describe('in a replay', () => {
  test.each([undefined, STRAIGHT_DOWN])('the camera %j stays where it is dragged until play goes on', (camera) => {
    const studio = new Studio();
    studio.replay(0);
    if (camera) studio.use(camera);
    studio.play();
    const usual = studio.position;
    studio.director.turn([2, 0.3]);
    studio.play(1);
    const dragged = studio.position;
    expect(distance(usual, dragged)).toBeGreaterThan(2);
    studio.play(5);
    expect(distance(studio.position, dragged)).toBeLessThan(0.01);
    studio.replay(1);
    studio.play(5);
    expect(studio.position).toEqual(near(usual, 1));
  });

  test('a paused camera goes behind whoever is followed next', () => {
    const studio = new Studio();
    studio.replay(0);
    studio.play();
    studio.watching = studio.add(2, 'player', [6, 0, 0], { rotation: [Math.PI, 0, 0] }).id;
    studio.play();
    expect(studio.position).toEqual(near([5.3, 2.13, -3.68], 1));
  });
});

describe('aiming', () => {
  test('goes through the middle of a picture that is tipped up to a ball', () => {
    const studio = new Studio();
    const ball = studio.add(2, 'ball', [0, 9, -6]);
    studio.use({ mode: 'tracking', entity: 2 });
    studio.play();
    const { look } = aimAhead(studio.view, studio.pawn, studio.director.pose);
    expect(look[1]).toBeCloseTo(studio.camera.rotation.x, 1);
    expect(studio.sees(ball.position)).toBe(true);
  });

  test('by a cursor is level over the ground, and finds what is under it', () => {
    const studio = new Studio();
    const other = studio.add(2, 'player', [-4, 0, 3]);
    studio.use(STRAIGHT_DOWN);
    studio.play();
    const aimAt = (point: Vec3) => {
      const [x, y] = studio.project(point);
      return aimAtCursor(studio.view, studio.pawn, studio.director.pose, DESKTOP, [x, y]);
    };
    expect(aimAt([6, 0, 0])).toMatchObject({ look: near([-Math.PI / 2, 0]), place: near([6, 0, 0]), target: null });
    expect(aimAt([-4, 1, 3]).target).toBe(other);
  });

  test('by a stick rises to someone on a roof', () => {
    const studio = new Studio();
    const other = studio.add(2, 'player', [0, 5, -10], { health: 100 });
    studio.use(STRAIGHT_DOWN);
    studio.play();
    expect(aimAlong(studio.view, studio.pawn, studio.director.pose, DESKTOP, 0).target).toBe(other);
  });

  test('a held push keeps its way while the camera turns', () => {
    const { view, pawn, director } = new Studio();
    const steering = new ScreenSteering();
    const forwardYaw = (move: Reading['move'], yaw: number) => {
      const reading = { move, pointing: { direction: null } } as Reading;
      const pose = { ...director.pose, look: [yaw, -1] as [number, number] };
      return steering.steer(reading, { view, pawn, pose, aspect: DESKTOP, aims: false }).forwardYaw;
    };
    expect([forwardYaw([0, 1], 1), forwardYaw([0, 1], 2), forwardYaw([1, 0], 3)]).toEqual([1, 1, 3]);
  });
});
