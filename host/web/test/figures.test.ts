import * as THREE from 'three';
import { describe, expect, test, vi } from 'vitest';
import { Terrain } from '../src/client/collision/terrain.js';
import type { LastingContent, Scene, ShownEntity, Vec3 } from '../src/client/index.js';
import { kindsByName } from '../src/client/kinds.js';
import { Show } from '../src/client/show.js';
import { View } from '../src/client/view.js';
import { Sprites } from '../src/pages/game/view/effects/sprites.js';
import { Actors } from '../src/pages/game/view/figures/actors.js';
import { Part } from '../src/pages/game/view/figures/shape.js';
import { Wardrobe } from '../src/pages/game/view/figures/wardrobe.js';
import { meshesOf } from '../src/pages/game/view/gltf.js';
import { MapModel } from '../src/pages/game/view/map-model.js';
import { nameFor, type Purpose } from '../src/pages/game/view/models/clip-names.js';
import { Puppet } from '../src/pages/game/view/models/puppet.js';
import { CAR, CRATE, ground, near, PERSON, SCENE } from './fixtures.js';
import { CLIPS, glbOf, RIGGED, type File, type Node } from './glb-files.js';

const FRAME_S = 1 / 30;
const CUBE: Node = { name: 'Cube', box: { size: [1, 1, 1] } };

const KINDS: Scene['kinds'] = {
  ...SCENE.kinds,
  people: { player: PERSON, hero: { ...PERSON, model: 'own' } },
  cars: { car: CAR, van: { ...CAR, model: 'own' } },
  props: { crate: CRATE, key: { ...CRATE, size: [0.2, 0.2, 0.2] }, statue: { ...CRATE, model: 'own' } },
};

type Traits = Partial<ShownEntity> & { kind: string };

/** Entities before a camera, numbered from 0, of kinds that have `file` as their model or none. */
class Studio {
  readonly show = new Show();
  readonly actors: Actors;
  entities: Traits[] = [];
  inside: number | null = null;
  tick = 0;

  static async with(file: File | ArrayBuffer = RIGGED, kinds = KINDS): Promise<Studio> {
    const files = new Map([['own', file instanceof ArrayBuffer ? file : glbOf(file)]]);
    return new Studio(await Wardrobe.load(files, { ...SCENE, kinds }));
  }

  private constructor(private readonly wardrobe: Wardrobe) {
    const camera = new THREE.PerspectiveCamera(60, 1, 0.1, 500).translateZ(30);
    camera.updateMatrixWorld();
    this.actors = new Actors(wardrobe, { entity: () => '#0000ff' }, camera);
  }

  /** They stay where they are, whatever their velocity. */
  play(seconds: number, ...entities: Traits[]): void {
    const { show, inside } = this;
    const { kinds } = this.wardrobe.scene;
    if (entities.length > 0) this.entities = entities;
    const weapons = new Map(Object.entries(kinds.weapons));
    const setting = {
      terrain: new Terrain(ground()),
      kinds: kindsByName(kinds),
      weapons,
      eyeShare: 1,
      stepHeight: 0.5,
    };
    const shown = this.entities.map((traits, id): ShownEntity => {
      return { id, position: [0, 0, 0], rotation: [0, 0, 0], velocity: [0, 0, 0], ...traits };
    });
    const sprites = new Sprites();
    for (let frame = 0; frame < Math.max(1, Math.round(seconds / FRAME_S)); frame++) {
      this.tick += 60 * FRAME_S;
      const view = new View(
        { tick: this.tick, entities: shown, parts: [], you: null, watching: null, seat: null },
        setting,
      );
      this.actors.update({ view, show, seconds: FRAME_S, inside, firstPerson: inside !== null, darkness: 0, sprites });
    }
  }

  set(look: LastingContent, sinceTick = this.tick): void {
    this.show.change({ set: [{ key: look.kind, sinceTick, ...look }], removed: [] });
  }

  root(id = 0): THREE.Object3D {
    const figure = this.actors.figureOf(id);
    if (!figure) throw new Error(`entity ${id} isn't drawn`);
    return figure.root;
  }

  placeOf(node: string): THREE.Vector3 | undefined {
    return this.root().getObjectByName(node)?.getWorldPosition(new THREE.Vector3());
  }

  /** The clip of `RIGGED` that entity 0 has wholly gone over to. */
  get clip(): string | undefined {
    return CLIPS[Number(this.root().getObjectByName('Flag')?.position.x.toFixed(3)) - 1];
  }

  /** Of an entity's vertices, worked out as the shaders do. */
  bounds(id = 0): THREE.Box3 {
    const box = new THREE.Box3();
    const take = (geometry: THREE.BufferGeometry, matrixOf: (vertex: number) => THREE.Matrix4) => {
      const places = geometry.getAttribute('position');
      for (let i = 0; i < places.count; i++) {
        box.expandByPoint(new THREE.Vector3().fromBufferAttribute(places, i).applyMatrix4(matrixOf(i)));
      }
    };
    this.root(id).traverseVisible((node) => {
      if (node instanceof Part && node.shape) take(node.shape.geometry, () => node.matrixWorld);
      if (!(node instanceof Puppet)) return;
      const poses = node.rig.joints.map((joint) => node.own(joint.node).matrixWorld.clone().multiply(joint.offset));
      for (const { geometry } of node.rig.skins) {
        take(geometry, (vertex) => poses[geometry.getAttribute('joints').getX(vertex)] ?? new THREE.Matrix4());
      }
    });
    return box;
  }

  /** The draw calls of one pass. */
  get calls(): number {
    let calls = 0;
    this.actors.root.traverseVisible((node) => (calls += Number(node instanceof THREE.Mesh)));
    return calls;
  }
}

const ahead = (speed: number): Vec3 => [0, 0, -speed];
const heights = ({ min, max }: THREE.Box3) => [min.y, max.y];

describe('a model', () => {
  test('under a scaled armature is as tall as its kind', async () => {
    for (const file of [RIGGED, { nodes: RIGGED.nodes }]) {
      const studio = await Studio.with(file);
      studio.play(0, { kind: 'hero', position: [0, 2, 0] });
      expect(heights(studio.bounds())).toEqual(near([2, 3.8]));
    }
  });

  test('without a scene shows its nodes', async () => {
    const studio = await Studio.with({ nodes: [CUBE], sceneless: true });
    studio.play(0, { kind: 'hero' });
    expect(studio.bounds().getSize(new THREE.Vector3()).toArray()).toEqual(near([1.8, 1.8, 1.8]));
  });

  test.each([
    ['is no glTF', new Uint8Array([1, 2, 3, 4, 5]).buffer],
    ['is cut short', glbOf(RIGGED).slice(0, -200)],
    ['has no mesh', glbOf({ nodes: [{ name: 'Empty' }] })],
  ])('that %s gives way to the built-in figure', async (_, file) => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
    const studio = await Studio.with(file);
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('"hero"'), expect.any(Error));
    warn.mockRestore();
    studio.play(0, { kind: 'van' }, { kind: 'car' });
    expect(studio.bounds(0)).toEqual(studio.bounds(1));
  });

  test('keeps the weight that a shape key has at rest', async () => {
    const wall: Node = { name: 'Wall', box: { size: [1, 1, 1], morph: { by: [0, 2, 0], weight: 0.5 } } };
    const studio = await Studio.with({ nodes: [CUBE, wall] });
    studio.play(0, { kind: 'hero' });
    expect(heights(studio.bounds())).toEqual(near([0, 1.8]));
    expect(studio.bounds().max.x).toBeCloseTo(0.45);
  });
});

describe('clips', () => {
  test('are chosen by movement', async () => {
    const studio = await Studio.with();
    const clipOf = (traits: Partial<Traits>) => {
      studio.play(0.3, { kind: 'hero', ...traits }, { kind: 'car' });
      return studio.clip;
    };
    expect(clipOf({})).toBe('Idle');
    expect(clipOf({ velocity: ahead(1.5) })).toBe('Walking');
    expect(clipOf({ velocity: ahead(6) })).toBe('Running');
    expect(clipOf({ velocity: [0, 2, -6] }), 'up a slope').toBe('Running');
    expect(clipOf({ velocity: [0, 4, -6], position: [0, 1, 0] })).toBe('Jump_Idle');
    studio.play(0.3, { kind: 'hero', position: [0, 1, 0] });
    expect(clipOf({ position: [0, 1, 0] }), 'on a crate').toBe('Idle');
    expect(clipOf({ weapon: 'rifle' })).toBe('Aiming');
    expect(clipOf({ parent: 1, place: 0 })).toBe('Sitting');
    expect(clipOf({ health: 0 })).toBe('Death');
    studio.play(5);
    expect(heights(studio.bounds())).toEqual(near([0, 0.4]));
  });

  test("are the kind's own choice before their names", async () => {
    const hero = { ...PERSON, model: 'own', clips: { idle: 'Salute' } };
    const studio = await Studio.with(RIGGED, { ...KINDS, people: { hero } });
    studio.play(0, { kind: 'hero' });
    expect(studio.clip).toBe('Armature|Salute');
  });

  test('do not walk away from their entity', async () => {
    const studio = await Studio.with();
    studio.play(0.8, { kind: 'hero', velocity: ahead(1.5) });
    expect(studio.placeOf('Hips')?.toArray()).toEqual(near([0, 0.9, 0]));
  });

  test("of the mission's come before movement, and one that is played once before one that loops", async () => {
    const studio = await Studio.with();
    studio.set({ kind: 'animation', entity: 0, clip: 'sit', speed: 1, looped: true });
    studio.play(3, { kind: 'hero', velocity: ahead(6) });
    expect(studio.clip).toBe('Sitting');
    studio.actors.cues.play({ kind: 'animation', entity: 0, clip: 'salute', speed: 0.5 });
    studio.play(1.8);
    expect(studio.clip).toBe('Armature|Salute');
    studio.play(0.6);
    expect(studio.clip).toBe('Sitting');
    studio.set({ kind: 'animation', entity: 0, clip: 'wave', speed: 1, looped: true });
    studio.play(0.3);
    expect(studio.clip, 'it has no wave').toBe('Running');
  });

  test('are taken up by a late joiner where they have got to', async () => {
    const studio = await Studio.with({
      nodes: [CUBE],
      clips: { Rise: [['Cube', 'translation', [0, 0, 0], [0, 4, 0]]] },
    });
    studio.tick = 600;
    studio.set({ kind: 'animation', entity: 0, clip: 'Rise', speed: 1, looped: false }, 572);
    studio.play(0, { kind: 'statue' });
    expect(studio.placeOf('Cube')?.y).toBeCloseTo(2);
    studio.play(2);
    expect(studio.placeOf('Cube')?.y).toBeCloseTo(4);
  });

  test('stand still in a paused replay, and show at once what a seek has changed', async () => {
    const studio = await Studio.with();
    studio.play(0.3, { kind: 'hero', velocity: ahead(6) }, { kind: 'player', velocity: ahead(6) });
    const before = studio.bounds(1);
    studio.show.playback = { seat: 0, rate: 0, tick: studio.tick, recordedTick: studio.tick };
    studio.play(1, { kind: 'hero' }, { kind: 'player' });
    expect([studio.clip, studio.bounds(1)]).toEqual(['Running', before]);
    studio.play(0, { kind: 'hero', health: 0 }, { kind: 'player', health: 0 });
    expect(Math.max(studio.bounds(0).max.y, studio.bounds(1).max.y)).toBeLessThan(0.7);
  });

  test.each<[Purpose, string, string[]]>([
    ['idle', 'Idle', ['2H_Melee_Idle', 'Jump_Idle', 'Crouch_Idle', 'Standing', 'Idle']],
    ['run', 'Armature|Running_A', ['Running_Strafe_Left', 'Armature|Running_A', 'Run_Back']],
    ['walk', 'walk', ['WalkJump', 'Walking_Backwards', 'Crouch_Walk', 'walk']],
    ['jump', 'Jump_Idle', ['Jump_Start', 'Jump_Full_Long', 'Jump_Idle', 'Jump_Land']],
    ['die', 'Death_A', ['Death_A_Pose', 'Death_A']],
  ])('for %s, %s is chosen among its like', (purpose, best, names) => {
    expect(nameFor(purpose, names)).toBe(best);
  });
});

describe('the built-in person', () => {
  test('has a pose of its own for each stance and gesture', async () => {
    const studio = await Studio.with();
    const clips = [
      'idle',
      'walk',
      'run',
      'jump',
      'aim',
      'crouch',
      'die',
      'sit',
      'wave',
      'cheer',
      'dance',
      'work',
      'surrender',
    ];
    const poses = clips.map((clip) => {
      studio.set({ kind: 'animation', entity: 0, clip, speed: 1, looped: true });
      studio.play(0.7, { kind: 'player' });
      const { min, max } = studio.bounds();
      return [...min, ...max].map((value) => value.toFixed(1)).join();
    });
    expect(new Set(poses).size).toBe(clips.length);
  });
});

describe('wheels', () => {
  // Their origins are the car's, as when transforms are applied.
  const wheel = (name: string, x: number, z: number): Node => ({ name, box: { size: [0.2, 1, 1], at: [x, 0.5, z] } });
  const VAN: File = {
    nodes: [
      { name: 'Body', box: { size: [1.9, 1, 4.3], at: [0, 1, 0] } },
      { name: 'Wheels', children: [wheel('Wheel_Front', 1, 1.3), wheel('Wheel_Rear', 1, -1.3)] },
      wheel('SteeringWheel', 0, 0),
    ],
  };
  const turnOf = (studio: Studio, name: string) => {
    const puppet = studio.root().getObjectByProperty('constructor', Puppet) as Puppet;
    const joint = puppet.rig.joints.find(({ node }) => node.getObjectByName(name) && !node.getObjectByName('Body'));
    return joint && puppet.own(joint.node).rotation;
  };

  test('roll by the distance driven, and the front ones steer', async () => {
    const studio = await Studio.with(VAN);
    studio.play(0.5, { kind: 'van', velocity: ahead(Math.PI) });
    expect(turnOf(studio, 'Wheel_Rear')?.x, 'half a turn').toBeCloseTo(Math.PI);
    expect(turnOf(studio, 'SteeringWheel')).toBeUndefined();
    expect(studio.bounds().min.y, 'about their own middles').toBeCloseTo(-0.6 - SCENE.movement.rideHeight);
    studio.play(0, { kind: 'van', velocity: ahead(Math.PI), rotation: [0.02, 0, 0] });
    expect(turnOf(studio, 'Wheel_Front')?.y).toBeGreaterThan(0.1);
    expect(turnOf(studio, 'Wheel_Rear')?.y).toBe(0);
  });

  test('of the built-in car roll forwards', async () => {
    const studio = await Studio.with();
    studio.play(0.1, { kind: 'car', velocity: ahead(3) });
    const rolled = studio.root().children.filter(({ rotation }) => rotation.x < -0.5);
    expect(rolled).toHaveLength(4);
  });
});

describe('held things', () => {
  test("a weapon is in a model's right hand, wherever a clip has that", async () => {
    const studio = await Studio.with();
    for (const velocity of [ahead(0), ahead(6)]) {
      studio.play(0.5, { kind: 'hero', weapon: 'rifle', velocity });
      const hand = studio.placeOf('mixamorigRightHand') ?? new THREE.Vector3();
      expect(hand.z, 'it is raised').toBeLessThan(-0.4);
      expect(studio.actors.strike(0)?.sub(hand).toArray()).toEqual(near([0, 0.1, -0.58]));
    }
  });

  test.each(['hero', 'player'])(
    "a small prop is in the %s's left hand, and a large one over its head",
    async (kind) => {
      const studio = await Studio.with();
      studio.play(0.3, { kind }, { kind: 'key', parent: 0, position: [0, 2, 0] });
      expect(studio.root(1).position.x).toBeLessThan(-0.25);
      expect(studio.root(1).position.y).toBeLessThan(1);
      studio.play(0.3, { kind }, { kind: 'crate', parent: 0, position: [0, 2.4, 0] });
      expect(studio.root(1).position.toArray()).toEqual([0, 2.4, 0]);
      studio.play(0.3, { kind }, { kind: 'key', parent: 0, position: [0, 1.2, 0.4] });
      expect(studio.root(1).position.toArray(), 'where the mission has fixed it').toEqual([0, 1.2, 0.4]);
    },
  );

  test('in the first person only the hands are drawn, and shots start before the camera', async () => {
    const studio = await Studio.with();
    studio.inside = 0;
    studio.play(0, { kind: 'hero', weapon: 'rifle' }, { kind: 'key', parent: 0, position: [0, 2, 0] });
    expect([studio.actors.figureOf(0), studio.actors.figureOf(1)]).toEqual([null, null]);
    expect(studio.calls).toBe(3);
    expect(studio.actors.strike(0)?.z).toBeCloseTo(28.8, 1);
  });
});

describe('looks', () => {
  test('another model or scale stays on the ground', async () => {
    const studio = await Studio.with();
    studio.set({ kind: 'model', entity: 0, model: 'crate' });
    studio.play(0, { kind: 'player', rotation: [0, 1, 0] });
    expect(heights(studio.bounds())).toEqual(near([0, 1]));
    studio.set({ kind: 'scale', entity: 0, scale: 3 });
    studio.play(0);
    expect(heights(studio.bounds())).toEqual(near([0, 3]));
    studio.set({ kind: 'model', entity: 0, model: 'hero' });
    studio.play(0, { kind: 'crate', position: [0, 0.5, 0] });
    expect(heights(studio.bounds())).toEqual(near([0, 5.4]));
  });

  test('what is hidden has no outline', async () => {
    const studio = await Studio.with();
    studio.set({ kind: 'outline', entity: 0, color: '#ff00ff' });
    studio.play(0, { kind: 'player' });
    expect(studio.actors.outlined.map(({ paint }) => paint.main.getHexString())).toEqual(['ff00ff']);
    studio.set({ kind: 'visible', entity: 0, visible: false });
    studio.play(0);
    expect([studio.calls, studio.actors.outlined]).toEqual([0, []]);
  });
});

describe('a map', () => {
  const nodes: Node[] = [{ name: 'part-door', at: [0, 0, -6], children: [{ name: 'Leaf', box: { size: [2, 2, 2] } }] }];

  test("slides a part's children with it", async () => {
    const map = await MapModel.build(glbOf({ nodes }), {
      ...ground(),
      parts: [{ name: 'door', nodes: [0], colliders: [] }],
    });
    map.placeParts([{ name: 'door', offset: [5, 0, 0], visible: true, solid: true }]);
    map.root.updateMatrixWorld(true);
    const [leaf] = meshesOf(map.root);
    expect(leaf?.getWorldPosition(new THREE.Vector3()).toArray()).toEqual([5, 0, -6]);
  });
});
