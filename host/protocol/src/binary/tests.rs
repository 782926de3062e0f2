use proptest::prelude::*;

use super::*;
use crate::{Controls, EntityId, PlayerInput, State, Tick, Traits};

fn frame_for((encoder, snapshot): &mut (StateEncoder, Snapshot), state: &State) -> Vec<u8> {
    // The room has more than this player sees.
    let unseen = entity(u32::MAX, [state.tick.0 as f32 % 99.0; 3], 0.0, state.ack);
    snapshot.update(&[&state.entities[..], &[unseen]].concat());
    let mut frame = Vec::new();
    encoder.encode(state, snapshot, &state.entities.iter().collect::<Vec<_>>(), &mut frame);
    frame
}

fn entity(id: u32, position: [f32; 3], yaw: f32, health: u32) -> Entity {
    let traits = Traits { kind: "crate".into(), health: Some(health), label: Some("é".into()), ..Traits::default() };
    Entity { id: EntityId(id), position, rotation: [yaw, 0.0, 0.0], traits }
}

fn states() -> impl Strategy<Value = Vec<State>> {
    let place = prop_oneof![Just([1.0; 3]), prop::array::uniform3(-16_000f32..16_000.0)];
    let entities = prop::collection::btree_map(0u32..12, (place, prop_oneof![Just(0.0), -3.1f32..3.1], 0u32..2), 0..12);
    let state = (any::<u32>(), any::<u32>(), entities).prop_map(|(tick, ack, entities)| State {
        tick: Tick(tick),
        ack,
        you: Some(EntityId(ack % 3)),
        entities: entities.into_iter().map(|(id, (position, yaw, health))| entity(id, position, yaw, health)).collect(),
        ..State::default()
    });
    prop::collection::vec(state, 1..8)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_series_of_states_decodes_to_within_half_a_step(states in states()) {
        let (mut encoder, mut decoder) = (Default::default(), StateDecoder::default());
        for sent in &states {
            let got = decoder.decode(&frame_for(&mut encoder, sent)).unwrap();
            assert_eq!((got.tick, got.ack, got.ack_tick, got.you), (sent.tick, sent.ack, sent.ack_tick, sent.you));
            assert_eq!(got.entities.len(), sent.entities.len());
            for (got, sent) in got.entities.iter().zip(&sent.entities) {
                assert_eq!((got.id, &got.traits), (sent.id, &sent.traits));
                assert!((0..3).all(|i| (got.position[i] - sent.position[i]).abs() <= 0.5 / STEPS_PER_METRE));
                assert!((got.rotation[0] - sent.rotation[0]).abs() < 0.001);
            }
        }
    }

    #[test]
    fn a_cut_frame_is_an_error(states in states(), share in 0.0..1.0) {
        let frame = frame_for(&mut Default::default(), &states[0]);
        let cut = &frame[..(frame.len() as f64 * share) as usize];
        assert_eq!(StateDecoder::default().decode(cut), Err(Malformed));
    }
}

#[test]
fn what_is_at_rest_costs_nothing() {
    let second_frame = |count: u32| {
        let state = State { entities: (0..count).map(|id| entity(id, [5.0; 3], 1.0, 9)).collect(), ..State::default() };
        let mut encoder = Default::default();
        frame_for(&mut encoder, &state);
        frame_for(&mut encoder, &state)
    };
    assert_eq!(second_frame(500), second_frame(0));
}

#[test]
fn an_input_reads_back() {
    let controls =
        Controls { movement: [-127, 3], look: [-30_000, 99], fire: true, brake: true, ..Controls::default() };
    let input = PlayerInput { seq: Some(70_000), seen_tick: Some(Tick(12)), controls };
    assert_eq!(decode_input(&encode_input(&input)), Ok(input));
    assert_eq!(decode_input(&encode_input(&input)[..15]), Err(Malformed));
}
