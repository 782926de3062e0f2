use super::error::asked;
use super::host::movers;
use super::{Part, Prop, Quat, Result, Vec3};

/// What a part, or a prop with no mass, does by itself. The default stands still; add keyframes or a spin.
///
/// Offsets and rotations are counted from where the map has a part, or from where a prop was last placed.
///
/// # Example
///
/// ```no_run
/// # use runhost_sdk::prelude::*;
/// # fn example(run: &mut Run) -> Result {
/// // In `round_start`. They then move at no cost in fuel, and carry whoever stands on them.
/// run.part("lift").set_motion(Motion::back_and_forth(vec3(0.0, 6.0, 0.0), 3.0, 1.0))?;
/// run.part("turntable").set_motion(Motion::default().spinning(vec3(0.0, 0.5, 0.0)))?;
///
/// let swing = Motion::default().turn_to(Quat::from_yaw(1.5), 2.0).eased();
/// run.part("gate").set_motion(swing.about(run.marker("hinge")?))?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Motion(movers::Motion);

impl Default for Motion {
    fn default() -> Self {
        Self(movers::Motion {
            keyframes: Vec::new(),
            looped: false,
            eased: false,
            spin: Vec3::ZERO,
            pivot: None,
            head_start_seconds: 0.0,
        })
    }
}

impl Motion {
    /// To `offset` and back for good, taking `seconds` each way and waiting at both ends.
    pub fn back_and_forth(offset: Vec3, seconds: f32, wait_seconds: f32) -> Self {
        Self::default()
            .move_to(offset, seconds)
            .wait(wait_seconds)
            .move_to(Vec3::ZERO, seconds)
            .wait(wait_seconds)
            .eased()
            .looped()
    }

    /// Adds a keyframe, `seconds` after the last. It turns the short way round.
    pub fn then(mut self, offset: Vec3, rotation: Quat, seconds: f32) -> Self {
        self.0.keyframes.push(movers::Keyframe { seconds, offset, rotation });
        self
    }

    /// Adds a keyframe at this offset, with the last one's rotation.
    pub fn move_to(self, offset: Vec3, seconds: f32) -> Self {
        let (_, rotation) = self.end();
        self.then(offset, rotation, seconds)
    }

    /// Adds a keyframe with this rotation, at the last one's offset.
    pub fn turn_to(self, rotation: Quat, seconds: f32) -> Self {
        let (offset, _) = self.end();
        self.then(offset, rotation, seconds)
    }

    /// Stays at the last keyframe for this long.
    pub fn wait(self, seconds: f32) -> Self {
        let (offset, rotation) = self.end();
        self.then(offset, rotation, seconds)
    }

    /// After the last keyframe it heads for the first again.
    pub fn looped(self) -> Self {
        Self(movers::Motion { looped: true, ..self.0 })
    }

    /// It slows down into each keyframe.
    pub fn eased(self) -> Self {
        Self(movers::Motion { eased: true, ..self.0 })
    }

    /// A steady turning: its axis, as long as its radians a second.
    pub fn spinning(self, spin: Vec3) -> Self {
        Self(movers::Motion { spin, ..self.0 })
    }

    /// The point of the world that it turns about, such as a hinge, instead of its middle.
    pub fn about(self, pivot: impl Into<Vec3>) -> Self {
        Self(movers::Motion { pivot: Some(pivot.into()), ..self.0 })
    }

    /// It jumps to where it would be after this long, which puts several movers out of step.
    pub fn head_start(self, seconds: f32) -> Self {
        Self(movers::Motion { head_start_seconds: seconds, ..self.0 })
    }

    fn end(&self) -> (Vec3, Quat) {
        self.0.keyframes.last().map_or((Vec3::ZERO, Quat::IDENTITY), |last| (last.offset, last.rotation))
    }
}

#[track_caller]
fn set_motion(mover: movers::Mover, motion: Option<Motion>) -> Result {
    asked(movers::set_motion(&mover, motion.as_ref().map(|motion| &motion.0)))
}

impl Part<'_> {
    /// Starts a motion in place of the last, or with `None` stops it where it is.
    #[track_caller]
    pub fn set_motion(self, motion: impl Into<Option<Motion>>) -> Result {
        set_motion(movers::Mover::Part(self.0.to_owned()), motion.into())
    }

    /// Whether it has a motion or a slide that isn't over.
    pub fn is_moving(self) -> bool {
        movers::is_moving(&movers::Mover::Part(self.0.to_owned())) == Ok(true)
    }
}

impl Prop {
    /// Starts a motion in place of the last, or with `None` stops it where it is.
    #[track_caller]
    pub fn set_motion(self, motion: impl Into<Option<Motion>>) -> Result {
        set_motion(movers::Mover::Prop(self.0.0), motion.into())
    }

    /// Whether it has a motion that isn't over.
    pub fn is_moving(self) -> bool {
        movers::is_moving(&movers::Mover::Prop(self.0.0)) == Ok(true)
    }
}
