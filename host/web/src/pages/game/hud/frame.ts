import type { Camera } from 'three';
import type { Client, Look, ShownEntity, View } from '../../../client/index.js';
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

export function seatName(client: Client, seat: number | undefined): string | undefined {
  return client.roster.seats.find((entry) => entry.seat === seat)?.name;
}
