import { describe, expect, test } from 'vitest';
import { Terrain } from '../src/client/collision/terrain.js';
import { Emitter } from '../src/client/emitter.js';
import type * as wire from '../src/client/index.js';
import type { Client, ClientEvents, Entity, ShownEntity, Vec3 } from '../src/client/index.js';
import { kindsByName } from '../src/client/kinds.js';
import { addScaled } from '../src/client/math.js';
import { Show } from '../src/client/show.js';
import { View } from '../src/client/view.js';
import type { Caption } from '../src/pages/game/sound/caption.js';
import type { Cue } from '../src/pages/game/sound/cue.js';
import { Director, type Speakers } from '../src/pages/game/sound/director.js';
import type { Placed } from '../src/pages/game/sound/mixer.js';
import { Signals } from '../src/pages/game/sound/signals.js';
import { ground, person, SCENE, state, WELCOME } from './fixtures.js';

const FRAME_S = 0.05;
const SETTING = {
  terrain: new Terrain(ground()),
  kinds: kindsByName(SCENE.kinds),
  weapons: new Map(Object.entries(SCENE.kinds.weapons)),
  eyeShare: 0.85,
  stepHeight: 0.5,
};
const LIVE: wire.PhaseInfo = {
  phase: 'live',
  game: 'started',
  gate: 'live',
  round: 1,
  attempt: 1,
  endsInS: null,
  haste: false,
};

class FakeClient extends Emitter<ClientEvents> {
  readonly show = new Show();
  readonly welcome = WELCOME;
  readonly roster = { seats: [], teams: [] };
  readonly hud: wire.Hud = { objectives: [], markers: [], clock: null };
  status = { is: 'connected' };

  tell(message: Exclude<wire.ServerMessage, { type: 'gear' }>): void {
    this.emit(message.type, message);
  }
}

/** A listener at the origin who faces -z, in a world that has a state in every frame. */
class Hall {
  readonly client = new FakeClient();
  readonly played: Placed[] = [];
  readonly captions: Caption[] = [];
  loops: ReadonlyMap<string, Placed> = new Map();
  entities: ShownEntity[] = [];
  muted = false;
  you: number | null = 1;
  private tick = 0;
  private readonly speakers: Speakers = {
    play: (placed) => this.played.push(placed),
    loop: (loops) => (this.loops = loops),
    setMusic: () => undefined,
    follow: () => undefined,
  };
  readonly director = new Director(
    this.client as unknown as Client,
    () => (this.muted ? null : this.speakers),
    (caption) => this.captions.push(caption),
  );

  add(id: number, position: Vec3, traits: Partial<Entity> = {}, velocity: Vec3 = [0, 0, 0]): ShownEntity {
    const entity = { ...person(id, position, traits), velocity };
    this.entities.push(entity);
    return entity;
  }

  frame(fields: Partial<wire.State> = {}): void {
    const { show } = this.client;
    for (const entity of this.entities) entity.position = addScaled(entity.position, entity.velocity, FRAME_S);
    const entities = structuredClone(this.entities);
    const tick = (this.tick += 3);
    show.playback &&= { ...show.playback, tick };
    this.client.tell({ type: 'state', ...state(tick, { entities, you: this.you, ...fields }) });
    const view = new View({ tick, entities, parts: [], you: this.you, watching: null, seat: 0 }, SETTING);
    this.director.update({ view, listener: { position: [0, 0, 0], yaw: 0 }, seconds: FRAME_S });
  }

  run(seconds: number, eachFrame?: () => void): void {
    for (let frame = 0; frame < seconds / FRAME_S; frame++) {
      eachFrame?.();
      this.frame();
    }
  }

  sound(name: string, details: Partial<wire.Sound> = {}): void {
    this.client.tell({ type: 'moments', moments: [{ kind: 'sound', ...sound(name, details) }] });
  }

  last(content: wire.LastingContent): void {
    this.client.show.change({ set: [{ key: content.kind, sinceTick: 0, ...content }], removed: [] });
  }

  replayAt(rate: number): void {
    this.you = null;
    this.client.show.playback = { seat: 0, rate, tick: 0, recordedTick: 0 };
  }

  /** The names of what has been played since the last call. */
  heard(): string[] {
    return this.played.splice(0).map(({ cue }) => cue.name);
  }
}

const at = (position: Vec3) => ({ at: { position, entity: null } });

function sound(name: string, details: Partial<wire.Sound> = {}): wire.Sound {
  return { name, volume: 1, pitch: 1, at: null, reach: 60, caption: null, ...details };
}

test('an opponent who goes out of sight and comes back hurt or dead makes no sound, but for its shots', () => {
  const hall = new Hall();
  for (const health of [100, 40, 0]) {
    hall.add(2, [5, 0, 0], { health, seat: 1 });
    hall.run(0.5);
    hall.entities = [];
    hall.run(0.5);
  }
  expect(hall.heard()).toEqual([]);
  hall.frame({ shots: [{ by: 0, hit: 2, from: [9, 1, 0], to: [5, 1, 0] }] });
  expect(hall.heard()).toEqual(['shot']);
});

describe("a mission's sounds", () => {
  test('fade with distance, end at their reach, and lie to their side', () => {
    const hall = new Hall();
    for (const x of [5, -30, 61]) hall.sound('pop', at([x, 0, 0]));
    hall.frame();
    const [near, far, beyond] = hall.played.map(({ tuning }) => tuning());
    expect(near?.gain).toBeGreaterThan(2 * (far?.gain ?? 1));
    expect([Math.sign(near?.pan ?? 0), Math.sign(far?.pan ?? 0), beyond]).toEqual([1, -1, undefined]);
  });

  test('follow their entity, and stay where it went', () => {
    const hall = new Hall();
    const crate = hall.add(2, [9, 0, 0], { kind: 'crate' });
    hall.sound('horn', { at: { position: null, entity: 2 } });
    hall.frame();
    const pan = () => Math.sign(hall.played[0]?.tuning().pan ?? 0);
    expect(pan()).toBe(1);
    crate.position = [-9, 0, 0];
    hall.frame();
    expect(pan()).toBe(-1);
    hall.entities = [];
    hall.frame();
    expect(pan()).toBe(-1);
  });

  test('are dropped in a paused replay, and loops stop in an outage', () => {
    const hall = new Hall();
    hall.replayAt(0);
    hall.sound('horn');
    hall.frame();
    hall.replayAt(1);
    hall.last({ kind: 'sound', ...sound('wind') });
    hall.frame();
    expect([hall.heard(), hall.loops.size]).toEqual([[], 1]);
    hall.client.status = { is: 'reconnecting' };
    hall.frame();
    expect(hall.loops.size).toBe(0);
  });
});

describe('captions', () => {
  test("are a built-in sound's own, the mission's, or none, with a side, also when muted", () => {
    const hall = new Hall();
    hall.muted = true;
    hall.sound('siren', at([0, 0, 20]));
    hall.sound('horn', { ...at([-20, 0, 0]), caption: 'A car gives chase' });
    hall.sound('alarm', { caption: '' });
    hall.sound('constructor');
    hall.sound('whistle', at([0, 0, 70]));
    hall.frame();
    expect(hall.captions).toEqual([
      { text: 'Siren', side: 'behind' },
      { text: 'A car gives chase', side: 'left' },
    ]);
  });

  test('are limited, in repeats and in number', () => {
    const hall = new Hall();
    hall.run(6, () => hall.sound('horn'));
    expect(hall.captions).toHaveLength(2);
    for (let n = 0; n < 50; n++) hall.sound('pop', { caption: `pop ${n}` });
    hall.frame();
    expect(hall.captions).toHaveLength(6);
  });

  test('tell of a loop each time that it comes into earshot', () => {
    const hall = new Hall();
    const crate = hall.add(2, [90, 0, 0], { kind: 'crate' });
    hall.last({ kind: 'sound', ...sound('alarm', { at: { position: null, entity: 2 } }) });
    const counts = [90, 20, 20, 90, 20].map((x) => {
      crate.position = [x, 0, 0];
      hall.run(6);
      return hall.captions.length;
    });
    expect(counts).toEqual([0, 1, 1, 1, 2]);
  });

  test.each<[string, Vec3, Partial<Entity>, Caption[]]>([
    ['an enemy to the right', [20, 0, 0], { hostile: true }, [{ text: 'Gunfire', side: 'right' }]],
    ['an enemy in view', [0, 0, -20], { hostile: true }, []],
    ['a teammate to the right', [20, 0, 0], { team: 0 }, []],
  ])('of the gunfire of %s', (_, position, traits, captions) => {
    const hall = new Hall();
    hall.add(2, position, { kind: 'soldier', ...traits });
    hall.frame({ shots: [{ by: 2, from: position, to: [0, 0, 0], hit: null }] });
    expect([hall.heard(), hall.captions]).toEqual([['shot'], captions]);
  });
});

describe('combat', () => {
  const ownShot: wire.Shot = { by: 1, from: [0, 1.5, 0], to: [0, 1, -9], hit: null };

  test("the player's own shot sounds once, under its weapon's name, and in a replay from the state", () => {
    const hall = new Hall();
    hall.add(1, [0, 0, 0], { kind: 'soldier', seat: 0 });
    hall.frame();
    hall.director.ownShot();
    expect(hall.played[0]?.cue.file).toBe('rifle');
    hall.frame({ shots: [ownShot] });
    expect(hall.heard()).toEqual(['shot']);
    hall.replayAt(1);
    hall.frame({ shots: [ownShot] });
    expect(hall.heard()).toEqual(['shot']);
  });

  test('hits, harm, deaths and blasts sound, and a disguised person does not cry out', () => {
    const hall = new Hall();
    const victim = hall.add(2, [0, 0, -9], { health: 100 });
    const hider = hall.add(3, [3, 0, -9], { health: 100, disguise: 'crate' });
    hall.frame();
    victim.health = hider.health = 50;
    hall.frame({ shots: [{ ...ownShot, by: 9, hit: 2 }] });
    expect(hall.heard()).toEqual(['shot', 'hit', 'hurt']);
    victim.health = 0;
    hall.frame({ blasts: [{ position: [0, 0, -9], radius: 5 }] });
    expect(hall.heard()).toEqual(['explosion', 'death']);
  });
});

describe('people', () => {
  function stepsOf(traits: Partial<Entity>, hidden = false): Cue[] {
    const hall = new Hall();
    hall.add(2, [-6, 0, -3], traits, [6, 0, 0]);
    if (hidden) hall.last({ kind: 'visible', entity: 2, visible: false });
    hall.run(2);
    return hall.played.map(({ cue }) => cue);
  }

  test('step as they walk, softly when they crouch, and not at all when hidden or passing for a prop', () => {
    const steps = stepsOf({});
    expect(steps.map(({ name }) => name)).toEqual(Array(6).fill('step'));
    expect(stepsOf({ crouching: true })[0]?.volume).toBeLessThan((steps[0]?.volume ?? 0) / 3);
    expect(stepsOf({ disguise: 'soldier' })).toHaveLength(6);
    expect([stepsOf({ disguise: 'crate' }), stepsOf({}, true)]).toEqual([[], []]);
  });

  test.each([
    [7, ['jump', 'land']],
    [14, ['jump', 'whoosh', 'land']],
  ])('leave the ground at %d m/s, and land', (speed, heard) => {
    const hall = new Hall();
    const jumper = hall.add(2, [0, 0, -3]);
    if (speed === 14) hall.add(3, [0, -0.1, -3], { kind: 'pad' });
    hall.run(1);
    jumper.velocity = [0, speed + 1, 0];
    hall.run(2, () => {
      jumper.velocity[1] = Math.max(jumper.velocity[1] - 20 * FRAME_S, -jumper.position[1] / FRAME_S);
    });
    expect(hall.heard()).toEqual(heard);
  });
});

describe('cars and props', () => {
  function driving(speed: number): [Hall, ShownEntity] {
    const hall = new Hall();
    const car = hall.add(2, [4, 0.95, 10], { kind: 'car' }, [0, 0, -speed]);
    hall.add(3, [4, 0.95, 10], { parent: 2, place: 0 });
    hall.run(0.5);
    return [hall, car];
  }

  test('an engine rises with speed, and stops with a door when its driver gets out', () => {
    const pitchAt = (speed: number) => driving(speed)[0].loops.get('engine 2')?.cue.pitch ?? NaN;
    expect(pitchAt(28)).toBeGreaterThan(2 * pitchAt(0));
    const [hall] = driving(0);
    hall.entities.pop();
    hall.add(3, [6, 0, 10]);
    hall.frame();
    expect([hall.heard(), hall.loops.size]).toEqual([['door'], 0]);
  });

  test('tyres squeal under hard braking, which is no impact', () => {
    const [hall, car] = driving(25);
    expect(hall.loops.has('skid 2')).toBe(false);
    hall.run(0.6, () => (car.velocity[2] += 16 * FRAME_S));
    expect([hall.loops.has('skid 2'), hall.heard()]).toEqual([true, []]);
  });

  test('a crash sounds once, and a teleport, far or near, not at all', () => {
    const [crash, crashed] = driving(20);
    crashed.velocity = [0, 0, -8];
    crash.frame();
    crashed.velocity = [0, 0, 0];
    crash.run(1);
    expect(crash.heard()).toEqual(['impact']);

    const [hall, car] = driving(20);
    Object.assign(car, { position: [30, 0.95, 0], velocity: [0, 0, 0] });
    hall.run(1);
    // A view shows a short way as one state of great speed.
    car.velocity = [60, 0, 0];
    hall.frame();
    car.velocity = [0, 0, 0];
    hall.run(1);
    expect(hall.heard()).toEqual([]);
  });

  test("a replay's uneven states are no impacts", () => {
    const [hall, car] = driving(24);
    hall.replayAt(1);
    hall.run(1, () => (car.velocity[2] = car.velocity[2] === -24 ? -16 : -24));
    expect([hall.heard(), hall.loops.has('skid 2')]).toEqual([[], false]);
  });

  test('a ball sounds when it bounces, and when it is kicked', () => {
    const hall = new Hall();
    const ball = hall.add(2, [0, 4, -5], { kind: 'ball' }, [0, -6, 0]);
    hall.run(0.5);
    ball.velocity = [0, 1, 0];
    hall.run(0.5);
    hall.add(3, [3, 1, -5], { kind: 'car' });
    ball.velocity = [-20, 0, 0];
    hall.run(0.5);
    expect(hall.heard()).toEqual(['bounce', 'bounce']);
  });
});

describe('the HUD', () => {
  test('a notice chimes, unless the mission has a sound for that moment', () => {
    const hall = new Hall();
    hall.client.tell({ type: 'notice', text: 'The vault is open' });
    hall.run(0.5);
    expect(hall.heard()).toEqual(['notice']);
    hall.client.tell({ type: 'notice', text: 'Goal!' });
    hall.frame();
    hall.sound('cheer');
    hall.run(0.5);
    expect(hall.heard()).toEqual(['cheer']);
  });

  test('a countdown beeps thrice and says go, which a late joiner does not hear', () => {
    const client = new FakeClient();
    const heard: string[] = [];
    let now = 0;
    const play = ({ name }: Cue) => heard.push(name);
    const signals = new Signals(client as unknown as Client, play, () => now);
    client.tell({ type: 'phase', ...LIVE });
    client.tell({ type: 'phase', ...LIVE, gate: 'commit', endsInS: 5 });
    for (; now < 5500; now += 100) signals.update(0);
    client.tell({ type: 'phase', ...LIVE });
    expect(heard).toEqual(['beep', 'beep', 'beep', 'go']);
  });

  test("the clock's last five seconds beep", () => {
    const hall = new Hall();
    hall.client.tell({ type: 'phase', ...LIVE });
    hall.client.hud.clock = { label: '', endsTick: 480 };
    hall.run(10);
    expect(hall.heard()).toEqual(Array(5).fill('beep'));
  });

  test.each<[Partial<wire.RunResult>, string]>([
    [{ outcome: 'complete' }, 'fanfare'],
    [{ outcome: 'won', winner: 0 }, 'fanfare'],
    [{ outcome: 'won', winner: 1 }, 'failure'],
    [{ outcome: 'failed' }, 'failure'],
  ])('the result %o sounds as %s', (result, name) => {
    const hall = new Hall();
    hall.client.tell({ type: 'result', result: { seats: [], ...result } as wire.RunResult });
    expect(hall.heard()).toEqual([name]);
  });
});
