import { eachRound, type Mission, Refusal, type Run, vec3 } from 'runhost-sdk';
import { expect } from './expect.js';
import { story } from './story.js';

const tickOf = (run: Run) => Math.round(run.seconds * 60);

async function ambush(run: Run): Promise<void> {
  run.part('gate').slideTo(vec3(0, 3, 0), 1);
  await run.sleep(2);
  const wave = run.markers('post').map((post) => run.spawnPerson('enemy', post));
  const outcome = await run.race(
    run.until(() => wave.every((enemy) => !enemy.isAlive)).then(() => 'cleared'),
    run.sleep(3).then(() => 'overrun'),
  );
  run.hud().notice(`The yard is ${outcome}`);
}

async function waits(run: Run): Promise<void> {
  const first = tickOf(run);
  const ticks: number[] = [];
  const note = () => ticks.push(tickOf(run) - first);
  await run.until(() => true).then(note);
  await run.next(() => 0).then(note);
  await run.sleep(0.5).then(note);
  await run.until(() => tickOf(run) === first + 40).then(note);
  const victim = run.spawnPerson('enemy', run.marker('post'));
  victim.damage(1000);
  const death = await run.next(() => run.deathOf(victim));
  note();
  console.log('waits', ticks.join(), death.target === victim);
}

async function races(run: Run): Promise<void> {
  let steps = 0;
  const look = (): undefined => {
    steps++;
  };
  const countForGood = async () => {
    for (;;) await run.sleep(0).then(look);
  };
  const shared = run.sleep(0.3).then(() => 'shared');
  const kept = shared.then((text) => `${text} goes on`);
  const winner = await run.race(
    run.sleep(0.1).then(() => 'first'),
    run.sleep(0.1).then(() => 'tied'),
    run.next(look).then(look),
    run.race(countForGood(), run.next(look)),
    shared,
  );
  const stepsAtTheEnd = steps;
  console.log('races', winner, await kept, steps > 0 && steps === stepsAtTheEnd);
}

async function cancelling(run: Run): Promise<void> {
  const trail: string[] = [];
  const { promise: signal, resolve: give } = Promise.withResolvers<string>();
  const task = run.start(async () => {
    run.start(() => run.sleep(0.1).then(() => trail.push('child')));
    void run.sleep(0.1).then(() => trail.push('callback'));
    try {
      trail.push('started');
      trail.push(await signal);
    } finally {
      trail.push('finally');
    }
  });
  const short = run.start(() => run.sleep(0));
  expect(task.isRunning && short.isRunning);
  // Its callback is already due when it is cancelled.
  give('signal');
  task.cancel();
  await run.sleep(0.2);
  console.log('cancelling', trail.join(), task.isRunning, short.isRunning);
}

async function promises(run: Run): Promise<void> {
  const order: unknown[] = [];
  const failing = async () => {
    await run.sleep(0);
    throw new Error('caught');
  };
  async function* slowly() {
    for (const text of ['a', 'b']) yield await run.sleep(0).then(() => text);
  }
  void Promise.resolve().then(() => order.push(2));
  order.push(1);
  order.push(...(await Promise.all([Promise.resolve(3), run.next(() => 4)])));
  order.push(await Promise.any([failing(), run.sleep(0.1).then(() => 5)]));
  order.push(await { then: (resolve: (value: number) => void) => resolve(6) });
  order.push(
    await failing()
      .finally(() => order.push(7))
      .catch(String),
  );
  for await (const text of slowly()) order.push(text);
  console.log('promises', order.join(), failing().catch(String) instanceof Promise);
}

async function mistakes(run: Run): Promise<void> {
  const deadline = run.sleep(1);
  await run.race(deadline, run.sleep(0));
  const lost = await Promise.all([deadline]).catch(String);
  const thrown = await run
    .next(() => run.marker('nowhere'))
    .finally(() => undefined)
    .catch((error: unknown) => error instanceof Refusal);
  console.log('mistakes', lost, thrown);
}

/** What it leaves behind, were that kept, would be more than the test lets it have. */
async function longLoop(run: Run): Promise<void> {
  for (let count = 0; count < 3000; count++) await run.race(run.sleep(0), run.sleep(1000).then(String));
}

export const tasks = {
  tasks: story(async (run) => {
    for (const script of [waits, races, cancelling, promises, mistakes, ambush, longLoop]) await script(run);
  }),

  rounds: (): Mission =>
    eachRound((run) => {
      const { round } = run;
      run.start(() => run.sleep(0.1).then(() => (round === 1 ? run.fail('Again') : undefined)));
      run.start(() => run.sleep(0.2).then(() => console.log('woken from round', round)));
      void run.sleep(0.2).then(() => console.log('called from round', round));
      run.start(() => run.sleep(0.3).then(() => run.complete()));
      return {};
    }),
};
