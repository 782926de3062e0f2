// Listeners and end conditions that many missions need. Give them to `run.add`.

import type { Mission, Round } from './mission.js';
import type { Run } from './run.js';
import { allSeats } from './seat.js';
import { Verdict } from './verdict.js';

/**
 * Calls `start` at each round's start, and lets what it returns play that round. So a round's state can be the
 * constants of one function, and none of it is left over for a retry.
 *
 * @group pieces
 */
export function eachRound(start: (run: Run) => Round): Mission {
  let round: Round = {};
  return {
    roundStart(run) {
      round = start(run);
    },
    spawned: (run, seat) => round.spawned?.(run, seat),
    tick: (run) => round.tick?.(run),
    roundOver: (run) => round.roundOver?.(run),
    gone: (run, seats) => round.gone?.(run, seats),
    roundEnd(run, verdict) {
      const ended = round;
      round = {};
      ended.roundEnd?.(run, verdict);
    },
  };
}

/**
 * Fails the attempt when every pawn that spawned is dead.
 *
 * @group pieces
 */
export function failWhenAllDown(): Mission {
  return {
    roundOver(run) {
      if (allSeats().some((seat) => seat.pawn?.isAlive)) return undefined;
      return run.seats().some((seat) => seat.pawn) ? Verdict.failed('Everyone is down') : undefined;
    },
  };
}

/**
 * Ends the round when at most one team has a living pawn.
 *
 * @group pieces
 */
export function lastTeamStanding(): Mission {
  return {
    roundOver(run) {
      const standing = run.players().map((pawn) => pawn.seat?.team);
      return standing.every((team) => team === standing[0]) ? Verdict.won(standing[0]) : undefined;
    },
  };
}

/**
 * Ends the round when a team's score reaches the limit, or when time runs out, in favour of the leader.
 * It sets that score to 0 for each round.
 *
 * @example
 * ```ts
 * // When the mission is created: the best of three rounds, each to 100 points.
 * run.add(scoreLimit('points', 100), bestOf(3), respawnAfter(4), countKills());
 * ```
 * @group pieces
 */
export function scoreLimit(score: string, limit: number): Mission {
  return {
    roundStart(run) {
      for (const team of run.teams()) team.scores.set(score, 0);
    },
    roundOver(run) {
      const reached = run.teams().some((team) => team.scores.get(score) >= limit);
      return reached || run.roundSecondsLeft === 0 ? Verdict.won(run.leader(score)) : undefined;
    },
  };
}

/**
 * Ends the game when a team has won most of this many rounds, or when they are all played.
 * It keeps the team score `rounds`.
 *
 * @group pieces
 */
export function bestOf(rounds: number): Mission {
  return {
    gameStart(run) {
      for (const team of run.teams()) team.scores.set('rounds', 0);
    },
    roundEnd(_, verdict) {
      if (verdict.kind === 'won') verdict.team.scores.add('rounds');
    },
    gameOver(run) {
      const leader = run.leader('rounds');
      const decided = leader !== undefined && leader.scores.get('rounds') * 2 > rounds;
      return decided || run.round >= rounds ? Verdict.won(leader) : undefined;
    },
  };
}

/**
 * Brings a dead pawn back after this many seconds.
 *
 * @group pieces
 */
export function respawnAfter(seconds: number): Mission {
  return {
    tick(run) {
      for (const { target } of run.deaths()) target.seat?.respawnAfter(seconds);
    },
  };
}

/**
 * Keeps the seat score `kills`: the other teams' pawns that a seat finished, and the mission's people of `kinds`.
 *
 * @group pieces
 */
export function countKills(...kinds: string[]): Mission {
  return {
    tick(run) {
      for (const { target, seat: killer } of run.deaths()) {
        if (!killer) continue;
        const victim = target.seat;
        if (victim ? victim.team !== killer.team : kinds.includes(target.kind ?? '')) killer.scores.add('kills');
      }
    },
  };
}

/**
 * Shows the map during each round's countdown, in this many seconds. The camera goes along the route `flyover`, and
 * from each point looks at that of the route `flyover-aim`.
 *
 * @group pieces
 */
export function flyover(seconds: number): Mission {
  return {
    roundStart(run) {
      const places = run.route('flyover');
      const points = run.route('flyover-aim').flatMap((target, index) => {
        const position = places[index];
        return position ? [{ position, target }] : [];
      });
      const step = seconds / (points.length - 1);
      run.show().cutscene(points.map((point, index) => ({ ...point, seconds: index === 0 ? 0 : step })));
    },
    listen(run, hook, pass) {
      // A run may have a shorter countdown.
      if (hook === 'round-start' && pass === 'post') run.show().stopCutscene();
      return 'done';
    },
  };
}
