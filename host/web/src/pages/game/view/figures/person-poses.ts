/** How the built-in person holds itself in each stance, and what its gestures change of that. */

import type { Gesture, Stance, Vec3 } from '../../../../client/index.js';
import { add, addScaled, lerp, quatOf, rotate } from '../../../../client/math.js';
import { BUILD } from './person-shapes.js';

const { abs, cos, max, min, sin, PI } = Math;

/** Turns are yaw, pitch and roll. Hands are placed from the chest's foot. A leg is its swing, its knee and its spread. */
export type Pose = Record<(typeof JOINTS)[number], Vec3>;
const JOINTS = ['shift', 'turn', 'chest', 'head', 'leftHand', 'rightHand', 'leftLeg', 'rightLeg'] as const;

export interface Motion {
  /** Seconds, for breathing and gestures. */
  time: number;
  /** Radians of the walking cycle. */
  stride: number;
  /** From 0 when it stands to 1 when it moves. */
  pace: number;
  /** From 0 to 1, as it dies. */
  fall: number;
  pitch: number;
  /** Of its weapon, from 0 to 1. */
  recoil: number;
  swing: number;
}

export type Overlay = Gesture | 'none' | 'aim' | 'club' | 'carry';

/** Whole beats of every gesture fit into it, so that a loop has no seam. */
export const GESTURE_S = 2;

const ZERO: Vec3 = [0, 0, 0];
const NOTHING = Object.fromEntries(JOINTS.map((joint) => [joint, ZERO])) as Pose;

const hands = (at: (side: number) => Vec3) => ({ leftHand: at(-1), rightHand: at(1) });
const legs = (bend: (side: number) => Vec3) => ({ leftLeg: bend(-1), rightLeg: bend(1) });

function idle({ time, pitch }: Motion): Pose {
  const breath = sin(time * 2);
  return {
    ...NOTHING,
    chest: [0, 0.015 * breath, 0],
    head: [0.12 * sin(time * 0.5), pitch * 0.5, 0],
    ...hands((side) => [side * 0.32, -0.06 + 0.008 * breath, -0.04]),
    ...legs(() => [0.03, -0.06, 0.05]),
  };
}

/** `effort` is 0 for a stroll and 1 for a run. */
function stepping({ stride, pitch }: Motion, effort: number): Pose {
  const forwards = (side: number) => side * sin(stride);
  return {
    ...NOTHING,
    shift: [0, (0.025 + 0.04 * effort) * cos(2 * stride + effort * PI) - 0.03, 0],
    chest: [-(0.08 + 0.1 * effort) * sin(stride), -0.04 - 0.16 * effort, 0],
    head: [0.08 * sin(stride), 0.12 * effort + pitch * 0.5, 0],
    ...hands((side) => [
      side * 0.31,
      -0.03 + effort * (0.2 - 0.08 * forwards(side)),
      0.22 * forwards(side) - 0.09 * effort,
    ]),
    ...legs((side) => [
      (0.5 + 0.35 * effort) * forwards(side) + 0.1 + 0.12 * effort,
      -0.12 - 0.2 * effort - (0.6 + 0.8 * effort) * max(0, side * cos(stride)),
      0.02,
    ]),
  };
}

export const STANCES: Record<Stance, (motion: Motion) => Pose> = {
  idle,
  aim: (motion) => ({ ...idle(motion), ...legs((side) => [0.1 - side * 0.2, -0.2, 0.09]) }),
  walk: (motion) => stepping(motion, 0),
  run: (motion) => stepping(motion, 1),
  jump: () => ({
    ...NOTHING,
    chest: [0, -0.08, 0],
    ...hands((side) => [side * 0.62, 0.6 + side * 0.1, -0.08]),
    ...legs((side) => [0.35 - side * 0.55, -1, 0.1]),
  }),
  crouch: ({ stride, pace, pitch }) => ({
    ...NOTHING,
    shift: [0, -0.42, 0.12],
    chest: [0, -0.65, 0],
    head: [0, 0.5 + pitch * 0.4, 0],
    ...hands((side) => [side * 0.27, 0.22, -0.3]),
    ...legs((side) => [1.35 + 0.4 * pace * side * sin(stride), -2.1, 0.15]),
  }),
  die: ({ fall }) => ({
    ...NOTHING,
    shift: [0, 0.17 * fall + 0.25 * sin(PI * fall), -0.7 * fall],
    turn: [0, (fall ** 2 * PI) / 2, 0],
    head: [0.6 * fall, -0.15, 0],
    ...hands((side) => [side * 0.7, 0.5 + side * 0.2, 0.08]),
    ...legs((side) => [0.15 + side * 0.15, -0.3 - side * 0.3, 0.25]),
  }),
  sit: () => ({
    ...NOTHING,
    shift: [0, 0.1 - BUILD.hip, 0],
    ...hands((side) => [side * 0.17, 0.3, -0.42]),
    ...legs(() => [1.7, -0.25, 0.08]),
  }),
};

/** Each gives what it changes of the stance's pose. What the legs do in a gesture gives way to walking. */
export const OVERLAYS: Record<Overlay, (motion: Motion, stance: Pose) => Partial<Pose>> = {
  none: () => ({}),
  aim: ({ pitch, recoil }, { chest: [, lean] }) => {
    const raised = quatOf([0, pitch - lean, 0]);
    const fromShoulders = (at: Vec3) => add(rotate(raised, at), [0, BUILD.shoulder, 0.05 * recoil]);
    return {
      chest: [0, lean, 0],
      head: [0, (pitch - lean) * 0.6, 0],
      leftHand: fromShoulders([0.12, -0.08, -0.42]),
      rightHand: fromShoulders([0.2, -0.12, -0.27]),
    };
  },
  club: ({ swing }, { chest }) => ({
    chest: add(chest, [0.7 * swing, -0.15 * swing, 0]),
    rightHand: lerp([0.36, 0.25, -0.2], [0.05, 0.35, -0.48], swing),
  }),
  carry: () => hands((side) => [side * 0.27, 1, 0]),
  wave: ({ time }) => ({ head: [0, 0.05, 0.14], rightHand: [0.48 + 0.14 * sin(time * 4 * PI), 0.9, -0.08] }),
  cheer: ({ time, pace }, stance) => {
    const hop = abs(sin(time * 2 * PI));
    return {
      shift: add(stance.shift, [0, 0.2 * hop * (1 - pace), 0]),
      head: [0, 0.25, 0],
      ...hands((side) => [side * 0.46, 0.75 + 0.2 * hop, -0.06]),
    };
  },
  dance: ({ time, pace }, stance) => {
    const sway = sin(time * 2 * PI);
    const dip = 0.5 + 0.5 * cos(time * 4 * PI);
    const steps = legs((side) => [0.2 + 0.3 * dip + 0.3 * max(0, side * sway), -0.4 - 0.6 * dip, 0.2]);
    return {
      shift: lerp([0.09 * sway, -0.03 - 0.08 * dip, 0], stance.shift, pace),
      turn: [0.45 * sin(time * PI), 0, 0],
      chest: [0.25 * sway, 0, 0.16 * sway],
      head: [0, -0.15 * dip, -0.2 * sway],
      ...hands((side) => [side * 0.45, 0.55 + 0.38 * side * sway, -0.2]),
      leftLeg: lerp(steps.leftLeg, stance.leftLeg, pace),
      rightLeg: lerp(steps.rightLeg, stance.rightLeg, pace),
    };
  },
  work: ({ time }, { chest: [, lean] }) => ({
    chest: [0.06 * sin(time * 4 * PI), min(lean, -0.35), 0],
    head: [0, -0.1, 0],
    ...hands((side) => [side * 0.13, 0.42 + 0.07 * side * sin(time * 6 * PI), -0.4 + 0.05 * side * cos(time * 6 * PI)]),
  }),
  surrender: ({ time }) => ({
    head: [0.2 * sin(time * PI), -0.2, 0],
    ...hands((side) => [side * (0.42 + 0.008 * sin(time * 12 * PI)), 0.86, -0.06]),
  }),
};

const GESTURES: readonly Gesture[] = ['wave', 'cheer', 'dance', 'work', 'surrender'];

export const isStance = (clip: string): clip is Stance => Object.hasOwn(STANCES, clip);
export const isGesture = (clip: string): clip is Gesture => GESTURES.some((gesture) => gesture === clip);

export function mixPoses<Key>(weights: Map<Key, number>, poseOf: (key: Key) => Pose): Pose {
  const mixed = { ...NOTHING };
  for (const [key, weight] of weights) {
    const pose = poseOf(key);
    if (weight === 1) return pose;
    for (const joint of JOINTS) mixed[joint] = addScaled(mixed[joint], pose[joint], weight);
  }
  return mixed;
}
