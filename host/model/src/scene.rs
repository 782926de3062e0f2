//! What a client loads before it takes its seat.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::kinds::{Kinds, Movement};
use crate::{Simulation, TeamIndex, is_default};

/// The answer of `GET /rooms/{id}/scene`, and part of the welcome.
///
/// Its URLs are relative to that route's. Both take the join token, as a bearer token or as `?token=`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    pub mission: MissionInfo,
    /// The map in play: a key of `maps`.
    pub map: String,
    pub maps: BTreeMap<String, MapAssets>,
    /// GLB files that face +z. Show each scaled to fit its kind's size.
    pub models: BTreeMap<String, Asset>,
    /// Ogg, MP3 or WAV files. One that has the name of a built-in sound replaces it, and one that has a weapon's is
    /// its shot.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<BTreeMap<String, Asset>>", optional)]
    pub sounds: BTreeMap<String, Asset>,
    pub kinds: Kinds,
    pub movement: Movement,
    /// A server of release 0.1 leaves it out, and plays simulation 1.
    #[serde(default = "Simulation::first")]
    #[ts(as = "Option<Simulation>", optional)]
    pub simulation: Simulation,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MissionInfo {
    pub id: String,
    pub version: String,
    pub title: String,
    pub description: String,
    pub mode: Mode,
    pub teams: Vec<Team>,
    pub join_in_progress: JoinInProgress,
    pub retries: u32,
    /// How to show the scores, in the order of their columns. The mission may set others too.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<Vec<ScoreLabel>>", optional)]
    pub scores: Vec<ScoreLabel>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
pub struct ScoreLabel {
    pub of: Scorer,
    pub name: String,
    pub label: String,
    /// It is in seconds, and shows as a time. Such a score is blank until it is set; any other is 0.
    pub time: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Scorer {
    Seat,
    Team,
    Run,
}

impl MissionInfo {
    /// The teams of `count` seats, dealt round them in turn. Seats that no team has room for go to the first.
    pub fn deal_teams(&self, count: usize) -> Vec<TeamIndex> {
        let rounds = 0..self.teams.iter().map(|team| team.max).max().unwrap_or(0);
        let with_room = |round| (0..).map(TeamIndex).zip(&self.teams).filter(move |(_, team)| team.max > round);
        rounds.flat_map(with_room).map(|(index, _)| index).chain(std::iter::repeat(TeamIndex(0))).take(count).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    Coop,
    Versus,
    /// Played in level rooms, with no roster and no result.
    Level,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum JoinInProgress {
    Never,
    UntilCheckpoint,
    Always,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
pub struct Team {
    pub name: String,
    /// The fewest seats of a roster that has this team.
    pub min: u32,
    pub max: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct MapAssets {
    /// The GLB to show.
    pub model: Asset,
    /// A `MapGeometry`, as JSON.
    pub geometry: Asset,
}

/// A file that never changes under its URL.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Asset {
    pub url: String,
    pub bytes: u64,
}

/// What the host made of a map's GLB, so that a client needs to know none of the naming rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MapGeometry {
    /// The corners of the box round every collider. People and cars are kept within its x and z.
    pub bounds: [[f32; 3]; 2],
    pub colliders: Vec<Collider>,
    pub parts: Vec<Part>,
    /// Those of one name stand together, and are one zone.
    pub zones: Vec<Zone>,
    /// The GLB's nodes, by index, whose meshes are not to be shown.
    pub hidden_nodes: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "shape", rename_all = "camelCase")]
pub enum Collider {
    Box(OrientedBox),
    /// Triangles in the map's own space. They collide on both sides.
    Mesh {
        vertices: Vec<[f32; 3]>,
        triangles: Vec<[u32; 3]>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OrientedBox {
    pub center: [f32; 3],
    pub half_size: [f32; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
}

/// A piece of the map that a mission can move, hide or unblock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Part {
    pub name: String,
    /// The GLB's nodes, by index, that move with it, children included.
    pub nodes: Vec<u32>,
    pub colliders: Vec<Collider>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Zone {
    pub name: String,
    pub area: OrientedBox,
}
