// Capture the flag. It shows a mission made of the SDK's pieces, carried props, and a marker for each seat.

import { countKills, eachRound, type Mission, mission, respawnAfter, Verdict } from 'runhost-sdk';
import { Match } from './match.js';

interface Params {
  captures: number;
  roundS: number;
}

export default mission((run) => {
  const { captures, roundS } = run.params<Params>();
  run.setRoundLimit(roundS, roundS / 5);
  run.add(respawnAfter(6), countKills(), suddenDeath(captures));
  return eachRound(() => new Match(run));
});

/** The first round goes to `captures`. If it is a tie, one more is played, which a single capture wins. */
function suddenDeath(captures: number): Mission {
  return {
    gameStart(run) {
      for (const team of run.teams()) team.scores.set('captures', 0);
    },
    roundStart(run) {
      const goal = run.round === 1 ? `First to ${captures}` : 'Sudden death: the next capture wins';
      run.hud().objective('rule', goal);
    },
    roundOver(run) {
      const leader = run.leader('captures');
      const decided = leader && (run.round > 1 || leader.scores.get('captures') >= captures);
      return decided || run.roundSecondsLeft === 0 ? Verdict.won(leader) : undefined;
    },
    gameOver: (run) => (run.verdict?.kind === 'draw' && run.round === 1 ? undefined : run.verdict),
  };
}
