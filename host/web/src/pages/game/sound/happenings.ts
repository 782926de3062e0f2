import type { Client, Entity, EntityId, Shot, State, Weapon } from '../../../client/index.js';
import { clamp, distance } from '../../../client/math.js';
import { isTeammate } from '../teams.js';
import { cue, from, varied, type Cue, type Play } from './cue.js';
import type { Surroundings } from './surroundings.js';

/** States that wait for a frame. What is older than these would be heard too late. */
const MOST_WAITING = 6;
/** A shot that starts further than this from whoever is to blame came from a turret or a trap. */
const IN_HAND_M = 4;
const SHOT_REACH_M = 110;
const SWING_REACH_M = 20;
/** Even a weapon that the mission's people can't hear is heard this far. */
const SILENCED_REACH_M = 10;
const HARM_REACH_M = 30;
const DOOR_REACH_M = 30;
const BLAST_REACH_M = 160;
/** A weapon with this damage, and a blast with this radius, have their sound's own pitch. */
const USUAL_DAMAGE = 20;
const USUAL_BLAST_M = 5;
/** Fire or poison hurts in every state, and nobody cries out that often. */
const HURT_EVERY_TICKS = 20;
/** A reload's sound is sped up or slowed down a little towards the time that it takes. */
const RELOAD_S = 1.2;

/** What states tell of: shots, blasts, harm, deaths, and people who get into and out of cars. */
export class Happenings {
  private waiting: State[] = [];
  private known = new Map<EntityId, Entity>();
  private readonly hurtTicks = new Map<EntityId, number>();

  constructor(
    private readonly client: Client,
    private readonly play: Play,
  ) {
    client.on('state', (state) => {
      if (this.waiting.push(state) > MOST_WAITING) this.known = byId(this.waiting.shift()?.entities ?? []);
    });
    let reloadedTick: number | null = null;
    client.on('gear', (gear) => {
      const weapon = this.weaponNamed(gear.weapons[gear.selected]?.name);
      const pitch = clamp(RELOAD_S / (weapon?.reloadS ?? RELOAD_S), 0.8, 1.25);
      if (gear.reloadedTick !== null && gear.reloadedTick !== reloadedTick) play(cue('reload', { pitch }));
      reloadedTick = gear.reloadedTick;
    });
  }

  forget(): void {
    this.waiting = [];
    this.known = new Map();
  }

  /** The player's own shot sounds at once, and is passed over when a state tells of it. */
  ownShot(pawn: Entity): void {
    this.play({ ...this.firing(pawn), volume: 0.8 });
  }

  update(around: Surroundings): void {
    for (const state of this.waiting.splice(0)) {
      const entities = byId(state.entities);
      for (const shot of state.shots) this.shot(shot, entities, state.you !== null, around);
      for (const { position, radius } of state.blasts ?? []) {
        const pitch = varied(clamp((USUAL_BLAST_M / radius) ** 0.3, 0.7, 1.5));
        this.play(cue('explosion', { ...from(position, BLAST_REACH_M), pitch, caption: null, patienceS: 0.5 }));
      }
      for (const entity of state.entities) {
        const before = this.known.get(entity.id);
        if (!before || around.seemsToBe(entity) === null) continue;
        if ((entity.health ?? 0) < (before.health ?? 0)) this.harmed(entity, state.tick, around);
        const rides = (entity.place === undefined) !== (before.place === undefined);
        if (rides && entity.health !== 0) this.play(cue('door', from(entity.position, DOOR_REACH_M)));
      }
      this.known = entities;
      for (const [id, tick] of this.hurtTicks) if (state.tick - tick >= HURT_EVERY_TICKS) this.hurtTicks.delete(id);
    }
  }

  /** `steers` is false in a replay, where nothing has sounded ahead of the state. */
  private shot(shot: Shot, entities: Map<EntityId, Entity>, steers: boolean, around: Surroundings): void {
    const blamed = entities.get(shot.by);
    const shooter = blamed && distance(blamed.position, shot.from) < IN_HAND_M ? blamed : undefined;
    const isOwn = shooter !== undefined && this.isOwn(shooter);
    if (!isOwn || !steers) {
      const { reach, ...firing } = this.firing(shooter);
      const isFriendly = isOwn || (shooter !== undefined && isTeammate(this.client, shooter));
      this.play({ ...firing, ...from(shot.from, reach), caption: isFriendly ? '' : null, captionsUnseen: true });
    }
    const victim = entities.get(shot.hit ?? -1);
    const struck = victim && around.seemsToBe(victim);
    if (!struck) return;
    // However far off it lands, the shooter is told. A person who passes for a prop sounds like one.
    const confirms = isOwn && struck !== 'prop';
    this.play(cue('hit', { ...(confirms ? {} : from(shot.to, HARM_REACH_M)), volume: 0.8, pitch: varied() }));
  }

  private firing(shooter: Entity | undefined): Cue {
    const people = this.client.welcome?.scene.kinds.people;
    const file = shooter?.weapon ?? people?.[shooter?.kind ?? '']?.weapon ?? undefined;
    const weapon = this.weaponNamed(file);
    const name = weapon?.arc ? 'swing' : weapon?.projectile ? 'launch' : 'shot';
    const reach = Math.max(SILENCED_REACH_M, weapon?.noise ?? (name === 'swing' ? SWING_REACH_M : SHOT_REACH_M));
    const isRecorded = [file ?? name, name].some((it) => Object.hasOwn(this.client.welcome?.scene.sounds ?? {}, it));
    const heft = name === 'shot' && weapon && !isRecorded ? (USUAL_DAMAGE / Math.max(1, weapon.damage)) ** 0.2 : 1;
    return cue(name, { file, reach, pitch: varied(clamp(heft, 0.7, 1.3)) });
  }

  private harmed(entity: Entity, tick: number, around: Surroundings): void {
    const place = this.isOwn(entity) ? {} : from(entity.position, HARM_REACH_M, entity.id);
    const isPerson = around.seemsToBe(entity) === 'person';
    // Each person keeps one voice.
    const pitch = 0.88 + 0.05 * (entity.id % 7);
    if (entity.health === 0) {
      this.play(isPerson ? cue('death', { ...place, pitch }) : cue('impact', { ...place, pitch: varied(0.7) }));
    } else if (isPerson && !this.hurtTicks.has(entity.id)) {
      this.hurtTicks.set(entity.id, tick);
      this.play(cue('hurt', { ...place, pitch: varied(pitch) }));
    }
  }

  private weaponNamed(name: string | undefined): Weapon | undefined {
    const weapons = this.client.welcome?.scene.kinds.weapons ?? {};
    return name !== undefined && Object.hasOwn(weapons, name) ? weapons[name] : undefined;
  }

  private isOwn({ seat }: Entity): boolean {
    return seat !== undefined && seat === this.client.welcome?.seat;
  }
}

const byId = (entities: Entity[]) => new Map(entities.map((entity) => [entity.id, entity]));
