use super::*;

fn terrain_of(colliders: Vec<Collider>) -> Result<Terrain, runhost_artifact::Problem> {
    Terrain::from_geometry(MapGeometry { bounds: [[-9.0; 3], [9.0; 3]], colliders, ..Default::default() })
}

#[test]
fn the_boxes_of_a_map_may_overlap_in_as_many_pairs_as_the_limit_says() {
    let shape = Collider::Box(OrientedBox { center: [0.0; 3], half_size: [1.0; 3], rotation: [0.0, 0.0, 0.0, 1.0] });
    // 15,997,996 pairs, and 16,003,653.
    assert!(terrain_of(vec![shape.clone(); 5657]).is_ok());
    assert!(terrain_of(vec![shape; 5658]).err().unwrap().0.contains("over 16000000 pairs"));
}

#[test]
fn bodies_may_be_near_as_many_triangles_as_the_limit_says_even_if_they_never_move() {
    let mesh = Collider::Mesh {
        vertices: vec![[-9.0, 0.0, -9.0], [0.0, 0.0, 9.0], [9.0, 0.0, -9.0]],
        triangles: vec![[0, 1, 2]; 4096],
    };
    let mut kinds = built_in_kinds();
    kinds.props.get_mut("crate").unwrap().mass = 0.0;
    let (terrain, kinds) = (Arc::new(terrain_of(vec![mesh]).unwrap()), Arc::new(kinds));
    let step_with = |crates| {
        let mut world = World::new(terrain.clone(), kinds.clone(), setup());
        let just_above = Placement { position: Vec3::Y * 0.1, yaw: 0.0 };
        (0..crates).for_each(|_| _ = world.spawn(Class::Prop, "crate", just_above).unwrap());
        world.step()
    };
    assert_eq!(step_with(32), Ok(()));
    assert!(step_with(33).unwrap_err().contains("limit of 131072 boxes and triangles"));
}

#[test]
fn nothing_is_flung_through_a_wall_that_rapier_has_yet_to_be_given() {
    for wall_m in (4..40).map(|step| step as f32 * 0.75) {
        let mut world = world(&format!("box at 0 0 {} size 200 60 0.1", -wall_m));
        let [at_rest, rammer] = [(Class::Prop, "crate", 0.0), (Class::Car, "car", 10.0)]
            .map(|(class, kind, z)| world.spawn(class, kind, at(0.0, z)).unwrap());
        world.run(1.5);
        world.push(rammer, Vec3::NEG_Z * 100.0).unwrap();
        world.run(1.0);
        let ends = [at_rest, rammer].map(|id| world.position(id));
        assert!(ends.iter().all(|end| end.z > -wall_m && end.y > 0.0), "{ends:?} with a wall at {wall_m} m");
    }
}

#[test]
fn no_number_of_the_state_is_a_negative_zero() {
    let mut world = world("box at 0 0 -3 size 8 3 1");
    let pawn = world.pawn(at(0.0, 0.0));
    let car = world.spawn(Class::Car, "car", Placement { position: Vec3::X * 20.0, yaw: -1.0 }).unwrap();
    world.entities[0].velocity = Vec3::splat(-0.0);
    for controls in [keys(0.0, 1.0), keys(0.0, 0.0), keys(-1.0, 0.0)] {
        for _ in 0..60 {
            world.hold(pawn, controls, DT);
            for entity in [pawn, car].map(|id| world.get(id).unwrap()) {
                let numbers =
                    [entity.position.to_array(), entity.velocity.to_array(), entity.rotation.xyz().to_array()].concat();
                assert!(numbers.iter().all(|number| number.to_bits() != (-0f32).to_bits()), "{numbers:?}");
            }
        }
    }
}

/// The most work that one of these ticks does.
fn longest_tick(world: &mut World, ticks: u32) -> u64 {
    let mut tick = || {
        let before = world.work_done();
        world.step().unwrap();
        world.work_done() - before
    };
    (0..ticks).map(|_| tick()).max().unwrap()
}

const SLABS: &str = "box at 0 10 0 size 16000 0.01 16000 repeat 1000 step 0 0.4 0 repeat 20 step 0 400 0";

fn follower_on_slabs(world: &mut World) {
    let leader = world.pawn(at(0.0, 0.0));
    let follower = world.spawn(Class::Person, "civilian", at(7000.0, 7000.0)).unwrap();
    world.order(follower, Order::Follow(leader)).unwrap();
}

#[test]
fn a_path_across_twenty_thousand_slabs_makes_no_long_tick() {
    let mut terrain = terrain(SLABS);
    assert!(terrain.make_meshes(&built_in_kinds(), &mut MeshBudget::default()));
    let mut world = World::new(Arc::new(terrain), Arc::new(built_in_kinds()), setup());
    world.live = true;
    follower_on_slabs(&mut world);
    assert!(longest_tick(&mut world, 60) < 2_000_000);
}

/// In simulation 1 that tick would last for many minutes.
#[test]
#[allow(clippy::disallowed_methods, reason = "a halt comes from another thread")]
fn a_halt_ends_a_tick_of_the_first_simulation() {
    let setup = Setup { simulation: Simulation::FIRST, ..setup() };
    let (terrain, halt) =
        (Arc::new(terrain(&format!("box at 0 -1 0 size 16000 1 16000\n{SLABS}"))), setup.halt.clone());
    let mut world = World::new(terrain.clone(), Arc::new(built_in_kinds()), setup);
    world.live = true;
    follower_on_slabs(&mut world);
    let ticking = std::thread::spawn(move || world.run(1.0));
    while terrain.tiles.count() == 0 {
        std::thread::yield_now();
    }
    halt.raise();
    assert!(ticking.join().is_err());
}

#[test]
fn a_crowd_in_a_heap_of_boxes_takes_turns_and_holds_no_player_up() {
    let mut world = world("box at 0 0 0 size 30 0.2 30 repeat 4000 step 0.0001 0 0");
    let crowd: Vec<_> =
        (0..60).map(|n| world.spawn(Class::Person, "civilian", at(n as f32 % 8.0, n as f32 / 8.0)).unwrap()).collect();
    let pawn = world.pawn(at(100.0, 0.0));
    world.set_controls(pawn, keys(0.0, 1.0), 0);
    let before: Vec<_> = crowd.iter().map(|&id| world.position(id)).collect();
    crowd.iter().for_each(|&id| world.push(id, Vec3::Y * 9.0).unwrap());
    assert!(longest_tick(&mut world, 20) < runhost_model::bounds::STAGE_WORK * 3 / 2);
    assert!(crowd.iter().zip(before).all(|(&id, before)| world.position(id).y > before.y + 0.1));
    assert_near(world.position(pawn).z, -1.43, 0.02);
}
