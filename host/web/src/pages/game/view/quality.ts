import { preferences } from '../preferences.js';

/** Low has no shadows or anti-aliasing, and half the frames. Auto takes it when WebGL runs without a GPU. */
export function wantsLowQuality(): boolean {
  if (preferences.graphics !== 'auto') return preferences.graphics === 'low';
  return (inSoftware ??= drawsInSoftware());
}

let inSoftware: boolean | undefined;

function drawsInSoftware(): boolean {
  const gl = document.createElement('canvas').getContext('webgl2');
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  const name = info ? String(gl?.getParameter(info.UNMASKED_RENDERER_WEBGL)) : '';
  return /swiftshader|llvmpipe|software|basic render/i.test(name);
}

const WINDOW_S = 1.5;
/** Below the 30 frames a second that a phone saving its battery is held to, which no resolution would help. */
const SLOW_FRAME_S = 1 / 27;
const FAST_FRAME_S = 1 / 55;
const LOWEST_SCALE = 0.5;

/** Trades resolution for frame rate. */
export class ResolutionGovernor {
  scale = 1;
  private frames = 0;
  private seconds = 0;
  private fastWindows = 0;

  /** Returns whether the scale changed. */
  frameTook(seconds: number): boolean {
    this.frames++;
    this.seconds += seconds;
    if (this.seconds < WINDOW_S) return false;
    const [mean, before] = [this.seconds / this.frames, this.scale];
    this.frames = this.seconds = 0;
    this.fastWindows = mean < FAST_FRAME_S ? this.fastWindows + 1 : 0;
    if (mean > SLOW_FRAME_S) this.scale = Math.max(LOWEST_SCALE, this.scale * 0.8);
    else if (this.fastWindows > 3) this.scale = Math.min(1, this.scale * 1.1);
    return this.scale !== before;
  }
}
