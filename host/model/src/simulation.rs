//! The numbered simulations, and every difference between two of them.
//!
//! A run keeps the number that it was opened with, so its journal plays the same in every later release. A number
//! is frozen once it is released, as 1 and 2 are. A change that makes the same inputs play differently adds a question
//! here, which is true from the first unreleased number on. What an old artifact can't reach needs none.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Which rules of physics a room plays by. A client predicts by the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct Simulation(pub u32);

macro_rules! differences {
    ($(since $number:literal { $($(#[$reason:meta])* $question:ident,)* })*) => {
        impl Simulation {
            $($($(#[$reason])* pub const fn $question(self) -> bool { self.0 >= $number })*)*
        }
    };
}

differences! {
    since 2 {
        /// People stand over cracks and in pits, ride what moves under them, and are never left in or pushed
        /// through a solid. Before, one ray found the ground, and it was taken to be still.
        people_have_footing,
        /// Wheels push against the ground's own speed, bridge cracks, and notice when their support goes.
        cars_follow_their_support,
        /// A car's springs and tyres are runhost's own, which cost a fraction. Before, they were rapier's.
        wheels_are_our_own,
        /// Loose props take on each change of speed of the part that they lie on. Before, they had only friction.
        props_ride_parts,
        /// A body that slides along flush boxes or a flat mesh doesn't hit the edges hidden between them.
        seams_are_smooth,
        /// Whoever leaves a car is put where there is room and a clear way. Before, one ray chose the door.
        exits_are_checked,
        /// What falls out of the world is put back only where there still is ground, and so is a buried car.
        rescues_need_ground,
        /// Zones see the whole body along its whole way in a tick. Before, they saw one point at the tick's end.
        zones_see_whole_bodies,
        /// Using and picking up need a clear line from the hand or the eye, and fixed props block it.
        reaching_needs_a_clear_line,
        /// A pawn that is placed keeps its new heading until its player has seen it.
        placing_turns_pawns,
        /// Paths are found on a mesh, in turns, and an order that can't be met ends. Before, on a grid of 0.5 m.
        paths_use_a_mesh,
        /// Rays visit the nearest solids first, and people's work in a tick is bounded.
        work_is_bounded,
        /// Listeners that wait in the first round or at the game's end get each tick's fuel.
        waiting_listeners_are_refuelled,
        /// The check leaves fuel out and running dry is recorded, so a replay doesn't depend on wasmtime's counts.
        stops_are_recorded,
        /// In a run of the open lobby, a bot plays for whoever hasn't come, and gives its place to a late joiner.
        bots_make_up_guests,
        /// A player can point something out to its team. Before, the message was malformed.
        players_ping,
    }
}

impl Simulation {
    pub const FIRST: Self = Self(1);
    /// What new rooms get.
    pub const NEWEST: Self = Self(2);

    /// For what was stored before it said.
    pub const fn first() -> Self {
        Self::FIRST
    }

    pub fn is_known(self) -> bool {
        (Self::FIRST..=Self::NEWEST).contains(&self)
    }
}
