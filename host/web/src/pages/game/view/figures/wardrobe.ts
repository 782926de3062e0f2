import type { Kind, Scene } from '../../../../client/index.js';
import { kindsByName } from '../../../../client/kinds.js';
import { parseGlb } from '../gltf.js';
import { ModelFigure } from '../models/model-figure.js';
import { Model } from '../models/model.js';
import { CarFigure } from './car-figure.js';
import type { Figure } from './figure.js';
import { MissileFigure } from './missile-figure.js';
import { PadFigure } from './pad-figure.js';
import { PersonFigure } from './person-figure.js';
import { PropFigure } from './prop-figure.js';

/** All that a figure is built from. When any of it changes, the figure is built anew. */
export interface Costume {
  kind: string;
  hostile: boolean;
  variant: number;
  launches: boolean;
}

/** Makes the figure for an entity. */
export class Wardrobe {
  private readonly projectiles: Set<string | undefined>;

  /** `files` are the mission's models, by their keys. A kind whose model can't be shown gets the built-in figure. */
  static async load(files: Map<string, ArrayBuffer>, scene: Scene): Promise<Wardrobe> {
    const parsed = new Map<string, ReturnType<typeof parseGlb>>();
    const models = new Map<string, Model>();
    const fit = async ([name, kind]: [string, Kind]) => {
      if (kind.model === null) return;
      try {
        const file = parsed.get(kind.model) ?? parseGlb(files.get(kind.model) ?? new ArrayBuffer(0));
        parsed.set(kind.model, file);
        models.set(name, new Model(await file, kind, scene.movement.rideHeight));
      } catch (error) {
        console.warn(`The model of "${name}" can't be shown, so it has the built-in figure:`, error);
      }
    };
    await Promise.all([...kindsByName(scene.kinds)].map(fit));
    return new Wardrobe(models, scene);
  }

  private constructor(
    /** By the name of the kind that each is fitted to. */
    private readonly models: Map<string, Model>,
    readonly scene: Scene,
  ) {
    this.projectiles = new Set(Object.values(scene.kinds.weapons).map(({ projectile }) => projectile));
  }

  /** A figure of each kind. */
  samples(): Figure[] {
    const plain = { hostile: false, variant: 0, launches: false };
    return [...kindsByName(this.scene.kinds)].map(([name, kind]) => this.body(kind, { ...plain, kind: name }));
  }

  figureFor(kind: Kind, costume: Costume): Figure {
    const figure = this.body(kind, costume);
    return costume.launches && kind.is === 'prop' ? new PadFigure(figure, kind) : figure;
  }

  private body(kind: Kind, costume: Costume): Figure {
    const { movement } = this.scene;
    const model = this.models.get(costume.kind);
    if (model) return new ModelFigure(model, movement);
    if (kind.is === 'car') return new CarFigure(kind, movement);
    if (kind.is === 'person') return new PersonFigure({ ...costume, height: kind.size[1] });
    const flies = !kind.solid && this.projectiles.has(costume.kind);
    return new (flies ? MissileFigure : PropFigure)(kind);
  }
}
