import { around, eachRound, Person, Pose, type Run, Seat, Team, Timer, vec3, Vec3 } from 'runhost-sdk';
import { expect } from './expect.js';

/** Goes through the SDK's calls, to find any whose values the engine or the host won't take. */
export const commands = () =>
  eachRound((run) => {
    const script = steps(run);
    return { tick: () => script.next() };
  });

function* steps(run: Run) {
  const post = run.marker('post');
  const seat = Seat.at(0);
  const { pawn, team } = seat;
  expect(pawn !== undefined && pawn === run.players()[0] && pawn.seat === seat && team === Team.at(0));
  expect(seat.isBot && seat.presence === 'present' && seat.data() === null && team.name === 'Crew');
  expect(run.map === 'field' && run.switchFailure === undefined && run.verdict === undefined && !run.haste);
  expect(run.route('lap').length === 2 && run.leader('none') === team && run.pick([7]) === 7);
  seat.setSpawn(post);
  seat.excuse();
  seat.scores.add('a');
  team.scores.add('a', 2);
  run.scores.set('a', 3);

  const person = run.spawnPerson('enemy', post);
  const car = run.spawnCar('car', post.moved(20, 0));
  const prop = run.spawnProp('pickup', vec3(-20, 0, 0));
  for (const side of ['hostile', team, 'neutral'] as const) person.setSide(side);
  person.setLabel('😀'.slice(0, 1));
  person.setWeapon(undefined);
  person.setFullHealth(50);
  person.heal(1);
  car.push(Vec3.ZERO);
  car.lock();
  prop.setPickup();
  prop.attachTo(person);
  expect(prop.carrier === person && prop.health === undefined && person.health === 50);
  prop.detach();

  person.takeWheel(car);
  expect(car.driver === person && person.car === car);
  person.driveTo(post, 5);
  person.getOut();
  person.place(new Pose(post.position, 1));
  person.follow(pawn);
  person.guard(post, 5);
  person.attack(pawn);
  person.hunt();
  person.flee(pawn, 5);
  person.getIn(car, 'passenger');
  person.stop();

  const gate = run.part('gate');
  gate.slideTo(vec3(0, 1, 0), 1);
  gate.setVisible(false);
  gate.setSolid(false);

  for (const hud of [run.hud(), run.hud(team), run.hud(seat)]) {
    for (const anchor of [post, post.position, run.zone('pen'), person, around(car, 5)]) {
      hud.marker('key', 'hold', anchor, 'Label');
    }
    hud.objective('key', 'Text');
    hud.clock('Label', 5);
    hud.notice('Text');
    hud.send('name', { seat });
    hud.clearMarker('key');
    hud.clearObjective('key');
    hud.clearClock();
  }

  yield;
  expect(run.crossings().some(({ entity, zone, entered }) => entity === person && zone === 'pen' && entered));
  expect(run.zone('pen').contains(person) && person.distanceTo(post) < 1 && person.velocity instanceof Vec3);
  expect(run.castRay(vec3(-5, 1, 0), vec3(5, 1, 0))?.entity === person);
  expect(run.castRay(vec3(-5, 1, 0), vec3(5, 1, 0), person) === undefined);

  person.goTo(post.moved(2, 0));
  while (!run.finishedOrders().includes(person)) yield;
  pawn.place(prop.position ?? post);
  while (run.pickedUp(prop) !== seat) yield;
  person.damage(1000);
  yield;
  const death = run.deathOf(person);
  expect(death?.target instanceof Person && death.by === undefined && death.seat === undefined);

  // Entities that come and go must not push out those that stay.
  for (const timer = Timer.after(8); !timer.rings(); yield) run.spawnProp('pickup', post).remove();
  prop.attachTo(car);
  expect(prop.carrier === car);
  run.complete();
}
