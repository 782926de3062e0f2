import type { Client, EntityId, Look, MapFiles, Vec3, View } from '../../../client/index.js';
import { distance, lerp } from '../../../client/math.js';
import type { PlacedMarker } from '../markers.js';
import { Palette } from '../palette.js';
import { Actors } from './actors.js';
import { Beacons } from './beacons.js';
import { Effects } from './effects.js';
import { Fireballs } from './fireballs.js';
import { dispose, parseGlb } from './gltf.js';
import { Gunfire } from './gunfire.js';
import { MapModel } from './map-model.js';
import { Stage } from './stage.js';
import { Wardrobe } from './wardrobe.js';

/** What a frame shows. */
export interface Picture {
  view: View;
  markers: PlacedMarker[];
  /** The look that the player fires along, if it does. */
  firing: Look | null;
  /** Since the last frame, by the wall clock. */
  seconds: number;
  /** Whoever isn't drawn, because the camera is in it. */
  inside: EntityId | null;
  /** The weapon of `inside` is drawn before the camera. */
  firstPerson: boolean;
}

/** Everything in 3D. */
export class WorldView {
  readonly stage = new Stage();
  private readonly effects = new Effects();
  private readonly fireballs = new Fireballs();
  readonly gunfire = new Gunfire(this.effects, this.fireballs);
  private readonly beacons = new Beacons();
  private actors: Actors | null = null;
  private map: MapModel | null = null;
  overview = { center: [0, 0, 0] as Vec3, radius: 0 };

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

  listen(client: Client): void {
    client.on('state', (state) => this.gunfire.reported(state));
    client.on('show', () => (this.stage.sky.show = client.show));
  }

  /** `firing` is the look that the player fires along, if it does. Returns whether it shot in this frame. */
  draw({ view, markers, firing, seconds, inside }: Picture): boolean {
    if (!this.actors) return false;
    this.map?.placeParts(view.parts);
    this.actors.update(view, seconds, inside);
    const shot = this.gunfire.update(view, this.actors, firing, seconds);
    this.effects.update(seconds);
    this.fireballs.update(seconds);
    this.beacons.update(markers, view);
    this.stage.sky.follow(view.tick);
    this.stage.render(seconds);
    return shot;
  }
}
