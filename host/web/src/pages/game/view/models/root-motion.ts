import * as THREE from 'three';
import { lineageOf } from '../gltf.js';

/** A clip that stays on the spot, and how fast it used to travel, in the model's units a second. */
export interface InPlace {
  clip: THREE.AnimationClip;
  speed: number;
}

/**
 * Takes the steady travel over the ground out of a clip, and leaves its sway and bounce. The server moves the entity,
 * so a clip that walked off by itself would leave it and snap back. `model` must be at rest, with its matrices updated.
 */
export function inPlace(clip: THREE.AnimationClip, model: THREE.Object3D): InPlace {
  let speed = 0;
  const tracks = clip.tracks.map((track) => {
    const node = track.name.endsWith('.position') ? targetOf(track, model) : undefined;
    const { times, values } = track;
    const [start = 0, end = 0] = [times[0], times.at(-1)];
    if (!node?.parent || end <= start || !carriesBody(node, model)) return track;

    // A cubic spline has a tangent before each value, and one after.
    const stride = track.getValueSize();
    const middle = stride === 9 ? 3 : 0;
    const valueAt = (key: number) => new THREE.Vector3().fromArray(values, key * stride + middle);
    const toWorld = new THREE.Matrix3().setFromMatrix4(node.parent.matrixWorld);
    const velocity = valueAt(times.length - 1)
      .sub(valueAt(0))
      .divideScalar(end - start)
      .applyMatrix3(toWorld)
      .setY(0);
    speed = Math.max(speed, velocity.length());
    const drift = velocity.applyMatrix3(toWorld.invert());

    const still = track.clone();
    still.values = Float32Array.from(values, (value, i) => {
      const isValue = (i % stride) - (i % 3) === middle;
      const elapsed = (times[Math.floor(i / stride)] ?? start) - start;
      return value - drift.getComponent(i % 3) * (isValue ? elapsed : 1);
    });
    return still;
  });
  return { clip: new THREE.AnimationClip(clip.name, clip.duration, tracks), speed };
}

export function targetOf(track: THREE.KeyframeTrack, model: THREE.Object3D): THREE.Object3D | undefined {
  return model.getObjectByName(track.name.slice(0, track.name.lastIndexOf('.')));
}

/** The root or the hips, and not a hand or a foot. */
function carriesBody(node: THREE.Object3D, model: THREE.Object3D): boolean {
  const sizeOf = (root: THREE.Object3D) => root.getObjectsByProperty('isObject3D', true).length;
  const isTopBone =
    node instanceof THREE.Bone &&
    !lineageOf(node)
      .slice(1)
      .some((above) => above instanceof THREE.Bone);
  return (
    (isTopBone && sizeOf(node) > 1) || /hips|pelvis|root/i.test(node.name) || sizeOf(node) >= (sizeOf(model) - 1) / 2
  );
}
