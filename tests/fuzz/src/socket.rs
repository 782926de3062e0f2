//! Each line is a frame, binary unless it starts with a brace. The seats send them in turn, into a live run.

use std::sync::LazyLock;

use runhost_protocol::binary::{Snapshot, StateDecoder, StateEncoder, Version, decode_input, encode_input};
use runhost_protocol::{Controls, Millis, PlayerInput, SeatIndex};
use runhost_room::{Input, Room};

use crate::stage::{PACKAGE, SEATS, opening};

const MOST_FRAMES: usize = 16;

fn live_room() -> Room {
    let mut room = Room::open(PACKAGE.clone(), &opening());
    for seat in (0..SEATS).map(SeatIndex) {
        room.handle(Millis::ZERO, Input::Connect { seat, loads: false }).expect("a seat can connect");
    }
    while !room.rules().round_is_live() {
        room.advance(room.now() + Millis(50));
    }
    room
}

/// A connection's first two, in each version.
static STATES: LazyLock<[[Vec<u8>; 2]; 2]> = LazyLock::new(|| {
    [Version::V1, Version::V2].map(|version| {
        let (mut room, mut encoder) = (live_room(), (StateEncoder::new(version), Snapshot::default()));
        [(); 2].map(|()| {
            let controls = Controls { movement: [50, 127], ..Controls::default() };
            let _ = room.handle(
                room.now(),
                Input::Play { seat: SeatIndex(1), input: PlayerInput { controls, ..Default::default() } },
            );
            room.advance(room.now() + Millis(500));
            encode(&room, &mut encoder)
        })
    })
});

pub fn run(input: &[u8]) -> bool {
    // After a first state, it has entities to change.
    let mut knowing = StateDecoder::default();
    knowing.decode(&STATES[1][0]).expect("what the server sends can be read");
    let is_state = StateDecoder::default().decode(input).is_ok() | knowing.decode(input).is_ok();
    let frames = input.split(|&byte| byte == b'\n').take(MOST_FRAMES).zip((0..SEATS).map(SeatIndex).cycle());
    let parse = |(frame, seat): (&[u8], SeatIndex)| match str::from_utf8(frame) {
        Ok(text) if text.starts_with('{') => Input::from_json(seat, text).ok(),
        _ => decode_input(frame).ok().map(|input| Input::Play { seat, input }),
    };
    let inputs: Vec<_> = frames.filter_map(parse).collect();
    if inputs.is_empty() {
        return is_state;
    }
    let mut encoder = (StateEncoder::new(Version::V2), Snapshot::default());
    let (mut room, mut decoder) = (live_room(), StateDecoder::default());
    for input in inputs {
        let _ = room.handle(room.now(), input);
        room.advance(room.now() + Millis(17));
        let frame = encode(&room, &mut encoder);
        decoder.decode(&frame).expect("what the server sends can be read");
    }
    true
}

fn encode(room: &Room, (encoder, snapshot): &mut (StateEncoder, Snapshot)) -> Vec<u8> {
    let (frame, mut entities, mut bytes) = (room.frame(), Vec::new(), Vec::new());
    assert!(frame.entities.iter().flat_map(|entity| entity.position).all(f32::is_finite));
    snapshot.update_sized(&frame.entities, frame.radii.iter().copied());
    encoder.look_from(Some([100.0; 3]));
    encoder.encode(&room.view(&frame, SeatIndex(0), &mut entities), snapshot, &entities, &mut bytes);
    bytes
}

pub fn seeds() -> Vec<Vec<u8>> {
    let texts = [
        r#"{"type":"input","seq":1,"move":[0.5,-1],"look":[1.5,-0.2],"fire":true,"jump":true,"use":true,"brake":false,"seenTick":20}"#,
        "{\"type\":\"vote\",\"target\":2,\"yes\":true}\n{\"type\":\"vote\",\"target\":2,\"yes\":true}",
        "{\"type\":\"pause\",\"paused\":true}\n{\"type\":\"loaded\",\"map\":\"yard\"}\n{\"type\":\"leave\"}",
        r#"{"type":"action","name":"buy","value":{"item":[1,"a",null]}}"#,
        r#"{"type":"input","sprint":true,"crouch":true,"reload":true,"weapon":2,"abilities":5}"#,
        r#"{"type":"choose","key":"shop","id":"axe"}"#,
    ];
    let states = [&STATES[0][0], &STATES[1][0], &STATES[1][1]].map(Vec::clone);
    texts.into_iter().map(Vec::from).chain([encode_input(&PlayerInput::default()).to_vec()]).chain(states).collect()
}
