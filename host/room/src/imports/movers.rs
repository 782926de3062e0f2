use runhost_protocol::{EntityId, Keyframe, Mover};
use runhost_sandbox::wit::movers;
use runhost_world::Course;

use super::{Answer, rotation, seconds, vector};
use crate::game::{Game, ticks_in};

/// About what a motion takes as JSON, and each of its keyframes.
const MOTION_BYTES: u64 = 250;
const KEYFRAME_BYTES: u64 = 100;

fn mover_of(mover: &movers::Mover) -> (Mover, &str) {
    match mover {
        movers::Mover::Part(name) => (Mover::Part(name.clone()), name),
        movers::Mover::Prop(id) => (Mover::Prop(EntityId(*id)), ""),
    }
}

fn course_of(motion: movers::Motion) -> Answer<Course> {
    let keyframe = |key: movers::Keyframe| {
        Ok(Keyframe {
            steps: ticks_in(seconds(key.seconds)?),
            offset: vector(key.offset)?.into(),
            rotation: rotation(key.rotation)?.into(),
        })
    };
    Ok(Course {
        keyframes: motion.keyframes.into_iter().map(keyframe).collect::<Answer<_>>()?,
        looped: motion.looped,
        eased: motion.eased,
        spin: vector(motion.spin)?,
        pivot: motion.pivot.map(vector).transpose()?,
        head_start_steps: ticks_in(seconds(motion.head_start_seconds)?),
    })
}

impl movers::Host for Game {
    fn set_motion(&mut self, mover: movers::Mover, motion: Option<movers::Motion>) -> Answer {
        let ((mover, name), keyframes) =
            (mover_of(&mover), motion.as_ref().map_or(0, |motion| motion.keyframes.len()) as u64);
        self.serve(self.prices.body + keyframes * self.prices.item * 4, &[name], |game| {
            game.world.set_motion(&mover, motion.map(course_of).transpose()?)?;
            game.fuel_owed += game.sending_price(MOTION_BYTES + keyframes * KEYFRAME_BYTES, game.players.len());
            Ok(())
        })
    }

    fn is_moving(&mut self, mover: movers::Mover) -> Answer<bool> {
        let (mover, name) = mover_of(&mover);
        self.serve(self.prices.change, &[name], |game| game.world.is_moving(&mover))
    }
}
