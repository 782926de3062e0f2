//! Finding the way, and seeing, through a map as it stands now.
//!
//! A terrain has a [`Mesh`] of convex polygons for each size of traveller. A room cuts what is in its own way out of
//! that, searches the polygons, and pulls the result straight. All work is counted and never timed, and a room shares
//! nothing that it has worked out, so the same inputs find the same paths in the same ticks.

mod carve;
mod corners;
mod fit;
mod graph;
mod inspect;
mod links;
mod mesh;
mod queue;
mod search;

use std::sync::Arc;

use glam::{Quat, Vec3};
use rapier3d::prelude::{Pose, SharedShape};
use runhost_model::kinds::PropKind;
use runhost_model::{EntityId, PartState, Simulation};
use serde::{Deserialize, Serialize};

pub use fit::Fit;
pub use inspect::{Cone, Inspector, SpawnFault};
pub(crate) use mesh::Mesh;
pub use mesh::MeshBudget;

use crate::layout::Layout;
use crate::meter::cost;
use crate::simulation_1::Grid;
use crate::solid::{Owner, Solid, Solids};
use crate::{Halt, Refused, Terrain, Touched};
use graph::Obstacles;
use queue::Queue;

/// Paths learn of what has moved this seldom, since each change makes them all stale.
const SURVEY_TICKS: u32 = 15;
/// A parked car that has crept less is where it was.
const CREEP_M: f32 = 0.1;
const CREEP_TURN: f32 = 0.02;

#[derive(Serialize, Deserialize)]
pub struct Nav {
    pub(crate) layout: Layout,
    pub(crate) grid: Grid,
    queue: Queue,
    blockages: Vec<Blockage>,
    parts_moved: bool,
    since_survey: u32,
    /// Counts the changes after which a path may be wrong.
    version: u32,
}

#[derive(Clone, Copy)]
pub struct Traveller {
    pub id: EntityId,
    pub fit: Fit,
    /// Its top speed.
    pub speed: f32,
}

/// A fixed prop or a parked car.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Blockage {
    pub id: EntityId,
    pub center: Vec3,
    pub rotation: Quat,
    pub half_size: Vec3,
    pub is_car: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Path {
    /// What was asked for.
    pub goal: Vec3,
    pub corners: Vec<Vec3>,
    pub reach: Reach,
}

/// Where a path ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Reach {
    /// At the goal, or on the floor right by it.
    #[default]
    Goal,
    /// As near as can be got.
    Nearest,
    /// As near as one search got.
    Partway,
}

impl Path {
    fn straight(goal: Vec3) -> Self {
        Self { goal, corners: vec![goal], reach: Reach::Goal }
    }
}

impl Nav {
    pub fn new(terrain: Arc<Terrain>, simulation: Simulation, halt: Halt) -> Self {
        let layout = Layout::new(terrain, simulation, halt);
        let (grid, queue) = (Grid::new(), Queue::new(&layout));
        Self { layout, grid, queue, blockages: Vec::new(), parts_moved: true, since_survey: SURVEY_TICKS, version: 0 }
    }

    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.layout.terrain
    }

    pub(crate) fn uses_a_mesh(&self) -> bool {
        self.layout.simulation.paths_use_a_mesh()
    }

    /// `changed` lists the parts that aren't as the map has them, in the map's order.
    pub fn set_parts(&mut self, changed: &[PartState]) {
        if self.layout.set_parts(changed) {
            self.parts_moved = true;
            if !self.uses_a_mesh() {
                self.grid.parts_changed();
                self.version += 1;
            }
        }
    }

    /// Lets time pass, in which searches get on.
    pub fn earn(&mut self, ticks: u32) {
        self.since_survey = self.since_survey.saturating_add(ticks);
        if self.uses_a_mesh() { self.queue.earn(&self.layout, ticks) } else { self.grid.earn(ticks) }
    }

    /// If so, [`survey`](Self::survey) before anyone asks for a path.
    pub fn wants_a_survey(&self) -> bool {
        self.uses_a_mesh() && self.since_survey >= SURVEY_TICKS
    }

    /// Takes in what is in the way now: the parts, and these in order of id.
    pub fn survey(&mut self, blockages: Vec<Blockage>) {
        self.since_survey = 0;
        let stayed = |(old, new): (&Blockage, &Blockage)| {
            old.id == new.id
                && old.center.distance(new.center) < CREEP_M
                && old.rotation.abs_diff_eq(new.rotation, CREEP_TURN)
        };
        let all_stayed = self.blockages.len() == blockages.len() && self.blockages.iter().zip(&blockages).all(stayed);
        if !std::mem::take(&mut self.parts_moved) && all_stayed {
            return;
        }
        let solids = |cars: bool| {
            blockages.iter().filter(move |blockage| blockage.is_car == cars).map(|blockage| {
                let Vec3 { x, y, z } = blockage.half_size;
                Solid::new(
                    Pose::from_parts(blockage.center, blockage.rotation),
                    SharedShape::cuboid(x, y, z),
                    Owner::Entity(blockage.id),
                )
            })
        };
        let standing = Solids::new(self.layout.parts.all().iter().cloned().chain(solids(false)).collect());
        self.layout.meter.charge_each(self.layout.parts.all().len() + blockages.len(), cost::INDEX);
        self.queue.set_obstacles(Obstacles { standing, parked: Solids::new(solids(true).collect()) });
        self.blockages = blockages;
        self.version += 1;
    }

    pub(crate) fn version(&self) -> u32 {
        self.version
    }

    /// Whether there is anything that could move, and so open a way that is closed now.
    pub(crate) fn can_change(&self) -> bool {
        !self.blockages.is_empty() || !self.terrain().part_solids().is_empty()
    }

    /// Whether the map leaves the line between two points clear.
    pub fn can_see(&self, from: Vec3, to: Vec3) -> bool {
        self.layout.can_see(from, to)
    }

    /// `None` says to ask again later.
    pub(crate) fn find_path(&mut self, traveller: &Traveller, from: Vec3, to: Vec3) -> Option<Path> {
        match self.mesh_for(&traveller.fit) {
            Some(mesh) => self.queue.find(&self.layout, traveller.id, mesh, from, to),
            None => Some(Path::straight(to)),
        }
    }

    /// At once, and outside the turns that travellers take: whoever asks pays for it.
    pub(crate) fn path_length(&mut self, fit: &Fit, from: Vec3, to: Vec3) -> Result<Option<f32>, Refused> {
        let mesh = self.mesh_for(fit).ok_or("the map has no navigation mesh for that size")?;
        let Path { corners, reach, .. } = self.queue.find_now(&self.layout, mesh, from, to);
        let length = corners.iter().fold((0.0, from), |(length, last), &next| (length + last.distance(next), next)).0;
        match reach {
            Reach::Goal => Ok(Some(length)),
            Reach::Nearest => Ok(None),
            Reach::Partway => Err("the way is too long to measure in one call; ask for a part of it".to_owned()),
        }
    }

    fn mesh_for(&self, fit: &Fit) -> Option<usize> {
        let meshes = &self.layout.terrain.meshes;
        meshes.iter().position(|mesh| mesh.fit == *fit).or_else(|| meshes.iter().position(|mesh| mesh.fit.holds(fit)))
    }

    /// For one who has only a player's view: the props with no mass, which a state shows apart from the map.
    pub fn set_props<'a>(&mut self, props: impl Iterator<Item = (&'a runhost_model::Entity, &'a PropKind)>) {
        let solid = |(prop, kind): (&runhost_model::Entity, &PropKind)| {
            let [x, y, z] = kind.size.map(|side| side / 2.0);
            let shape = crate::bodies::round_shape(kind).unwrap_or_else(|| SharedShape::cuboid(x, y, z));
            let pose = Pose::from_parts(prop.position.into(), crate::math::rotation_of(prop.rotation));
            Solid::new(pose, shape, Owner::Entity(prop.id))
        };
        self.layout.props = Solids::new(props.map(solid).collect());
    }

    /// The first point of the map, a part or such a prop between two points, and what it is of.
    pub fn first_between(&self, from: Vec3, to: Vec3) -> Option<(Vec3, Touched)> {
        let (solid, hit) = self.layout.first_between(from, to, |_| true)?;
        let touched = match solid.owner {
            Owner::Part(index) => Touched::Part(index),
            Owner::Entity(id) => Touched::Entity(id),
            Owner::Map | Owner::Body(_) => Touched::Map,
        };
        Some((from.move_towards(to, hit.time_of_impact), touched))
    }
}
