/** Synthesises off the page's thread, so that no frame waits for it. */

import type { BuiltInSound } from '../../../../client/index.js';
import { synthesise } from './built-in.js';
import { SAMPLE_RATE } from './clip.js';

export interface Synthesised {
  name: BuiltInSound;
  sampleRate: number;
  channels: Float32Array<ArrayBuffer>[];
}

addEventListener('message', ({ data: name }: MessageEvent<BuiltInSound>) => {
  const channels = synthesise(name).map(({ samples }) => samples);
  const answer: Synthesised = { name, sampleRate: SAMPLE_RATE, channels };
  postMessage(answer, { transfer: channels.map(({ buffer }) => buffer) });
});
