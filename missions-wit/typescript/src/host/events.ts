// Generated from mission.wit by `npm run bindings`.

import imported from 'runhost:mission/events@1.0.0';
import * as wit from './types.js';

export function hits(): wit.Hit[] {
  return imported.hits();
}

export function deaths(): wit.Hit[] {
  return imported.deaths();
}

export function crossings(): wit.Crossing[] {
  return imported.crossings();
}

export function uses(): wit.Contact[] {
  return imported.uses();
}

export function pickups(): wit.Contact[] {
  return imported.pickups();
}

export function finishedOrders(): wit.Entity[] {
  return imported.finishedOrders();
}

export function failedOrders(): wit.Entity[] {
  return imported.failedOrders();
}

export function actions(): wit.Action[] {
  return imported.actions();
}
