use super::error::asked;
use super::host::{level, orders};
use super::{Entity, Pose, Result, Run, Seat, Vec3};

/// A named box of the map in play, or the areas that the mission has given a name.
///
/// # Example
///
/// ```no_run
/// # use runhost_sdk::prelude::*;
/// # fn example(run: &mut Run, mut is_open: bool) -> Result {
/// // In `tick`: the door opens for whoever is in the porch.
/// if !is_open && !run.zone("porch")?.seats().is_empty() {
///     is_open = true;
///     run.part("door").slide_to(vec3(0.0, 3.0, 0.0), 0.5)?;
///     run.spawn_person("enemy", run.marker("hall")?)?.set_side(Side::Hostile)?;
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Zone {
    pub name: String,
    /// The middle of its floor.
    pub pose: Pose,
    /// Its width, height and length.
    pub size: Vec3,
}

/// A named piece of the map, such as a door. The round's cleanup puts it back.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a>(pub(super) &'a str);

/// What [`Run::cast_ray`] met.
#[derive(Clone, Copy, Debug)]
pub struct RayHit {
    pub position: Vec3,
    pub normal: Vec3,
    /// `None` for the map.
    pub entity: Option<Entity>,
}

/// The map in play.
impl Run {
    /// The manifest's name for the map.
    pub fn map(&self) -> String {
        level::map_name()
    }

    /// Plays the next round on another of the manifest's maps.
    #[track_caller]
    pub fn switch_map(&mut self, name: &str) -> Result {
        asked(level::switch_map(name))
    }

    /// Why this round is on the old map although a switch was asked for.
    pub fn switch_failure(&self) -> Option<String> {
        level::switch_failure()
    }

    /// The first marker of this name.
    #[track_caller]
    pub fn marker(&self, name: &str) -> Result<Pose> {
        Ok(self.markers(name)?[0])
    }

    /// All the markers of this name: at least one.
    #[track_caller]
    pub fn markers(&self, name: &str) -> Result<Vec<Pose>> {
        asked(level::markers(name))
    }

    /// The points of a route, in order.
    #[track_caller]
    pub fn route(&self, name: &str) -> Result<Vec<Vec3>> {
        asked(level::route(name))
    }

    /// One of the map's zones, or one that the mission has added.
    #[track_caller]
    pub fn zone(&self, name: &str) -> Result<Zone> {
        Ok(Zone { name: name.to_owned(), pose: asked(level::zone_pose(name))?, size: asked(level::zone_size(name))? })
    }

    /// One of the map's parts. A wrong name is refused only when the part is told to do something.
    pub fn part<'a>(&self, name: &'a str) -> Part<'a> {
        Part(name)
    }

    /// How far a person or car of this kind has to go; `None` if there is no way.
    #[track_caller]
    pub fn path_length(&self, kind: &str, start: impl Into<Vec3>, end: impl Into<Vec3>) -> Result<Option<f32>> {
        asked(orders::path_length(kind, start.into(), end.into()))
    }

    /// The first thing between two points, other than `ignore` and the car that it sits in.
    #[track_caller]
    pub fn cast_ray(&self, start: Vec3, end: Vec3, ignore: Option<Entity>) -> Result<Option<RayHit>> {
        let hit = asked(level::cast_ray(start, end, ignore.map(|entity| entity.0)))?;
        Ok(hit.map(|hit| RayHit { position: hit.position, normal: hit.normal, entity: hit.entity.map(Entity) }))
    }
}

impl Zone {
    /// The living people, and the cars and props, inside. It is empty if the zone was another map's.
    pub fn entities(&self) -> Vec<Entity> {
        level::in_zone(&self.name).unwrap_or_default().into_iter().map(Entity).collect()
    }

    /// Whether any part of it was inside in the last tick. A dead person never is.
    pub fn contains(&self, entity: impl Into<Entity>) -> bool {
        self.entities().contains(&entity.into())
    }

    /// The seats whose pawn is alive and inside.
    pub fn seats(&self) -> Vec<Seat> {
        self.entities().into_iter().filter_map(Entity::seat).collect()
    }
}

impl Part<'_> {
    /// Slides it to this offset from where the map has it.
    #[track_caller]
    pub fn slide_to(self, offset: Vec3, seconds: f32) -> Result {
        asked(level::move_part(self.0, offset, seconds))
    }

    /// Shows or hides it. That doesn't change what it blocks.
    #[track_caller]
    pub fn set_visible(self, visible: bool) -> Result {
        asked(level::show_part(self.0, visible))
    }

    /// Says whether it stops people, cars, shots and paths.
    #[track_caller]
    pub fn set_solid(self, solid: bool) -> Result {
        asked(level::block_part(self.0, solid))
    }
}
