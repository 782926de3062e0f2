import { clamp, TAU, wrapAngle, type Look } from './math.js';

/** What a player does. It holds until the next one. */
export interface Input {
  /** Right and forward, each from -1 to 1. In a car, steering and throttle. */
  move: [right: number, forward: number];
  look: Look;
  fire: boolean;
  jump: boolean;
  use: boolean;
  brake: boolean;
}

export const AXIS_STEPS = 127;
export const LOOK_STEPS = 65536;
export const BUTTONS = ['fire', 'jump', 'use', 'brake'] as const;

export const NEUTRAL: Input = { move: [0, 0], look: [0, 0], fire: false, jump: false, use: false, brake: false };

/** The input as the server will take it, so that prediction steers with the same numbers. */
export function quantize(input: Input): Input {
  const finite = (value: number) => (Number.isFinite(value) ? value : 0);
  const axis = (value: number) => Math.round(clamp(finite(value), -1, 1) * AXIS_STEPS) / AXIS_STEPS;
  const angle = (value: number) => Math.round((value / TAU) * LOOK_STEPS) * (TAU / LOOK_STEPS);
  const [yaw, pitch] = input.look;
  return {
    ...input,
    move: [axis(input.move[0]), axis(input.move[1])],
    look: [angle(wrapAngle(finite(yaw))), angle(clamp(finite(pitch), -TAU / 4, TAU / 4))],
  };
}
