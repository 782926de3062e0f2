import type * as THREE from 'three';
import type { Kind, Scene, ShownEntity, View } from '../../../client/index.js';
import { CarFigure } from './car-figure.js';
import type { Figure } from './figure.js';
import { MissileFigure } from './missile-figure.js';
import { ModelFigure } from './model-figure.js';
import type { Outfit } from './outfit.js';
import { PadFigure } from './pad-figure.js';
import { PersonFigure } from './person-figure.js';
import { PropFigure } from './prop-figure.js';

/** All that a figure is built from, besides its kind. When any of it changes, the figure is built anew. */
export interface Looks extends Omit<Outfit, 'height'> {
  kind: string;
  launches: boolean;
}

/** Makes the figure for an entity. */
export class Wardrobe {
  private readonly projectiles: Set<string | undefined>;

  constructor(
    private readonly models: Map<string, THREE.Object3D>,
    private readonly scene: Scene,
  ) {
    this.projectiles = new Set(Object.values(scene.kinds.weapons).map(({ projectile }) => projectile));
  }

  looksOf(entity: ShownEntity, color: string, view: View): Looks {
    const weapon = view.weaponOf(entity);
    return {
      kind: entity.kind,
      color,
      holds: weapon && (weapon.arc ? 'club' : 'gun'),
      hostile: entity.hostile ?? false,
      variant: entity.seat ?? entity.id,
      launches: view.propertyOf(entity, 'launch') > 0,
    };
  }

  figureFor(kind: Kind, looks: Looks): Figure {
    const figure = this.body(kind, looks);
    return looks.launches && kind.is === 'prop' ? new PadFigure(figure, kind) : figure;
  }

  private body(kind: Kind, looks: Looks): Figure {
    const { movement } = this.scene;
    const model = kind.model === null ? undefined : this.models.get(kind.model);
    if (model) return new ModelFigure(model, kind, movement.rideHeight);
    if (kind.is === 'car') return new CarFigure(kind, movement, looks.color);
    if (kind.is === 'person') return new PersonFigure({ ...looks, height: kind.size[1] });
    const flies = !kind.solid && this.projectiles.has(looks.kind);
    return new (flies ? MissileFigure : PropFigure)(kind, looks.color);
  }
}
