// Nothing reads the show back. So each value is also given out of its range, and the host's refusal must name it.

import { type Camera, type EffectName, type Person, type Run, Seat, type Show, vec3 } from 'runhost-sdk';
import { expectRefusal } from './expect.js';

const RED = '#ff0000';

function sounds(show: Show, pawn: Person): void {
  show.sound('alarm');
  show.sound('alarm', { at: pawn, reach: 10, volume: 2, pitch: 4, caption: 'Alarm' });
  expectRefusal(() => show.sound('alarm', { volume: 3 }), 'the volume');
  expectRefusal(() => show.sound('alarm', { pitch: 5 }), 'the pitch');
  show.loopSound('key', 'alarm', { at: vec3(0, 0, 0) });
  expectRefusal(() => show.loopSound('key', 'alarm', { reach: 0 }), 'the reach');
  expectRefusal(() => show.loopSound('alarm', 'silence'), 'no sound "silence"');
  show.stopSound('key');
  show.music('tense');
  expectRefusal(() => show.music('tense', 3), 'the volume');
  show.stopMusic();
}

function effects(show: Show, pawn: Person): void {
  const names: EffectName[] = ['explosion', 'smoke', 'fire', 'sparks', 'confetti', 'splash', 'glow', 'trail'];
  for (const name of names) show.effect(name, pawn);
  expectRefusal(() => show.effect('fire', pawn, { size: 0 }), 'the size');
  expectRefusal(() => show.effect('trail', vec3(0, 0, 0)), 'follows an entity');
  show.loopEffect('key', 'beam', pawn, { to: vec3(0, 0, 0), size: 1, color: RED });
  expectRefusal(() => show.loopEffect('key', 'beam', pawn), 'two ends');
  expectRefusal(() => show.loopEffect('key', 'fire', pawn, { color: 'reddish' }), 'a color');
  show.stopEffect('key');
}

function sky(show: Show): void {
  show.sky({ hour: 22 });
  show.sky({ hour: 6, color: RED, fogDistance: 80, fogColor: RED, fadeSeconds: 5 });
  expectRefusal(() => show.sky({ hour: 25 }), 'the hour');
  expectRefusal(() => show.sky({ hour: 6, color: 'reddish' }), 'a color');
  expectRefusal(() => show.sky({ hour: 6, fogColor: 'greyish' }), 'a color');
  expectRefusal(() => show.sky({ hour: 6, fogDistance: 0 }), "the fog's distance");
  expectRefusal(() => show.sky({ hour: 6, fadeSeconds: -1 }), 'the fade');
  show.sky(undefined);
}

function looks(show: Show, pawn: Person): void {
  for (const color of [RED, undefined]) show.tint(pawn, color);
  for (const color of [RED, undefined]) show.outline(pawn, color);
  for (const scale of [2, undefined]) show.scale(pawn, scale);
  for (const kind of ['crate', undefined]) show.model(pawn, kind);
  for (const visible of [false, true, undefined]) show.visible(pawn, visible);
  expectRefusal(() => show.tint(pawn, 'reddish'), 'a color');
  expectRefusal(() => show.outline(pawn, 'reddish'), 'a color');
  expectRefusal(() => show.scale(pawn, 0), 'the scale');
  expectRefusal(() => show.model(pawn, 'piano'), 'no kind "piano"');
}

function animation(show: Show, pawn: Person): void {
  show.animate(pawn, 'wave');
  for (const playback of ['once', 'looped', 'held'] as const) show.animate(pawn, 'wave', { playback, speed: 2 });
  expectRefusal(() => show.animate(pawn, 'wave', { speed: 0 }), 'the speed');
  expectRefusal(() => show.animate(pawn, 'juggle'), 'no clip "juggle"');
  show.stopAnimation(pawn);
}

function cameras(show: Show, pawn: Person): void {
  const position = vec3(0, 5, 5);
  const all: Camera[] = [
    { mode: 'firstPerson' },
    { mode: 'overShoulder', distance: 4 },
    { mode: 'above', distance: 20 },
    { mode: 'above', distance: 20, tilt: 1, yaw: 3 },
    { mode: 'fixed', position, target: pawn },
    { mode: 'following', target: pawn, offset: position },
    { mode: 'tracking', target: pawn },
  ];
  for (const camera of [...all, undefined]) show.camera(camera);
  expectRefusal(() => show.camera({ mode: 'overShoulder', distance: 0 }), 'the distance');
  expectRefusal(() => show.camera({ mode: 'above', distance: 20, tilt: 3 }), 'the tilt');
  expectRefusal(() => show.camera({ mode: 'following', target: pawn, offset: vec3(0, 0, 0) }), 'the distance');

  const first = { position, target: vec3(0, 0, 0) };
  show.cutscene([first, { ...first, seconds: 2 }]);
  expectRefusal(() => show.cutscene([first, { ...first, seconds: -1 }]), "a waypoint's time");
  show.stopCutscene();
  show.shake(1, 5);
  expectRefusal(() => show.shake(5, 1), 'the strength');
}

export async function show(run: Run, pawn: Person): Promise<void> {
  const seat = Seat.at(0);
  for (const audience of [run.show(), run.show(seat.team), run.show(seat)]) {
    for (const calls of [sounds, effects, sky, looks, animation, cameras]) {
      calls(audience, pawn);
      // For fuel.
      await run.sleep(0.1);
    }
  }
}
