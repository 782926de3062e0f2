import type { Run } from 'runhost-sdk';
import type { Racer } from './racer.js';

/** Those who have finished go by their time, and the others by how far they have got. A dead heat shares its place. */
export function placeOf(racer: Racer, field: Racer[]): number {
  const isAhead = (other: Racer) =>
    racer.seconds === undefined ? other.progress > racer.progress : (other.seconds ?? Infinity) < racer.seconds;
  return 1 + field.filter(isAhead).length;
}

/** Brings the table, the bars and the result's placings up to date. */
export function showStandings(run: Run, field: Racer[]): void {
  const standings = field.map((racer) => ({ racer, place: placeOf(racer, field) })).sort((a, b) => a.place - b.place);
  for (const { racer, place } of standings) {
    racer.seat.setPlace(place);
    racer.hud.bar('progress', 'Course', racer.progress, '#3dff8b');
  }
  const rows = standings.flatMap(({ racer: { seat, seconds }, place }) =>
    seconds === undefined ? [] : [[place, seat.name, `${seconds.toFixed(2)} s`]],
  );
  if (rows.length > 0) run.hud().table('finishers', 'Finished', ['#', 'Racer', 'Time'], rows);
}
