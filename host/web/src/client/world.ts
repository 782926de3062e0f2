import { Clock } from './clock.js';
import { Terrain } from './collision/terrain.js';
import type { Controls } from './input.js';
import { kindsByName } from './kinds.js';
import { distance, type Look } from './math.js';
import type { Poses } from './pose.js';
import { changeMotions } from './prediction/motions.js';
import { posesIn, withPoses } from './prediction/overlay.js';
import type { Predictor } from './prediction/predictor.js';
import { SentInputs } from './prediction/sent-inputs.js';
import { Smoother } from './prediction/smoother.js';
import { Timeline, type Instant } from './timeline.js';
import { View, type Setting } from './view.js';
import type { MapGeometry, MotionChange, Scene, Slide, State, Welcome } from './wire.js';

/** How far a state moved the prediction. */
export interface Correction {
  metres: number;
  driving: boolean;
}

/** A view older than this is not what the player is looking at. */
const VIEW_FRESH_MS = 250;

/** Turns the states and inputs of a connection into views. It reads no clock: every `now` is given, in milliseconds. */
export class World {
  /** The parts that are sliding, as of the next state. */
  slides: Slide[] = [];

  private setting: Setting = { terrain: null, kinds: new Map(), weapons: new Map(), eyeShare: 1, stepHeight: 0 };
  private map: { scene: Scene; geometry: MapGeometry } | null = null;
  private motions: readonly MotionChange[] = [];
  private seat: number | null = null;
  private clock = new Clock();
  private timeline = new Timeline();
  private inputs = new SentInputs(this.clock);
  private smoother = new Smoother();
  private predictor: Predictor | null = null;
  private latest: State | null = null;
  private lastView: { tick: number; at: number } | null = null;
  /** The welcome of a connection whose first state is still to come. The old world shows until then. */
  private pending: Welcome | null = null;
  /** The tick of the first state after the last turn; null until that state has come. */
  private turnTick: number | null = 0;
  /** A room that was paused is `resuming` until its next state, which tells the time again. */
  private pace: 'running' | 'paused' | 'resuming' = 'running';

  /** Until this is called, the player is interpolated like anyone else. */
  predictWith(predictor: Predictor): void {
    this.predictor = predictor;
    if (this.map) predictor.load(this.map.scene, this.map.geometry);
  }

  setMap(scene: Scene, geometry: MapGeometry): void {
    this.map = { scene, geometry };
    this.setting = { ...this.setting, terrain: new Terrain(geometry) };
    this.predictor?.load(scene, geometry);
  }

  /** Ticks and sequence numbers of an earlier connection say nothing about a new one. */
  restart(welcome: Welcome): void {
    this.pending = welcome;
    this.slides = [];
    this.motions = [];
    this.turnTick = 0;
    this.resume();
  }

  /** The room's clock stands still. Until it resumes, views show the latest state as it is. */
  pause(): void {
    this.pace = 'paused';
    if (this.latest) this.standAt(this.latest);
  }

  resume(): void {
    if (this.pace === 'paused') this.pace = 'resuming';
  }

  changeSeat(seat: number): void {
    this.seat = seat;
    this.pending &&= { ...this.pending, seat };
  }

  /** They count from the next state. */
  changeMotions(changes: MotionChange[]): void {
    this.motions = changeMotions(this.motions, changes);
  }

  /** Returns the correction that the state caused, if it caused one. */
  add(state: State, now: number): Correction[] {
    if (this.pending) this.begin(this.pending);
    this.turnTick ??= state.tick;
    if (this.pace === 'paused') {
      this.standAt(state);
      return [];
    }
    if (this.pace === 'resuming') this.restartClock();
    const previous = this.latest;
    this.timeline.add(state);
    this.clock.stateArrived(state.tick, now);

    const instant = this.timeline.at(this.clock.seenTick(now));
    const before = previous && this.predict(now);
    if (before) this.smoother.show(before, posesIn(instant, previous), now);
    this.latest = state;
    this.inputs.acknowledge(state, now);
    this.predictor?.observe(state, this.slides, this.motions, this.inputs);
    const after = this.predict(now);
    this.smoother.show(after, posesIn(instant, state), now, true);

    if (state.you === null || state.you !== previous?.you) return [];
    const [from, to] = [before?.get(state.you), after.get(state.you)];
    if (!from || !to) return [];
    return [{ metres: distance(from.position, to.position), driving: this.steered(state) === 'car' }];
  }

  inputSent(seq: number, input: Controls, now: number): void {
    if (!this.pending) this.inputs.add(seq, input, now);
  }

  /** The server has turned the pawn. */
  turn(look: Look): void {
    this.inputs.turn(look);
    this.turnTick = null;
  }

  /** An input's `seenTick`: that of the view which the player's aim is based on, and 0 before any state. */
  seenTickFor(input: Controls, now: number): number {
    if (!this.latest || this.pending) return 0;
    const shown = this.lastView && now - this.lastView.at < VIEW_FRESH_MS ? this.lastView.tick : this.seenTick(now);
    // A view can be ahead of the newest state. To say so would acknowledge a turn that is still on its way.
    const aims = input.fire || input.use || input.abilities !== 0;
    const seen = aims ? shown : Math.min(shown, this.latest.tick);
    // Views lag behind the last turn, and the server would ignore the look.
    return Math.round(Math.max(seen, this.turnTick ?? 0));
  }

  view(input: Controls, now: number): View {
    const { latest } = this;
    const tick = this.seenTick(now);
    this.lastView = { tick, at: now };
    const interpolated = this.timeline.at(tick);
    const predicts = latest !== null && this.pace === 'running';
    const instant = predicts ? this.withPrediction(interpolated, latest, input, now) : interpolated;
    // Rays must meet a platform where it is shown, or a camera on it would end up in its floor.
    this.setting.terrain?.placeParts(instant.parts);
    const [you, watching] = [latest?.you ?? null, latest?.watching ?? null];
    return new View({ tick, ...instant, you, watching, seat: this.seat }, this.setting);
  }

  private begin({ seat, scene }: Welcome): void {
    const kinds = kindsByName(scene.kinds);
    const weapons = new Map(Object.entries(scene.kinds.weapons));
    const { eyeShare, stepHeight } = scene.movement;
    this.setting = { ...this.setting, kinds, weapons, eyeShare, stepHeight };
    this.seat = seat;
    this.clock = new Clock();
    this.timeline = new Timeline();
    this.inputs = new SentInputs(this.clock);
    this.smoother = new Smoother();
    this.pending = this.lastView = this.latest = null;
    if (!this.map) return;
    this.map = { ...this.map, scene };
    this.predictor?.load(scene, this.map.geometry);
  }

  private standAt(state: State): void {
    this.latest = state;
    this.timeline = new Timeline();
    this.timeline.add(state);
  }

  /** What was measured or predicted before a pause is out by the length of the pause. */
  private restartClock(): void {
    this.pace = 'running';
    this.clock = new Clock();
    this.inputs = new SentInputs(this.clock, this.inputs.newest);
    this.smoother = new Smoother();
    this.lastView = this.latest = null;
  }

  private seenTick(now: number): number {
    if (!this.latest) return 0;
    return this.pace === 'running' ? this.clock.seenTick(now) : this.latest.tick;
  }

  private predict(now: number): Poses {
    return this.predictor?.at(this.clock.ownTick(now)) ?? (new Map() as Poses);
  }

  private withPrediction(instant: Instant, latest: State, input: Controls, now: number): Instant {
    const predicted = this.predict(now);
    const poses = this.smoother.show(predicted, posesIn(instant, latest), now);
    const you = latest.you ?? -1;
    const own = predicted.has(you) && poses.get(you);
    // A look is sent 30 times a second, and shown in every frame.
    if (own && this.steered(latest) === 'person') poses.set(you, { ...own, rotation: [...input.look, 0] });
    return poses.size > 0 ? withPoses(instant, latest, poses, this.setting.kinds) : instant;
  }

  private steered({ entities, you }: State) {
    return this.setting.kinds.get(entities.find(({ id }) => id === you)?.kind ?? '')?.is;
  }
}
