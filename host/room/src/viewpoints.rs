//! Where each player's camera may be when it shows a state, and how large others are on its screen.
//!
//! The figures are those of the play page's cameras. A client with a longer boom sees opponents appear late.

use glam::{Mat3, Vec3};
use runhost_protocol::kinds::MOVEMENT;
use runhost_protocol::show::{Camera, LastingContent};
use runhost_protocol::{Property, SeatIndex, TICKS_PER_STATE};
use runhost_world::{Class, DT, Entity, Lead, Outline, Sightlines, Viewpoint};

use crate::game::Game;
use crate::show::{CAMERA, CUTSCENE};

const ON_FOOT_BOOM_M: f32 = 3.7;
const ABOVE_ROOF_M: f32 = 0.9;
/// An upright phone stands this many times as far back from what the mission frames.
const STEP_BACK: f32 = 2.0;
const TILT_SHARES: [f32; 4] = [1.0, 0.66, 0.33, 0.0];
/// A client says how far behind it is. One that says more than half a second gains no more by it.
const MOST_LAG_TICKS: u32 = 30;
/// More than any car's, in any direction, short of a crash.
const CAR_ACCELERATION: f32 = 25.0;
/// A camera keeps this far off the ground.
const GROUND_GAP_M: f32 = 0.15;
/// Arms reach past a body. A model is scaled to its height, but bobs as it walks.
const BODY_MARGIN_M: f32 = 0.1;
const HEAD_MARGIN_M: f32 = 0.03;
/// Of a person's height.
const HEAD_SHARE: f32 = 0.12;

/// A camera that the map doesn't stop.
pub(crate) struct SeesEverything;

impl Game {
    /// Adds none for a seat that has nobody to look through.
    pub fn add_viewpoints(
        &self,
        seat: SeatIndex,
        lines: &Sightlines<'_>,
        viewpoints: &mut Vec<Viewpoint>,
    ) -> Result<(), SeesEverything> {
        let camera = match self.shown_to(seat, CUTSCENE).or_else(|| self.shown_to(seat, CAMERA)) {
            Some(LastingContent::Camera { camera }) => Some(*camera),
            Some(_) => return Err(SeesEverything),
            None => None,
        };
        let watched = self.watched_by(seat);
        let subject = watched
            .or(self.pawn_of(seat))
            .map(|person| person.parent.and_then(|car| self.world.get(car)).unwrap_or(person));
        // Nobody predicts whom it watches.
        let lag = if watched.is_some() { 0 } else { self.players[seat.index()].link.lag.min(MOST_LAG_TICKS) };
        let mut add = |viewpoint: Viewpoint| viewpoints.extend((!viewpoints.contains(&viewpoint)).then_some(viewpoint));
        let fixed = |head| Viewpoint { head, boom: 0.0, lead: Lead::default(), rise: 0.0, drop: 0.0 };
        match camera {
            Some(Camera::Fixed { position, .. }) => add(fixed(position.into())),
            Some(Camera::Following { entity, offset }) => {
                for (center, boom) in
                    self.world.get(entity).into_iter().flat_map(|it| [1.0, STEP_BACK].map(|boom| (it.center(), boom)))
                {
                    add(fixed(lines.stop_at_wall(center, center + Vec3::from(offset) * boom)));
                }
            }
            _ => {}
        }
        let Some(subject) = subject else { return Ok(()) };
        let usual = usual_viewpoint(subject, lag.max(TICKS_PER_STATE) as f32 * DT, lines);
        let (from_the_eyes, is_driving) = (Viewpoint { boom: 0.0, ..usual }, subject.class() == Class::Car);
        add(match camera {
            // Over the bonnet, which is off the head by less than a third of the usual boom.
            Some(Camera::FirstPerson) if is_driving => {
                Viewpoint { lead: Lead { metres: usual.boom / 3.0, ..usual.lead }, ..from_the_eyes }
            }
            Some(Camera::FirstPerson) if subject.is_dead() => usual,
            Some(Camera::OverShoulder { distance }) => {
                Viewpoint { boom: if is_driving { distance.max(usual.boom) } else { distance }, ..usual }
            }
            Some(Camera::Tracking { .. }) => Viewpoint { boom: usual.boom * STEP_BACK, ..usual },
            Some(Camera::Following { entity, .. }) if self.world.get(entity).is_none() => usual,
            Some(_) => from_the_eyes,
            None => usual,
        });
        if let Some(Camera::Above { distance, tilt, yaw }) = camera {
            for boom in [distance, distance * STEP_BACK] {
                let at = |share: f32| {
                    usual.head + Mat3::from_rotation_y(yaw) * Mat3::from_rotation_x(tilt * share) * Vec3::Y * boom
                };
                // It looks down more steeply while a wall is in the way, and cuts a roof away.
                let head = TILT_SHARES.map(at).into_iter().find(|head| lines.is_clear([usual.head, *head]));
                add(Viewpoint { head: head.ok_or(SeesEverything)?, drop: 0.0, ..from_the_eyes });
            }
        }
        Ok(())
    }

    /// `scale` is what the mission draws it at.
    pub fn outline_of(&self, entity: &Entity, looks: Option<&str>, scale: f32) -> Outline {
        let kinds = &self.package.manifest.kinds;
        let size_of = |kind: &str| {
            let [person, car, prop] = [
                kinds.people.get(kind).map(|it| it.size),
                kinds.cars.get(kind).map(|it| it.size),
                kinds.props.get(kind).map(|it| it.size),
            ];
            person.or(car).or(prop).map_or(Vec3::ZERO, |size| Vec3::from(size) / 2.0)
        };
        let (own, disguise) = (entity.half_size(), looks.or(entity.disguise().map(|kind| &**kind)));
        let half = disguise.map_or(own, |kind| size_of(kind).max(own)) * scale.max(1.0);
        let (radius, above, below) = if entity.class() == Class::Person {
            let radius = if disguise.is_some() { half.with_y(0.0).length() } else { half.x };
            // The dead lie down.
            (if entity.is_dead() { half.y * 2.0 } else { radius }, half.y * 2.0 - own.y, own.y)
        } else {
            let turned = Mat3::from_quat(entity.whole_rotation()).abs() * half;
            (turned.with_y(0.0).length(), turned.y, turned.y)
        };
        let has_a_head = entity.class() == Class::Person && disguise.is_none();
        Outline {
            center: entity.center(),
            radius: radius + BODY_MARGIN_M,
            above: above + HEAD_MARGIN_M,
            shoulders: above + HEAD_MARGIN_M - if has_a_head { half.y * 2.0 * HEAD_SHARE } else { 0.0 },
            below: below - GROUND_GAP_M.min(below),
        }
    }
}

/// Behind a person or its car, which its player shows `seconds` on from the state.
fn usual_viewpoint(subject: &Entity, seconds: f32, lines: &Sightlines<'_>) -> Viewpoint {
    let (half, is_car) = (subject.half_size(), subject.class() == Class::Car);
    let over_center = if is_car { half.y + ABOVE_ROOF_M } else { half.y * 0.96 };
    let (top_speed, acceleration) = if is_car {
        (f32::INFINITY, CAR_ACCELERATION)
    } else {
        (subject.value(Property::Speed) * subject.value(Property::Sprint), MOVEMENT.ground_acceleration)
    };
    let head = subject.center() + Vec3::Y * over_center;
    let upwards = subject.value(Property::JumpSpeed).max(subject.velocity.y);
    let gravity = if is_car { MOVEMENT.gravity } else { MOVEMENT.person_gravity };
    let rising_s = seconds.min(upwards / gravity);
    // One who crouches may stand up.
    let standing_up = if subject.is_crouching() { half.y } else { 0.0 };
    Viewpoint {
        head: if is_car { lines.stop_at_wall(subject.center(), head) } else { head },
        boom: if is_car { half.z * 2.5 + 2.0 } else { ON_FOOT_BOOM_M },
        lead: Lead { seconds, velocity: subject.velocity, top_speed, acceleration, metres: 0.0 },
        rise: (upwards - gravity * rising_s / 2.0) * rising_s + standing_up,
        drop: over_center + half.y - GROUND_GAP_M,
    }
}
