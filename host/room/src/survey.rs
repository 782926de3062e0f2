//! What an author's tools see of a room, beyond what players do. Nothing here changes a run that is under way.

use std::sync::Arc;

use runhost_artifact::manifest::PAWN_KIND;
use runhost_protocol::{EntityId, PlayerInput, Property, Scores, SeatIndex};
use runhost_sandbox::Metering;
use runhost_world::Halt;
use serde::Serialize;

use crate::{Opening, Package, Room};

/// What a mission last saved, and the map in play.
#[derive(Clone)]
pub struct Checkpoint {
    bytes: Vec<u8>,
    map: String,
}

#[derive(Default, Serialize)]
pub struct Survey {
    pub paths: Vec<Path>,
    pub cones: Vec<Cone>,
}

#[derive(Serialize)]
pub struct Path {
    pub entity: EntityId,
    pub corners: Vec<[f32; 3]>,
}

#[derive(Serialize)]
pub struct Cone {
    entity: EntityId,
    eye: [f32; 3],
    ahead: [f32; 3],
    range: f32,
    /// Its whole width.
    angle: f32,
    sees: Vec<EntityId>,
}

impl Room {
    pub fn checkpoint(&self) -> Option<Checkpoint> {
        Some(Checkpoint { bytes: self.game().checkpoint.clone()?, map: self.map().to_owned() })
    }

    /// Its first round starts as a retry does. No journal can say so, so the run can't be recorded.
    pub fn open_at(package: Arc<Package>, opening: &Opening, checkpoint: &Checkpoint) -> Self {
        let mut room = Self::started(package, opening, Halt::default(), Metering::Live);
        let game = room.game_mut();
        (game.checkpoint, game.next_map) = (Some(checkpoint.bytes.clone()), Some(checkpoint.map.clone()));
        game.switch_terrain();
        if game.is_running() {
            let told = room.mission.restore(Some(&checkpoint.bytes));
            room.guard(told);
        }
        room.settle_up();
        room
    }

    /// The paths of the mission's people, and every cone of sight.
    pub fn survey(&self) -> Survey {
        let mut survey = Survey::default();
        for entity in self.game().world.entities() {
            let corners: Vec<_> = entity.path().into_iter().map(Into::into).collect();
            survey.paths.extend((!corners.is_empty()).then_some(Path { entity: entity.id, corners }));
            survey.cones.extend(entity.cone().map(|cone| Cone {
                entity: entity.id,
                eye: cone.eye.into(),
                ahead: cone.ahead.into(),
                range: cone.range,
                angle: cone.angle,
                sees: entity.seen().to_vec(),
            }));
        }
        survey
    }

    /// The polygons of the players' navigation mesh, on the map in play.
    pub fn walkable(&self) -> Vec<Vec<[f32; 3]>> {
        let polygons = self.game().world.terrain().walkable(self.package().kinds.people[PAWN_KIND].size);
        polygons.into_iter().map(|corners| corners.into_iter().map(Into::into).collect()).collect()
    }

    pub fn zones_of(&self, entity: EntityId) -> Vec<&str> {
        self.game().world.zones_of(entity)
    }

    /// As the result would have them now.
    pub fn scores(&self) -> Scores {
        self.game().final_scores()
    }

    /// The one that holds now.
    pub fn input_of(&self, seat: SeatIndex) -> PlayerInput {
        self.game().players.get(seat.index()).map(|player| player.link.latest).unwrap_or_default()
    }

    pub fn seat_scores(&self, seat: SeatIndex) -> &Scores {
        &self.game().players[seat.index()].scores
    }

    /// Whether the seat could be going somewhere by itself: it is alive and free, on foot or at a wheel.
    pub fn can_move(&self, seat: SeatIndex) -> bool {
        let (game, pawn) = (self.game(), self.game().pawn_of(seat));
        let is_free = |entity: &runhost_world::Entity| !entity.is_dead() && !entity.is(Property::Frozen);
        let is_able = |pawn: &runhost_world::Entity| {
            is_free(pawn)
                && pawn.place().is_none_or(|place| place == 0)
                && pawn.parent.and_then(|car| game.world.get(car)).is_none_or(is_free)
        };
        game.rules.round_is_live() && !game.players[seat.index()].excused_by_mission && pawn.is_some_and(is_able)
    }
}
