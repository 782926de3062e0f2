mod cars;
mod limits;
mod orders;
mod people;

use std::sync::Arc;

use glam::Vec3;
use runhost_artifact::manifest::built_in_kinds;
use runhost_artifact::{Map, map};
use runhost_protocol::kinds::{PersonKind, PropKind};
use runhost_protocol::{Controls, EntityId, Limits, TeamIndex};

use crate::*;

const GROUND: &str = "box at 0 -1 0 size 400 1 400\n";

fn world_without_ground(blockout: &str) -> World {
    let glb = map::blockout_to_glb("test", blockout.as_bytes()).unwrap();
    world_on(Terrain::new(Map::read(&glb, &Limits::default()).unwrap()).unwrap(), kinds())
}

/// The built-in kinds, a fixed wall that runs along z, a fixed plinth, a plank that is loose, and a giant.
fn kinds() -> Kinds {
    let mut kinds = built_in_kinds();
    let prop = |size, mass| PropKind { size, mass, ..kinds.props["crate"].clone() };
    let props = [
        ("wall", prop([0.2, 3.0, 12.0], 0.0)),
        ("plinth", prop([7.0, 2.5, 7.0], 0.0)),
        ("raft", prop([7.0, 0.4, 7.0], 900.0)),
    ];
    kinds.props.extend(props.map(|(name, kind)| (name.to_owned(), kind)));
    kinds.people.insert("giant".to_owned(), PersonKind { size: [2.0, 3.0, 2.0], ..kinds.people["civilian"].clone() });
    kinds
}

fn setup() -> Setup {
    Setup { simulation: Simulation::NEWEST, seed: 1, most_entities: 64, waits_for_good: false, halt: Halt::default() }
}

fn world_on(mut terrain: Terrain, kinds: Kinds) -> World {
    assert!(terrain.make_meshes(&kinds, &mut MeshBudget::default()));
    let mut world = World::new(Arc::new(terrain), Arc::new(kinds), setup());
    world.live = true;
    world
}

fn world(blockout: &str) -> World {
    world_without_ground(&format!("{GROUND}{blockout}"))
}

fn at(x: f32, z: f32) -> Placement {
    Placement { position: Vec3::new(x, 0.0, z), yaw: 0.0 }
}

fn keys(right: f32, forward: f32) -> Controls {
    let mut controls = Controls::default();
    controls.set_axes([right, forward]);
    controls
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

impl World {
    fn pawn(&mut self, at: Placement) -> EntityId {
        let id = self.new_id();
        self.spawn_pawn(id, "player", Side::Team(TeamIndex(0)), at).unwrap();
        id
    }

    fn run(&mut self, seconds: f32) {
        (0..(seconds * 60.0).round() as u32).for_each(|_| self.step().unwrap());
    }

    fn hold(&mut self, pawn: EntityId, controls: Controls, seconds: f32) {
        self.set_controls(pawn, controls, 0);
        self.run(seconds);
    }

    fn position(&self, id: EntityId) -> Vec3 {
        self.get(id).unwrap().position
    }

    fn health(&self, id: EntityId) -> f32 {
        self.get(id).unwrap().health.unwrap().now
    }

    fn hits(&self) -> Vec<Hit> {
        self.events.iter().filter_map(|event| if let Event::Hit(hit) = event { Some(*hit) } else { None }).collect()
    }
}
