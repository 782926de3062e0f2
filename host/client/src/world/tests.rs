//! A made-up server whose states arrive on a fake clock.

use runhost_protocol::Traits;

use super::*;

/// Entity 2 goes along x at a metre a tick, and round through half a turn.
fn state(tick: u32) -> State {
    let rotation = [wrap(3.0 + tick as f32 * 0.01), 0.2, 0.0];
    let entity = Entity { id: EntityId(2), position: [tick as f32, 0.0, 0.0], rotation, traits: Traits::default() };
    State { tick: Tick(tick), entities: vec![entity], ..State::default() }
}

/// The views of each tick, with states that take five ticks to come.
fn views(is_lost: impl Fn(u32) -> bool) -> Vec<View> {
    let mut world = World::default();
    world.begin(SeatIndex(0), BTreeSet::new());
    let view = |now: u32| {
        if let Some(tick) = now.checked_sub(5).filter(|tick| tick % 3 == 0 && !is_lost(*tick)) {
            world.hear(ServerMessage::State(state(tick)), now.into());
        }
        world.view(None, now.into())
    };
    (0..200).map(view).skip(12).collect()
}

#[test]
fn others_move_evenly_a_state_behind_and_through_a_lost_one() {
    for (now, view) in (12..).zip(views(|tick| tick % 30 == 27)) {
        let ShownEntity { entity, velocity } = &view.entities[0];
        assert_eq!(view.tick, f64::from(now - 8));
        assert!((entity.position[0] - view.tick as f32).abs() < 1e-3 && (velocity[0] - 60.0).abs() < 1e-2);
        assert!(wrap(entity.rotation[0] - state(now - 8).entities[0].rotation[0]).abs() < 1e-4);
    }
}

#[test]
fn without_states_things_glide_a_little_and_then_stand() {
    assert_eq!(views(|tick| tick > 90).last().unwrap().entities[0].entity.position[0], 96.0);
}

#[test]
fn a_correction_shows_no_jump_and_fades_but_a_teleport_is_one() {
    let at = |x: f32| Pose { position: Vec3::X * x, rotation: Quat::IDENTITY, velocity: Vec3::ZERO };
    let mut smoother = Smoother::default();
    let mut show = |x, now, was_corrected| {
        smoother.show([(EntityId(1), at(x))].into(), |_| None, now, was_corrected)[&EntityId(1)].position.x
    };
    assert_eq!([show(0.0, 0.0, false), show(1.0, 0.0, true)], [0.0, 0.0]);
    assert!((0.6..0.7).contains(&show(1.0, 6.0, false)) && show(1.0, 60.0, false) > 0.999);
    assert_eq!(show(20.0, 60.0, true), 20.0);
}
