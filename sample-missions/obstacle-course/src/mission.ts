// An obstacle course. It shows tasks, movers, jump pads, advice for bots, widgets and placings.

import { eachRound, flyover, mission, type Run, Verdict } from 'runhost-sdk';
import { buildCourse, type Stage } from './course.js';
import { Racer } from './racer.js';
import { placeOf, showStandings } from './standings.js';

interface Params {
  roundS: number;
  catchUpS: number;
}

export default mission((run) => {
  const { roundS, catchUpS } = run.params<Params>();
  run.setRoundLimit(roundS);
  run.add(flyover(4));
  run.show().sky({ hour: 11, fogDistance: 700 });
  run.show().music('playful');

  return eachRound(() => {
    const stages = buildCourse(run);
    const racers = run.seats().map((seat) => new Racer(run, seat));
    const someoneFinished = () => racers.some((racer) => racer.hasFinished);

    for (const racer of racers) run.start(() => race(run, racer, stages, racers));
    run.start(async () => {
      for (;;) {
        showStandings(run, racers);
        await run.sleep(0.5);
      }
    });
    run.start(async () => {
      await run.until(someoneFinished);
      run.hud().clock('Finish within', Math.min(catchUpS, run.roundSecondsLeft ?? Infinity));
      await run.race(
        run.until(() => racers.every((racer) => racer.hasFinished || racer.seat.presence === 'gone')),
        run.sleep(catchUpS),
      );
      run.complete();
    });

    return {
      spawned: (_, seat) => racers.find((racer) => racer.seat === seat)?.dress(),
      roundOver() {
        if (run.roundSecondsLeft !== 0) return undefined;
        return someoneFinished() ? Verdict.complete : Verdict.failed('Nobody finished');
      },
      roundEnd: () => showStandings(run, racers),
    };
  });
});

/** One player's race, from the start to the finish. */
async function race(run: Run, racer: Racer, stages: Stage[], field: Racer[]): Promise<void> {
  for (const [index, stage] of stages.entries()) {
    racer.hud.objective('stage', `${index + 1}/${stages.length} ${stage.hint}`);
    while ((await attempt(run, racer, stage)) === 'fell') racer.returnToCheckpoint();
    if (index + 1 < stages.length) racer.takeCheckpoint(stage.goal.pose);
  }
  racer.finish();
  run.hud().notice(`${racer.seat.name} finishes in place ${placeOf(racer, field)}`);
}

async function attempt(run: Run, racer: Racer, stage: Stage): Promise<'passed' | 'fell'> {
  // The markers are only advice: any way to the goal counts.
  const guide = run.start(async () => {
    await stage.guide(racer);
    racer.pointTo(stage.goal.pose, stage.goal.name === 'finish' ? 'Finish' : 'Checkpoint');
  });
  const outcome = await run.next(() => {
    racer.track();
    if (racer.hasFallen) return 'fell';
    return racer.hasReached(stage.goal) ? 'passed' : undefined;
  });
  guide.cancel();
  return outcome;
}
