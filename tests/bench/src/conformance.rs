//! Records the conformance suite. Its files are committed, and change only when the protocol grows.

use std::path::Path;
use std::sync::Arc;

use runhost_bench::bundled_packages;
use runhost_bench::sight::Game;
use runhost_protocol::binary::{
    InputDatagram, ServerDatagram, Snapshot, StateDecoder, StateEncoder, StateReceiver, StateSender, Version,
    encode_input,
};
use runhost_protocol::webtransport::write_record;
use runhost_protocol::{Blast, EntityId, InputMessage, PlayerInput, SeatIndex, State};
use runhost_room::Package;
use serde_json::{Value, json};

const STATES: usize = 8;
/// Enough of a room to show each sort of entity, in files that can still be read.
const ENTITIES: usize = 6;
const PARTS: usize = 3;

pub fn record(folder: &Path) -> anyhow::Result<()> {
    let packages = bundled_packages()?;
    let states_of = |id: &str, starts: fn(&State) -> bool| {
        let package = packages.iter().find(|package| package.manifest.info.id == id);
        package.map(|package| states_from(package, starts)).unwrap_or_default()
    };
    let fight = states_of("turf-war", |state| !state.shots.is_empty());
    let games = [
        ("shots and harm", fight.clone()),
        (
            "parts that move and turn",
            states_of("obstacle-course", |state| state.parts.iter().any(|it| it.turn.is_some())),
        ),
        ("cars and their drivers", states_of("car-football", |state| state.own.velocity[0].abs() > 5.0)),
        (
            "disguises and properties",
            states_of("hide-and-seek", |state| state.entities.iter().any(|it| it.traits.disguise.is_some())),
        ),
        ("comings, goings, blasts and abilities", eventful(fight.clone())),
    ];
    let mut states = Vec::new();
    for (name, recorded) in &games {
        anyhow::ensure!(recorded.len() == STATES, "no game had {name}");
        states.push(json!({"name": format!("v2: {name}"), "steps": frames_of(recorded, Version::V2)?}));
    }
    for (name, recorded) in [&games[0], &games[2], &games[4]] {
        let from_afar = frames_seen_from(Some([120.0, 0.0, 0.0]), recorded, Version::V2)?;
        states.push(json!({"name": format!("v2, coasting: {name}"), "steps": from_afar}));
    }
    for (name, recorded) in [&games[1], &games[4]] {
        states.push(json!({"name": format!("v1: {name}"), "steps": frames_of(recorded, Version::V1)?}));
    }
    let frames = frames_of(&fight, Version::V2)?;
    let first = frames[0]["bytes"].as_str().unwrap_or_default();
    states.extend([
        json!({"name": "a type from a later release", "steps": [{"bytes": "c80102", "ignored": true}, frames[0]]}),
        json!({"name": "a frame that is cut short", "steps": [{"bytes": first[..40], "error": true}]}),
        json!({"name": "a baseline that never came", "steps": [{"bytes": frames[1]["bytes"], "error": true}]}),
    ]);
    let files = [("states", states), ("datagrams", datagrams(&fight)?), ("inputs", inputs()?), ("records", records())];
    for (name, cases) in files {
        let case = |case: &Value| {
            let steps: Vec<_> =
                case["steps"].as_array().into_iter().flatten().map(|step| format!("    {step}")).collect();
            format!("  {{\"name\": {}, \"steps\": [\n{}\n  ]}}", case["name"], steps.join(",\n"))
        };
        let cases = cases.iter().map(case).collect::<Vec<_>>().join(",\n");
        std::fs::write(folder.join(format!("{name}.json")), format!("{{\"format\": 1, \"cases\": [\n{cases}\n]}}\n"))?;
    }
    Ok(())
}

/// Seat 0's, from the first that `starts`.
fn states_from(package: &Arc<Package>, starts: fn(&State) -> bool) -> Vec<State> {
    let (mut game, mut states) = (Game::new(package, 4, 1, false), Vec::new());
    for _ in 0..2000 {
        let Some((frame, _)) = game.serve() else { continue };
        let mut state = game.room.state(&frame, SeatIndex(0));
        state.entities.truncate(ENTITIES);
        state.parts.sort_by_key(|part| part.turn.is_none());
        state.parts.truncate(PARTS);
        if states.len() < STATES && (starts(&state) || !states.is_empty()) {
            states.push(state);
        }
        game.think(&frame);
    }
    states
}

/// What no short stretch of a game has all of.
fn eventful(mut states: Vec<State>) -> Vec<State> {
    for (index, state) in states.iter_mut().enumerate() {
        state.entities.retain(|entity| !(entity.id.0 as usize + index).is_multiple_of(4));
        state.entities.iter_mut().take(index % 3).for_each(|entity| {
            (entity.traits.label, entity.traits.prompt) = (Some("Zoë 🚗".into()), Some("Open".into()));
            (entity.traits.crouching, entity.traits.hostile, entity.traits.weapon) = (true, true, Some("".into()));
        });
        state.blasts.extend((index % 3 == 1).then_some(Blast { position: [-1000.5, 2.0, 3.25], radius: 4.5 }));
        (state.own.abilities_down, state.own.use_progress) = (index as u16 % 3, (index % 4) as f32 / 4.0);
        (state.ack, state.watching) = (index as u32 * 70_000, (index > 4).then_some(EntityId(2)));
    }
    states
}

fn frames_of(states: &[State], version: Version) -> anyhow::Result<Vec<Value>> {
    frames_seen_from(None, states, version)
}

fn frames_seen_from(eye: Option<[f32; 3]>, states: &[State], version: Version) -> anyhow::Result<Vec<Value>> {
    let (mut encoder, mut snapshot, mut decoder) =
        (StateEncoder::new(version), Snapshot::default(), StateDecoder::default());
    encoder.look_from(eye);
    let step = |state: &State| {
        let mut frame = Vec::new();
        snapshot.update_sized(&state.entities, std::iter::repeat(1.0));
        encoder.encode(state, &snapshot, &state.entities.iter().collect::<Vec<_>>(), &mut frame);
        Ok(json!({"bytes": hex::encode(&frame), "state": decoder.decode(&frame)?}))
    };
    states.iter().map(step).collect()
}

fn datagrams(states: &[State]) -> anyhow::Result<Vec<Value>> {
    let (mut sender, mut snapshot) = (StateSender::default(), Snapshot::default());
    let mut sent = Vec::new();
    for (index, state) in states.iter().enumerate() {
        [(4, 1), (6, 3)].into_iter().filter(|(at, _)| *at == index).for_each(|(_, number)| sender.acknowledge(number));
        snapshot.update(&state.entities);
        sent.push(sender.send(state, &snapshot, &state.entities.iter().collect::<Vec<_>>(), index as u32 * 2).1);
    }
    // A frame's own number comes round after 256, so this one's baseline has the number of the first.
    let (last, entities) = (&states[STATES - 1], Vec::from_iter(&states[STATES - 1].entities));
    let mut long_after = Vec::new();
    for number in STATES as u16..258 {
        sender.acknowledge(number - 1);
        long_after = sender.send(last, &snapshot, &entities, 14).1;
    }
    sent.extend([ServerDatagram { taken: 70_000, state: None }.encode(), vec![200, 1, 2], long_after]);
    let mut receiver = StateReceiver::default();
    let step = |index: usize| {
        let bytes = hex::encode(&sent[index]);
        let Some(ServerDatagram { taken, state }) = ServerDatagram::decode(&sent[index])? else {
            return Ok(json!({"bytes": bytes, "ignored": true}));
        };
        let mut decoded = None;
        if let Some((number, frame)) = state
            && let Some(decoder) = receiver.admit(number, frame)?
        {
            decoded = Some(decoder.decode(frame)?.clone());
        }
        Ok(json!({"bytes": bytes, "taken": taken, "state": decoded, "received": receiver.received()}))
    };
    let steps: anyhow::Result<Vec<_>> = [2, 0, 1, 1, 3, 2, 8, 5, 9, 4, 7, 10].into_iter().map(step).collect();
    Ok(vec![
        json!({"name": "early, doubled, late and lost states, and a ping", "steps": steps?}),
        json!({"name": "a header that is cut short", "steps": [{"bytes": "060000", "error": true}]}),
    ])
}

fn inputs() -> anyhow::Result<Vec<Value>> {
    let messages = [
        json!({"seq": 1}),
        json!({"seq": 2, "seenTick": 600, "move": [-1, 0.25], "look": [-3.0, 0.5], "fire": true, "use": true}),
        json!({"seq": 70_000, "seenTick": 603, "move": [1, -1], "look": [1.5, -1.5], "jump": true, "brake": true}),
        json!({"seq": 70_001, "sprint": true, "reload": true, "weapon": 2, "abilities": 513}),
        json!({"seq": 70_002, "crouch": true}),
    ];
    let parsed = messages.iter().map(|message| Ok(serde_json::from_value::<InputMessage>(message.clone())?.into()));
    let parsed: Vec<PlayerInput> = parsed.collect::<anyhow::Result<_>>()?;
    let frames = messages
        .iter()
        .zip(&parsed)
        .map(|(input, it)| json!({"input": input, "bytes": hex::encode(&*encode_input(it))}));
    let datagrams = [(None, 0), (Some(0), 1), (Some(513), 5)].map(|(received, count): (Option<u16>, usize)| {
        let bytes = hex::encode(InputDatagram { received, inputs: parsed[..count].to_vec() }.encode());
        json!({"received": received, "inputs": messages[..count], "bytes": bytes})
    });
    Ok(vec![
        json!({"name": "frames", "steps": frames.collect::<Vec<_>>()}),
        json!({"name": "datagrams", "steps": datagrams}),
    ])
}

fn records() -> Vec<Value> {
    let (records, mut stream) = ([&br#"{"type":"notice","text":"Go"}"#[..], &[7, 1, 0, 0, 0], b"{}"], Vec::new());
    records.iter().for_each(|record| write_record(record, &mut stream));
    let pieces = [(0..2, 0..0), (2..20, 0..0), (20..44, 0..2), (44..stream.len(), 2..3)].map(|(bytes, whole)| {
        json!({"bytes": hex::encode(&stream[bytes]), "records": records[whole].iter().map(hex::encode).collect::<Vec<_>>()})
    });
    vec![json!({"name": "a stream that is cut anywhere", "steps": pieces})]
}
