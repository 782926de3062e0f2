// Generated from mission.wit by `npm run bindings`.

import imported from 'runhost:mission/areas@1.0.0';
import * as check from '../check.js';
import { refusal } from '../refusal.js';
import * as wit from './types.js';

export function addZone(name: string, area: wit.Area, holder: wit.Entity | undefined): void {
  try {
    return imported.addZone(
      check.string(name, 'name'),
      wit.checkArea(area),
      holder == null ? null : check.u32(holder, 'holder'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function removeZone(name: string): void {
  try {
    return imported.removeZone(check.string(name, 'name'));
  } catch (error) {
    throw refusal(error);
  }
}

export function findIn(area: wit.Area): wit.Entity[] {
  try {
    return imported.findIn(wit.checkArea(area));
  } catch (error) {
    throw refusal(error);
  }
}
