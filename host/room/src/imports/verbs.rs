use runhost_protocol::{EntityId, SeatIndex, bounds};
use runhost_sandbox::wit::hud;
use runhost_sandbox::wit::verbs::{self, AbilityUse, Steering};
use runhost_world::{Side, UseRule, Users, math};

use super::{Answer, number, wit_vector};
use crate::Audience;
use crate::game::Game;

const LONGEST_HOLD_S: f32 = 600.0;

impl verbs::Host for Game {
    fn ability_uses(&mut self) -> Vec<AbilityUse> {
        let told = |(seat, used): &(SeatIndex, runhost_world::AbilityUse)| {
            let (target, part) = self.name_touched(used.hit.map(|(touched, _)| touched));
            AbilityUse {
                seat: seat.0,
                name: self.package.kinds.abilities[used.ability].name.clone(),
                pressed: used.pressed,
                held_seconds: used.held_seconds,
                eye: wit_vector(used.eye),
                point: wit_vector(used.point),
                normal: used.hit.map(|(_, normal)| wit_vector(normal)),
                target,
                part,
            }
        };
        self.paid_with_names(self.inbox.ability_uses.iter().map(told).collect())
    }

    fn allow_ability(&mut self, pawn: u32, name: String, allowed: bool) -> Answer {
        self.serve(self.prices.change, &[&name], |game| game.world.allow_ability(EntityId(pawn), &name, allowed))
    }

    fn steering_of(&mut self, seat: u32) -> Option<Steering> {
        self.fuel_owed += self.prices.change;
        let seat = SeatIndex(seat);
        let (eye, controls) = (Game::pawn_of(self, seat)?.eye(), self.players[seat.index()].link.latest.controls);
        let controls = if self.is_held(seat) { controls.held() } else { controls };
        let [right, forward] = controls.axes();
        Some(Steering {
            eye: wit_vector(eye),
            aim: wit_vector(math::direction(controls.yaw(), controls.pitch())),
            right,
            forward,
            fire: controls.fire,
            jump: controls.jump,
            use_: controls.interact,
            sprint: controls.verbs.sprint,
            crouch: controls.verbs.crouch,
        })
    }

    fn set_use(&mut self, entity: u32, users: Vec<hud::Audience>, reach: f32, hold_s: f32) -> Answer {
        self.serve(self.prices.label + users.len() as u64 * self.prices.glance, &[], |game| {
            if users.len() as u64 > game.limits.seats {
                return Err(format!("there are {} users; at most {} can be named", users.len(), game.limits.seats));
            }
            let users_of = |audience| {
                Ok(match game.audience(audience)? {
                    Audience::Everyone => Users::Anyone,
                    Audience::Team(team) | Audience::Voters(team) => Users::Side(Side::Team(team)),
                    Audience::Seat(seat) => Users::Seat(seat),
                })
            };
            let rule = UseRule {
                users: users.into_iter().map(users_of).collect::<Answer<_>>()?,
                reach: number("the reach", reach, 0.1..=bounds::USE_REACH_M)?,
                hold_s: number("the time to hold", hold_s, 0.0..=LONGEST_HOLD_S)?,
            };
            game.world.set_use(EntityId(entity), rule)
        })
    }

    fn holders_of(&mut self, entity: u32) -> Vec<u32> {
        self.fuel_owed += self.players.len() as u64 * self.prices.item;
        let holds =
            |seat: &SeatIndex| Game::pawn_of(self, *seat).is_some_and(|pawn| pawn.holds() == Some(EntityId(entity)));
        self.seat_indexes().filter(holds).map(|seat| seat.0).collect()
    }
}
