//! Whom a bot shoots at, and when it holds its fire.

use glam::Vec3;
use runhost_protocol::kinds::Weapon;
use runhost_protocol::{CarriedWeapon, Entity, Verb};

use crate::{Bot, Sight};

/// From seeing an enemy to firing.
const REACTION_TICKS: u32 = 18;
/// The widest miss, in radians: enough that a person can beat a bot.
const WOBBLE: f32 = 0.03;
/// Beyond this a bot would hardly hit.
const FARTHEST_M: f32 = 45.0;
/// How many enemies it looks for a line to.
const MOST_LOOKS: usize = 4;
/// With a weapon that is swung, it goes after an enemy that is this near.
const CHASING_M: f32 = 25.0;
/// It sees through a disguise that moves faster than this, or is this near.
const TELLTALE_SPEED: f32 = 0.5;
const TELLTALE_M: f32 = 3.0;

impl Sight<'_> {
    fn weapon_of(&self, own: &Entity) -> Option<&Weapon> {
        let kinds = &self.scene.kinds;
        let name = match &self.gear.weapons {
            Some(carried) => &carried.get(self.gear.selected as usize)?.name,
            None => kinds.people.get(&*own.traits.kind)?.weapon.as_ref()?,
        };
        kinds.weapons.get(name)
    }

    /// From 1, when the one in hand is spent; else 0.
    pub(crate) fn weapon_to_take(&self) -> u8 {
        let is_spent = |weapon: &CarriedWeapon| (weapon.loaded, weapon.spare) == (Some(0), Some(0));
        let carried =
            self.gear.weapons.as_ref().filter(|carried| carried.get(self.gear.selected as usize).is_some_and(is_spent));
        carried.and_then(|carried| carried.iter().position(|other| !is_spent(other))).map_or(0, |slot| slot as u8 + 1)
    }
}

impl Bot {
    /// Where the enemy is that it must get up to.
    pub(crate) fn quarry(&self, sight: &Sight<'_>, own: &Entity) -> Option<Vec3> {
        let (target, _) = self.target.filter(|_| sight.weapon_of(own).is_some_and(|weapon| weapon.arc > 0.0))?;
        Some(sight.entity(target)?.position.into())
    }

    /// Where to look, and whether to fire.
    pub(crate) fn aim(&mut self, sight: &Sight<'_>, own: &Entity) -> Option<(Vec3, bool)> {
        let kinds = &sight.scene.kinds;
        let (weapon, eye) = (sight.weapon_of(own)?, sight.eye_of(own));
        let range = weapon.range.min(FARTHEST_M);
        let center = |entity: &Entity| {
            let entity = entity.traits.parent.and_then(|car| sight.entity(car)).unwrap_or(entity);
            Vec3::from(entity.position)
                + Vec3::Y * kinds.people.get(&*entity.traits.kind).map_or(0.0, |kind| kind.size[1] * 0.6)
        };
        let is_enemy = |entity: &Entity| {
            let is_marked = sight.hud.markers.iter().any(|m| m.verb == Verb::Attack && m.entity == Some(entity.id));
            let other_side =
                entity.traits.hostile || entity.traits.team.is_some_and(|team| Some(team) != own.traits.team);
            is_marked || other_side && kinds.people.contains_key(&*entity.traits.kind)
        };
        let living =
            || sight.entities.iter().copied().filter(|entity| entity.traits.health.is_some_and(|health| health > 0));
        let is_noticed = |enemy: &&Entity| {
            enemy.traits.disguise.is_none()
                || self.target.is_some_and(|(known, _)| known == enemy.id)
                || self.motion_of(enemy).0.length() > TELLTALE_SPEED
                || center(enemy).distance(eye) < TELLTALE_M
        };
        let enemies = living().filter(|entity| is_enemy(entity)).filter(is_noticed);
        let mut enemies: Vec<_> = enemies.map(|enemy| (enemy.id, center(enemy) - eye)).collect();
        enemies.retain(|(_, line)| line.length() < if weapon.arc > 0.0 { CHASING_M } else { range });
        enemies.sort_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
        let seen = enemies.into_iter().take(MOST_LOOKS).find(|(_, line)| self.nav.can_see(eye, eye + *line));
        let now = sight.state.tick.0;
        self.target = seen.map(|(id, _)| self.target.filter(|(old, _)| *old == id).unwrap_or((id, now)));
        let ((_, line), (_, since)) = seen.zip(self.target)?;

        let way = line.normalize_or_zero();
        let is_in_the_way = |friend: &Entity| {
            let to_friend = center(friend) - eye;
            let (along, width) =
                (to_friend.dot(way), kinds.cars.get(&*friend.traits.kind).map_or(0.9, |car| car.size[2] * 0.6));
            along > 0.0 && along < range && (to_friend - way * along).length() < width + along * WOBBLE
        };
        let is_friend = |other: &&Entity| {
            let is_own = other.id == own.id || Some(other.id) == own.traits.parent || other.traits.parent.is_some();
            let is_ridden_by_enemy = || living().any(|rider| rider.traits.parent == Some(other.id) && is_enemy(rider));
            !is_own && !is_enemy(other) && is_in_the_way(other) && !is_ridden_by_enemy()
        };
        let is_in_range = (weapon.blast..range).contains(&line.length());
        let fire = now.saturating_sub(since) >= REACTION_TICKS && is_in_range && living().find(is_friend).is_none();
        let wobble = Vec3::new(self.random_signed(), self.random_signed() * 0.5, self.random_signed()) * WOBBLE;
        Some((way + wobble, fire))
    }
}
