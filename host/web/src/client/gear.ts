import type { Ability, AbilityState, CarriedWeapon, Gear, Kinds, Tick } from './wire.js';

/** The pawn's weapons and abilities, with nothing left to look up. */
export interface OwnGear {
  /** An input's `weapon` counts these from 1. */
  weapons: CarriedWeapon[];
  /** The index of the one in hand. */
  selected: number;
  /** When the reload that is under way ends. */
  reloadedTick: Tick | null;
  abilities: (Ability & AbilityState)[];
  /** The pawn sits in a car that it can't get out of. */
  lockedIn?: boolean;
}

/** What a connection starts with. */
export const NO_GEAR: Gear = { weapons: null, selected: 0, reloadedTick: null, abilities: [] };

const READY: AbilityState = { allowed: true, readyTick: null };

export function resolveGear(gear: Gear, kinds: Kinds, pawnKind: string | undefined): OwnGear {
  const name = pawnKind === undefined ? null : kinds.people[pawnKind]?.weapon;
  return {
    weapons: gear.weapons ?? (name ? [{ name, loaded: null, spare: null }] : []),
    selected: gear.selected,
    reloadedTick: gear.reloadedTick,
    abilities: (kinds.abilities ?? []).map((ability, index) => ({ ...ability, ...(gear.abilities[index] ?? READY) })),
    ...(gear.lockedIn && { lockedIn: true }),
  };
}
