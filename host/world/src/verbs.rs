//! What a person's controls do besides walking and firing: sprinting, crouching and abilities. Clients predict it.

use glam::Vec3;
use rapier3d::prelude::Ray;
use runhost_artifact::hint;
use runhost_model::kinds::Kinds;
use runhost_model::kinds::MOVEMENT;
use runhost_model::{Controls, EntityId, OwnMotion, Property, Verbs, bounds};
use serde::{Deserialize, Serialize};

use crate::{Class, DT, Entity, Event, Refused, Touched, World, math};

/// Of its height upright. A capsule needs its own width and a step, so it is never less than that.
const CROUCHING_SHARE: f32 = 0.66;

/// Each mask has a bit for each of the manifest's abilities.
#[derive(Serialize, Deserialize)]
pub(crate) struct Abilities {
    /// The keys that were down in the last step.
    down: u16,
    /// Those of them whose press was taken, and that have not been released.
    active: u16,
    forbidden: u16,
    /// For each that has been pressed: the step of that, and the first in which it can be pressed again.
    presses: Option<Box<[(u32, u32); bounds::ABILITIES]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AbilityUse {
    pub pawn: EntityId,
    /// Its place in the kinds' abilities.
    pub ability: usize,
    pub pressed: bool,
    pub held_seconds: f32,
    pub eye: Vec3,
    pub point: Vec3,
    /// What is there, with its normal.
    pub hit: Option<(Touched, Vec3)>,
}

fn bits(mask: u16) -> impl Iterator<Item = usize> {
    (0..bounds::ABILITIES).filter(move |bit| mask >> bit & 1 == 1)
}

fn all_of(kinds: &Kinds) -> u16 {
    ((1_u32 << kinds.abilities.len()) - 1) as u16
}

impl Abilities {
    /// A key that is down already has to come up first, or holding it through respawns would count as playing.
    pub fn at_spawn(kinds: &Kinds) -> Self {
        Self { down: all_of(kinds), active: 0, forbidden: 0, presses: None }
    }

    fn press_of(&self, ability: usize) -> (u32, u32) {
        self.presses.as_ref().map_or((0, 0), |presses| presses[ability])
    }

    fn blocked_in(&self, step: u32) -> u16 {
        let cooling = self.presses.iter().flat_map(|presses| presses.iter().enumerate());
        cooling.filter(|(_, (_, ready_at))| step < *ready_at).fold(self.forbidden, |mask, (bit, _)| mask | 1 << bit)
    }

    /// As a state tells of them. What is blocked stays so, since a state doesn't say for how long.
    pub fn as_told(own: &OwnMotion) -> Self {
        let presses = std::array::from_fn(|bit| (0, if own.abilities_blocked >> bit & 1 == 1 { u32::MAX } else { 0 }));
        Self { down: own.abilities_down, active: own.abilities_active, forbidden: 0, presses: Some(Box::new(presses)) }
    }
}

impl World {
    /// Its place in the kinds' abilities.
    pub fn ability_named(&self, name: &str) -> Result<usize, Refused> {
        let names = || self.kinds.abilities.iter().map(|ability| &ability.name);
        let found = names().position(|own| own == name);
        found.ok_or_else(|| format!("the manifest has no ability {name:?}; {}", hint(name, names())))
    }

    pub fn allow_ability(&mut self, pawn: EntityId, name: &str, allowed: bool) -> Result<(), Refused> {
        let bit = 1 << self.ability_named(name)?;
        let person = self.entity_mut(pawn)?.person_mut().filter(|person| person.mind.is_none());
        let abilities = &mut person.ok_or_else(|| format!("entity {pawn} is no player's pawn"))?.abilities;
        abilities.forbidden = if allowed { abilities.forbidden & !bit } else { abilities.forbidden | bit };
        Ok(())
    }

    /// For each ability: whether the pawn may use it, and the steps left of its cooldown.
    pub fn abilities_of(&self, pawn: &Entity) -> impl Iterator<Item = (bool, u32)> {
        let state = move |abilities: &Abilities, bit: usize| {
            (abilities.forbidden >> bit & 1 == 0, abilities.press_of(bit).1.saturating_sub(self.steps))
        };
        pawn.person()
            .into_iter()
            .flat_map(move |person| (0..self.kinds.abilities.len()).map(move |bit| state(&person.abilities, bit)))
    }

    /// Adds what a pawn's player must know of its verbs to predict them.
    pub fn tell_verbs(&self, pawn: &Entity, own: &mut OwnMotion) {
        let Some(person) = pawn.person() else { return };
        let abilities = &person.abilities;
        (own.abilities_down, own.abilities_active) = (abilities.down, abilities.active);
        own.abilities_blocked = abilities.blocked_in(self.steps + 1);
        own.use_progress = person.holding.map_or(0.0, |holding| holding.progress(self.steps));
    }

    pub(crate) fn use_verbs(&mut self) {
        if !self.in_use.verbs {
            return;
        }
        for index in 0..self.entities.len() {
            if self.entities[index].is_pawn() {
                self.use_abilities(index);
            }
        }
        for index in 0..self.entities.len() {
            self.hold_abilities(index);
            self.take_stance(index);
        }
    }

    fn use_abilities(&mut self, index: usize) {
        let (steps, known) = (self.steps, all_of(&self.kinds));
        let Some(person) = self.entities[index].person_mut() else { return };
        let (down, abilities) = (person.controls.verbs.abilities & known, &mut person.abilities);
        let went_down = down & !std::mem::replace(&mut abilities.down, down);
        let starting = if went_down == 0 { 0 } else { went_down & !abilities.blocked_in(steps) };
        let ending = abilities.active & (!down | abilities.forbidden);
        abilities.active = abilities.active & !ending | starting;
        for bit in bits(starting) {
            let cooldown = (self.kinds.abilities[bit].cooldown_s / DT).round() as u32;
            abilities.presses.get_or_insert_default()[bit] = (steps, steps + cooldown);
        }
        for (bit, pressed) in bits(ending).map(|bit| (bit, false)).chain(bits(starting).map(|bit| (bit, true))) {
            self.note_press(index, bit, pressed);
        }
        bits(starting).for_each(|bit| self.push_steered(index, self.kinds.abilities[bit].push));
    }

    fn note_press(&mut self, index: usize, ability: usize, pressed: bool) {
        let pawn = &self.entities[index];
        let Some(person) = pawn.person().filter(|_| self.live) else { return };
        let held_seconds = (self.steps - person.abilities.press_of(ability).0) as f32 * DT;
        self.presses.push(AbilityUse {
            pawn: pawn.id,
            ability,
            pressed,
            held_seconds,
            eye: pawn.eye(),
            point: pawn.eye(),
            hit: None,
        });
    }

    /// For a pawn that is leaving the world, so that each press has its release.
    pub(crate) fn release_abilities(&mut self, index: usize) {
        let active = self.entities[index].person().map_or(0, |person| person.abilities.active);
        bits(active).for_each(|bit| self.note_press(index, bit, false));
    }

    /// Tells the mission of this step's presses. They are aimed as shots are, after everything has moved.
    pub(crate) fn aim_presses(&mut self) {
        // A pawn's presses come together, and share one ray.
        let mut traced = None;
        for mut press in std::mem::take(&mut self.presses) {
            if let Some((pawn, person)) = self.get(press.pawn).and_then(|pawn| Some((pawn, pawn.person()?))) {
                let ray = Ray::new(pawn.eye(), math::direction(person.controls.yaw(), person.controls.pitch()));
                let reach = self.kinds.abilities[press.ability].reach;
                let farthest = self.kinds.abilities.iter().map(|ability| ability.reach).fold(0.0, f32::max);
                let is_target = |other: &Entity| other.id != pawn.id && Some(other.id) != pawn.parent;
                traced.take_if(|(id, _)| *id != pawn.id);
                let (_, hit) =
                    *traced.get_or_insert_with(|| (pawn.id, self.trace(&ray, farthest, person.lag, is_target)));
                let hit = hit.filter(|hit| hit.position.distance(ray.origin) <= reach);
                (press.eye, press.point) = (ray.origin, hit.map_or(ray.point_at(reach), |hit| hit.position));
                press.hit = hit.map(|hit| (self.touched_by(&ray, &hit), hit.normal + 0.0));
            }
            self.events.push(Event::Ability(press));
        }
    }

    fn push_steered(&mut self, index: usize, [right, up, ahead]: [f32; 3]) {
        let pawn = &self.entities[index];
        let car = pawn.parent.filter(|_| pawn.place() == Some(0)).and_then(|car| self.entities.index_of(car));
        if !pawn.is(Property::Frozen) {
            let steered = car.unwrap_or(index);
            self.shove(steered, self.entities[steered].whole_rotation() * Vec3::new(right, up, -ahead), None);
        }
    }

    fn hold_abilities(&mut self, index: usize) {
        let entity = &self.entities[index];
        let steerer = if entity.class() == Class::Car {
            entity.driver().and_then(|driver| self.get(driver))
        } else {
            Some(entity)
        };
        let active = steerer.and_then(Entity::person).map_or(0, |person| person.abilities.active);
        if std::mem::replace(&mut self.entities[index].holding, active) != active {
            self.refresh_properties(index);
        }
    }

    fn take_stance(&mut self, index: usize) {
        let entity = &mut self.entities[index];
        let (is_frozen, is_on_foot) = (entity.is(Property::Frozen), entity.parent.is_none());
        let Some(person) = entity.person_mut() else { return };
        if is_frozen {
            let verbs = Verbs { abilities: person.controls.verbs.abilities, ..Verbs::default() };
            person.controls = Controls { verbs, ..person.controls.held() };
        }
        let (Verbs { sprint, crouch, .. }, upright) = (person.controls.verbs, person.upright_half_height);
        let crouches = crouch && entity.is(Property::Crouch);
        match upright {
            None if crouches && is_on_foot => entity.crouch(),
            // Whoever is frozen keeps its stance.
            Some(upright) if !is_on_foot || !is_frozen && !crouches => {
                let (feet, half_size) = (entity.position, entity.half_size.with_y(upright));
                if !is_on_foot || self.has_room(feet, half_size, false) {
                    self.entities[index].stand_up();
                }
            }
            _ => {}
        }
        let entity = &mut self.entities[index];
        let factor = match (entity.is_crouching(), sprint) {
            // One who may crouch no longer can still get out from under a roof.
            (true, _) if entity.is(Property::Crouch) => entity.value(Property::Crouch),
            (false, true) => entity.value(Property::Sprint),
            _ => 1.0,
        };
        let speed = entity.value(Property::Speed) * factor;
        entity.person_mut().into_iter().for_each(|person| person.speed = speed);
    }
}

impl Entity {
    pub(crate) fn crouch(&mut self) {
        let upright = self.half_size.y;
        self.half_size.y = (upright * CROUCHING_SHARE).max(self.half_size.x + MOVEMENT.step_height / 2.0);
        self.person_mut().into_iter().for_each(|person| person.upright_half_height = Some(upright));
    }

    fn stand_up(&mut self) {
        let upright = self.person_mut().and_then(|person| person.upright_half_height.take());
        self.half_size.y = upright.unwrap_or(self.half_size.y);
    }
}
