import type { Ability, Client, Property, ShownEntity, View } from '../../../client/index.js';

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
};

export function meansOf({ gear, welcome }: Client, view: View): Means {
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
  };
}

export function isFrozen(view: View): boolean {
  return [view.pawn, view.you].some((entity) => entity && view.propertyOf(entity, 'frozen') > 0);
}

function postureOf(view: View): Means['posture'] {
  if (view.you && view.kindOf(view.you)?.is === 'car') return 'driving';
  return view.pawn?.place === undefined ? 'walking' : 'riding';
}
