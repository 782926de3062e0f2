import type { BuiltInSound, EntityId, Sound, Vec3 } from '../../../client/index.js';

/** A sound to play. The page's own have the shape of a mission's, and take the same way. */
export interface Cue extends Sound {
  /** The name of a file to play instead, if the mission has one. */
  file?: string;
  /** How long it is still worth playing while it is fetched, decoded or synthesised. */
  patienceS?: number;
  /** It is captioned only when it comes from out of view. */
  captionsUnseen?: boolean;
}

/** Sounds that are looped for as long as they are asked for, by key. */
export type Loops = Map<string, Cue>;

export type Play = (cue: Cue) => void;

/** One of the page's own sounds: heard everywhere, and without a caption, unless `details` say otherwise. */
export function cue(name: BuiltInSound, details: Partial<Cue> = {}): Cue {
  return { name, volume: 1, pitch: 1, at: null, reach: Infinity, caption: '', ...details };
}

/** The details of a sound at a place, which follows `entity` if there is one. */
export function from(position: Vec3, reach: number, entity: EntityId | null = null): Pick<Cue, 'at' | 'reach'> {
  return { at: { position, entity }, reach };
}

/** A pitch that is never quite the same, for a sound that comes again and again. */
export const varied = (pitch = 1): number => pitch * (0.93 + 0.14 * Math.random());
