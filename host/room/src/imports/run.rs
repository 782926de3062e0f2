use runhost_artifact::manifest::RoundLimit;
use runhost_protocol::{TICKS_PER_SECOND, TeamIndex, Tick, bounds};
use runhost_rules::{Input as RulesInput, Verdict};
use runhost_sandbox::wit::{run, types};

use super::{Answer, number, seconds, set_score};
use crate::Output;
use crate::game::{Game, cut};

/// Scores that change every tick reach players four times a second.
const ROSTER_TICKS: u32 = 15;

impl Game {
    pub(super) fn scores_changed(&mut self, changed: bool) {
        if changed {
            self.roster_due.get_or_insert(Tick(self.tick.0 + ROSTER_TICKS));
        }
    }
}

impl run::Host for Game {
    fn params(&mut self) -> String {
        self.fuel_owed += self.prices.bytes(self.params_json.len());
        self.params_json.clone()
    }

    fn ticks(&mut self) -> u32 {
        self.clock.total_ticks
    }

    fn random(&mut self) -> u64 {
        self.world.random()
    }

    fn log(&mut self, line: String) {
        self.fuel_owed += self.prices.change + self.prices.bytes(line.len());
        let Some(room) = (self.limits.log_bytes_per_tick as usize).checked_sub(self.log_bytes) else { return };
        // An empty line counts for its line end, or they would be free.
        self.log_bytes += line.len().max(16);
        let kept = cut(&line, room).replace(char::is_control, " ");
        self.outputs.push_back(Output::Log(if line.len() > room {
            kept + "… (the log is cut for this tick)"
        } else {
            kept
        }));
    }

    fn explain_trap(&mut self, message: String) {
        self.fuel_owed += self.prices.bytes(message.len());
        self.explanation = Some(cut(&message, bounds::CAUSE_BYTES / 2).to_owned());
    }

    fn round(&mut self) -> u32 {
        self.rules.round()
    }

    fn attempt(&mut self) -> u32 {
        self.rules.attempt()
    }

    fn end_round(&mut self, verdict: types::Verdict) -> Answer {
        let bytes = if let types::Verdict::Failed(reason) = &verdict { reason.len() } else { 0 };
        self.serve(self.prices.change + self.prices.bytes(bytes), &[], |game| {
            let verdict = game.checked_verdict(verdict)?;
            if !game.rules.round_is_live() {
                return Err("no round is live, so none can be ended".to_owned());
            }
            game.verdict.get_or_insert(verdict);
            Ok(())
        })
    }

    fn last_verdict(&mut self) -> Option<types::Verdict> {
        self.last_verdict.clone().map(|verdict| match verdict {
            Verdict::Complete => types::Verdict::Complete,
            Verdict::Failed(reason) => types::Verdict::Failed(reason),
            Verdict::Won(team) => types::Verdict::Won(team.0),
            Verdict::Draw => types::Verdict::Draw,
            Verdict::Next => types::Verdict::Next,
        })
    }

    fn set_round_limit(&mut self, limit: f32, haste: f32) -> Answer {
        self.serve(self.prices.change, &[], |game| {
            game.clock
                .set_limit(RoundLimit { limit_s: seconds(limit)?, haste_s: number("the haste", haste, 0.0..=limit)? });
            game.boards.changed = true;
            game.announce_phase();
            Ok(())
        })
    }

    fn round_seconds_left(&mut self) -> Option<f32> {
        self.clock.ticks_left().map(|ticks| ticks as f32 / TICKS_PER_SECOND as f32)
    }

    fn haste(&mut self) -> bool {
        self.clock.is_haste()
    }

    fn save_checkpoint(&mut self, bytes: Vec<u8>) -> Answer {
        self.serve(self.prices.change + self.prices.bytes(bytes.len()), &[], |game| {
            if bytes.len() as u64 > game.limits.checkpoint_bytes {
                return Err(format!(
                    "the checkpoint is {} bytes, over the limit of {}",
                    bytes.len(),
                    game.limits.checkpoint_bytes
                ));
            }
            game.checkpoint = Some(bytes);
            game.tell(RulesInput::CheckpointSaved);
            Ok(())
        })
    }

    fn teams(&mut self) -> Vec<u32> {
        self.fuel_owed += (self.team_scores.len() * self.players.len()) as u64;
        self.paid((0..self.team_scores.len() as u32).filter(|&team| self.rules.team_in_play(TeamIndex(team))).collect())
    }

    fn team_name(&mut self, team: u32) -> Answer<String> {
        self.serve(self.prices.change, &[], |game| {
            Ok(game.package.manifest.info.teams[game.team(team)?.index()].name.clone())
        })
    }

    fn set_score(&mut self, name: String, value: f64) -> Answer {
        self.serve(self.prices.change, &[&name], |game| set_score(&mut game.scores, &name, value).map(drop))
    }

    fn set_team_score(&mut self, team: u32, name: String, value: f64) -> Answer {
        self.serve(self.prices.change, &[&name], |game| {
            let team = game.team(team)?;
            if !game.rules.seats().iter().any(|seat| seat.spec.team == team) {
                return Err(format!("team {team} has no seat on the roster, so it is not in the run"));
            }
            set_score(&mut game.team_scores[team.index()], &name, value).map(|changed| game.scores_changed(changed))
        })
    }
}
