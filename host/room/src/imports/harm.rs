use runhost_protocol::{EntityId, bounds};
use runhost_sandbox::wit::entities::Side;
use runhost_sandbox::wit::harm::{self, Blast, CarriedWeapon, Shot, Wound};
use runhost_sandbox::wit::types::Vec3;
use runhost_world::{Entity, Hit, Strike};

use super::entities::amount;
use super::{Answer, number, vector, wit_vector};
use crate::game::Game;

/// About what a shot or a blast takes in a state that is JSON.
const EFFECT_BYTES: u64 = 100;

impl Game {
    fn change_weapon(&mut self, weapon: &str, change: impl FnOnce(&mut runhost_world::World) -> Answer) -> Answer {
        self.serve(self.weapon_price(), &[weapon], |game| change(&mut game.world))
    }

    /// Finding one counts those before it.
    fn weapon_price(&self) -> u64 {
        self.prices.label + self.package.kinds.weapons.len() as u64 * self.prices.item / 2
    }

    fn weapon_names(&mut self) -> Vec<String> {
        self.paid_with_names(self.package.kinds.weapons.keys().cloned().collect())
    }
}

impl harm::Host for Game {
    fn give_weapon(&mut self, person: u32, weapon: String) -> Answer {
        self.change_weapon(&weapon, |world| world.give_weapon(EntityId(person), &weapon))
    }

    fn take_weapon(&mut self, person: u32, weapon: String) -> Answer {
        self.change_weapon(&weapon, |world| world.take_weapon(EntityId(person), &weapon))
    }

    fn select_weapon(&mut self, person: u32, weapon: String) -> Answer {
        self.change_weapon(&weapon, |world| world.select_weapon(EntityId(person), &weapon))
    }

    fn set_ammo(&mut self, person: u32, weapon: String, loaded: u32, spare: Option<u32>) -> Answer {
        self.change_weapon(&weapon, |world| world.set_ammo(EntityId(person), &weapon, loaded, spare))
    }

    fn weapons_of(&mut self, person: u32) -> Vec<CarriedWeapon> {
        let carried = self.entity(person).into_iter().flat_map(Entity::weapons);
        let told = carried.map(|(own, selected)| CarriedWeapon {
            name: own.name,
            selected,
            loaded: own.loaded,
            spare: own.spare,
        });
        self.paid_with_names(told.collect())
    }

    fn shoot(
        &mut self,
        weapon: String,
        start: Vec3,
        direction: Vec3,
        source: Option<u32>,
        by: Option<u32>,
    ) -> Answer<Option<u32>> {
        self.serve(self.prices.ray + self.weapon_price(), &[&weapon], |game| {
            let line = [vector(start)?, vector(direction)?];
            let projectile = game.world.shoot(&weapon, line, source.map(EntityId), by.map(EntityId))?;
            // A projectile is spawned, and will be removed.
            game.fuel_owed +=
                projectile.map_or(0, |_| game.prices.body * 2) + game.sending_price(EFFECT_BYTES, game.players.len());
            Ok(projectile.map(|projectile| projectile.0))
        })
    }

    fn explode(&mut self, position: Vec3, blast: Blast, by: Option<u32>) -> Answer {
        self.serve(self.prices.ray + self.sending_price(EFFECT_BYTES, self.players.len()), &[], |game| {
            let blast = runhost_world::Blast {
                radius: number("the radius", blast.radius, 0.1..=bounds::BLAST_RADIUS_M)?,
                damage: amount(blast.damage)?,
                push: number("the push", blast.push, 0.0..=100.0)?,
            };
            game.world.explode(vector(position)?, blast, by.map(EntityId))
        })
    }

    fn hurt(&mut self, entity: u32, damage: f32, by: Option<u32>) -> Answer {
        self.serve(self.prices.label, &[], |game| {
            game.world.check_culprit(by.map(EntityId))?;
            game.world.damage(EntityId(entity), amount(damage)?, by.map(EntityId))
        })
    }

    fn shover_of(&mut self, entity: u32) -> Option<u32> {
        Some(self.world.shover_of(self.entity(entity)?)?.0)
    }

    fn allow_harm(&mut self, attacker: Side, target: Side, allowed: bool) -> Answer {
        self.serve(self.prices.change, &[], |game| {
            let (attacker, target) = (game.side(attacker)?, game.side(target)?);
            game.world.allow_harm(attacker, target, allowed);
            Ok(())
        })
    }

    fn shots(&mut self) -> Vec<Shot> {
        let names = if self.inbox.strikes.is_empty() { Vec::new() } else { self.weapon_names() };
        let told = |&Strike { weapon, by, start, end, hit }: &Strike| {
            let (hit, part) = self.name_touched(hit);
            Shot {
                weapon: names[weapon].clone(),
                by: by.map(|by| by.0),
                start: wit_vector(start),
                end: wit_vector(end),
                hit,
                part,
            }
        };
        self.paid_with_names(self.inbox.strikes.iter().map(told).collect())
    }

    fn wounds(&mut self) -> Vec<Wound> {
        let names = if self.inbox.wounds.is_empty() { Vec::new() } else { self.weapon_names() };
        let told = |hit: &Hit| Wound {
            target: hit.target.0,
            by: hit.by.map(|by| by.0),
            seat: hit.by.and_then(|by| Game::seat_of(self, by)).map(|seat| seat.0),
            damage: hit.damage,
            killed: hit.killed,
            weapon: hit.weapon.map(|weapon| names[weapon].clone()),
            position: wit_vector(hit.position),
        };
        self.paid_with_names(self.inbox.wounds.iter().map(told).collect())
    }
}
