//! Where a bot goes: wherever the markers say, and otherwise for a stroll.

use glam::Vec3;
use runhost_protocol::scene::Mode;
use runhost_protocol::socket::Marker;
use runhost_protocol::{Controls, Entity, Property, TICKS_PER_SECOND, TICKS_PER_STATE, Verb};
use runhost_world::math::{flat, rotation_of, wrap, yaw_of};
use runhost_world::{Driving, Fit, Placement, Traveller, speed_for_turn};

use crate::{Bot, Motion, Sight};

/// A driver leaves the car this near to something that must be done on foot.
const WALKING_DISTANCE_M: f32 = 14.0;
const STOPPING_SPEED: f32 = 4.0;
/// A driver uses an ability only within this many radians of its marker.
const LINED_UP: f32 = 0.3;

impl Bot {
    pub(crate) fn errand(&mut self, sight: &Sight<'_>, own: &Entity, marker: Option<&Marker>) -> Motion {
        let Some(marker) = marker else { return self.roam(sight, own) };
        let Some(advice) = &marker.advice else { return self.heed_verb(sight, own, marker) };
        let (place, target) = (sight.place_of(marker), marker.entity.and_then(|id| sight.entity(id)));
        let way = flat(place - Vec3::from(own.position));
        let bit = sight.scene.kinds.abilities.iter().position(|ability| Some(&ability.name) == advice.ability.as_ref());
        let reach = bit.map_or(0.0, |bit| sight.scene.kinds.abilities[bit].reach);
        let is_pointing = marker.verb == Verb::Use
            && way.length() < reach * 0.8
            && self.nav.can_see(sight.eye_of(own), place + Vec3::Y * 0.2);
        let mut motion = match (advice.towards.zip(target), self.driving(sight, own)) {
            _ if is_pointing => self.wait(own),
            (Some((goal, target)), driving) => self.dribble(sight, own, driving, target, goal.into()),
            (None, Some(driving)) if advice.straight => {
                Motion::Ride(self.pilot.charge(&driving, place, TICKS_PER_STATE))
            }
            (None, None) if advice.straight && own.traits.parent.is_none() => self.leap(sight, own, place, target),
            (None, _) => self.heed_verb(sight, own, marker),
        };
        let is_heading_there =
            self.driving(sight, own).is_none_or(|driving| wrap(yaw_of(way) - driving.at.yaw).abs() < LINED_UP);
        let wants =
            if marker.verb == Verb::Use { is_pointing } else { is_heading_there && way.length() > marker.radius };
        // A press acts once, so an ability that does nothing while it is held has to come up in between.
        let is_held = bit.is_some_and(|bit| {
            !sight.scene.kinds.abilities[bit].holding.is_empty() && sight.state.own.abilities_active >> bit & 1 == 1
        });
        let (Motion::Walk(_, controls) | Motion::Ride(controls)) = &mut motion;
        controls.verbs.abilities =
            bit.filter(|_| wants && (is_held || self.last.verbs.abilities == 0)).map_or(0, |bit| 1 << bit);
        motion
    }

    fn heed_verb(&mut self, sight: &Sight<'_>, own: &Entity, marker: &Marker) -> Motion {
        let target = marker.entity.and_then(|id| sight.entity(id));
        let (place, at) = (sight.place_of(marker), Vec3::from(own.position));
        let distance = flat(place - at).length();
        match marker.verb {
            Verb::Enter if marker.entity.is_some() && own.traits.parent == marker.entity => self.wait(own),
            Verb::Enter | Verb::Use => self.go_and_use(sight, own, place, target),
            Verb::Attack if distance < 12.0 && self.target.is_some() => self.wait(own),
            Verb::Hold if distance < marker.radius && own.traits.parent.is_none() => {
                let spot = self.stroll_near(sight, at, place, marker.radius * 0.6, 2);
                self.go(sight, own, spot, 0.0)
            }
            Verb::Hold if distance < marker.radius * 0.7 => self.wait(own),
            Verb::Reach | Verb::Attack | Verb::Hold => {
                let next = sight.hud.markers.iter().find(|other| other.verb == Verb::Reach && other.key != marker.key);
                let turn = next.map(|next| wrap(yaw_of(Vec3::from(next.position) - place) - yaw_of(place - at)));
                self.go(sight, own, place, turn.map_or(STOPPING_SPEED * 2.0, |turn| speed_for_turn(turn) + 4.0))
            }
        }
    }

    /// The first marker, unless there are places to hold: a team shares those out.
    pub(crate) fn choose_marker<'a>(&self, sight: &Sight<'a>, own: &Entity) -> Option<&'a Marker> {
        let holds: Vec<&Marker> = sight.hud.markers.iter().filter(|marker| marker.verb == Verb::Hold).collect();
        let is_senior = |other: &&&Entity| {
            other.traits.team == own.traits.team && other.traits.seat.is_some_and(|seat| seat < self.seat)
        };
        let share = sight.entities.iter().filter(is_senior).count().checked_rem(holds.len());
        share.map(|share| holds[share]).or(sight.hud.markers.first())
    }

    /// In a level it takes a car if one is near. Told nothing in a run, it keeps its seat or walks about.
    fn roam(&mut self, sight: &Sight<'_>, own: &Entity) -> Motion {
        let (at, is_level) = (Vec3::from(own.position), sight.scene.mission.mode == Mode::Level);
        if own.traits.parent.is_some() && !is_level {
            return self.wait(own);
        }
        let is_free_car = |car: &&&Entity| {
            sight.scene.kinds.cars.contains_key(&*car.traits.kind)
                && car.traits.health != Some(0)
                && at.distance(car.position.into()) < 25.0
                && sight.entities.iter().all(|rider| rider.traits.parent != Some(car.id))
        };
        let wants_car = is_level && own.traits.parent.is_none() && self.seat.0.is_multiple_of(2);
        if let Some(car) = sight.entities.iter().find(|car| wants_car && is_free_car(car)) {
            return self.go_and_use(sight, own, car.position.into(), Some(car));
        }
        let spot = self.stroll_near(sight, at, at, if is_level { 70.0 } else { 8.0 }, 15);
        self.go(sight, own, spot, STOPPING_SPEED * 2.0)
    }

    fn stroll_near(&mut self, sight: &Sight<'_>, at: Vec3, center: Vec3, radius: f32, seconds: u32) -> Vec3 {
        let now = sight.state.tick.0;
        let is_current = |&(spot, until): &(Vec3, u32)| {
            now < until && flat(spot - at).length() > (radius * 0.1).max(0.5) && spot.distance(center) < radius * 3.0
        };
        let stroll = self.stroll.filter(is_current).unwrap_or_else(|| {
            let [low, high] = self.nav.terrain().map().geometry.bounds.map(Vec3::from);
            let spot = center + Vec3::new(self.random_signed(), 0.0, self.random_signed()) * radius;
            (spot.max(low).min(high), now + seconds * TICKS_PER_SECOND)
        });
        self.stroll.insert(stroll).0
    }

    fn go_and_use(&mut self, sight: &Sight<'_>, own: &Entity, place: Vec3, target: Option<&Entity>) -> Motion {
        let distance = flat(place - Vec3::from(own.position)).length();
        if let Some(car) = own.traits.parent {
            let has_driver =
                sight.entities.iter().any(|rider| rider.traits.parent == Some(car) && rider.traits.place == Some(0));
            if has_driver && distance > WALKING_DISTANCE_M {
                return self.go(sight, own, place, STOPPING_SPEED);
            }
            let interact = Vec3::from(sight.state.own.velocity).length() < 2.0;
            return Motion::Ride(Controls { interact, ..Controls::default().held() });
        }
        let offered = sight.usable.filter(|usable| target.is_some_and(|target| target.id == usable.entity));
        if offered.is_some_and(|usable| usable.hold_s > 0.0) {
            self.pilot.rest();
            return Motion::Walk(Vec3::ZERO, Controls { interact: true, ..Controls::default() });
        }
        let car = target.and_then(|target| sight.scene.kinds.cars.get(&*target.traits.kind));
        let interact = offered.is_some()
            || distance < sight.scene.movement.use_reach - 0.2 + car.map_or(0.0, |car| car.size[2] / 2.0);
        match self.go(sight, own, place, 0.0) {
            Motion::Walk(way, controls) => Motion::Walk(way, Controls { interact, ..controls }),
            riding => riding,
        }
    }

    pub(crate) fn go(&mut self, sight: &Sight<'_>, own: &Entity, place: Vec3, end_speed: f32) -> Motion {
        if let Some(driving) = self.driving(sight, own) {
            let speeds = [driving.car.speed * self.daring, end_speed * self.daring];
            return Motion::Ride(self.pilot.drive(&mut self.nav, &driving, place, speeds, TICKS_PER_STATE));
        }
        let kind = sight.scene.kinds.people.get(&*own.traits.kind);
        let Some(kind) = kind.filter(|_| own.traits.parent.is_none() && sight.property(own, Property::Frozen) == 0.0)
        else {
            return self.wait(own);
        };
        let person =
            Traveller { id: own.id, fit: Fit::person(kind.size), speed: sight.speed_of(own, self.last.verbs.sprint) };
        let (way, jump) = self.pilot.walk(&mut self.nav, &person, own.position.into(), place, TICKS_PER_STATE);
        Motion::Walk(way, Controls { jump, ..Controls::default() })
    }

    fn driving(&self, sight: &Sight<'_>, own: &Entity) -> Option<Driving> {
        let car = sight.entity(own.traits.parent.filter(|_| own.traits.place == Some(0))?)?;
        let (kind, rotation) = (sight.scene.kinds.cars.get(&*car.traits.kind)?, rotation_of(car.rotation));
        let position = Vec3::from(car.position) - Vec3::Y * (kind.size[1] / 2.0 + sight.scene.movement.ride_height);
        Some(Driving {
            at: Placement { position, yaw: car.rotation[0] },
            speed: Vec3::from(sight.state.own.velocity).dot(rotation * Vec3::NEG_Z),
            car: Traveller { id: car.id, fit: Fit::car(kind.size), speed: sight.property(car, Property::TopSpeed) },
            overturned: (rotation * Vec3::Y).y < 0.5,
        })
    }

    fn wait(&mut self, own: &Entity) -> Motion {
        self.pilot.rest();
        Motion::Ride(Controls { brake: own.traits.place == Some(0), ..Controls::default() })
    }
}
