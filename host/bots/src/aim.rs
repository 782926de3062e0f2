//! Whom a bot shoots at, and when it holds its fire.

use glam::Vec3;
use runhost_protocol::{Entity, Verb};

use crate::{Bot, Sight};

/// From seeing an enemy to firing.
const REACTION_TICKS: u32 = 18;
/// The widest miss, in radians: enough that a person can beat a bot.
const WOBBLE: f32 = 0.03;
/// Beyond this a bot would hardly hit.
const FARTHEST_M: f32 = 45.0;
/// How many enemies it looks for a line to.
const MOST_LOOKS: usize = 4;

impl Bot {
    /// Where to look, and whether to fire.
    pub(crate) fn aim(&mut self, sight: &Sight<'_>, own: &Entity) -> Option<(Vec3, bool)> {
        let kinds = &sight.scene.kinds;
        let kind = kinds.people.get(&*own.traits.kind)?;
        let range = kinds.weapons.get(kind.weapon.as_ref()?)?.range.min(FARTHEST_M);
        let eye = Vec3::from(own.position) + Vec3::Y * kind.size[1] * sight.scene.movement.eye_share;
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
        let mut enemies: Vec<_> =
            living().filter(|entity| is_enemy(entity)).map(|enemy| (enemy.id, center(enemy) - eye)).collect();
        enemies.retain(|(_, line)| line.length() < range);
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
        let fire = now.saturating_sub(since) >= REACTION_TICKS && living().find(is_friend).is_none();
        let wobble = Vec3::new(self.random_signed(), self.random_signed() * 0.5, self.random_signed()) * WOBBLE;
        Some((way + wobble, fire))
    }
}
