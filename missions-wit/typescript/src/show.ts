import { type Audience, audienceToWit } from './audience.js';
import type { Entity } from './entity.js';
import * as host from './host/show.js';
import type * as wit from './host/types.js';
import { type Anchor, anchorToWit } from './hud.js';
import { type Place, positionOf, type Vec3 } from './math.js';

/**
 * Where and how a sound is played.
 *
 * @group show
 */
export interface SoundOptions {
  /** A place, a zone, or an entity that it then follows. Without one it is heard everywhere alike. */
  at?: Anchor;
  /** How far from there it is heard: 60 m unless given. */
  reach?: number;
  /** A multiple of the usual, up to 2. */
  volume?: number;
  /** A multiple of the usual, from 0.25 to 4. */
  pitch?: number;
  /** Words for those who can't hear it. An empty one stops a built-in sound's own. */
  caption?: string;
}

/** @internal About the radius of each, unless another is given. */
const SIZES = { explosion: 3, smoke: 1, fire: 1, sparks: 1, confetti: 3, splash: 1, glow: 1, beam: 0.05, trail: 0.3 };

/**
 * An `explosion` hurts nobody, a `glow` is a pulsing light, and a `trail` is a ribbon behind an entity.
 *
 * @group show
 * @useDeclaredType
 */
export type EffectName = keyof typeof SIZES;

/**
 * How an effect looks.
 *
 * @group show
 */
export interface EffectOptions {
  /** A beam's other end. */
  to?: Anchor;
  /** About its radius. */
  size?: number;
  color?: string;
}

/**
 * The time of day, and the fog.
 *
 * @group show
 */
export interface Sky {
  /** The time of day, from 0 to 24. The sun rises at 6 and sets at 18. */
  hour: number;
  /** Instead of the hour's own. */
  color?: string;
  /** Nothing is seen beyond it. */
  fogDistance?: number;
  fogColor?: string;
  /** The time that the change from the last sky takes. */
  fadeSeconds?: number;
}

/**
 * Where players see from.
 *
 * @group show
 */
export type Camera =
  | { mode: 'firstPerson' }
  | { mode: 'overShoulder'; distance: number }
  /** Over what the player steers, facing `yaw`. At a `tilt` of 0 it looks straight down. */
  | { mode: 'above'; distance: number; tilt?: number; yaw?: number }
  | { mode: 'fixed'; position: Place; target: Anchor }
  /** At this offset from the target, along the world's axes. */
  | { mode: 'following'; target: Entity; offset: Vec3 }
  /** Behind the player, and turned to keep the target in view. */
  | { mode: 'tracking'; target: Entity };

/**
 * Where the camera is and what it looks at, `seconds` after the waypoint before. It stays that long at the first.
 *
 * @group show
 */
export interface Waypoint {
  position: Place;
  target: Place;
  seconds?: number;
}

/**
 * What one audience sees and hears. None of it changes what collides, hits or is noticed.
 *
 * What lasts reaches those who connect later, and for the same thing a seat gets the narrowest audience's. Music and
 * the sky stay until they are changed. The rest goes with the round's cleanup, and what is on an entity goes with that,
 * or when that respawns. Giving `undefined` takes a setting back. A colour is like `#ff8800`.
 *
 * @example
 * ```ts
 * const show = run.show();
 * show.sky({ hour: 22, fogDistance: 80, fogColor: '#202838', fadeSeconds: 5 });
 * show.music('tense');
 *
 * const vault = run.marker('vault');
 * show.loopSound('alarm', 'alarm', { at: vault, reach: 120 });
 * show.effect('sparks', vault, { color: '#ffcc66' });
 * run.show(Seat.at(0)).camera({ mode: 'firstPerson' });
 * ```
 * @group show
 * @hideconstructor
 * @inlineType Playback
 */
export class Show {
  private readonly audience: wit.Audience;

  constructor(audience: Audience) {
    this.audience = audienceToWit(audience);
  }

  /** Plays one of the manifest's sounds, or a built-in one, once. */
  sound(name: string, options: SoundOptions = {}): void {
    host.playSound(this.audience, soundToWit(name, options));
  }

  /** Loops a sound, in place of the one with this key. */
  loopSound(key: string, name: string, options: SoundOptions = {}): void {
    host.setSound(this.audience, key, soundToWit(name, options));
  }

  stopSound(key: string): void {
    host.setSound(this.audience, key, undefined);
  }

  /** Loops a sound as the music. */
  music(name: string, volume = 1): void {
    host.setMusic(this.audience, name, volume);
  }

  stopMusic(): void {
    host.setMusic(this.audience, undefined, 0);
  }

  /** Shows an effect once. */
  effect(name: EffectName, at: Anchor, options: EffectOptions = {}): void {
    host.playEffect(this.audience, effectToWit(name, at, options));
  }

  /** Keeps an effect going, in place of the one with this key. */
  loopEffect(key: string, name: EffectName, at: Anchor, options: EffectOptions = {}): void {
    host.setEffect(this.audience, key, effectToWit(name, at, options));
  }

  stopEffect(key: string): void {
    host.setEffect(this.audience, key, undefined);
  }

  sky(sky: Sky | undefined): void {
    host.setSky(this.audience, sky && skyToWit(sky));
  }

  tint(entity: Entity, color: string | undefined): void {
    host.setTint(this.audience, entity.id, color);
  }

  /** Draws a line round an entity, which shows through walls. */
  outline(entity: Entity, color: string | undefined): void {
    host.setOutline(this.audience, entity.id, color);
  }

  /** Draws an entity larger or smaller, by a factor from 0.01 to 100. */
  scale(entity: Entity, scale: number | undefined): void {
    host.setScale(this.audience, entity.id, scale);
  }

  /** Draws the entity as another of the manifest's kinds. */
  model(entity: Entity, kind: string | undefined): void {
    host.setModel(this.audience, entity.id, kind);
  }

  /** Clients are still told where a hidden entity is. */
  visible(entity: Entity, visible: boolean | undefined): void {
    host.setVisible(this.audience, entity.id, visible);
  }

  /** One of a model's clips, or one that the built-in figure has. With `held`, its last frame stays. */
  animate(entity: Entity, clip: string, options: { playback?: wit.Playback; speed?: number } = {}): void {
    const { playback = 'once', speed = 1 } = options;
    host.animate(this.audience, entity.id, { clip, speed, playback });
  }

  /** Its movement chooses its clips again. */
  stopAnimation(entity: Entity): void {
    host.animate(this.audience, entity.id, undefined);
  }

  /** With none, or while its target is gone, players have the usual camera. */
  camera(camera: Camera | undefined): void {
    host.setCamera(this.audience, camera && cameraToWit(camera));
  }

  /** From 2 to 32 waypoints. The players can still move meanwhile, so a countdown is the time for one. */
  cutscene(path: readonly Waypoint[]): void {
    host.playCutscene(this.audience, path.map(waypointToWit));
  }

  stopCutscene(): void {
    host.playCutscene(this.audience, []);
  }

  /** `strength` is from 0 to 1. A player who has asked for reduced motion is spared it. */
  shake(strength: number, seconds: number): void {
    host.shake(this.audience, strength, seconds);
  }
}

function soundToWit(name: string, { at, reach = 60, volume = 1, pitch = 1, caption }: SoundOptions): wit.Sound {
  return { name, volume, pitch, at: at ? anchorToWit(at) : null, reach, caption: caption ?? null };
}

function effectToWit(name: EffectName, at: Anchor, { to, size = SIZES[name], color }: EffectOptions): wit.Effect {
  return { name, at: anchorToWit(at), to: to ? anchorToWit(to) : null, size, color: color ?? null };
}

function skyToWit({ hour, color, fogDistance, fogColor, fadeSeconds = 0 }: Sky): wit.Sky {
  return { hour, color: color ?? null, fogDistance: fogDistance ?? null, fogColor: fogColor ?? null, fadeSeconds };
}

function waypointToWit({ position, target, seconds = 0 }: Waypoint): wit.Waypoint {
  return { seconds, position: positionOf(position), target: positionOf(target) };
}

function cameraToWit(camera: Camera): wit.Camera {
  switch (camera.mode) {
    case 'firstPerson':
      return { tag: 'first-person' };
    case 'overShoulder':
      return { tag: 'over-shoulder', val: camera.distance };
    case 'above':
      return { tag: 'above', val: { distance: camera.distance, tilt: camera.tilt ?? 0, yaw: camera.yaw ?? 0 } };
    case 'fixed':
      return { tag: 'fixed', val: { position: positionOf(camera.position), target: anchorToWit(camera.target) } };
    case 'following':
      return { tag: 'following', val: { target: camera.target.id, offset: camera.offset } };
    case 'tracking':
      return { tag: 'tracking', val: camera.target.id };
  }
}
