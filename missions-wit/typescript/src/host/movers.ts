// Generated from mission.wit by `npm run bindings`.

import imported from 'runhost:mission/movers@1.0.0';
import { refusal } from '../refusal.js';
import * as wit from './types.js';

export function setMotion(mover: wit.Mover, motion: wit.Motion | undefined): void {
  try {
    return imported.setMotion(wit.checkMover(mover), motion == null ? null : wit.checkMotion(motion));
  } catch (error) {
    throw refusal(error);
  }
}

export function isMoving(mover: wit.Mover): boolean {
  try {
    return imported.isMoving(wit.checkMover(mover));
  } catch (error) {
    throw refusal(error);
  }
}
