//! Listeners and end conditions that many missions need. Give them to [`Run::add`].
//!
//! # Example
//!
//! ```no_run
//! # use runhost_sdk::prelude::*;
//! # fn example(run: &mut Run) -> Result {
//! // In the constructor: the best of three rounds, each to 100 points.
//! run.add(ScoreLimit { score: "points", limit: 100.0 });
//! run.add(BestOf(3));
//! run.add(RespawnAfter(4.0));
//! run.add(CountKills { kinds: &[] });
//! # Ok(())
//! # }
//! ```

use super::{Cutscene, Everyone, Hook, Mission, Pass, Progress, Result, Run, Seat, Team, Verdict};

/// Fails the attempt when every pawn that spawned is dead.
pub struct FailWhenAllDown;

impl Mission for FailWhenAllDown {
    fn round_over(&mut self, run: &mut Run) -> Option<Verdict> {
        let anyone_spawned = || run.seats().iter().any(|seat| seat.pawn().is_some());
        (run.players().is_empty() && anyone_spawned()).then(|| Verdict::Failed("Everyone is down".to_owned()))
    }
}

/// Ends the round when at most one team has a living pawn.
pub struct LastTeamStanding;

impl Mission for LastTeamStanding {
    fn round_over(&mut self, run: &mut Run) -> Option<Verdict> {
        let mut standing = run.players().into_iter().filter_map(|pawn| pawn.seat()).map(Seat::team);
        match standing.next() {
            None => Some(Verdict::Draw),
            Some(team) => standing.all(|other| other == team).then_some(Verdict::Won(team)),
        }
    }
}

/// Ends the round when a team's score reaches the limit, or when time runs out, in favour of the leader.
/// It sets that score to 0 for each round.
pub struct ScoreLimit {
    /// The name of the team score.
    pub score: &'static str,
    pub limit: f64,
}

impl Mission for ScoreLimit {
    fn round_start(&mut self, run: &mut Run) -> Result {
        run.teams().into_iter().try_for_each(|team| run.set_team_score(team, self.score, 0))
    }

    fn round_over(&mut self, run: &mut Run) -> Option<Verdict> {
        let reached = run.teams().into_iter().any(|team| run.team_score(team, self.score) >= self.limit);
        (reached || run.round_seconds_left() == Some(0.0)).then(|| won_by(run.leader(self.score)))
    }
}

/// Ends the game when a team has won most of this many rounds, or when they are all played.
/// It keeps the team score `rounds`.
pub struct BestOf(pub u32);

impl Mission for BestOf {
    fn game_start(&mut self, run: &mut Run) -> Result {
        run.teams().into_iter().try_for_each(|team| run.set_team_score(team, "rounds", 0))
    }

    fn round_end(&mut self, run: &mut Run, verdict: &Verdict) -> Result {
        match verdict {
            Verdict::Won(team) => run.add_team_score(*team, "rounds", 1),
            _ => Ok(()),
        }
    }

    fn game_over(&mut self, run: &mut Run) -> Option<Verdict> {
        let leader = run.leader("rounds");
        let decided = leader.is_some_and(|team| run.team_score(team, "rounds") * 2.0 > f64::from(self.0));
        (decided || run.round() >= self.0).then(|| won_by(leader))
    }
}

/// Brings a dead pawn back after this many seconds.
pub struct RespawnAfter(pub f32);

impl Mission for RespawnAfter {
    fn tick(&mut self, run: &mut Run) -> Result {
        run.deaths().into_iter().filter_map(|death| death.target.seat()).try_for_each(|seat| seat.respawn_after(self.0))
    }
}

/// Keeps the seat score `kills`: the hostile people and the other teams' pawns that a seat finished.
/// `kinds` names the mission's people that count.
pub struct CountKills {
    pub kinds: &'static [&'static str],
}

impl Mission for CountKills {
    fn tick(&mut self, run: &mut Run) -> Result {
        for death in run.deaths() {
            let Some(killer) = death.seat else { continue };
            let counts = match death.target.seat() {
                Some(victim) => victim.team() != killer.team(),
                None => death.target.kind().is_some_and(|kind| self.kinds.contains(&kind.as_str())),
            };
            if counts {
                run.add_seat_score(killer, "kills", 1)?;
            }
        }
        Ok(())
    }
}

/// Shows the map during each round's countdown, in this many seconds. The camera goes along the route `flyover`, and
/// from each point looks at that of the route `flyover-aim`.
pub struct Flyover(pub f32);

impl Mission for Flyover {
    fn listen(&mut self, run: &mut Run, hook: Hook, pass: Pass) -> Result<Progress> {
        match (hook, pass) {
            (Hook::RoundStart, Pass::On) => {
                let points: Vec<_> = run.route("flyover")?.into_iter().zip(run.route("flyover-aim")?).collect();
                let (start, step) = (Cutscene::starting(points[0].0, points[0].1), self.0 / (points.len() - 1) as f32);
                run.show(Everyone)
                    .cutscene(&points[1..].iter().fold(start, |path, &(at, aim)| path.then(at, aim, step)))?;
            }
            // A run may have a shorter countdown.
            (Hook::RoundStart, Pass::Post) => run.show(Everyone).stop_cutscene()?,
            _ => {}
        }
        Ok(Progress::Done)
    }
}

fn won_by(team: Option<Team>) -> Verdict {
    team.map_or(Verdict::Draw, Verdict::Won)
}
