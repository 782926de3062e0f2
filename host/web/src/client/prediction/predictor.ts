import { kindsByName, type Kind } from '../kinds.js';
import { distance, length } from '../math.js';
import type { Poses } from '../pose.js';
import type { Entity, MapGeometry, MotionChange, Scene, Slide, State } from '../wire.js';
import { Course } from './course.js';
import { keyOf } from './motions.js';
import type { SentInputs } from './sent-inputs.js';
import type { Simulator } from './simulator.js';

/** Nothing further away can be reached before the next state. */
const REACH_M = 40;

/** Runs the world round the player ahead of the server. Whatever goes wrong with the wasm, it only stops predicting. */
export class Predictor {
  private loaded: { simulation: number; geometry: MapGeometry; works: boolean } | null = null;
  private kinds = new Map<string, Kind>();
  /** The list that the simulator has. It can be large, so it is passed only when it is another. */
  private motions: readonly MotionChange[] | null = null;
  private course: Course | null = null;
  private trapped = false;

  constructor(private readonly simulator: Simulator) {}

  /** Does nothing if that map and simulation are loaded already. */
  load(scene: Scene, geometry: MapGeometry): void {
    const simulation = scene.simulation ?? 1;
    if (this.loaded?.simulation === simulation && this.loaded.geometry === geometry) return;
    this.course = this.motions = null;
    this.kinds = kindsByName(scene.kinds);
    const works = this.guarded(() => this.simulator.load(simulation, scene.kinds, geometry));
    this.loaded = { simulation, geometry, works: works === true };
    if (works === false) warnUnpredicted(`this release can't play this map in simulation ${simulation}`);
  }

  /** Starts again from `state`. */
  observe(state: State, slides: Slide[], motions: readonly MotionChange[], inputs: SentInputs): void {
    if (!this.loaded?.works) return;
    const nearby = { ...state, entities: this.withinReach(state, motions), shots: [], blasts: [] };
    const changed = motions === this.motions ? undefined : motions;
    this.motions = motions;
    const steers = this.guarded(() => this.simulator.observe(nearby, slides, changed));
    this.course = steers ? new Course(this.simulator, state, inputs) : null;
  }

  /** Empty while the player steers nothing. */
  at(tick: number): Poses {
    return this.guarded(() => this.course?.at(tick)) ?? (new Map() as Poses);
  }

  /** A prop that has a motion may come within reach at any speed. */
  private withinReach({ entities, you }: State, motions: readonly MotionChange[]): Entity[] {
    const center = entities.find(({ id }) => id === you)?.position;
    if (!center) return [];
    const movers = new Set(motions.map(({ mover }) => keyOf(mover)));
    return entities.filter(({ id, kind, position }) => {
      // The end of a long thing may be underfoot while its centre is far away.
      const radius = length(this.kinds.get(kind)?.size ?? [0, 0, 0]) / 2;
      return movers.has(id) || distance(position, center) - radius <= REACH_M;
    });
  }

  private guarded<T>(call: () => T): T | undefined {
    if (this.trapped) return undefined;
    try {
      return call();
    } catch (error) {
      this.trapped = true;
      warnUnpredicted(error);
      return undefined;
    }
  }
}

/** The game goes on and merely feels slow, so its developer would otherwise never learn why. */
export function warnUnpredicted(reason: unknown): void {
  console.warn(`runhost-client: movement is not predicted: ${String(reason)}`);
}
