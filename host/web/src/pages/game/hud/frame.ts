import type { Camera } from 'three';
import type { Client, Entity, Look, Roster, ShownEntity, View } from '../../../client/index.js';
import { distinctNames } from '../../common/words.js';
import type { DeviceName } from '../input/device.js';
import type { Scheme } from '../input/scheme.js';
import type { PlacedMarker } from '../markers.js';
import type { Palette } from '../palette.js';

/** What the HUD is told each frame. */
export interface Frame {
  client: Client;
  view: View;
  palette: Palette;
  markers: PlacedMarker[];
  camera: Camera;
  look: Look;
  /** Whom the camera follows. */
  subject: ShownEntity | null;
  /** What is under the crosshair. */
  target: ShownEntity | null;
  device: DeviceName;
  scheme: Scheme;
  firing: boolean;
  /** The mission has the camera on a path. */
  cutscene: boolean;
  /** Where the player aims, from -1 to 1, right and up. Null for nowhere. */
  crosshair: [x: number, y: number] | null;
}

const namesByRoster = new WeakMap<Roster, Map<number | undefined, string | undefined>>();

/** A seat's name, with a number if an earlier seat has the same. */
export function seatName({ roster }: Pick<Client, 'roster'>, seat: number | undefined): string | undefined {
  let names = namesByRoster.get(roster);
  if (!names) {
    const distinct = distinctNames(roster.seats.map(({ name }) => name));
    names = new Map(roster.seats.map((entry, index) => [entry.seat, distinct[index]]));
    namesByRoster.set(roster, names);
  }
  return names.get(seat);
}

/** Whether the mission lets this player see it. The HUD gives away nothing that the world doesn't show. */
export const isShown = ({ show }: Client, { id }: Entity): boolean => show.looksOf(id).visible?.visible !== false;
