import { bitsOf, clamp, TAU, wrapAngle, type Look } from './math.js';
import type { Ability } from './wire.js';

/** What a player does. It holds until the next one. */
export interface Input {
  /** Right and forward, each from -1 to 1. In a car, steering and throttle. */
  move: [right: number, forward: number];
  look: Look;
  fire: boolean;
  jump: boolean;
  use: boolean;
  brake: boolean;
  sprint?: boolean;
  crouch?: boolean;
  /** Reloads when it is pressed. */
  reload?: boolean;
  /** A slot of `gear.weapons`, from 1. It is taken in hand when this changes to it, so set it for a moment. */
  weapon?: number;
  /** The names of the abilities that are down. One that the mission doesn't have is ignored. */
  abilities?: readonly string[];
}

/** An input as the server takes it. Bit n of `abilities` is down for the scene's ability n. */
export type Controls = Required<Omit<Input, 'abilities'>> & { abilities: number };

export const AXIS_STEPS = 127;
export const LOOK_STEPS = 65536;
const LAST_SLOT = 255;

/** The controls that `runhost.bin.v1` has no room for, at rest. */
export const NO_VERBS = { sprint: false, crouch: false, reload: false, weapon: 0, abilities: 0 };
export const VERBS = Object.keys(NO_VERBS) as (keyof typeof NO_VERBS)[];
/** All but the sticks. */
export const KEYS = ['fire', 'jump', 'use', 'brake', ...VERBS] as const;

export const NEUTRAL: Controls = controlsOf({}, []);

/** The input as the server will take it, so that prediction steers with the same numbers. */
export function controlsOf(input: Partial<Input>, abilities: readonly Ability[]): Controls {
  const finite = (value: number) => (Number.isFinite(value) ? value : 0);
  const axis = (value: number) => Math.round(clamp(finite(value), -1, 1) * AXIS_STEPS) / AXIS_STEPS;
  const angle = (value: number) => Math.round((value / TAU) * LOOK_STEPS) * (TAU / LOOK_STEPS);
  const { move = [0, 0], look: [yaw, pitch] = [0, 0], weapon = 0 } = input;
  return {
    move: [axis(move[0]), axis(move[1])],
    look: [angle(wrapAngle(finite(yaw))), angle(clamp(finite(pitch), -TAU / 4, TAU / 4))],
    fire: input.fire ?? false,
    jump: input.jump ?? false,
    use: input.use ?? false,
    brake: input.brake ?? false,
    sprint: input.sprint ?? false,
    crouch: input.crouch ?? false,
    reload: input.reload ?? false,
    weapon: Math.round(clamp(finite(weapon), 0, LAST_SLOT)),
    abilities: bitsOf(abilities.map(({ name }) => input.abilities?.includes(name) ?? false)),
  };
}
