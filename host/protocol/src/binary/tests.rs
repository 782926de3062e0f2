use proptest::prelude::*;

use super::*;
use crate::{Blast, Controls, EntityId, PartState, PartTurn, PlayerInput, Property, State, Tick, Traits, Verbs};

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

fn versions() -> impl Strategy<Value = Version> {
    prop_oneof![Just(Version::V1), Just(Version::V2)]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_series_of_states_decodes_to_within_half_a_step(states in states(), version in versions()) {
        let (mut encoder, mut decoder) = ((StateEncoder::new(version), Snapshot::default()), StateDecoder::default());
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
    fn a_frame_of_the_second_version_needs_only_its_baseline(states in states(), lost in 0..3_usize) {
        let (mut ends, mut decoder) = ((StateEncoder::new(Version::V2), Snapshot::default()), StateDecoder::default());
        decoder.decode(&frame_for(&mut ends, &states[0])).unwrap();
        let mut acknowledged = ends.0.clone();
        for (index, state) in states.iter().enumerate() {
            let frame = frame_for(&mut ends, state);
            // Once one is lost, those that build on it are of no use.
            if index < lost {
                decoder.decode(&frame).unwrap();
            }
        }
        acknowledged.pass_over(states.len() as u8);
        ends.0 = acknowledged;
        let last = states.last().unwrap();
        let alone = frame_for(&mut (StateEncoder::new(Version::V2), Snapshot::default()), last);
        assert_eq!(decoder.decode(&frame_for(&mut ends, last)), StateDecoder::default().decode(&alone));
    }

    #[test]
    fn a_cut_frame_is_an_error(states in states(), share in 0.0..1.0, version in versions()) {
        let frame = frame_for(&mut (StateEncoder::new(version), Snapshot::default()), &states[0]);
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

    let verbs = Verbs { sprint: true, crouch: false, reload: true, weapon: 8, abilities: 0x8001 };
    let with_verbs = PlayerInput { controls: Controls { verbs, ..controls }, ..input };
    assert_eq!([&input, &with_verbs].map(|input| encode_input(input).len()), [16, 20]);
    assert_eq!(decode_input(&encode_input(&with_verbs)), Ok(with_verbs));
    assert_eq!(decode_input(&encode_input(&with_verbs)[..16]), Err(Malformed));
}

#[test]
fn the_second_version_tells_what_is_new_and_the_first_keeps_its_bytes() {
    let door = PartState { name: "door".into(), offset: [1.0, 0.0, 0.5], visible: true, solid: false, turn: None };
    let plain =
        State { tick: Tick(90), entities: vec![entity(1, [5.0; 3], 0.0, 9)], parts: vec![door], ..State::default() };
    let mut full = State { step: Some(100), blasts: vec![Blast { position: [1.0; 3], radius: 2.5 }], ..plain.clone() };
    full.parts[0].turn = Some(PartTurn { rotation: [0.5; 4], pivot: [2.0; 3] });
    (full.own.abilities_down, full.own.abilities_active, full.own.abilities_blocked, full.own.use_progress) =
        (7, 1, 0x8000, 0.25);
    let traits = &mut full.entities[0].traits;
    (traits.crouching, traits.disguise, traits.weapon) = (true, Some("barrel".into()), Some("".into()));
    traits.properties = Some(std::sync::Arc::new([(Property::Speed, 3.3), (Property::Ignores, 65_535.0)].into()));

    let (mut ends, mut decoder) = ((StateEncoder::new(Version::V2), Snapshot::default()), StateDecoder::default());
    for state in [&full, &full, &plain, &full] {
        assert_eq!(decoder.decode(&frame_for(&mut ends, state)), Ok(state));
    }
    assert_eq!(StateDecoder::default().decode(&frame_for(&mut ends, &full)), Err(Malformed));
    assert_eq!(frame_for(&mut Default::default(), &full), frame_for(&mut Default::default(), &plain));
}
