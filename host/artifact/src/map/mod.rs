//! Maps and models. At run time both are GLB; what a map's nodes mean is in their names.

mod blockout;
mod glb;
mod hull;
mod names;
mod plain;
mod read;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use runhost_model::scene::MapGeometry;
use runhost_model::{Limits, TeamIndex};

pub use blockout::blockout_to_glb;
pub use glb::{check_model, pack_gltf, shows_nothing};
pub use hull::hull_of;
pub use plain::prepare_map;

use crate::Problem;
use crate::problems::without_panic;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map {
    pub geometry: MapGeometry,
    pub spawns: Vec<Spawn>,
    pub markers: BTreeMap<String, Vec<Placement>>,
    pub routes: BTreeMap<String, Vec<[f32; 3]>>,
    /// As the limit counts them.
    pub triangles: u64,
    /// The solid nodes that collide otherwise than they are drawn, by index. A build leaves none.
    pub misread: Vec<(usize, Misreading)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misreading {
    /// A shape key or an armature bends it.
    Deformed,
    /// It is a room, and collides as a solid box.
    InwardBox,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spawn {
    /// `None` for any team that has no spawn points of its own.
    pub team: Option<TeamIndex>,
    pub at: Placement,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    pub position: [f32; 3],
    pub yaw: f32,
}

impl Map {
    pub fn read(glb: &[u8], limits: &Limits) -> Result<Self, Problem> {
        without_panic(|| read::read_map(glb, limits.map_triangles))
    }

    pub fn shares_zone_names(&self) -> bool {
        self.geometry.zones.windows(2).any(|pair| pair[0].name == pair[1].name)
    }

    pub fn spawns_of(&self, team: TeamIndex) -> Vec<Placement> {
        let marked = |team: Option<TeamIndex>| self.spawns.iter().filter(move |spawn| spawn.team == team);
        let own = marked(Some(team)).next().is_some();
        marked(own.then_some(team)).map(|spawn| spawn.at).collect()
    }

    pub(crate) fn check_spawns(&self, teams: usize) -> Result<(), Problem> {
        match (0..teams as u32).map(TeamIndex).find(|&team| self.spawns_of(team).is_empty()) {
            Some(team) => Err(Problem(format!(
                "team {team} has no spawn point; add a `spawn` line to a blockout, or an empty named `spawn` in Blender"
            ))),
            None => Ok(()),
        }
    }
}

/// Six hex digits as red, green and blue.
pub(crate) fn parse_color(digits: &str) -> Option<[u8; 3]> {
    let is_hex = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let [_, color @ ..] = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?.to_be_bytes();
    Some(color)
}
