import type { Look } from '../../../client/index.js';
import { preferences } from '../preferences.js';

/** A turn of the camera, as fast and as far up or down as the player has asked for. */
export function preferredTurn([yaw, pitch]: Look): Look {
  const { sensitivity, invertLook } = preferences;
  return [yaw * sensitivity, pitch * sensitivity * (invertLook ? -1 : 1)];
}
