// Generated from mission.wit by `npm run bindings`.

import imported from 'runhost:mission/hud@1.0.0';
import * as check from '../check.js';
import { refusal } from '../refusal.js';
import * as wit from './types.js';

export function setObjective(audience: wit.Audience, key: string, text: string | undefined): void {
  try {
    return imported.setObjective(
      wit.checkAudience(audience),
      check.string(key, 'key'),
      text == null ? null : check.string(text, 'text'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function setMarker(
  audience: wit.Audience,
  key: string,
  verb: wit.Verb,
  anchor: wit.Anchor,
  radius: number,
  label: string,
): void {
  try {
    return imported.setMarker(
      wit.checkAudience(audience),
      check.string(key, 'key'),
      wit.checkVerb(verb),
      wit.checkAnchor(anchor),
      check.f32(radius, 'radius'),
      check.string(label, 'label'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function advise(audience: wit.Audience, key: string, advice: wit.Advice): void {
  try {
    return imported.advise(wit.checkAudience(audience), check.string(key, 'key'), wit.checkAdvice(advice));
  } catch (error) {
    throw refusal(error);
  }
}

export function clearMarker(audience: wit.Audience, key: string): void {
  try {
    return imported.clearMarker(wit.checkAudience(audience), check.string(key, 'key'));
  } catch (error) {
    throw refusal(error);
  }
}

export function setClock(audience: wit.Audience, label: string, seconds: number | undefined): void {
  try {
    return imported.setClock(
      wit.checkAudience(audience),
      check.string(label, 'label'),
      seconds == null ? null : check.f32(seconds, 'seconds'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function notice(audience: wit.Audience, text: string): void {
  try {
    return imported.notice(wit.checkAudience(audience), check.string(text, 'text'));
  } catch (error) {
    throw refusal(error);
  }
}

export function send(audience: wit.Audience, name: string, json: string): void {
  try {
    return imported.send(wit.checkAudience(audience), check.string(name, 'name'), check.string(json, 'json'));
  } catch (error) {
    throw refusal(error);
  }
}
