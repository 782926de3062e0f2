//! A WebTransport stream, whose records are each tried as a request and as a datagram in both directions.

use runhost_protocol::binary::{InputDatagram, InputTaker, ServerDatagram, Snapshot, StateReceiver, StateSender};
use runhost_protocol::token::JoinClaims;
use runhost_protocol::webtransport::{Close, RecordReader, Request, write_record};
use runhost_protocol::{Entity, EntityId, Millis, PlayerInput, State, Tick, Traits, bounds};

const MOST_RECORDS: usize = 48;

/// Too many to fit in a datagram.
fn crowd(step: u32) -> State {
    let entity = |id: u32| Entity {
        id: EntityId(id),
        position: [(id * step * step % 97) as f32, id as f32, 0.0],
        rotation: [0.0; 3],
        traits: Traits { kind: "crate".into(), ..Traits::default() },
    };
    State {
        tick: Tick(step * 3),
        you: Some(EntityId(1)),
        entities: (1 + step % 3..300).map(entity).collect(),
        ..State::default()
    }
}

fn send(sender: &mut StateSender, snapshot: &mut Snapshot, step: u32) -> Vec<u8> {
    let state = crowd(step);
    snapshot.update(&state.entities);
    sender.send(&state, snapshot, &state.entities.iter().collect::<Vec<_>>(), step).1
}

fn receive(receiver: &mut StateReceiver, datagram: &[u8]) -> Option<()> {
    let (number, frame) = ServerDatagram::decode(datagram).ok()??.state?;
    receiver.admit(number, frame).ok()??.decode(frame).ok().map(drop)
}

pub fn run(input: &[u8]) -> bool {
    let (mut reader, mut records) = (RecordReader::new(64 * 1024), Vec::new());
    for piece in input.chunks(7) {
        reader.push(piece);
        records.extend(std::iter::from_fn(|| reader.pop().ok()?));
    }
    let (mut sender, mut snapshot, mut taker) = (StateSender::default(), Snapshot::default(), InputTaker::default());
    let (mut fooled, mut honest, mut is_accepted) = (StateReceiver::default(), StateReceiver::default(), false);
    for (step, record) in (0..).zip(records.iter().take(MOST_RECORDS)) {
        is_accepted |= serde_json::from_slice::<Request>(record).is_ok()
            | serde_json::from_slice::<Close>(record).is_ok()
            | str::from_utf8(record).is_ok_and(|token| JoinClaims::unverified(token).is_some())
            | receive(&mut fooled, record).is_some();
        let Ok(InputDatagram { received, mut inputs }) = InputDatagram::decode(record) else { continue };
        let before = taker.taken();
        taker.sift(&mut inputs, Millis(u64::from(step) * 10));
        assert!(inputs.len() <= bounds::DATAGRAM_INPUTS && inputs.iter().all(|input| input.seq > Some(before)));
        received.into_iter().for_each(|number| sender.acknowledge(number));
        receive(&mut honest, &send(&mut sender, &mut snapshot, step))
            .expect("whatever is acknowledged, states can be read");
        is_accepted = true;
    }
    is_accepted
}

pub fn seeds() -> Vec<Vec<u8>> {
    let (mut sender, mut snapshot) = (StateSender::default(), Snapshot::default());
    let inputs = |seq: u32| {
        let mut input = PlayerInput { seq: Some(seq), ..PlayerInput::default() };
        (input.controls.fire, input.controls.verbs.weapon) = (seq.is_multiple_of(2), (seq % 3) as u8);
        InputDatagram { received: Some(seq as u16 - 1), inputs: vec![input] }.encode()
    };
    let texts = [
        r#"{"type":"join","loads":true}"#,
        r#"{"type":"get","path":"/files/a"}"#,
        r#"{"type":"close","code":1,"reason":""}"#,
    ];
    let token = runhost_protocol::token::Secret::new("secret").sign(&JoinClaims::default());
    let streams: [Vec<Vec<u8>>; 3] = [
        (0..3).map(|step| send(&mut sender, &mut snapshot, step)).collect(),
        (1..6).map(inputs).collect(),
        texts.into_iter().chain([token.as_str()]).map(Vec::from).collect(),
    ];
    let join = |records: Vec<Vec<u8>>| {
        let mut stream = Vec::new();
        records.iter().for_each(|record| write_record(record, &mut stream));
        stream
    };
    streams.map(join).into()
}
