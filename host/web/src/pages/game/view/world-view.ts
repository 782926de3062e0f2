import type { Client, EntityId, Look, MapFiles, Moment, Playback, Vec3, View } from '../../../client/index.js';
import { TICKS_PER_SECOND } from '../../../client/index.js';
import { distance, lerp } from '../../../client/math.js';
import { Show } from '../../../client/show.js';
import type { PlacedMarker } from '../markers.js';
import { Palette } from '../palette.js';
import { Beacons } from './beacons.js';
import { Effects } from './effects/effects.js';
import { Gunfire } from './effects/gunfire.js';
import { Sprites } from './effects/sprites.js';
import { Actors } from './figures/actors.js';
import { Outlines } from './figures/outlines.js';
import { Wardrobe } from './figures/wardrobe.js';
import { dispose } from './gltf.js';
import { MapModel } from './map-model.js';
import { Stage } from './stage.js';

/** A replay that is this far from where it was heading has been moved by its viewer, and hasn't only drifted. */
const SEEK_S = 0.5;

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
  private readonly sprites = new Sprites();
  private readonly effects = new Effects();
  private readonly gunfire = new Gunfire(this.effects);
  private readonly outlines = new Outlines();
  private readonly beacons = new Beacons();
  private actors: Actors | null = null;
  private map: MapModel | null = null;
  private show = new Show();
  private playback: Playback | null = null;
  overview = { center: [0, 0, 0] as Vec3, radius: 0 };

  constructor() {
    this.stage.scene.add(this.sprites.root, this.beacons.root);
  }

  async showMap({ scene, model, models, geometry }: MapFiles): Promise<MapModel> {
    const map = await MapModel.build(model, geometry);
    if (!this.actors) {
      this.actors = new Actors(await Wardrobe.load(models, scene), new Palette(scene.mission), this.stage.camera);
      this.stage.scene.add(this.actors.root);
    }
    this.effects.forget();
    if (this.map) dispose(this.map.root.removeFromParent());
    this.map = map;
    this.stage.scene.add(map.root);
    this.overview = { center: lerp(...geometry.bounds, 0.5), radius: distance(...geometry.bounds) / 2 };
    this.stage.warmUp();
    return map;
  }

  listen(client: Client): void {
    this.show = this.stage.sky.show = client.show;
    // No frames run in a hidden tab, and all that it missed would go off at once on the player's return.
    client.on('state', (state) => {
      if (!document.hidden) this.gunfire.reported(state);
    });
    client.on('moments', ({ moments }) => {
      if (!document.hidden) for (const moment of moments) this.play(moment);
    });
    client.on('playback', (playback) => this.follow(playback));
  }

  /** Returns whether the player shot in this frame. */
  draw({ view, markers, firing, seconds, inside, firstPerson }: Picture): boolean {
    const { actors, stage, sprites, show } = this;
    if (!actors) return false;
    stage.sky.follow(view.tick);
    const { darkness } = stage.sky;
    this.map?.placeParts(view.parts);
    this.beacons.update(markers, view);

    sprites.begin(stage.camera.position.toArray());
    actors.update({ view, show, seconds, inside, firstPerson, darkness, sprites });
    const shot = this.gunfire.update(view, actors, firing, seconds);
    this.effects.draw(sprites, show, view.tick, seconds * show.rate, (spot) => actors.placeOf(spot, view));
    sprites.end(darkness);
    stage.render(seconds, (renderer) => this.outlines.render(renderer, stage.camera, actors.outlined));
    return shot;
  }

  private play(moment: Moment): void {
    if (moment.kind === 'effect') this.effects.play(moment);
    else if (moment.kind === 'animation') this.actors?.cues.play(moment);
  }

  private follow(now: Playback): void {
    const before = this.playback ?? now;
    this.playback = now;
    const expected = before.recordedTick + (now.tick - before.tick) * before.rate;
    if (Math.abs(now.recordedTick - expected) < SEEK_S * TICKS_PER_SECOND * Math.max(1, before.rate, now.rate)) return;
    this.effects.forget();
    this.actors?.forget();
  }
}
