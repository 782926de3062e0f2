import type { ShownEntity, Vec3, View } from '../../../client/index.js';
import { add } from '../../../client/math.js';

/** How long after the player last looked round a camera starts to swing back. */
export const FREE_LOOK_S = 1.2;
const ABOVE_ROOF_M = 0.9;

/** What the cameras are told each frame. */
export interface Take {
  view: View;
  /** The screen's width over its height. */
  aspect: number;
  seconds: number;
  /** The part of `seconds` in which the game went on: none in a paused replay. */
  playedSeconds: number;
}

/** The player's own person, or the one that it watches. */
export const personOf = (view: View): ShownEntity | null => view.watching ?? view.pawn;

/** Whom the camera is on: that person, or the car that it sits in. */
export function subjectOf(view: View): ShownEntity | null {
  const person = personOf(view);
  return view.entity(person?.parent) ?? person ?? view.you;
}

export const isCar = (entity: ShownEntity, view: View): boolean => view.kindOf(entity)?.is === 'car';

/** The top of a person, or a little above a car. */
export function headOf(subject: ShownEntity, view: View): Vec3 {
  const height = view.heightOf(subject);
  return add(subject.position, [0, isCar(subject, view) ? height / 2 + ABOVE_ROOF_M : height * 0.98, 0]);
}
