import * as THREE from 'three';
import type { MapFiles, MapGeometry, OrientedBox, Vec3 } from '../../../client/index.js';
import { el, fill } from '../../common/dom.js';
import { embedding } from '../../common/embedding.js';
import type { MapModel } from '../view/map-model.js';
import { posePart } from '../view/part-pose.js';
import { WorldView, type Picture } from '../view/world-view.js';
import { RoomLayers } from './room-layers.js';
import { disposeWireframes, wireframe } from './wireframes.js';

const COLORS = { zone: '#ff3df0', collider: '#00f0ff', part: '#ffe600' };
const HIGHEST_LABEL_M = 6;

/** The world with the layers that `mission dev`'s page asks for drawn over it. */
export class SurveyView extends WorldView {
  private readonly zones = new THREE.Group();
  private readonly colliders = new THREE.Group();
  private readonly room = new RoomLayers();
  private readonly names = el('div', 'zone-names');
  private parts: { name: string; lines: THREE.Group }[] = [];
  private labels: { at: Vec3; element: HTMLElement }[] = [];

  override async showMap(files: MapFiles): Promise<MapModel> {
    const map = await super.showMap(files);
    this.survey(files.geometry);
    this.room.map = files.name;
    this.stage.scene.add(this.room.root);
    return map;
  }

  override draw(picture: Picture): boolean {
    this.zones.visible = embedding.zones === 'on';
    this.colliders.visible = embedding.colliders === 'on';
    this.names.hidden = !this.zones.visible;
    for (const { name, lines } of this.parts) {
      const state = picture.view.parts.find((part) => part.name === name);
      posePart(lines, state);
      lines.visible = state?.solid ?? true;
    }
    if (this.zones.visible) this.placeLabels();
    this.room.update(picture.view);
    return super.draw(picture);
  }

  private survey({ zones, colliders, parts }: MapGeometry): void {
    for (const layer of [this.zones, this.colliders]) {
      disposeWireframes(layer);
      this.stage.scene.add(layer.clear());
    }
    const areas = zones.map(({ area }) => ({ shape: 'box' as const, ...area }));
    this.zones.add(wireframe(areas, COLORS.zone, 0.5));
    this.parts = parts.map(({ name, colliders }) => ({ name, lines: wireframe(colliders, COLORS.part, 0.3) }));
    this.colliders.add(wireframe(colliders, COLORS.collider, 0.15), ...this.parts.map(({ lines }) => lines));
    this.labels = zones.map(({ name, area }) => ({ at: labelPlace(area), element: el('span', '', name) }));
    fill(this.names, ...this.labels.map(({ element }) => element));
  }

  private placeLabels(): void {
    // Over the picture, and under the HUD.
    if (!this.names.isConnected) this.stage.canvas.after(this.names);
    for (const { at, element } of this.labels) {
      const { x, y, z } = new THREE.Vector3(...at).project(this.stage.camera);
      element.hidden = Math.abs(z) > 1;
      element.style.left = `${(50 * (1 + x)).toFixed(2)}%`;
      element.style.top = `${(50 * (1 - y)).toFixed(2)}%`;
    }
  }
}

/** Clear of a marker at the zone's middle, and still in sight if the zone is tall. */
function labelPlace({ center: [x, y, z], halfSize }: OrientedBox): Vec3 {
  return [x, y - halfSize[1] + Math.min(2 * halfSize[1], HIGHEST_LABEL_M), z];
}
