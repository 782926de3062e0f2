import * as THREE from 'three';
import type { Kind } from '../../../../client/index.js';
import { isNameless, isPurpose, nameFor, nameLike, type Purpose } from './clip-names.js';
import { inPlace, type InPlace } from './root-motion.js';

/** Bounds what is remembered of the names that a mission asks for. */
const MOST_NAMES = 256;

/** A model's clips, as one kind uses them. */
export class Repertoire {
  private readonly names: string[];
  private readonly prepared = new Map<string, InPlace>();
  private readonly purposes = new Map<Purpose, InPlace | undefined>();
  private readonly asked = new Map<string, InPlace | undefined>();

  /** `model` stays at rest. */
  constructor(
    private readonly clips: THREE.AnimationClip[],
    private readonly model: THREE.Object3D,
    private readonly kind: Kind,
  ) {
    this.names = clips.map(({ name }) => name);
  }

  /** The kind's own choice, or else the clip whose name suits. */
  for(purpose: Purpose): InPlace | undefined {
    if (!this.purposes.has(purpose)) this.purposes.set(purpose, this.prepare(this.nameFor(purpose)));
    return this.purposes.get(purpose);
  }

  /** What a mission means by `name`: a clip, a stance or a gesture. */
  named(name: string): InPlace | undefined {
    if (this.asked.size >= MOST_NAMES) this.asked.clear();
    if (!this.asked.has(name)) {
      const byPurpose = isPurpose(name) && !this.names.includes(name) ? this.for(name) : undefined;
      this.asked.set(name, byPurpose ?? this.prepare(nameLike(name, this.names)));
    }
    return this.asked.get(name);
  }

  private nameFor(purpose: Purpose): string | undefined {
    const { names, kind } = this;
    if (kind.is !== 'person') return nameFor(purpose, names);
    const chosen: Partial<Record<Purpose, string>> = kind.clips ?? {};
    const own = chosen[purpose];
    const only = purpose === 'walk' && names.length === 1 ? names.find(isNameless) : undefined;
    const spare = only !== undefined && !Object.values(chosen).includes(only) ? only : undefined;
    return (own === undefined ? undefined : nameLike(own, names)) ?? nameFor(purpose, names) ?? spare;
  }

  private prepare(name: string | undefined): InPlace | undefined {
    const clip = this.clips.find((clip) => clip.name === name);
    if (!clip) return undefined;
    // A door or a lift is meant to go where its clip takes it, and so is a body that falls.
    const travels = this.kind.is !== 'person' || name === this.nameFor('die');
    const prepared = this.prepared.get(clip.name) ?? (travels ? { clip, speed: 0 } : inPlace(clip, this.model));
    this.prepared.set(clip.name, prepared);
    return prepared;
  }
}
