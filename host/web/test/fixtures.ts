import { expect } from 'vitest';
import type { Ability, Collider, Entity, MapGeometry, Scene, State, Vec3, Welcome } from '../src/client/index.js';

export const PERSON = {
  size: [0.7, 1.8, 0.7] as Vec3,
  health: 100,
  speed: 6,
  jumpSpeed: 7,
  weapon: null,
  model: null,
  color: null,
};

export const CAR = {
  size: [1.9, 1.2, 4.3] as Vec3,
  health: 400,
  mass: 1200,
  topSpeed: 30,
  acceleration: 9,
  braking: 16,
  steering: 0.6,
  grip: 12,
  places: 4,
  model: null,
  color: null,
};

export const CRATE = { size: [1, 1, 1] as Vec3, mass: 25, solid: true, health: null, model: null, color: null };

export const BALL = { ...CRATE, size: [2, 2, 2] as Vec3, mass: 30, shape: 'ball' as const };

function ability(name: string, effect: Partial<Ability>): Ability {
  const keys = { label: name, key: 'KeyQ', gamepad: null, touch: name };
  return { name, ...keys, cooldownS: 0, reach: 0, push: [0, 0, 0], holding: {}, ...effect };
}

export const ABILITIES = [ability('hop', { push: [0, 4, 0] }), ability('haste', { holding: { speed: 12 } })];
export const [HOP, HASTE] = [1, 2];

const assetsOf = (map: string) => ({
  model: { url: `assets/${map}.glb`, bytes: 3 },
  geometry: { url: `assets/${map}.json`, bytes: JSON.stringify(ground()).length },
});

export const SCENE: Scene = {
  mission: {
    id: 'test',
    version: '1.0.0',
    title: 'Test',
    description: '',
    mode: 'coop',
    teams: [{ name: 'crew', min: 1, max: 4 }],
    joinInProgress: 'never',
    retries: 0,
  },
  map: 'yard',
  maps: { yard: assetsOf('yard'), docks: assetsOf('docks') },
  models: {},
  kinds: {
    people: { player: PERSON, soldier: { ...PERSON, weapon: 'rifle', properties: { sprint: 1.5, crouch: 0.5 } } },
    cars: { car: CAR },
    props: { crate: CRATE, ball: BALL, pad: { ...CRATE, size: [2, 0.2, 2], mass: 0, properties: { launch: 14 } } },
    weapons: {
      rifle: { damage: 10, range: 80, rate: 5, spread: 0 },
      knife: { damage: 50, range: 2, rate: 1, spread: 0 },
    },
    abilities: ABILITIES,
  },
  movement: {
    personGravity: 20,
    gravity: 9.81,
    groundAcceleration: 40,
    airAcceleration: 10,
    stepHeight: 0.5,
    walkableNormalY: 0.64,
    eyeShare: 0.85,
    useReach: 2,
    rideHeight: 0.35,
    wheelbaseShare: 0.62,
    steerRate: 5,
    reverseShare: 0.35,
    coasting: 1.5,
  },
  simulation: 2,
};

export const WELCOME: Welcome = {
  seat: 0,
  team: 0,
  rejoinUrl: 'ws://game.test/rooms/r/ws?token=again',
  room: 'r',
  run: 'run',
  graceS: 60,
  scene: SCENE,
};

/** Matches these numbers to so many digits. */
export const near = (numbers: number[], digits = 5) => numbers.map((value): unknown => expect.closeTo(value, digits));

export function box(center: Vec3, halfSize: Vec3): Collider {
  return { shape: 'box', center, halfSize, rotation: [0, 0, 0, 1] };
}

/** A slab whose top is at y = 0, and `colliders` on it. */
export function ground(...colliders: Collider[]): MapGeometry {
  const bounds: [Vec3, Vec3] = [
    [-500, -1, -500],
    [500, 20, 500],
  ];
  return {
    bounds,
    colliders: [box([0, -0.5, 0], [500, 0.5, 500]), ...colliders],
    parts: [],
    zones: [],
    hiddenNodes: [],
  };
}

export function person(id: number, position: Vec3, traits: Partial<Entity> = {}): Entity {
  return { id, kind: 'player', position, rotation: [0, 0, 0], ...traits };
}

export function state(tick: number, fields: Partial<State> = {}): State {
  const own = { velocity: [0, 0, 0] as Vec3, yawRate: 0, steer: 0, grounded: true, held: false };
  return { tick, ack: 0, ackTick: 0, you: null, watching: null, own, entities: [], shots: [], parts: [], ...fields };
}
