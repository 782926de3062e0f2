import { Vector3, type Camera } from 'three';
import { distance, type ShownEntity, type Vec3 } from '../../../client/index.js';
import { add } from '../../../client/math.js';
import { el } from '../../common/dom.js';
import { asKnown, outwardly } from '../disguise.js';
import type { PlacedMarker } from '../markers.js';
import { isTeammate } from '../teams.js';
import { seatName, type Frame } from './frame.js';
import { below, Label, overlap, spotOf, TAG_PIXELS, type Spot } from './label.js';
import { healthShare } from './vitals.js';

const TAG_RANGE_M = 70;
const MOST_TAGS = 32;
/** How far from the middle, in shares of half the screen, a marker stays when its place is out of sight. */
const EDGE = { x: 0.86, y: 0.56 };
/** A marker's name, distance and arrow, in heights of a tag. */
const MARKER_LINES = 2.5;

/** Name tags and markers: text that follows things in the world. */
export class Labels {
  readonly element = el('div', 'labels');
  private readonly labels = new Map<string, Label>();
  private readonly used = new Set<string>();
  private taken: Spot[] = [];

  /** Markers keep below `panels`, which are at the top of the screen. */
  constructor(private readonly panels: HTMLElement[]) {}

  update(frame: Frame): void {
    this.used.clear();
    this.taken = [];
    const panels = frame.markers.length > 0 ? this.panels.map((panel) => panel.getBoundingClientRect()) : [];
    for (const marker of frame.markers) this.mark(marker, frame, panels);
    const { client, view, camera } = frame;
    const eye = camera.position.toArray();
    const nearestFirst = view.entities
      .filter((entity) => entity.label !== undefined || entity.seat !== undefined || healthShare(entity) < 1)
      .sort((a, b) => distance(a.position, eye) - distance(b.position, eye));
    const most = this.used.size + MOST_TAGS;
    for (const entity of nearestFirst) if (this.used.size < most) this.tag(asKnown(entity, client, view), frame);
    for (const [key, label] of this.labels) {
      if (this.used.has(key)) continue;
      label.element.remove();
      this.labels.delete(key);
    }
  }

  private tag(entity: ShownEntity, frame: Frame): void {
    const { client, view, camera, palette } = frame;
    const name = entity.label ?? seatName(client, entity.seat) ?? '';
    const hurt = healthShare(entity) < 1;
    const marked = frame.markers.some((marker) => marker.entity === entity.id);
    const withSubject = frame.subject && [entity.id, entity.parent].includes(frame.subject.id);
    // A marker on a car stands where its riders' tags would.
    const underMarker = frame.markers.some((marker) => marker.entity === entity.parent);
    if ((!name && !hurt) || entity.health === 0 || withSubject || underMarker) return;
    const place = project(top(entity, frame), camera);
    if (!place.onScreen) return;
    // Only teammates show through walls.
    if (!isTeammate(client, entity) && !inSight(view.centerOf(entity), frame)) return;
    // The tags of a car's riders stack up.
    const y = place.y + ((entity.place ?? 0) * 2 * TAG_PIXELS) / innerHeight;
    const spot = spotOf(place.x, y, name, 1);
    // Names on top of each other can't be read, so a marker or a nearer name wins.
    const named = name !== '' && !marked && !this.taken.some((other) => overlap(spot, other));
    if (named) this.taken.push(spot);
    else if (!hurt) return;
    const label = this.label(`tag ${entity.id}`, 'tag');
    label.set(named ? name : '', '', palette.entity(entity, view.kindOf(entity)), hurt ? healthShare(entity) : null);
    label.moveTo(place.x, y);
  }

  private mark(marker: PlacedMarker, frame: Frame, panels: DOMRect[]): void {
    const entity = frame.view.entity(marker.entity);
    const place = project(
      entity ? add(top(entity, frame), [0, 0.3, 0]) : add(marker.position, [0, 1.6, 0]),
      frame.camera,
    );
    const metres = frame.subject ? distance(frame.subject.position, marker.position) : 0;
    // Inside a place, its ring says enough, and the label would hang in the line of fire.
    if (!entity && metres < marker.radius) return;
    const label = this.label(`marker ${marker.key}`, 'marker');
    label.set(marker.label, metres > Math.max(marker.radius, 3) ? `${metres.toFixed(0)} m` : '', marker.color, null);
    // An ellipse keeps it out of the corners, where the minimap and the buttons would cover it.
    const beyond = Math.hypot(place.x / EDGE.x, place.y / EDGE.y);
    const atEdge = place.behind || beyond > 1;
    const [x, y] = [place.x / (atEdge ? beyond : 1), place.y / (atEdge ? beyond : 1)];
    const spot = below(panels, spotOf(x, y, marker.label, MARKER_LINES));
    label.moveTo(x, (2 * spot.y) / innerHeight);
    this.taken.push(spot);
    label.point(atEdge ? Math.atan2(place.x * innerWidth, place.y * innerHeight) : Math.PI);
  }

  private label(key: string, className: string): Label {
    const label = this.labels.get(key) ?? new Label(this.element, className);
    this.labels.set(key, label);
    this.used.add(key);
    return label;
  }
}

function project(point: Vec3, camera: Camera): { x: number; y: number; behind: boolean; onScreen: boolean } {
  const local = new Vector3(...point).applyMatrix4(camera.matrixWorldInverse);
  // What is behind goes round the bottom of the screen, on the side to turn to.
  if (local.z > -0.2) return { x: local.x, y: -Math.abs(local.z) - 0.01, behind: true, onScreen: false };
  const { x, y } = local.applyMatrix4(camera.projectionMatrix);
  return { x, y, behind: false, onScreen: Math.abs(x) < 1 && Math.abs(y) < 1 };
}

/** Just above an entity, or above the car that it sits in. */
function top(entity: ShownEntity, { view }: Frame): Vec3 {
  const outer = outwardly(view.entity(entity.parent) ?? entity, view);
  return add(view.centerOf(outer), [0, view.heightOf(outer) / 2 + 0.25, 0]);
}

function inSight(point: Vec3, { view, camera }: Frame): boolean {
  const path = new Vector3(...point).sub(camera.position);
  const range = path.length();
  const ray = { origin: camera.position.toArray(), direction: path.normalize().toArray() };
  return range < TAG_RANGE_M && !view.raycastMap(ray, range);
}
