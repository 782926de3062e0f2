import type { Ability, Client, Property, ShownEntity, View } from '../../../client/index.js';
import { length, quatOf, rotate } from '../../../client/math.js';

/** The server rights a car whose roof points up by less than this, and that is slower than this. */
const OVERTURNED = { upright: 0.6, metresPerSecond: 3 };

/** What the player's pawn is able to do. No control is offered for the rest. */
export interface Means {
  /** One who rides is in a car but not at its wheel, and one who watches is out of play. */
  posture: 'walking' | 'driving' | 'riding' | 'watching';
  /** Whether what it steers jumps. */
  jumps: boolean;
  sprints: boolean;
  crouches: boolean;
  /** How many weapons it carries. */
  weapons: number;
  /** Whether the one in hand is swung. */
  swings: boolean;
  reloads: boolean;
  abilities: Ability[];
  /** It sits in a car that it can't get out of. */
  lockedIn: boolean;
  /** It drives a car that a jump would right. */
  overturned: boolean;
  /** It has a teammate to point things out to. */
  pings: boolean;
  /** The mission has placed the camera, so the player points on the screen instead of looking round. */
  points: boolean;
  cutscene: boolean;
}

export const NO_MEANS: Means = {
  posture: 'walking',
  jumps: false,
  sprints: false,
  crouches: false,
  weapons: 0,
  swings: false,
  reloads: false,
  abilities: [],
  lockedIn: false,
  overturned: false,
  pings: false,
  points: false,
  cutscene: false,
};

export function meansOf(client: Client, view: View, camera: Pick<Means, 'points' | 'cutscene'>): Means {
  const { gear, welcome } = client;
  const { you, pawn, watching } = view;
  const posture = watching ? 'watching' : postureOf(view);
  const value = (entity: ShownEntity | null, property: Property) => (entity ? view.propertyOf(entity, property) : 0);
  return {
    posture,
    jumps: value(you, 'jumpSpeed') > 0,
    sprints: value(pawn, 'sprint') > 1,
    crouches: value(pawn, 'crouch') > 0,
    weapons: gear.weapons.length,
    swings: Boolean(pawn && view.weaponOf(pawn)?.arc),
    reloads: gear.weapons.some(({ loaded }) => loaded !== null),
    abilities: welcome?.scene.kinds.abilities ?? [],
    lockedIn: gear.lockedIn === true,
    overturned: posture === 'driving' && you !== null && isOverturned(you),
    pings: posture !== 'watching' && pawn !== null && hasCompany(client),
    points: camera.points,
    cutscene: camera.cutscene,
  };
}

export function isFrozen(view: View): boolean {
  return [view.pawn, view.you].some((entity) => entity && view.propertyOf(entity, 'frozen') > 0);
}

function postureOf(view: View): Means['posture'] {
  if (view.you && view.kindOf(view.you)?.is === 'car') return 'driving';
  return view.pawn?.place === undefined ? 'walking' : 'riding';
}

function isOverturned({ rotation, velocity }: ShownEntity): boolean {
  const [, upright] = rotate(quatOf(rotation), [0, 1, 0]);
  return upright < OVERTURNED.upright && length(velocity) < OVERTURNED.metresPerSecond;
}

/** Whether a person would see a ping. A room of release 0.1 has none. */
function hasCompany({ welcome, roster }: Client): boolean {
  const own = roster.seats.find(({ seat }) => seat === welcome?.seat);
  if (!own || (welcome?.scene.simulation ?? 1) < 2) return false;
  const others = roster.seats.filter((other) => other !== own && !other.bot && other.state === 'present');
  return others.some(({ playsFor, team }) => (playsFor ?? team) === (own.playsFor ?? own.team));
}
