import type { Look, MapFiles, Vec3, View } from '../../../client/index.js';
import { distance, lerp } from '../../../client/math.js';
import type { PlacedMarker } from '../markers.js';
import { Palette } from '../palette.js';
import { Actors } from './actors.js';
import { Beacons } from './beacons.js';
import { ChaseCamera } from './chase-camera.js';
import { Effects } from './effects.js';
import { Fireballs } from './fireballs.js';
import { dispose, parseGlb } from './gltf.js';
import { Gunfire } from './gunfire.js';
import { MapModel } from './map-model.js';
import { Stage } from './stage.js';
import { Wardrobe } from './wardrobe.js';

/** Everything in 3D. */
export class WorldView {
  readonly stage = new Stage();
  readonly chase = new ChaseCamera(this.stage.camera);
  private readonly effects = new Effects();
  private readonly fireballs = new Fireballs();
  readonly gunfire = new Gunfire(this.effects, this.fireballs);
  private readonly beacons = new Beacons();
  private actors: Actors | null = null;
  private map: MapModel | null = null;
  private overview = { center: [0, 0, 0] as Vec3, radius: 0 };

  constructor() {
    this.stage.scene.add(this.effects.root, this.fireballs.root, this.beacons.root);
  }

  async showMap({ scene, model, models, geometry }: MapFiles): Promise<MapModel> {
    const map = await MapModel.build(model, geometry);
    if (!this.actors) {
      const parsed = await Promise.all(
        [...models].map(async ([key, glb]) => [key, (await parseGlb(glb)).scene] as const),
      );
      const { mission } = scene;
      this.actors = new Actors(new Wardrobe(new Map(parsed), scene), new Palette(mission), mission.mode === 'versus');
      this.stage.scene.add(this.actors.root);
    }
    if (this.map) dispose(this.map.root.removeFromParent());
    this.map = map;
    this.stage.scene.add(map.root);
    this.overview = { center: lerp(...geometry.bounds, 0.5), radius: distance(...geometry.bounds) / 2 };
    this.stage.warmUp();
    return map;
  }

  moveCamera(view: View, seconds: number): void {
    this.chase.update(view, seconds, this.overview);
  }

  /** `firing` is the look that the player fires along, if it does. Returns whether it shot in this frame. */
  draw(view: View, markers: PlacedMarker[], firing: Look | null, seconds: number): boolean {
    if (!this.actors) return false;
    this.map?.placeParts(view.parts);
    this.actors.update(view, seconds, this.chase.inside);
    const shot = this.gunfire.update(view, this.actors, firing, seconds);
    this.effects.update(seconds);
    this.fireballs.update(seconds);
    this.beacons.update(markers, view);
    this.stage.render(seconds);
    return shot;
  }
}
