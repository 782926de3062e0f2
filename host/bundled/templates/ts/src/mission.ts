// Take the loot from its guards, and bring it to the exit.

import { eachRound, failWhenAllDown, mission, type Round, type Run } from 'runhost-sdk';

/** As mission.toml declares them. */
interface Params {
  guards: number;
}

export default mission((run) => {
  run.add(failWhenAllDown());
  return eachRound(heist);
});

/** Sets one attempt up, and returns what plays it. */
function heist(run: Run): Round {
  const hud = run.hud();
  const exit = run.zone('exit');
  const loot = run.spawnProp('pickup', run.marker('loot'));
  let carried = false;

  function offerLoot() {
    carried = false;
    loot.setUsable('Take the loot');
    hud.objective('goal', 'Take the loot');
    hud.marker('goal', 'use', loot, 'Loot');
  }

  postGuards(run, run.params<Params>().guards);
  offerLoot();

  return {
    tick() {
      const taker = run.used(loot)?.pawn;
      if (taker?.isAlive) {
        carried = true;
        loot.attachTo(taker);
        loot.setUsable(undefined);
        hud.notice('The loot is taken');
        hud.objective('goal', 'Bring the loot to the exit');
        hud.marker('goal', 'reach', exit, 'Exit');
      } else if (carried && !loot.carrier) {
        offerLoot();
      }
      if (exit.contains(loot)) run.complete();
    },
  };
}

function postGuards(run: Run, count: number) {
  const posts = run.markers('guard');
  for (let index = 0; index < count; index++) {
    // When there are more guards than posts, they stand side by side.
    const post = (posts[index % posts.length] ?? posts[0]).moved(Math.floor(index / posts.length), 0);
    const guard = run.spawnPerson('enemy', post);
    guard.setSide('hostile');
    guard.guard(post, 12);
  }
}
