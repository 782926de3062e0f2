import * as THREE from 'three';
import { CrossFade } from '../figures/cross-fade.js';

/** Cross-fades one figure's clips. Its caller keeps the time, so that it can be taken up anywhere, or run backwards. */
export class Animator {
  private readonly mixer: THREE.AnimationMixer;
  /** Null is the pose that the file has the model in. */
  private readonly fade = new CrossFade<THREE.AnimationClip | null>();
  private readonly playing = new Set<THREE.AnimationAction>();

  constructor(model: THREE.Object3D) {
    this.mixer = new THREE.AnimationMixer(model);
  }

  /** Poses the model at `time` in `clip`. What played before stands still while it fades out. */
  play(clip: THREE.AnimationClip | null, time: number, seconds: number): void {
    this.fade.towards(clip, seconds);
    if (clip) {
      const action = this.mixer.clipAction(clip);
      if (!this.playing.has(action)) this.playing.add(action.play());
      action.time = time;
    }
    for (const action of this.playing) {
      action.weight = this.fade.weights.get(action.getClip()) ?? 0;
      if (action.weight === 0) this.playing.delete(action.stop());
    }
    this.mixer.update(0);
  }
}
