import type { Marker, Vec3, Verb, View } from '../../client/index.js';
import { DANGER_COLOR, MARKER_COLOR, USE_COLOR } from '../common/colors.js';

const VERB_COLORS: Record<Verb, string> = {
  reach: MARKER_COLOR,
  hold: '#d9a6ff',
  enter: '#6cb8ff',
  use: USE_COLOR,
  attack: DANGER_COLOR,
};

export interface PlacedMarker extends Marker {
  color: string;
}

/** The markers where they are now, less any on what the player steers or sits in. */
export function placeMarkers(markers: Marker[], view: View): PlacedMarker[] {
  const own = [view.pawn?.id, view.pawn?.parent];
  return markers
    .filter(({ entity }) => entity === null || !own.includes(entity))
    .map((marker) => {
      const position: Vec3 = view.entity(marker.entity)?.position ?? marker.position;
      return { ...marker, position, color: VERB_COLORS[marker.verb] };
    });
}
