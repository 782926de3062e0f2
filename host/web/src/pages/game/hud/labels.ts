import { Vector3, type Camera } from 'three';
import { distance, type ShownEntity, type Vec3 } from '../../../client/index.js';
import { add } from '../../../client/math.js';
import { el, setText, tinted } from '../../common/dom.js';
import { asKnown, outwardly } from '../disguise.js';
import type { PlacedMarker } from '../markers.js';
import { isTeammate } from '../teams.js';
import { seatName, type Frame } from './frame.js';
import { healthShare } from './vitals.js';

const TAG_RANGE_M = 70;
const MOST_TAGS = 32;
const TAG_PIXELS = 22;
const MARGIN_PIXELS = 4;
/** How far from the middle, in shares of half the screen, a marker stays when its place is out of sight. */
const EDGE = { x: 0.86, y: 0.56 };

/** Name tags and markers: text that follows things in the world. */
export class Labels {
  readonly element = el('div', 'labels');
  private readonly labels = new Map<string, Label>();
  private readonly used = new Set<string>();

  update(frame: Frame): void {
    this.used.clear();
    const { client, view } = frame;
    for (const entity of view.entities) if (this.used.size < MOST_TAGS) this.tag(asKnown(entity, client, view), frame);
    for (const marker of frame.markers) this.mark(marker, frame);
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
    const label = this.label(`tag ${entity.id}`, 'tag');
    label.set(marked ? '' : name, '', palette.entity(entity, view.kindOf(entity)), hurt ? healthShare(entity) : null);
    // The tags of a car's riders stack up.
    label.moveTo(place.x, place.y + ((entity.place ?? 0) * 2 * TAG_PIXELS) / innerHeight);
  }

  private mark(marker: PlacedMarker, frame: Frame): void {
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
    label.moveTo(place.x / (atEdge ? beyond : 1), place.y / (atEdge ? beyond : 1));
    label.point(atEdge ? Math.atan2(place.x * innerWidth, place.y * innerHeight) : Math.PI);
  }

  private label(key: string, className: string): Label {
    const label = this.labels.get(key) ?? new Label(this.element, className);
    this.labels.set(key, label);
    this.used.add(key);
    return label;
  }
}

class Label {
  private readonly name = el('span', 'name');
  private readonly note = el('span', 'note');
  private readonly level = el('div');
  private readonly bar = el('div', 'bar', this.level);
  private readonly arrow = el('div', 'arrow');
  readonly element: HTMLElement;

  constructor(parent: HTMLElement, className: string) {
    this.element = parent.appendChild(el('div', className, this.name, this.note, this.bar, this.arrow));
  }

  set(name: string, note: string, color: string, health: number | null): void {
    setText(this.name, name);
    setText(this.note, note);
    tinted(color, this.element);
    this.bar.hidden = health === null;
    this.level.style.scale = `${health ?? 1} 1`;
  }

  /** From -1 to 1, right and up. */
  moveTo(x: number, y: number): void {
    const [left, top] = [((1 + x) * innerWidth) / 2, ((1 - y) * innerHeight) / 2];
    // The percentages are of the label's own size, so a long name stays whole at the side of a narrow screen.
    const across = `clamp(${MARGIN_PIXELS}px, ${left.toFixed(1)}px - 50%, ${innerWidth - MARGIN_PIXELS}px - 100%)`;
    this.element.style.transform = `translate(${across}, calc(${top.toFixed(1)}px - 100%))`;
  }

  /** Clockwise from up. */
  point(angle: number): void {
    this.arrow.style.rotate = `${angle.toFixed(2)}rad`;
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
