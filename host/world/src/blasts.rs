//! Explosions. One that sets off others leaves those for later, so a chain of barrels is bounded in each step.

use glam::Vec3;
use runhost_model::bounds::STAGE_WORK;
use runhost_model::kinds::Weapon;
use runhost_model::{EntityId, bounds};
use serde::{Deserialize, Serialize};

use crate::arsenal::Armament;
use crate::harm::Cause;
use crate::meter::cost;
use crate::solid::{Owner, Solid};
use crate::{Class, Entity, NoiseKind, Refused, World};

/// A blast on the ground looks at its targets from this far above it.
const LIFT_M: f32 = 0.1;
/// How far it is heard, for each metre of its radius.
const NOISE_FACTOR: f32 = 12.0;
/// Whoever is thrown is lifted too, by this share. On the ground it would stop within a step or two.
const LOFT: f32 = 0.4;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Blast {
    pub radius: f32,
    pub damage: f32,
    /// Metres a second.
    pub push: f32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct WaitingBlast {
    position: Vec3,
    blast: Blast,
    cause: Cause,
}

impl Blast {
    pub(crate) fn of(weapon: &Weapon) -> Self {
        Self { radius: weapon.blast, damage: weapon.damage, push: weapon.push }
    }
}

impl World {
    pub fn explode(&mut self, position: Vec3, blast: Blast, by: Option<EntityId>) -> Result<(), Refused> {
        self.check_culprit(by)?;
        self.list_fixed_props();
        self.set_off(WaitingBlast { position: position + Vec3::Y * LIFT_M, blast, cause: self.cause(by, None) });
        Ok(())
    }

    pub(crate) fn queue_blast(&mut self, position: Vec3, blast: Blast, cause: Cause) {
        // The mission pays for those that it makes wait, since they may be many.
        self.nav.layout.meter.charge_each(self.entities.len(), cost::GLANCE);
        if self.waiting_blasts.len() < bounds::EVENTS_OF_A_KIND {
            self.waiting_blasts.push_back(WaitingBlast { position, blast, cause });
        }
    }

    /// For a car or prop that has just been wrecked. A prop stays for one poll, so that the mission can ask about it.
    pub(crate) fn blow_up(&mut self, index: usize, mut cause: Cause) {
        let entity = &self.entities[index];
        let of_car = self.kinds.cars.get(&*entity.kind).map(|kind| &kind.explodes);
        let name = of_car.or(self.kinds.props.get(&*entity.kind).map(|kind| &kind.explodes)).and_then(Option::as_ref);
        let Some(armament) = name.and_then(|name| Armament::named(&self.kinds, name).ok()) else { return };
        cause.weapon = Some(armament.index);
        self.queue_blast(entity.position, Blast::of(&armament.weapon), cause);
        if self.entities[index].class() == Class::Prop {
            self.entities[index].extras_mut().gone_at = Some(self.steps + 2);
            self.in_use.debris = true;
        }
    }

    pub(crate) fn set_off_blasts(&mut self) {
        let most = self.work_done() + STAGE_WORK;
        for _ in 0..self.waiting_blasts.len() {
            let is_affordable = self.work_done() < most;
            self.waiting_blasts.pop_front_if(|_| is_affordable).into_iter().for_each(|blast| self.set_off(blast));
        }
    }

    fn set_off(&mut self, WaitingBlast { position, blast, cause }: WaitingBlast) {
        self.blasts.push(runhost_model::Blast { position: position.into(), radius: blast.radius });
        self.add_noise(NoiseKind::Blast, position, blast.radius * NOISE_FACTOR, cause);
        if !self.live {
            return;
        }
        self.nav.layout.meter.charge_each(self.entities.len(), cost::GLANCE * 2);
        // Who is reached is settled first, or a wreck's riders would be hit again as they fall out.
        let reached = |(index, entity): (usize, &Entity)| {
            let share = 1.0 - entity.nearest_to(position).distance(position) / blast.radius;
            (share > 0.0 && entity.parent.is_none() && self.is_exposed(entity, position)).then_some((index, share))
        };
        let reached: Vec<(usize, f32)> = self.entities.iter().enumerate().filter_map(reached).collect();
        self.nav.layout.meter.charge_each(reached.len(), cost::CONTACT);
        for (index, share) in reached {
            let away = (self.entities[index].center() - position).normalize_or(Vec3::Y);
            self.shove(index, self.thrown(index, away) * blast.push * share, cause.by);
            self.hurt_with(index, blast.damage * share, cause);
        }
    }

    fn is_exposed(&self, entity: &Entity, position: Vec3) -> bool {
        let shelters = |solid: &Solid| {
            let is_what_blew_up = matches!(solid.owner, Owner::Entity(_)) && solid.holds(position);
            solid.owner != Owner::Entity(entity.id) && !is_what_blew_up
        };
        [entity.center(), entity.eye()]
            .into_iter()
            .any(|to| self.nav.layout.first_between(position, to, shelters).is_none())
    }

    /// The direction that an entity goes in when it is thrown along `away`.
    pub(crate) fn thrown(&self, index: usize, away: Vec3) -> Vec3 {
        if self.entities[index].person().is_some() { away.with_y(away.y.max(LOFT)).normalize() } else { away }
    }
}
