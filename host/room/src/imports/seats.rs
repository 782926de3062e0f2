use runhost_protocol::socket::SeatState;
use runhost_protocol::{EntityId, SeatIndex, bounds};
use runhost_rules::{Input as RulesInput, Seat};
use runhost_sandbox::wit::seats::{self, Presence};
use runhost_sandbox::wit::types::Pose;

use serde_json::Value;

use super::{Answer, placement, seconds, set_score};
use crate::game::{Game, ticks_in};
use crate::players::Player;

/// For each byte of a save, which is parsed and written out again.
const SAVE_BYTE_PRICE: u64 = 40;

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

impl Game {
    fn saving_seat(&self, seat: u32) -> Answer<SeatIndex> {
        self.package.manifest.saves.then_some(()).ok_or("mission.toml doesn't have `saves = true`")?;
        self.seat(seat)
    }

    fn read_seat<T>(&mut self, seat: u32, read: impl FnOnce(&Seat) -> T) -> Answer<T> {
        self.serve(0, &[], |game| Ok(read(&game.rules.seats()[game.seat(seat)?.index()])))
    }

    fn player(&mut self, seat: u32) -> Answer<&mut Player> {
        self.seat(seat).map(|seat| &mut self.players[seat.index()])
    }
}

impl seats::Host for Game {
    fn count(&mut self) -> u32 {
        self.players.len() as u32
    }

    fn presence_of(&mut self, seat: u32) -> Answer<Presence> {
        self.read_seat(seat, |seat| match seat.state {
            SeatState::Waiting => Presence::Waiting,
            SeatState::Present => Presence::Present,
            SeatState::Dropped => Presence::Dropped,
            SeatState::Gone => Presence::Gone,
        })
    }

    fn team_of(&mut self, seat: u32) -> Answer<u32> {
        self.serve(0, &[], |game| Ok(Game::team_of(game, game.seat(seat)?).0))
    }

    fn name_of(&mut self, seat: u32) -> Answer<String> {
        self.serve(self.prices.change, &[], |game| Ok(Game::name_of(game, game.seat(seat)?)))
    }

    fn data_of(&mut self, seat: u32) -> Answer<String> {
        let json =
            self.read_seat(seat, |seat| seat.spec.data.as_ref().map_or("null", |data| data.as_str()).to_owned())?;
        self.fuel_owed += json.len() as u64 * self.prices.data_byte;
        Ok(json)
    }

    fn save_of(&mut self, seat: u32) -> Answer<String> {
        let json =
            self.serve(0, &[], |game| Ok(game.rules.seats()[game.saving_seat(seat)?.index()].save().to_owned()))?;
        self.fuel_owed += self.prices.bytes(json.len());
        Ok(json)
    }

    fn set_save(&mut self, seat: u32, json: String) -> Answer {
        self.serve(self.prices.label, &[&json], |game| {
            game.fuel_owed += json.len() as u64 * SAVE_BYTE_PRICE;
            let seat = game.saving_seat(seat)?;
            let value: Value = serde_json::from_str(&json).map_err(|_| "the save is not JSON")?;
            let (json, most, deepest) = (value.to_string(), bounds::SAVE_BYTES, bounds::SAVE_DEPTH);
            if json.len() > most {
                return Err(format!("the save is {} bytes, over the limit of {most}", json.len()));
            } else if json.contains("$serde_json::") {
                return Err(
                    "a save can't hold `$serde_json::`, which the host's JSON library keeps for itself".to_owned()
                );
            } else if depth(&value) > deepest {
                return Err(format!("the save is nested more than {deepest} deep"));
            }
            game.tell(RulesInput::Save { seat, json });
            Ok(())
        })
    }

    fn is_bot(&mut self, seat: u32) -> Answer<bool> {
        self.read_seat(seat, |seat| seat.spec.bot)
    }

    fn pawn_of(&mut self, seat: u32) -> Option<u32> {
        Game::pawn_of(self, SeatIndex(seat)).map(|pawn| pawn.id.0)
    }

    fn seat_of(&mut self, pawn: u32) -> Option<u32> {
        Game::seat_of(self, EntityId(pawn)).map(|seat| seat.0)
    }

    fn set_spawn(&mut self, seat: u32, pose: Pose) -> Answer {
        self.serve(0, &[], |game| {
            game.player(seat)?.spawn = Some(placement(pose)?);
            Ok(())
        })
    }

    fn set_pawn_kind(&mut self, seat: u32, kind: String) -> Answer {
        self.serve(self.prices.change, &[&kind], |game| {
            game.world.check_person_kind(&kind)?;
            game.player(seat)?.pawn_kind = Some(kind.clone());
            Ok(())
        })
    }

    fn respawn(&mut self, seat: u32, after_seconds: f32) -> Answer {
        // The search is for a spawn point that nobody stands on.
        let search = self.world.entities().len() as u64 * self.prices.item * self.prices.work;
        self.serve(self.prices.person + search, &[], |game| {
            let due = game.clock.total_ticks + ticks_in(seconds(after_seconds)?);
            // A seat that isn't in the round enters it through the gates, and only so.
            let is_in_round = Game::pawn_of(game, game.seat(seat)?).is_some() && game.rules.gate().is_some();
            game.player(seat)?.respawn_at = is_in_round.then_some(due);
            Ok(())
        })
    }

    fn excuse(&mut self, seat: u32, excused: bool) -> Answer {
        self.serve(0, &[], |game| game.player(seat).map(|player| player.excused_by_mission = excused))
    }

    fn set_seat_score(&mut self, seat: u32, name: String, value: f64) -> Answer {
        self.serve(self.prices.change, &[&name], |game| {
            set_score(&mut game.player(seat)?.scores, &name, value).map(|changed| game.scores_changed(changed))
        })
    }

    fn play_for(&mut self, seat: u32, team: u32) -> Answer {
        self.serve(self.prices.change, &[], |game| {
            let (seat, team) = (game.seat(seat)?, game.team(team)?);
            if Game::team_of(game, seat) != team {
                // Everyone is sent the roster again, and this seat another HUD and what its new team is shown.
                game.fuel_owed += game.prices.part + game.players.len() as u64 * game.prices.body;
                game.fuel_owed += game.show.count() as u64 * game.prices.label;
                game.set_team(seat, team);
            }
            Ok(())
        })
    }

    fn roster_team_of(&mut self, seat: u32) -> Answer<u32> {
        self.read_seat(seat, |seat| seat.spec.team.0)
    }

    fn set_place(&mut self, seat: u32, place: Option<u32>) -> Answer {
        self.serve(self.prices.change, &[], |game| {
            let (seat, most) = (game.seat(seat)?, game.players.len() as u32);
            if let Some(place) = place.filter(|place| !(1..=most).contains(place)) {
                return Err(format!("the place is {place}; it must be from 1 to {most}, the number of seats"));
            }
            game.scores_changed(game.rules.seats()[seat.index()].place != place);
            game.tell(RulesInput::Rank { seat, place });
            Ok(())
        })
    }
}
