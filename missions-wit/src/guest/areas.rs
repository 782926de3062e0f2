use super::error::asked;
use super::host::areas;
use super::{Entity, Pose, Result, Run, Vec3, Zone};

/// A piece of space.
///
/// # Example
///
/// ```no_run
/// # use runhost_sdk::prelude::*;
/// # fn example(run: &mut Run) -> Result {
/// // In `round_start`: an aura that goes with the medic.
/// let medic = run.spawn_person("civilian", run.marker("tent")?)?;
/// let aura = run.attach_zone("aura", Area::ball(Vec3::ZERO, 5.0), medic)?;
///
/// // In `tick`:
/// for pawn in aura.seats().into_iter().filter_map(Seat::pawn) {
///     pawn.heal(0.1)?;
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Area(areas::Area);

impl Area {
    /// All that is within `radius` of `center`.
    pub fn ball(center: impl Into<Vec3>, radius: f32) -> Self {
        Self(areas::Area::Ball(areas::Ball { center: center.into(), radius }))
    }

    /// A box. `floor` is the middle of its underside, and `size` its width, height and length.
    pub fn block(floor: impl Into<Pose>, size: Vec3) -> Self {
        Self(areas::Area::Block(areas::Block { floor: floor.into(), size }))
    }
}

/// Zones that the mission makes.
impl Run {
    /// Adds an area to the zone of this name, until the round's cleanup. It can't be one of the map's.
    #[track_caller]
    pub fn add_zone(&mut self, name: &str, area: Area) -> Result<Zone> {
        asked(areas::add_zone(name, area.0, None))?;
        self.zone(name)
    }

    /// Adds an area that is counted from an entity's pose, and moves and goes with it. The holder is never in it.
    #[track_caller]
    pub fn attach_zone(&mut self, name: &str, area: Area, holder: impl Into<Entity>) -> Result<Zone> {
        asked(areas::add_zone(name, area.0, Some(holder.into().0)))?;
        self.zone(name)
    }

    /// Removes a zone that the mission made, with all its areas. What was in it leaves it.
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
