import * as THREE from 'three';
import { groupBy } from '../group-by.js';
import { Crowd } from '../models/crowd.js';
import { Puppet } from '../models/puppet.js';
import type { Rig } from '../models/rig.js';
import type { Pass } from './drawing.js';
import type { Paint } from './figure.js';
import { ShapeBatch } from './shape-batch.js';
import { Part, type Shape } from './shape.js';

/** Something to draw. Its world matrices must be up to date. */
export interface Painted {
  root: THREE.Object3D;
  paint: Paint;
}

/** Draws figures in a number of calls that depends on how many shapes and models they have, and not on their own. */
export class Batches {
  readonly root = new THREE.Group();
  private readonly shapes = new Map<Shape, ShapeBatch>();
  private readonly crowds = new Map<Rig, Crowd>();

  constructor(private readonly pass: Pass) {}

  /** Replaces all that is drawn. */
  draw(figures: Painted[]): void {
    const parts: { node: Part; shape: Shape; paint: Paint }[] = [];
    const puppets: { node: Puppet; paint: Paint }[] = [];
    const gather = (node: THREE.Object3D, paint: Paint) => {
      if (!node.visible) return;
      if (node instanceof Part && node.shape) parts.push({ node, shape: node.shape, paint });
      if (node instanceof Puppet) puppets.push({ node, paint });
      else for (const child of node.children) gather(child, paint);
    };
    for (const { root, paint } of figures) gather(root, paint);
    this.fill(
      this.shapes,
      groupBy(parts, ({ shape }) => shape),
      (shape) => new ShapeBatch(shape, this.pass),
    );
    this.fill(
      this.crowds,
      groupBy(puppets, ({ node }) => node.rig),
      (rig) => new Crowd(rig, this.pass),
    );
  }

  private fill<Key, Copy, Batch extends { root: THREE.Object3D; draw(copies: Copy[]): void }>(
    batches: Map<Key, Batch>,
    copies: Map<Key, Copy[]>,
    create: (key: Key) => Batch,
  ): void {
    for (const key of copies.keys()) {
      if (batches.has(key)) continue;
      const batch = create(key);
      batches.set(key, batch);
      this.root.add(batch.root);
    }
    for (const [key, batch] of batches) batch.draw(copies.get(key) ?? []);
  }
}
