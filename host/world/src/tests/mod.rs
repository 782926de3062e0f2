mod cars;
mod limits;
mod orders;
mod paths;
mod people;
mod random_maps;
mod riding;
mod sensing;
mod standing;

use std::f32::consts::PI;
use std::sync::Arc;

use glam::Vec3;
use runhost_artifact::manifest::built_in_kinds;
use runhost_artifact::{Map, map};
use runhost_model::kinds::{PersonKind, PropKind};
use runhost_model::scene::{Collider, MapGeometry, OrientedBox};
use runhost_model::{Controls, EntityId, Limits, TeamIndex};

use crate::*;

const NEUTRAL: Controls = Controls {
    movement: [0; 2],
    look: [0; 2],
    fire: false,
    jump: false,
    interact: false,
    brake: false,
    verbs: runhost_model::Verbs { sprint: false, crouch: false, reload: false, weapon: 0, abilities: 0 },
};
const GROUND: &str = "box at 0 -1 0 size 400 1 400\n";

fn terrain(blockout: &str) -> Terrain {
    let glb = map::blockout_to_glb("test", blockout.as_bytes()).unwrap();
    Terrain::new(Map::read(&glb, &Limits::default()).unwrap()).unwrap()
}

fn world_without_ground(blockout: &str) -> World {
    world_on(terrain(blockout), kinds())
}

fn world_of(colliders: Vec<Collider>) -> World {
    let bounds = [[-300.0, -5.0, -300.0], [300.0, 5.0, 300.0]];
    world_on(Terrain::from_geometry(MapGeometry { bounds, colliders, ..Default::default() }).unwrap(), kinds())
}

/// The built-in kinds, and some more. A `wall` runs along z.
fn kinds() -> Kinds {
    let mut kinds = built_in_kinds();
    let prop = |size, mass| PropKind { size, mass, ..kinds.props["crate"].clone() };
    let props = [
        ("wall", prop([0.2, 3.0, 12.0], 0.0)),
        ("plinth", prop([7.0, 2.5, 7.0], 0.0)),
        ("raft", prop([7.0, 0.4, 7.0], 900.0)),
        ("card", PropKind { solid: false, ..prop([0.2, 0.05, 0.2], 0.0) }),
    ];
    let person = |size, speed| PersonKind { size, speed, ..kinds.people["civilian"].clone() };
    let people = [
        ("giant", person([2.0, 3.0, 2.0], 4.5)),
        ("stout", person([0.9, 1.95, 0.9], 4.5)),
        ("sprinter", person([0.7, 1.8, 0.7], 12.0)),
    ];
    kinds.props.extend(props.map(|(name, kind)| (name.to_owned(), kind)));
    kinds.people.extend(people.map(|(name, kind)| (name.to_owned(), kind)));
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

    /// The driver and its car.
    fn driven(&mut self, at: Placement) -> (EntityId, EntityId) {
        let (driver, car) = (self.pawn(at), self.spawn(Class::Car, "car", at).unwrap());
        self.board(driver, car, true).unwrap();
        (driver, car)
    }

    /// Where it is after each tick.
    fn track(&mut self, id: EntityId, seconds: f32) -> Vec<Vec3> {
        (0..(seconds * 60.0).round() as u32).map(|_| (self.step().unwrap(), self.position(id)).1).collect()
    }

    fn depth_in_solids(&self, person: EntityId) -> f32 {
        let person = self.get(person).unwrap();
        let capsule = walk::Capsule::of(person.half_size);
        self.nearby(capsule.aabb(person.position))
            .unwrap()
            .depth(&capsule, person.position, |obstacle| !obstacle.is_loose())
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
