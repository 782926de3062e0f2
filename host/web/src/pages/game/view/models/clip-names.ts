/** Finds a model's clips by their names, as Blender, Mixamo, Quaternius, KayKit and Kenney write them. */

import type { Gesture, Stance } from '../../../../client/index.js';
import { wordsOf } from '../gltf.js';

/** `sneak` is crouching on the move, and `strike` a blow with a club. */
export type Purpose = Stance | Gesture | 'sneak' | 'strike';

/** The words that name each, the likeliest first. */
const WORDS: Record<Purpose, string[]> = {
  idle: ['idle', 'stand', 'standing', 'breathing', 'survey', 'rest'],
  walk: ['walk', 'walking'],
  run: ['run', 'running', 'jog', 'jogging', 'sprint', 'sprinting', 'gallop'],
  jump: ['jump', 'jumping', 'fall', 'falling', 'air'],
  aim: ['aim', 'aiming', 'pointing', 'holding', 'shoot', 'shooting', 'firing'],
  crouch: ['crouch', 'crouching', 'crouched', 'duck'],
  sneak: ['sneak', 'sneaking'],
  die: ['die', 'death', 'dying', 'dead', 'defeat'],
  sit: ['drive', 'driving', 'sit', 'sitting', 'seated'],
  strike: ['slash', 'attack', 'swing', 'punch', 'punching'],
  wave: ['wave', 'waving', 'hello'],
  cheer: ['cheer', 'cheering', 'victory', 'yes'],
  dance: ['dance', 'dancing'],
  work: ['work', 'working', 'interact', 'fixing'],
  surrender: ['surrender', 'surrendering'],
};

/** A name with words for several purposes is for the first of these: `Crouch_Idle` is no `idle`. */
const PRECEDENCE: Purpose[] = [
  'die',
  'sit',
  'sneak',
  'crouch',
  'jump',
  'strike',
  'run',
  'walk',
  'aim',
  ...(['wave', 'cheer', 'dance', 'work', 'surrender'] as const),
  'idle',
];

/** They say nothing against a clip. */
const FILLERS = new Set(
  'armature character rig mixamo com action anim animation take layer base loop idle fwd forward a'.split(' '),
);
/** They mark a way into or out of the movement, or another direction than forwards. */
const ASIDES = new Set(
  'start land end enter exit down up to pose back backward backwards left right strafe turn'.split(' '),
);

export const isPurpose = (name: string): name is Purpose => Object.hasOwn(WORDS, name);

/** The name that suits `purpose` best. */
export function nameFor(purpose: Purpose, names: string[]): string | undefined {
  const costOf = (name: string) => {
    const words = wordsOf(name);
    const rank = WORDS[purpose].findIndex((word) => words.includes(word));
    const others = words.filter((word) => !WORDS[purpose].includes(word) && !FILLERS.has(word));
    // In `Jump_Idle` it means the part that loops.
    const bonus = purpose !== 'idle' && words.includes('idle') ? 0.5 : 0;
    return others.length + 3 * others.filter((word) => ASIDES.has(word)).length + Math.max(0, rank) / 10 - bonus;
  };
  const [best] = names.filter((name) => purposeOf(name) === purpose).sort((a, b) => costOf(a) - costOf(b));
  return best;
}

/** The name that a mission means: its own, or the same but for case and for what an exporter puts round it. */
export function nameLike(wanted: string, names: string[]): string | undefined {
  const same = (name: string) => name.toLowerCase() === wanted.toLowerCase();
  const gist = (name: string) =>
    wordsOf(name)
      .filter((word) => !FILLERS.has(word))
      .join();
  return (
    names.find((name) => name === wanted) ??
    names.find((name) => name.split('|').some(same)) ??
    names.find((name) => gist(name) !== '' && gist(name) === wordsOf(wanted).join() && !/\d/.test(wanted))
  );
}

/** Such as `mixamo.com` or `Take 001`. */
export const isNameless = (name: string): boolean =>
  wordsOf(name).every((word) => FILLERS.has(word) && word !== 'idle');

/** Whether a jump or a way of sitting goes round, rather than ending in its pose. */
export const isCycle = (name: string): boolean =>
  wordsOf(name).some((word) => /^(idle|loop|fall|falling|driving)$/.test(word));

function purposeOf(name: string): Purpose | undefined {
  const words = wordsOf(name);
  const has = (purpose: Purpose) => WORDS[purpose].some((word) => words.includes(word));
  if (has('crouch') && (has('walk') || words.includes('fwd') || words.includes('forward'))) return 'sneak';
  return PRECEDENCE.find(has);
}
