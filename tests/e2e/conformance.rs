//! The Rust client's decoders and encoders against `tests/conformance`.

use runhost_protocol::binary::{InputDatagram, Malformed, ServerDatagram, StateDecoder, StateReceiver, encode_input};
use runhost_protocol::webtransport::RecordReader;
use runhost_protocol::{InputMessage, PlayerInput};
use serde_json::{Value, json};

use crate::harness::repository;

/// `step` gives what the step should have besides its bytes, from a fresh `T` for each case.
fn check<T>(file: &str, fresh: fn() -> T, step: impl Fn(&mut T, &[u8], &Value) -> Result<Value, Malformed>) {
    let suite: Value =
        serde_json::from_slice(&std::fs::read(repository().join("tests/conformance").join(file)).unwrap()).unwrap();
    assert!(!suite["cases"].as_array().unwrap().is_empty());
    for case in suite["cases"].as_array().unwrap() {
        let mut state = fresh();
        for wanted in case["steps"].as_array().unwrap() {
            let bytes = hex::decode(wanted["bytes"].as_str().unwrap()).unwrap();
            let mut got = step(&mut state, &bytes, wanted).unwrap_or_else(|_| json!({"error": true}));
            got["bytes"] = wanted["bytes"].clone();
            assert_eq!(&got, wanted, "{}", case["name"]);
        }
    }
}

#[test]
fn states() {
    check("states.json", StateDecoder::default, |decoder, bytes, _| {
        Ok(if StateDecoder::knows(bytes) { json!({"state": decoder.decode(bytes)?}) } else { json!({"ignored": true}) })
    });
}

#[test]
fn datagrams() {
    check("datagrams.json", StateReceiver::default, |receiver, bytes, _| {
        let Some(ServerDatagram { taken, state }) = ServerDatagram::decode(bytes)? else {
            return Ok(json!({"ignored": true}));
        };
        let state = state
            .and_then(|(number, frame)| Some(receiver.admit(number, frame).unwrap()?.decode(frame).unwrap().clone()));
        Ok(json!({"taken": taken, "state": state, "received": receiver.received()}))
    });
}

#[test]
fn inputs() {
    let parse = |message: &Value| PlayerInput::from(serde_json::from_value::<InputMessage>(message.clone()).unwrap());
    check(
        "inputs.json",
        || (),
        |(), bytes, step| {
            let datagram = |inputs: &Vec<Value>| InputDatagram {
                received: step["received"].as_u64().map(|it| it as u16),
                inputs: inputs.iter().map(parse).collect(),
            };
            let encoded = step["inputs"]
                .as_array()
                .map_or_else(|| encode_input(&parse(&step["input"])).to_vec(), |it| datagram(it).encode());
            if encoded == bytes { Ok(step.clone()) } else { Err(Malformed) }
        },
    );
}

#[test]
fn records() {
    check(
        "records.json",
        || RecordReader::new(1000),
        |reader, bytes, _| {
            reader.push(bytes);
            Ok(json!({"records": std::iter::from_fn(|| reader.pop().unwrap().map(hex::encode)).collect::<Vec<_>>()}))
        },
    );
}
