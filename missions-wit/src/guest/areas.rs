use super::error::asked;
use super::host::areas;
use super::{Entity, Pose, Result, Run, Vec3, Zone};

/// A piece of space.
#[derive(Clone, Copy, Debug)]
pub struct Area(areas::Area);

impl Area {
    pub fn ball(center: impl Into<Vec3>, radius: f32) -> Self {
        Self(areas::Area::Ball(areas::Ball { center: center.into(), radius }))
    }

    /// `floor` is the middle of its underside.
    pub fn block(floor: impl Into<Pose>, size: Vec3) -> Self {
        Self(areas::Area::Block(areas::Block { floor: floor.into(), size }))
    }
}

impl Run {
    /// Adds an area to the zone of this name, until the round's cleanup. It can't be one of the map's.
    #[track_caller]
    pub fn add_zone(&mut self, name: &str, area: Area) -> Result<Zone> {
        asked(areas::add_zone(name, area.0, None))?;
        self.zone(name)
    }

    /// The same, for an area that is counted from an entity's pose, and that moves and goes with it.
    #[track_caller]
    pub fn attach_zone(&mut self, name: &str, area: Area, holder: impl Into<Entity>) -> Result<Zone> {
        asked(areas::add_zone(name, area.0, Some(holder.into().0)))?;
        self.zone(name)
    }

    #[track_caller]
    pub fn remove_zone(&mut self, name: &str) -> Result {
        asked(areas::remove_zone(name))
    }

    /// The living people, and the cars and props, of which any part is in the area: the nearest first.
    #[track_caller]
    pub fn find_in(&self, area: Area) -> Result<Vec<Entity>> {
        Ok(asked(areas::find_in(area.0))?.into_iter().map(Entity).collect())
    }
}
