//! Both ends of a link that loses, repeats and reorders, with a seeded network between them.

use std::collections::BTreeMap;

use super::*;
use crate::{Controls, EntityId, Millis, PlayerInput, State, Tick, Traits, bounds};

/// Delivers what it is given some steps later, twice, or never.
struct Wire {
    seed: u64,
    loss_percent: u64,
    steps: std::ops::Range<u64>,
    on_the_way: Vec<(u64, Vec<u8>)>,
}

impl Wire {
    fn new(seed: u64, loss_percent: u64, steps: std::ops::Range<u64>) -> Self {
        Self { seed, loss_percent, steps, on_the_way: Vec::new() }
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.seed >> 33) % bound
    }

    fn send(&mut self, now: u64, bytes: Vec<u8>) {
        let copies = if self.below(100) < self.loss_percent { 0 } else { 1 + u64::from(self.below(20) == 0) };
        for _ in 0..copies {
            let due = now + self.steps.start + self.below(self.steps.end - self.steps.start);
            self.on_the_way.push((due, bytes.clone()));
        }
    }

    fn arrivals(&mut self, now: u64) -> Vec<Vec<u8>> {
        self.on_the_way.extract_if(.., |(due, _)| *due <= now).map(|(_, bytes)| bytes).collect()
    }
}

/// Entity n is n metres from the player's own, and its height is the step. The last fifth come and go.
fn crowd(count: u32, step: u64) -> State {
    let is_there = |id: &u32| *id <= count * 4 / 5 || (step / 150 + u64::from(*id)).is_multiple_of(2);
    let entity = |id: u32| Entity {
        id: EntityId(id),
        position: [id as f32, step as f32, 0.0],
        rotation: [0.0; 3],
        traits: Traits { kind: "walker".into(), health: Some((step as u32 + id) / 500), ..Traits::default() },
    };
    let entities = (1..=count).filter(is_there).map(entity).collect();
    State { tick: Tick(step as u32 * 3), you: Some(EntityId(1)), entities, ..State::default() }
}

/// The states that the client decoded, and how many were sent on the stream.
fn play(count: u32, steps: u64, mut down: Wire, mut up: Wire, is_cut: impl Fn(u64) -> bool) -> (Vec<State>, usize) {
    let (mut sender, mut receiver, mut snapshot) =
        (StateSender::default(), StateReceiver::default(), Snapshot::default());
    let (mut stream, mut seen, mut streamed) = (Wire::new(0, 0, down.steps.end..down.steps.end + 1), Vec::new(), 0);
    for step in 0..steps {
        for bytes in up.arrivals(step) {
            InputDatagram::decode(&bytes).unwrap().received.into_iter().for_each(|number| sender.acknowledge(number));
        }
        let state = crowd(count, step);
        snapshot.update(&state.entities);
        match sender.send(&state, &snapshot, &state.entities.iter().collect::<Vec<_>>(), 0) {
            (Route::Stream, bytes) => {
                streamed += 1;
                stream.send(step, bytes);
            }
            (Route::Datagram, bytes) => {
                assert!(bytes.len() <= bounds::DATAGRAM_BYTES);
                down.send(step, bytes);
            }
        }
        for bytes in down.arrivals(step).into_iter().chain(stream.arrivals(step)) {
            let (number, frame) = ServerDatagram::decode(&bytes).unwrap().unwrap().state.unwrap();
            seen.extend(receiver.admit(number, frame).unwrap().map(|decoder| decoder.decode(frame).unwrap().clone()));
            if !is_cut(step) {
                up.send(step, InputDatagram { received: receiver.received(), inputs: Vec::new() }.encode());
            }
        }
    }
    (seen, streamed)
}

#[test]
fn every_state_that_arrives_is_whole_and_a_loss_costs_only_itself() {
    for seed in 0..8 {
        // Past the wrap of a frame's own number, and with a stretch in which no acknowledgement arrives.
        let wires = [seed, seed + 100].map(|seed| Wire::new(seed, 20, 1..3));
        let [down, up] = wires;
        let (seen, streamed) = play(20, 700, down, up, |step| (300..400).contains(&step));
        assert!(seen.iter().all(|state| state.entities == crowd(20, u64::from(state.tick.0 / 3)).entities));
        assert!(seen.is_sorted_by(|a, b| a.tick < b.tick));
        assert!(seen.len() > 520 && streamed <= 5, "{} {streamed}", seen.len());
    }
}

#[test]
fn numbers_wrap() {
    let (seen, streamed) = play(1, 66_000, Wire::new(1, 0, 1..2), Wire::new(2, 0, 1..2), |_| false);
    assert_eq!((seen.last().unwrap().tick, streamed), (Tick(65_998 * 3), 1));
}

#[test]
fn a_room_too_large_for_a_datagram_sends_the_nearest_always_and_starves_nothing() {
    for seed in 1..=6 {
        let (seen, streamed) = play(1000, 600, Wire::new(seed, 5, 2..3), Wire::new(seed + 1, 5, 2..3), |_| false);
        // The first, and at most one for each time that a hundred go at once.
        assert!(streamed <= 4, "{streamed}");
        let mut heights = BTreeMap::new();
        for state in &seen[10..] {
            let step = state.tick.0 / 3;
            let truth = crowd(1000, step.into()).entities;
            assert!(state.entities[..20].iter().eq(&truth[..20]), "the nearest are out of date in step {step}");
            for entity in &state.entities {
                let before = heights.insert(entity.id, entity.position[1]).unwrap_or(0.0);
                assert!(before <= entity.position[1], "{:?} went back in time", entity.id);
                assert!(step as f32 - entity.position[1] < 140.0, "{:?} is starved in step {step}", entity.id);
                assert!(truth.binary_search_by_key(&entity.id, |it| it.id).is_ok(), "{:?} has gone", entity.id);
            }
            assert!(step % 150 < 145 || state.entities.len() == truth.len(), "some have yet to appear in step {step}");
        }
    }
}

#[test]
fn no_press_is_lost_or_doubled_and_none_shares_its_ticks_with_the_last() {
    const STEP: u64 = 10;
    for seed in 0..30 {
        let (mut up, mut down) = (Wire::new(seed, 30, 5..15), Wire::new(seed + 100, 30, 5..15));
        let (mut sender, mut taker) = (InputSender::default(), InputTaker::default());
        let (mut fire, mut pressed, mut taken) = (false, 0, Vec::new());
        for step in 0..1500 {
            if step < 1000 && up.below(8) == 0 {
                fire = !fire;
                pressed += usize::from(fire);
            }
            let controls = Controls { fire, look: [step as i16, 0], ..Controls::default() };
            sender.push(PlayerInput { seq: Some(step as u32 + 1), seen_tick: None, controls });
            // For two seconds nothing gets through.
            if !(400..600).contains(&step) {
                up.send(step, InputDatagram { received: None, inputs: sender.due() }.encode());
            }
            for bytes in up.arrivals(step) {
                let mut inputs = InputDatagram::decode(&bytes).unwrap().inputs;
                taker.sift(&mut inputs, Millis(step * STEP));
                taken.extend(inputs.into_iter().map(|input| (step * STEP, input)));
            }
            down.send(step, ServerDatagram { taken: taker.taken(), state: None }.encode());
            for bytes in down.arrivals(step) {
                sender.acknowledge(ServerDatagram::decode(&bytes).unwrap().unwrap().taken);
            }
        }
        assert!(taken.is_sorted_by(|a, b| a.1.seq < b.1.seq) && taker.taken() > 1450);
        taken.dedup_by_key(|(_, input)| input.controls.fire);
        let times: Vec<_> = taken.iter().filter(|(_, input)| input.controls.fire).map(|(at, _)| *at).collect();
        assert_eq!(times.len(), pressed);
        assert!(times.is_sorted_by(|a, b| a + 34 <= *b));
    }
}

#[test]
fn a_datagram_that_is_cut_short_or_too_full_is_malformed() {
    let input = PlayerInput { seq: Some(1), ..PlayerInput::default() };
    let with = |inputs: Vec<PlayerInput>| InputDatagram { received: Some(9), inputs }.encode();
    let whole = with(vec![input; bounds::DATAGRAM_INPUTS]);
    assert!(InputDatagram::decode(&whole).is_ok());
    let too_full = with(vec![input; bounds::DATAGRAM_INPUTS + 1]);
    for bad in [&whole[..3], &whole[..30], &too_full, &with(vec![PlayerInput::default()])] {
        assert_eq!(InputDatagram::decode(bad), Err(Malformed));
    }
}
