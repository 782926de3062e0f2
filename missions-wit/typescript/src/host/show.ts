// Generated from mission.wit by `npm run bindings`.

import imported from 'runhost:mission/show@1.0.0';
import * as check from '../check.js';
import { refusal } from '../refusal.js';
import * as wit from './types.js';

export function playSound(audience: wit.Audience, sound: wit.Sound): void {
  try {
    return imported.playSound(wit.checkAudience(audience), wit.checkSound(sound));
  } catch (error) {
    throw refusal(error);
  }
}

export function setSound(audience: wit.Audience, key: string, sound: wit.Sound | undefined): void {
  try {
    return imported.setSound(
      wit.checkAudience(audience),
      check.string(key, 'key'),
      sound == null ? null : wit.checkSound(sound),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function setMusic(audience: wit.Audience, name: string | undefined, volume: number): void {
  try {
    return imported.setMusic(
      wit.checkAudience(audience),
      name == null ? null : check.string(name, 'name'),
      check.f32(volume, 'volume'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function playEffect(audience: wit.Audience, effect: wit.Effect): void {
  try {
    return imported.playEffect(wit.checkAudience(audience), wit.checkEffect(effect));
  } catch (error) {
    throw refusal(error);
  }
}

export function setEffect(audience: wit.Audience, key: string, effect: wit.Effect | undefined): void {
  try {
    return imported.setEffect(
      wit.checkAudience(audience),
      check.string(key, 'key'),
      effect == null ? null : wit.checkEffect(effect),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function setSky(audience: wit.Audience, sky: wit.Sky | undefined): void {
  try {
    return imported.setSky(wit.checkAudience(audience), sky == null ? null : wit.checkSky(sky));
  } catch (error) {
    throw refusal(error);
  }
}

export function setTint(audience: wit.Audience, entity: wit.Entity, color: string | undefined): void {
  try {
    return imported.setTint(
      wit.checkAudience(audience),
      check.u32(entity, 'entity'),
      color == null ? null : check.string(color, 'color'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function setOutline(audience: wit.Audience, entity: wit.Entity, color: string | undefined): void {
  try {
    return imported.setOutline(
      wit.checkAudience(audience),
      check.u32(entity, 'entity'),
      color == null ? null : check.string(color, 'color'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function setScale(audience: wit.Audience, entity: wit.Entity, scale: number | undefined): void {
  try {
    return imported.setScale(
      wit.checkAudience(audience),
      check.u32(entity, 'entity'),
      scale == null ? null : check.f32(scale, 'scale'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function setModel(audience: wit.Audience, entity: wit.Entity, kind: string | undefined): void {
  try {
    return imported.setModel(
      wit.checkAudience(audience),
      check.u32(entity, 'entity'),
      kind == null ? null : check.string(kind, 'kind'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function setVisible(audience: wit.Audience, entity: wit.Entity, visible: boolean | undefined): void {
  try {
    return imported.setVisible(
      wit.checkAudience(audience),
      check.u32(entity, 'entity'),
      visible == null ? null : check.bool(visible, 'visible'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function animate(audience: wit.Audience, entity: wit.Entity, animation: wit.Animation | undefined): void {
  try {
    return imported.animate(
      wit.checkAudience(audience),
      check.u32(entity, 'entity'),
      animation == null ? null : wit.checkAnimation(animation),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function setCamera(audience: wit.Audience, camera: wit.Camera | undefined): void {
  try {
    return imported.setCamera(wit.checkAudience(audience), camera == null ? null : wit.checkCamera(camera));
  } catch (error) {
    throw refusal(error);
  }
}

export function playCutscene(audience: wit.Audience, path: wit.Waypoint[]): void {
  try {
    return imported.playCutscene(
      wit.checkAudience(audience),
      check.list(path, 'path', (each) => wit.checkWaypoint(each)),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function shake(audience: wit.Audience, strength: number, seconds: number): void {
  try {
    return imported.shake(wit.checkAudience(audience), check.f32(strength, 'strength'), check.f32(seconds, 'seconds'));
  } catch (error) {
    throw refusal(error);
  }
}
