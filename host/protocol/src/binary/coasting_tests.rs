use std::f32::consts::TAU;

use proptest::prelude::*;

use super::*;
use crate::bounds::{EXACT_WITHIN_M, MOST_ERROR_SHARE, MOVEMENT_BYTES, USUAL_ERROR_SHARE};
use crate::{EntityId, SeatIndex, State, Traits};

const RADIUS_M: f32 = 1.0;
const CORNERS: [(f32, f32); 8] =
    [(1.0, 0.0), (0.7, 0.7), (0.0, 1.0), (-0.7, 0.7), (-1.0, 0.0), (-0.7, -0.7), (0.0, -1.0), (0.7, -0.7)];

struct Link {
    encoder: StateEncoder,
    snapshot: Snapshot,
    decoder: StateDecoder,
}

impl Link {
    fn new(version: Version, eye: Option<[f32; 3]>) -> Self {
        let mut encoder = StateEncoder::new(version);
        encoder.look_from(eye);
        Self { encoder, snapshot: Snapshot::default(), decoder: StateDecoder::default() }
    }

    fn frame(&mut self, entities: &[Entity]) -> Vec<u8> {
        self.snapshot.update_sized(entities, std::iter::repeat(RADIUS_M));
        let mut frame = Vec::new();
        self.encoder.encode(&State::default(), &self.snapshot, &entities.iter().collect::<Vec<_>>(), &mut frame);
        frame
    }

    /// The frame's bytes, and what the player then has.
    fn send(&mut self, entities: &[Entity]) -> (usize, Vec<Entity>) {
        let frame = self.frame(entities);
        (frame.len(), self.decoder.decode(&frame).unwrap().entities.clone())
    }
}

/// At 4.5 m/s round a circle of 3 m, turning twice a second.
fn walker(id: u32, [x, z]: [f32; 2], state: u32) -> Entity {
    let corner = |number: u32| CORNERS[number as usize % 8];
    let (leg, share) = ((state + id) / 10, ((state + id) % 10) as f32 / 10.0);
    let (from, to) = (corner(leg), corner(leg + 1));
    let position = [x + 3.0 * (from.0 + (to.0 - from.0) * share), 0.0, z + 3.0 * (from.1 + (to.1 - from.1) * share)];
    Entity { id: EntityId(id), position, rotation: [leg as f32 * TAU / 8.0, 0.0, 0.0], traits: Traits::default() }
}

/// Seen from the origin.
#[track_caller]
fn assert_within(share: f32, got: &Entity, truth: &Entity) {
    let distance = truth.position.iter().map(|axis| axis * axis).sum::<f32>().sqrt();
    let metres = (distance - RADIUS_M - EXACT_WITHIN_M).max(0.0) * share;
    for axis in 0..3 {
        let off = (got.position[axis] - truth.position[axis]).abs();
        assert!(off <= metres + 0.51 / STEPS_PER_METRE, "{got:?} for {truth:?}");
        let turned = (got.rotation[axis] - truth.rotation[axis]).rem_euclid(TAU);
        assert!(turned.min(TAU - turned) <= metres / RADIUS_M + 0.001, "{got:?} for {truth:?}");
    }
    assert_eq!((got.id, &got.traits), (truth.id, &truth.traits));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn however_it_moves_it_is_within_a_thousandth_of_its_distance_and_exact_at_rest(
        start in prop::array::uniform3(-100f32..100.0),
        legs in prop::collection::vec(
            (prop::array::uniform6(prop_oneof![Just(0.0), -0.02f32..0.02, -3f32..3.0]), 1..12, any::<bool>()), 1..10),
    ) {
        let (mut link, mut entity) = (Link::new(Version::V2, Some([0.0; 3])), walker(1, [0.0; 2], 0));
        entity.position = start;
        for (pace, states, is_missed) in legs {
            entity.traits.health = Some(states as u32 / 8);
            for _ in 0..states {
                (0..3).for_each(|axis| entity.position[axis] += pace[axis]);
                (0..3).for_each(|axis| entity.rotation[axis] += pace[axis + 3]);
                if is_missed {
                    link.snapshot.update_sized(&[entity.clone()], [RADIUS_M]);
                } else {
                    assert_within(USUAL_ERROR_SHARE, &link.send(&[entity.clone()]).1[0], &entity);
                }
            }
        }
        link.send(&[entity.clone()]);
        assert_within(0.0, &link.send(&[entity.clone()]).1[0], &entity);
    }

    #[test]
    fn a_cut_frame_is_an_error(states in 1u32..12, share in 0.0..1.0) {
        let mut link = Link::new(Version::V2, Some([0.0; 3]));
        let crowd = |state| (0..9).map(|id| walker(id, [id as f32 * 15.0, 0.0], state)).collect::<Vec<_>>();
        (0..states).for_each(|state| _ = link.send(&crowd(state)));
        let frame = link.frame(&crowd(states));
        assert_eq!(link.decoder.decode(&frame[..(frame.len() as f64 * share) as usize]), Err(Malformed));
    }
}

#[test]
fn what_is_far_costs_less_than_half_and_the_first_version_keeps_its_bytes() {
    let bytes = |version, eye| {
        let mut link = Link::new(version, eye);
        let crowd = |state| (0..50).map(|id| walker(id, [100.0, id as f32], state)).collect::<Vec<_>>();
        (0..100).map(|state| link.send(&crowd(state)).0).skip(1).sum::<usize>()
    };
    assert!(bytes(Version::V2, Some([0.0; 3])) * 2 < bytes(Version::V2, None));
    assert_eq!(bytes(Version::V1, Some([0.0; 3])), bytes(Version::V1, None));
}

#[test]
fn a_crowd_keeps_to_the_budget_at_no_cost_to_players_or_to_what_is_near() {
    let crowd = |state: u32, count: u32| {
        let place = |id: u32| [(id % 45) as f32 * 5.0 - 110.0, (id / 45) as f32 * 5.0 - 110.0];
        let mut crowd: Vec<_> = (0..count).map(|id| walker(id, place(id), state)).collect();
        (crowd[0].traits.seat, crowd[0].traits.parent) = (Some(SeatIndex(1)), Some(EntityId(1)));
        crowd
    };
    let (mut link, mut bytes) = (Link::new(Version::V2, Some([0.0; 3])), 0);
    for state in 0..140 {
        let truth = crowd(state, 2025);
        let (size, got) = link.send(&truth);
        bytes += if state < 100 { 0 } else { size };
        for (got, truth) in got.iter().zip(&truth) {
            assert_within(if truth.id.0 < 2 { USUAL_ERROR_SHARE } else { MOST_ERROR_SHARE }, got, truth);
        }
    }
    assert!(bytes / 40 < MOVEMENT_BYTES * 11 / 10, "{} bytes a state", bytes / 40);

    // Once it has gone, the rest are sent as closely as before.
    (140..240).for_each(|state| _ = link.send(&crowd(state, 9)));
    let truth = crowd(240, 9);
    link.send(&truth).1.iter().zip(&truth).for_each(|(got, truth)| assert_within(USUAL_ERROR_SHARE, got, truth));
}
