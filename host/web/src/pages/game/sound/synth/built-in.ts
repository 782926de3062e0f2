import type { BuiltInSound } from '../../../../client/index.js';
import { CATALOGUE } from '../catalogue.js';
import * as chimes from './chimes.js';
import type { Clip } from './clip.js';
import * as drones from './drones.js';
import * as noises from './noises.js';
import * as pieces from './pieces.js';
import { perform } from './score.js';

/** The RMS of the loudest stretch of a sound whose level is 1. */
export const USUAL_LOUDNESS = 0.16;
const HIGHEST_PEAK = 0.9;
/** Below hearing, where a lopsided wave would only use up headroom. */
const RUMBLE_HZ = 25;

/** Each gives one channel, or two. */
const RECIPES: Record<BuiltInSound, () => Clip | Clip[]> = {
  ...noises,
  ...chimes,
  ...drones,
  calm: () => perform(pieces.calm()),
  tense: () => perform(pieces.tense()),
  driving: () => perform(pieces.driving()),
  playful: () => perform(pieces.playful()),
};

/** The channels of a built-in sound, at its level. Its end always leads into its start. */
export function synthesise(name: BuiltInSound): Clip[] {
  const { form, level } = CATALOGUE[name];
  const channels = [RECIPES[name]()].flat();
  if (form === 'brief') for (const clip of channels) clip.highpass(RUMBLE_HZ).faded(0.0005, 0.04);
  const gains = channels.flatMap((clip) => [(level * USUAL_LOUDNESS) / clip.loudness, HIGHEST_PEAK / clip.peak]);
  return channels.map((clip) => clip.gain(Math.min(...gains)));
}
