import { Vector3, type Camera } from 'three';
import { distance, type ShownEntity, type Vec3 } from '../../../client/index.js';
import { add } from '../../../client/math.js';
import { el } from '../../common/dom.js';
import { asKnown, outwardly } from '../disguise.js';
import type { PlacedMarker } from '../markers.js';
import { isTeammate } from '../teams.js';
import { isShown, seatName, type Frame } from './frame.js';
import { Label, type LabelLook } from './label.js';
import type { PlacedPing } from './pings.js';
import { freeShare, LINE_PIXELS, overlap, spotOf, type Spot } from './spots.js';
import { healthShare } from './vitals.js';

const TAG_RANGE_M = 70;
const MOST_TAGS = 32;
/** How far from the middle, in shares of half the screen, a pointer stays when its place is out of sight. */
const EDGE = { x: 0.86, y: 0.56 };
/** A pointer's name, distance and arrow. */
const POINTER_LINES = 2.8;
/** Nearer than this, a distance says nothing. */
const NEAR_M = 3;

/** Name tags, markers and pings: text that follows things in the world. */
export class Labels {
  readonly element = el('div', 'labels');
  private readonly labels = new Map<string, Label>();
  private readonly used = new Set<string>();
  private taken: Spot[] = [];
  private panels: DOMRect[] = [];

  /** Markers and pings keep out from under `panels`. */
  update(frame: Frame, pings: PlacedPing[], panels: DOMRect[]): void {
    this.used.clear();
    this.taken = [];
    this.panels = panels;
    for (const ping of pings) this.ping(ping, frame);
    for (const marker of frame.markers) this.mark(marker, frame);
    const { client, view, camera } = frame;
    const eye = camera.position.toArray();
    const nearestFirst = view.entities
      .filter((entity) => entity.label !== undefined || entity.seat !== undefined || healthShare(entity) < 1)
      .filter((entity) => isShown(client, entity))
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
    const spot = spotOf(place.x, place.y, name, 1);
    // The tags of a car's riders stack up.
    spot.y += (entity.place ?? 0) * (LINE_PIXELS + 4);
    // Names on top of each other can't be read, so a marker or a nearer name wins.
    const named = name !== '' && !marked && this.claim(spot);
    if (!named && !hurt) return;
    const label = this.label(`tag ${entity.id}`, 'tag');
    label.set({
      name: named ? name : '',
      color: palette.entity(entity, view.kindOf(entity)),
      health: hurt ? healthShare(entity) : undefined,
      team: client.welcome?.scene.mission.mode === 'versus' ? entity.team : undefined,
    });
    label.moveTo(spot);
  }

  private mark({ key, label, color, position, radius, entity: id }: PlacedMarker, frame: Frame): void {
    const entity = frame.view.entity(id);
    const metres = metresTo(position, frame);
    // Inside a place, its ring says enough, and the label would hang in the line of fire.
    if (!entity && metres < radius) return;
    const point = entity ? add(top(entity, frame), [0, 0.3, 0]) : add(position, [0, 1.6, 0]);
    const note = metres > Math.max(radius, NEAR_M) ? `${metres.toFixed(0)} m` : '';
    this.pointAt(point, this.label(`marker ${key}`, 'marker'), { name: label, note, color }, frame);
  }

  private ping({ seat, name, position, entity, warns, color, opacity }: PlacedPing, frame: Frame): void {
    const metres = metresTo(position, frame);
    const note = [warns && 'Enemy', metres > NEAR_M && `${metres.toFixed(0)} m`].filter(Boolean).join(' · ');
    const point = entity ? top(entity, frame) : position;
    this.pointAt(point, this.label(`ping ${seat}`, 'pinged'), { name, note, color, opacity }, frame);
  }

  /** Puts a label over a point, or as near as it can be seen, with its arrow showing the way on. */
  private pointAt(point: Vec3, label: Label, look: LabelLook, { camera }: Frame): void {
    const place = project(point, camera);
    const beyond = Math.hypot(place.x / EDGE.x, place.y / EDGE.y);
    const atEdge = place.behind || beyond > 1;
    const shrink = atEdge ? beyond : 1;
    const wanted = spotOf(place.x / shrink, place.y / shrink, look.name, POINTER_LINES);
    const share = freeShare(wanted, this.panels);
    const spot = { ...wanted, x: wanted.x * share, y: wanted.y * share };
    label.set(this.claim(spot) ? look : { ...look, name: '', note: '' });
    label.moveTo(spot);
    label.point(atEdge || share < 1 ? Math.atan2(wanted.x, wanted.y) : Math.PI);
  }

  /** Takes a spot for words, unless others are there. */
  private claim(spot: Spot): boolean {
    const isFree = !this.taken.some((other) => overlap(spot, other));
    if (isFree) this.taken.push(spot);
    return isFree;
  }

  private label(key: string, className: string): Label {
    const label = this.labels.get(key) ?? new Label(this.element, className);
    this.labels.set(key, label);
    this.used.add(key);
    return label;
  }
}

const metresTo = (point: Vec3, { subject }: Frame): number => (subject ? distance(subject.position, point) : 0);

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
