import { Clock } from './clock.js';
import { Terrain } from './collision/terrain.js';
import type { Input } from './input.js';
import { kindsByName } from './kinds.js';
import { add, quatOf, rotate, sub, turnBetween, unrotate } from './math.js';
import type { Body } from './prediction/body.js';
import { Predictor, type Correction } from './prediction/predictor.js';
import { Timeline, type ShownEntity } from './timeline.js';
import { View, type Setting } from './view.js';
import type { Entity, MapGeometry, State, Welcome } from './wire.js';

/** A view older than this is not what the player is looking at. */
const VIEW_FRESH_MS = 250;

/** Turns the states and inputs of a connection into views. It reads no clock: every `now` is given, in milliseconds. */
export class World {
  private setting: Setting = { terrain: null, kinds: new Map(), weapons: new Map(), eyeShare: 1 };
  private seat: number | null = null;
  private clock = new Clock();
  private timeline = new Timeline();
  private predictor: Predictor | null = null;
  private latest: State | null = null;
  private lastView: { tick: number; at: number } | null = null;
  /** The welcome of a connection whose first state is still to come. The old world shows until then. */
  private pending: Welcome | null = null;

  setMap(geometry: MapGeometry): void {
    this.setting = { ...this.setting, terrain: new Terrain(geometry) };
  }

  /** Ticks and sequence numbers of an earlier connection say nothing about a new one. */
  restart(welcome: Welcome): void {
    this.pending = welcome;
  }

  /** Returns the correction that the state caused, if it caused one. */
  add(state: State, now: number): Correction[] {
    if (this.pending) this.begin(this.pending);
    this.latest = state;
    this.timeline.add(state);
    this.clock.stateArrived(state.tick, now);
    const { terrain } = this.setting;
    terrain?.placeParts(state.parts);
    const correction = terrain && this.predictor?.reconcile(state, terrain, now);
    return correction ? [correction] : [];
  }

  inputSent(seq: number, input: Input, now: number): void {
    if (!this.pending) this.predictor?.inputSent(seq, input, now);
  }

  /** The tick of the view that the player's aim is based on; 0 before any state. */
  lastSeenTick(now: number): number {
    if (!this.latest || this.pending) return 0;
    return this.lastView && now - this.lastView.at < VIEW_FRESH_MS ? this.lastView.tick : this.clock.seenTick(now);
  }

  view(input: Input, now: number): View {
    const tick = this.latest ? this.clock.seenTick(now) : 0;
    this.lastView = { tick, at: now };
    const { entities, parts } = this.timeline.at(tick);
    const [you, watching] = [this.latest?.you ?? null, this.latest?.watching ?? null];
    const body = this.predictor?.at(now);
    const shown = body ? this.withOwn(entities, body, input) : entities;
    return new View({ tick, entities: shown, parts, you, watching, seat: this.seat }, this.setting);
  }

  private begin({ seat, scene }: Welcome): void {
    const kinds = kindsByName(scene.kinds);
    const weapons = new Map(Object.entries(scene.kinds.weapons));
    this.setting = { ...this.setting, kinds, weapons, eyeShare: scene.movement.eyeShare };
    this.seat = seat;
    this.clock = new Clock();
    this.timeline = new Timeline();
    this.predictor = new Predictor(this.clock, kinds, scene.movement);
    this.pending = this.lastView = null;
  }

  /** Puts what the player steers, and whatever rides on it, where it is predicted to be. */
  private withOwn(entities: ShownEntity[], body: Body, input: Input): ShownEntity[] {
    const { entities: newest = [], you } = this.latest ?? {};
    const base = newest.find((entity) => entity.id === you);
    if (!base) return entities;
    const own: ShownEntity = { ...base, position: body.position, rotation: body.rotation, velocity: body.velocity };
    if (this.setting.kinds.get(base.kind)?.is === 'person') own.rotation = [...input.look, 0];
    const moved = [own, ...newest.filter(({ parent }) => parent === you).map((rider) => carry(rider, base, own))];
    return [...entities.filter(({ id }) => !moved.some((entity) => entity.id === id)), ...moved].sort(
      (a, b) => a.id - b.id,
    );
  }
}

function carry(rider: Entity, from: Entity, to: ShownEntity): ShownEntity {
  const seat = unrotate(quatOf(from.rotation), sub(rider.position, from.position));
  return {
    ...rider,
    position: add(to.position, rotate(quatOf(to.rotation), seat)),
    rotation: add(rider.rotation, [turnBetween(from.rotation, to.rotation)[0], 0, 0]),
    velocity: to.velocity,
  };
}
