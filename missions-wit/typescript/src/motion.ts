import type * as wit from './host/types.js';
import { type Place, positionOf, Vec3 } from './math.js';
import { Rotation } from './rotation.js';

/**
 * Where to be, `seconds` after the keyframe before. Both are counted from rest: where the map has a part, and where a
 * prop was spawned or last placed.
 *
 * @group movers
 */
export interface Keyframe {
  seconds: number;
  offset?: Vec3;
  rotation?: Rotation;
}

/**
 * What a part or a prop does by itself, at no cost in fuel. It carries and pushes what it touches.
 *
 * @example
 * ```ts
 * // In `roundStart`:
 * run.part('lift').setMotion(backAndForth({ offset: vec3(0, 6, 0), seconds: 3 }, 1));
 * run.part('turntable').setMotion({ spin: vec3(0, 0.5, 0) });
 *
 * const open = { rotation: Rotation.yaw(1.5), seconds: 2 };
 * run.part('gate').setMotion({ keyframes: [open], eased: true, pivot: run.marker('hinge') });
 * ```
 * @group movers
 */
export interface Motion {
  /** At most 64. The way to the first starts where the mover is now. */
  keyframes?: readonly Keyframe[];
  /** After the last keyframe it heads for the first again. */
  looped?: boolean;
  /** It slows down into each keyframe, and speeds up out of it. */
  eased?: boolean;
  /** A steady turning on top of the keyframes: its axis, as long as its radians a second. */
  spin?: Vec3;
  /** The point of the world, at rest, that it turns about, if not its middle. */
  pivot?: Place;
  /** It jumps to where it would be after this long, which puts several movers out of step. */
  headStartSeconds?: number;
}

/**
 * Eases to the keyframe and back to rest for good, and pauses at both ends.
 *
 * @group movers
 */
export function backAndForth(far: Keyframe, pauseSeconds = 0): Motion {
  const ends = [far, { seconds: far.seconds }];
  const keyframes = pauseSeconds === 0 ? ends : ends.flatMap((end) => [end, { ...end, seconds: pauseSeconds }]);
  return { keyframes, looped: true, eased: true };
}

export function motionToWit(motion: Motion): wit.Motion {
  const { keyframes = [], looped = false, eased = false, spin = Vec3.ZERO, pivot, headStartSeconds = 0 } = motion;
  return {
    keyframes: keyframes.map(({ seconds, offset = Vec3.ZERO, rotation = Rotation.NONE }) => ({
      seconds,
      offset,
      rotation,
    })),
    looped,
    eased,
    spin,
    pivot: pivot ? positionOf(pivot) : null,
    headStartSeconds,
  };
}
