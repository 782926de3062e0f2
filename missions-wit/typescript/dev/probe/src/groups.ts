// Each goes through one group of the SDK's calls, and checks that values mean the same on both sides.

import { backAndForth, Formation, type Person, Rotation, type Run, Seat, vec3, Vec3 } from 'runhost-sdk';
import { expect, expectNear, expectRefusal } from './expect.js';
import { show } from './show.js';
import { story } from './story.js';

type Group = (run: Run, pawn: Person) => Promise<void> | undefined;

const AHEAD = vec3(0, 0, -1);

async function bodies(run: Run): Promise<void> {
  const ball = run.spawnProp('ball', vec3(-20, 2, -20));
  const tilt = Rotation.pitch(Math.PI / 2);
  const turn = Rotation.yaw(Math.PI / 2).followedBy(Rotation.roll(Math.PI / 2));
  expectNear(tilt.turn(AHEAD), vec3(0, 1, 0));
  ball.setRotation(turn);
  expectNear(ball.rotation?.turn(AHEAD), vec3(0, -1, 0));
  ball.setSpin(vec3(0, 2, 0));
  ball.setVelocity(vec3(0, -1, 0));
  ball.applyImpulse(vec3(0, -10, 0));
  expectNear(ball.spin, vec3(0, 2, 0));
  expectNear(ball.velocity, vec3(0, -2, 0));
  const touch = await run.next(() => run.touches().find(({ entity }) => entity === ball));
  expect(touch.other === undefined && touch.part === undefined && touch.normal.y > 0.9 && touch.impulse > 0);

  const hat = run.spawnProp('pickup', Vec3.ZERO);
  hat.attachAt(ball, vec3(0, 1, 0));
  expect(hat.carrier === ball);
  const both = new Formation([hat, ball]);
  ball.remove();
  expectRefusal(() => both.place());
  hat.remove();
}

function properties(run: Run, pawn: Person): undefined {
  pawn.setProperty('speed', 3);
  pawn.setProperty('frozen', true);
  pawn.setProperty('ignores', [15, 2, 2]);
  expect(pawn.property('speed') === 3 && pawn.property('frozen') && pawn.property('ignores').join() === '2,15');
  pawn.setProperty('speed', undefined);
  expect(pawn.property('speed') === 5.5);
  // @ts-expect-error A person has no grip.
  expectRefusal(() => pawn.setProperty('grip', 5));
  for (const kind of ['crate', undefined]) pawn.setDisguise(kind);
  expect(run.players().includes(pawn));
}

async function movers(run: Run): Promise<void> {
  const lift = run.spawnProp('pickup', vec3(20, 0, 20));
  lift.setMotion(backAndForth({ offset: vec3(0, 2, 0), seconds: 0.2 }, 0.2));
  const gate = run.part('gate');
  gate.setMotion({ keyframes: [{ seconds: 0.1, rotation: Rotation.yaw(1) }], pivot: vec3(28, 0, -30) });
  expect(gate.isMoving);
  await run.sleep(0.3);
  expectNear(lift.position, vec3(20, 2, 20));
  await run.sleep(0.4);
  expectNear(lift.position, vec3(20, 0, 20));
  expect(lift.isMoving && !gate.isMoving);
  lift.setMotion(undefined);
  expect(!lift.isMoving);
}

async function harm(run: Run, pawn: Person): Promise<void> {
  pawn.giveWeapon('revolver');
  pawn.selectWeapon('revolver');
  pawn.takeWeapon('rifle');
  pawn.setAmmo('revolver', 2, undefined);
  expect(JSON.stringify(pawn.weapons()) === '[{"name":"revolver","selected":true,"loaded":2}]');
  pawn.takeWeapon('revolver');

  const target = run.spawnPerson('civilian', vec3(-30, 0, 0));
  run.shoot('revolver', vec3(-30, 1, 5), AHEAD, { by: pawn });
  const shot = await run.next(() => run.shots()[0]);
  const [wound] = run.wounds();
  expect(shot.hit === target && shot.by === pawn && wound?.weapon === 'revolver' && wound.seat === pawn.seat);
  run.explode(vec3(-30, 1, 1), { radius: 3, push: 4, by: pawn });
  expect(target.shover === pawn);
  run.allowHarm(Seat.at(0).team, 'neutral', false);
  target.hurt(10, pawn);
  expect(target.health === 80);
  target.remove();
}

async function senses(run: Run, pawn: Person): Promise<void> {
  const guard = run.spawnPerson('civilian', vec3(0, 0, 20));
  guard.setProperty('sight', 30);
  guard.setProperty('hearing', 1);
  pawn.place(vec3(0, 0, 30));
  guard.face(vec3(0, 0, 30));
  const sighting = await run.next(() => run.sightings()[0]);
  expect(sighting.watcher === guard && sighting.target === pawn && guard.peopleInSight()[0] === pawn);
  run.makeNoise(vec3(0, 1, 25), 10, pawn);
  const noise = await run.next(() => run.noises().find(({ kind }) => kind === 'made'));
  expect(noise.listener === guard && noise.by === pawn);
  guard.setPace(2);
  guard.patrol(run.route('lap'), { pauseSeconds: 1 });
  await run.until(() => guard.distanceTo(vec3(0, 0, 20)) > 1);
  expect(Math.round(run.pathLength('civilian', vec3(0, 0, 0), vec3(10, 0, 0)) ?? 0) === 10);
  guard.remove();
}

async function areas(run: Run, pawn: Person): Promise<void> {
  const crate = run.spawnProp('crate', vec3(30, 0, 30));
  const zone = run.addZone('near', { center: Vec3.ZERO, radius: 40 }, crate);
  run.addZone('near', { floor: vec3(-30, 0, -30), size: vec3(2, 2, 2) });
  await run.until(() => zone.contains(pawn));
  expect(!zone.contains(crate) && run.findIn({ floor: vec3(30, 0, 30), size: vec3(2, 2, 2) })[0] === crate);
  zone.remove();
  expect(zone.entities().length === 0);
}

async function widgets(run: Run): Promise<void> {
  const hud = run.hud();
  hud.bar('bar', 'Bar', 0.5, '#ff8800');
  hud.counter('counter', 'Counter', 1, 3);
  hud.table('table', 'Table', ['Name', 'Score'], [['😀'.slice(0, 1), 7]]);
  hud.slots('slots', ['key'], 'key');
  hud.dialogue('words', 'Guard', 'Halt');
  hud.clearWidget('words');
  hud.menu('shop', 'Shop', [{ id: 'gold', label: 'Gold', detail: '9', enabled: false }, 'tin'], { once: true });
  const choice = await run.next(() => run.choices()[0]);
  expect(choice.seat === Seat.at(0) && choice.key === 'shop' && choice.id === 'tin');
}

async function verbs(run: Run, pawn: Person): Promise<void> {
  const seat = Seat.at(0);
  const lever = run.spawnProp('pickup', vec3(0, 0, 22));
  lever.setUsable('Pull');
  lever.setUseRules({ users: [seat], holdSeconds: 0.5 });
  pawn.setProperty('frozen', undefined);
  run.hud().marker('way', 'reach', lever, 'Lever');
  run.hud().advise('way', { ability: 'boost' });
  const press = await run.next(() => run.abilityUses()[0]);
  expect(press.seat === seat && press.name === 'boost' && press.pressed && seat.steering?.aim instanceof Vec3);
  pawn.allowAbility('boost', false);
  await run.next(() => run.abilityUses().find(({ pressed }) => !pressed));
  run.hud().clearMarker('way');
  run.hud().marker('way', 'use', lever, 'Lever');
  await run.until(() => lever.holders().includes(seat));
  await run.next(() => run.used(lever));
}

function seats(): undefined {
  const seat = Seat.at(0);
  seat.playFor(seat.rosterTeam);
  seat.setPlace(1);
  expect(seat.saved() === null);
  seat.save({ coins: 'é' });
  expect(JSON.stringify(seat.saved()) === '{"coins":"é"}');
  expect(seat.team === seat.rosterTeam);
}

export const groups = story(async (run) => {
  const [pawn] = run.players();
  expect(pawn !== undefined);
  const all: Group[] = [properties, bodies, movers, harm, senses, areas, widgets, verbs, seats, show];
  for (const group of all) {
    await group(run, pawn);
    console.log(group.name, 'passed');
  }
});
