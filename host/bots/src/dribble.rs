//! Driving a loose thing towards a place, by running into it from behind.

use glam::Vec3;
use runhost_protocol::{Controls, Entity, Property, TICKS_PER_STATE};
use runhost_world::Driving;
use runhost_world::math::flat;

use crate::{Bot, Motion, Sight};

/// It meets a rolling thing where that will be, but looks no further ahead than this.
const LONGEST_LEAD_S: f32 = 0.9;
/// The run-up is this share of the distance when it comes from the side, and no longer than this.
const RUN_UP_SHARE: f32 = 0.6;
const LONGEST_RUN_UP_M: f32 = 9.0;
const BERTH_M: f32 = 2.2;
/// From further astray than this, any knock does more harm than good.
const WRONG_SIDE: f32 = 1.4;
/// It jumps for what it is about to pass under.
const JUMPING_LEAD_S: f32 = 0.35;
const HIGHEST_JUMP_M: f32 = 4.0;

impl Bot {
    pub(crate) fn dribble(
        &mut self,
        sight: &Sight<'_>,
        own: &Entity,
        driving: Option<Driving>,
        thing: &Entity,
        goal: Vec3,
    ) -> Motion {
        let (at, now) = (Vec3::from(own.position), Vec3::from(thing.position));
        let radius = sight.scene.kinds.props.get(&*thing.traits.kind).map_or(1.0, |kind| kind.size[0] / 2.0);
        let speed = driving
            .as_ref()
            .map_or_else(|| sight.property(own, Property::Speed), |driving| driving.speed.abs())
            .max(5.0);
        let ahead = now + flat(self.motion_of(thing).0) * (at.distance(now) / speed).min(LONGEST_LEAD_S);
        let meeting = self.nav.first_between(now, ahead).map_or(ahead, |(wall, _)| wall.move_towards(now, radius));

        let (wanted, way) = (flat(goal - meeting).normalize_or_zero(), flat(meeting - at));
        // From 0, when it is right behind the thing, to 2, when it is between that and the goal.
        let astray = 1.0 - way.normalize_or_zero().dot(wanted);
        let run_up = (way.length() * RUN_UP_SHARE * astray).min(LONGEST_RUN_UP_M);
        let side = wanted.cross(Vec3::Y) * -way.dot(wanted.cross(Vec3::Y)).signum();
        // From the wrong side its line must pass the thing, or it would knock that the wrong way.
        let berth =
            (astray - 0.8).clamp(0.0, 1.0) * (radius + BERTH_M) * (1.0 + (radius + run_up) / way.length().max(radius));
        let behind = meeting - wanted * (radius * 0.8 + run_up) + side * berth;
        // Against a wall there is no room behind it, and any knock gets it away from there.
        let has_room = self.nav.can_see(meeting, behind.move_towards(meeting, -radius));
        let aim = if has_room || astray > WRONG_SIDE { behind } else { meeting };
        let Some(driving) = driving else {
            return Motion::Walk(flat(aim - at).normalize_or_zero(), Controls::default());
        };
        let mut controls = self.pilot.charge(&driving, aim, TICKS_PER_STATE);
        let is_overhead = (radius + 1.0..HIGHEST_JUMP_M).contains(&(now.y - driving.at.position.y));
        controls.jump |= is_overhead && flat(now - at).length() < radius + speed * JUMPING_LEAD_S;
        Motion::Ride(controls)
    }
}
