//! The weapons that a person carries, and their ammunition.

use std::sync::Arc;

use runhost_model::kinds::{Kinds, PersonKind, Weapon};
use runhost_model::saving::as_json;
use runhost_model::{CarriedWeapon, EntityId, bounds};
use serde::{Deserialize, Serialize};

use crate::commands::named;
use crate::{Class, DT, Entity, Refused, World};

/// One of the manifest's weapons.
#[derive(Serialize, Deserialize)]
pub(crate) struct Armament {
    /// Its place among them.
    pub index: usize,
    pub name: Arc<str>,
    #[serde(with = "as_json")]
    pub weapon: Weapon,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Arsenal {
    carried: Vec<Carried>,
    selected: usize,
    /// The step in which the reloading that is under way ends.
    reloaded_at: Option<u32>,
    /// It is more than a client can tell from the person's kind.
    is_news: bool,
}

#[derive(Serialize, Deserialize)]
struct Carried {
    armament: Arc<Armament>,
    loaded: u32,
    spare: Option<u32>,
}

impl Armament {
    pub fn named(kinds: &Kinds, name: &str) -> Result<Arc<Self>, Refused> {
        let weapon = named(&kinds.weapons, "weapon", name)?.clone();
        let index = kinds.weapons.keys().take_while(|other| *other != name).count();
        Ok(Arc::new(Self { index, name: name.into(), weapon }))
    }
}

impl Carried {
    fn full(armament: Arc<Armament>) -> Self {
        Self { loaded: armament.weapon.magazine, spare: armament.weapon.ammo, armament }
    }

    fn is_empty(&self) -> bool {
        self.armament.weapon.magazine > 0 && self.loaded == 0
    }

    /// What a reloading would add.
    fn refill(&self) -> u32 {
        (self.armament.weapon.magazine - self.loaded).min(self.spare.unwrap_or(u32::MAX))
    }
}

impl Arsenal {
    pub fn of_kind(kinds: &Kinds, kind: &PersonKind) -> Result<Self, Refused> {
        let names = kind.weapon.iter().chain(&kind.other_weapons);
        let carried = names.map(|name| Armament::named(kinds, name).map(Carried::full)).collect::<Result<_, _>>()?;
        let arsenal = Self { carried, ..Self::default() };
        Ok(Self { is_news: arsenal.needs_handling(), ..arsenal })
    }

    fn needs_handling(&self) -> bool {
        self.carried.len() > 1 || self.carried.iter().any(|carried| carried.armament.weapon.magazine > 0)
    }

    pub fn in_hand(&self) -> Option<&Arc<Armament>> {
        self.carried.get(self.selected).map(|carried| &carried.armament)
    }

    /// False if there is no round to fire.
    pub fn spend_round(&mut self) -> bool {
        let ready =
            self.carried.get_mut(self.selected).filter(|carried| self.reloaded_at.is_none() && !carried.is_empty());
        ready.map(|carried| carried.loaded = carried.loaded.saturating_sub(1)).is_some()
    }

    fn select(&mut self, slot: usize) {
        if slot < self.carried.len() && std::mem::replace(&mut self.selected, slot) != slot {
            self.reloaded_at = None;
        }
    }

    /// An empty magazine is reloaded unasked.
    fn reload(&mut self, is_asked: bool, step: u32) {
        let Some(carried) = self.carried.get_mut(self.selected) else { return };
        let refill = carried.refill();
        if self.reloaded_at.is_none() && refill > 0 && (is_asked || carried.is_empty()) {
            self.reloaded_at = Some(step + (carried.armament.weapon.reload_s / DT).round() as u32);
        }
        if self.reloaded_at.take_if(|due| *due <= step).is_some() {
            (carried.loaded, carried.spare) = (carried.loaded + refill, carried.spare.map(|spare| spare - refill));
        }
    }

    fn slot_of(&self, name: &str) -> Option<usize> {
        self.carried.iter().position(|carried| *carried.armament.name == *name)
    }
}

impl Entity {
    /// Each with whether it is in hand.
    pub fn weapons(&self) -> impl Iterator<Item = (CarriedWeapon, bool)> {
        self.person().into_iter().flat_map(|person| {
            person.arsenal.carried.iter().enumerate().map(|(slot, Carried { armament, loaded, spare })| {
                let loaded = (armament.weapon.magazine > 0).then_some(*loaded);
                (
                    CarriedWeapon { name: armament.name.to_string(), loaded, spare: *spare },
                    slot == person.arsenal.selected,
                )
            })
        })
    }

    /// If not, it has the one weapon of its kind, with endless ammunition.
    pub fn has_own_weapons(&self) -> bool {
        self.person().is_some_and(|person| person.arsenal.is_news)
    }

    pub fn weapon_in_hand(&self) -> Option<&Arc<str>> {
        Some(&self.person()?.arsenal.in_hand()?.name)
    }

    pub fn reloaded_at_step(&self) -> Option<u32> {
        self.person()?.arsenal.reloaded_at
    }
}

impl World {
    /// In place of all that it carries.
    pub fn set_weapon(&mut self, id: EntityId, weapon: Option<&str>) -> Result<(), Refused> {
        self.entities.find_of(id, Class::Person)?;
        let armament = weapon.map(|name| Armament::named(&self.kinds, name)).transpose()?;
        self.change_arsenal(id, |arsenal| {
            *arsenal = Arsenal { carried: armament.map(Carried::full).into_iter().collect(), ..Arsenal::default() };
            Ok(())
        })
    }

    pub fn give_weapon(&mut self, id: EntityId, name: &str) -> Result<(), Refused> {
        let full = Carried::full(Armament::named(&self.kinds, name)?);
        self.change_arsenal(id, |arsenal| {
            match arsenal.slot_of(name) {
                Some(slot) => arsenal.carried[slot] = full,
                None if arsenal.carried.len() < bounds::WEAPONS_CARRIED => arsenal.carried.push(full),
                None => {
                    return Err(format!(
                        "a person carries at most {} weapons; take one first",
                        bounds::WEAPONS_CARRIED
                    ));
                }
            }
            Ok(())
        })
    }

    pub fn take_weapon(&mut self, id: EntityId, name: &str) -> Result<(), Refused> {
        self.change_weapon(id, name, |arsenal, slot| {
            arsenal.carried.remove(slot);
            arsenal.reloaded_at.take_if(|_| slot == arsenal.selected);
            arsenal.selected -= usize::from(arsenal.selected > 0 && slot <= arsenal.selected);
            Ok(())
        })
    }

    pub fn select_weapon(&mut self, id: EntityId, name: &str) -> Result<(), Refused> {
        self.change_weapon(id, name, |arsenal, slot| {
            arsenal.select(slot);
            Ok(())
        })
    }

    pub fn set_ammo(&mut self, id: EntityId, name: &str, loaded: u32, spare: Option<u32>) -> Result<(), Refused> {
        self.change_weapon(id, name, |arsenal, slot| {
            let carried = &mut arsenal.carried[slot];
            match carried.armament.weapon.magazine {
                0 => return Err(format!("weapon {name:?} has no `magazine`, so it needs no ammunition")),
                magazine if loaded > magazine => {
                    return Err(format!("weapon {name:?} holds {magazine} rounds, not {loaded}"));
                }
                _ => (carried.loaded, carried.spare) = (loaded, spare),
            }
            Ok(())
        })
    }

    fn change_weapon(
        &mut self,
        id: EntityId,
        name: &str,
        change: impl FnOnce(&mut Arsenal, usize) -> Result<(), Refused>,
    ) -> Result<(), Refused> {
        named(&self.kinds.weapons, "weapon", name)?;
        self.change_arsenal(id, |arsenal| {
            let slot = arsenal.slot_of(name).ok_or_else(|| format!("person {id} doesn't carry {name:?}"))?;
            change(arsenal, slot)
        })
    }

    fn change_arsenal(
        &mut self,
        id: EntityId,
        change: impl FnOnce(&mut Arsenal) -> Result<(), Refused>,
    ) -> Result<(), Refused> {
        let index = self.entities.find_of(id, Class::Person)?;
        if let Some(person) = self.entities[index].person_mut() {
            change(&mut person.arsenal)?;
            person.arsenal.is_news = true;
        }
        self.note_arsenal(index);
        Ok(())
    }

    pub(crate) fn note_arsenal(&mut self, index: usize) {
        self.in_use.arsenals |= self.entities[index].person().is_some_and(|person| person.arsenal.needs_handling());
    }

    /// Switches and reloads.
    pub(crate) fn handle_weapons(&mut self) {
        if !self.in_use.arsenals {
            return;
        }
        for person in self.entities.iter_mut().filter_map(Entity::person_mut).filter(|person| person.died_at.is_none())
        {
            let (verbs, arsenal) = (person.controls.verbs, &mut person.arsenal);
            usize::from(verbs.weapon).checked_sub(1).into_iter().for_each(|slot| arsenal.select(slot));
            // The mission's people take the next weapon when one is spent.
            let is_spent = |carried: &Carried| carried.is_empty() && carried.refill() == 0;
            if person.mind.is_some() && arsenal.carried.get(arsenal.selected).is_some_and(is_spent) {
                arsenal.select(arsenal.carried.iter().position(|other| !is_spent(other)).unwrap_or(arsenal.selected));
            }
            arsenal.reload(verbs.reload, self.steps);
        }
    }
}
