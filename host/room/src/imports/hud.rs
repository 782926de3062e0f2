use runhost_protocol::socket::{Advice, Clock, Gait, Marker, Objective, ServerMessage};
use runhost_protocol::{EntityId, Tick, Verb};
use runhost_sandbox::wit::hud;

use super::{Answer, key, number, seconds, shown, vector};
use crate::Audience;
use crate::game::{Game, ticks_in};

impl Game {
    pub(super) fn audience(&self, audience: hud::Audience) -> Answer<Audience> {
        Ok(match audience {
            hud::Audience::Everyone => Audience::Everyone,
            hud::Audience::Team(team) => Audience::Team(self.team(team)?),
            hud::Audience::Seat(seat) => Audience::Seat(self.seat(seat)?),
        })
    }

    fn broadcast_price(&self, text: &str) -> u64 {
        (text.len() as u64 + 64) * self.prices.broadcast_byte
    }
}

impl hud::Host for Game {
    fn set_objective(&mut self, audience: hud::Audience, name: String, text: Option<String>) -> Answer {
        self.serve(self.prices.change, &[&name, text.as_deref().unwrap_or_default()], |game| {
            let objective = text.as_deref().map(|text| Objective { key: name.clone(), text: shown(text) });
            game.boards.set_objective(game.audience(audience)?, key(&name)?, objective)
        })
    }

    fn set_marker(
        &mut self,
        audience: hud::Audience,
        name: String,
        verb: hud::Verb,
        anchor: hud::Anchor,
        radius: f32,
        label: String,
    ) -> Answer {
        self.serve(self.prices.change, &[&name, &label], |game| {
            let (position, entity) = match anchor {
                hud::Anchor::Place(place) => (vector(place)?, None),
                hud::Anchor::Entity(id) => {
                    let entity = game.world.get(EntityId(id)).ok_or_else(|| format!("entity {id} is gone"))?;
                    (entity.position, Some(entity.id))
                }
            };
            let verb = match verb {
                hud::Verb::Reach => Verb::Reach,
                hud::Verb::Enter => Verb::Enter,
                hud::Verb::Use => Verb::Use,
                hud::Verb::Attack => Verb::Attack,
                hud::Verb::Hold => Verb::Hold,
            };
            let radius = number("the radius", radius, 0.0..=1e4)?;
            let marker = Marker {
                key: name.clone(),
                verb,
                label: shown(&label),
                position: position.to_array(),
                entity,
                radius,
                advice: None,
            };
            game.boards.set_marker(game.audience(audience)?, key(&name)?, Some(marker))
        })
    }

    fn advise(&mut self, audience: hud::Audience, name: String, advice: hud::Advice) -> Answer {
        let hud::Advice { gait, straight, towards, ability } = advice;
        self.serve(self.prices.label, &[&name, ability.as_deref().unwrap_or_default()], |game| {
            let gait = match gait {
                hud::Gait::Walk => Gait::Walk,
                hud::Gait::Sneak => Gait::Sneak,
                hud::Gait::Sprint => Gait::Sprint,
            };
            ability.iter().try_for_each(|ability| game.world.ability_named(ability).map(drop))?;
            let towards = towards.map(vector).transpose()?.map(Into::into);
            game.boards.advise(
                game.audience(audience)?,
                key(&name)?,
                Advice { gait, straight, towards, ability: ability.clone() },
            )
        })
    }

    fn clear_marker(&mut self, audience: hud::Audience, name: String) -> Answer {
        self.serve(self.prices.change, &[&name], |game| {
            game.boards.set_marker(game.audience(audience)?, key(&name)?, None)
        })
    }

    fn set_clock(&mut self, audience: hud::Audience, label: String, time: Option<f32>) -> Answer {
        self.serve(self.prices.change, &[&label], |game| {
            let ends_tick = time.map(seconds).transpose()?.map(|time| Tick(game.clock.total_ticks + ticks_in(time)));
            game.boards.set_clock(
                game.audience(audience)?,
                ends_tick.map(|ends_tick| Clock { label: shown(&label), ends_tick }),
            );
            Ok(())
        })
    }

    fn notice(&mut self, audience: hud::Audience, text: String) -> Answer {
        self.serve(self.broadcast_price(&shown(&text)), &[&text], |game| {
            Game::send(game, game.audience(audience)?, ServerMessage::Notice { text: shown(&text) });
            Ok(())
        })
    }

    fn send(&mut self, audience: hud::Audience, name: String, json: String) -> Answer {
        self.serve(0, &[&name, &json], |game| {
            game.fuel_owed += game.broadcast_price(&json);
            let audience = game.audience(audience)?;
            let value = serde_json::from_str(&json).map_err(|error| format!("the data is not JSON: {error}"))?;
            game.boards.keep_data(audience, key(&name)?, &value)?;
            Game::send(game, audience, ServerMessage::Data { name: name.clone(), value });
            Ok(())
        })
    }
}
