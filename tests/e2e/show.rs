//! What a mission lets players see and hear, and what players point out to each other.

use bytes::Bytes;
use runhost_artifact::{Artifact, assemble};
use runhost_protocol::socket::ServerMessage;
use runhost_protocol::*;
use runhost_room::{Audience, Input};
use serde_json::{Value, json};

use crate::harness::*;

/// What a new connection of the seat is told, by key.
fn lasting(stage: &Stage, seat: u32) -> Value {
    let greeting = stage.room.greeting(SeatIndex(seat)).into_iter();
    let sets =
        greeting.filter_map(|message| if let ServerMessage::Show { set, .. } = message { Some(set) } else { None });
    sets.flatten().map(|lasting| (lasting.key, json!(lasting.content))).collect()
}

/// What a connection that has had every message makes of them.
fn followed(stage: &Stage, seat: u32) -> Value {
    let mut known = serde_json::Map::new();
    for (_, message) in stage.messages.iter().filter(|(audience, _)| *audience == Audience::Seat(SeatIndex(seat))) {
        if let ServerMessage::Show { set, removed } = message {
            known.retain(|key, _| !removed.contains(key));
            known.extend(set.iter().map(|lasting| (lasting.key.clone(), json!(lasting.content))));
        }
    }
    known.into()
}

fn keys(stage: &mut Stage, seat: u32) -> Vec<String> {
    stage.wait(0.1);
    assert_eq!(followed(stage, seat), lasting(stage, seat));
    let kind = |key: &String| key.split(':').next().unwrap().to_owned();
    lasting(stage, seat).as_object().unwrap().keys().map(kind).collect()
}

fn moments(stage: &Stage) -> Vec<(Audience, Value)> {
    let each = |(audience, message): &(Audience, ServerMessage)| match message {
        ServerMessage::Moments { moments } => moments.iter().map(|moment| (*audience, json!(moment))).collect(),
        _ => Vec::new(),
    };
    stage.messages.iter().flat_map(each).collect()
}

fn live(teams: &[u32]) -> Stage {
    let mut stage = Stage::new(teams, json!({}), Limits::default());
    stage.at(6.0).log.clear();
    stage
}

#[test]
fn a_seat_gets_the_narrowest_audiences_also_after_it_changes_team() {
    let mut stage = live(&[0, 0, 1]);
    let music = |stage: &mut Stage| {
        [0, 1, 2].map(|seat| {
            keys(stage, seat);
            lasting(stage, seat)["music"]["name"].as_str().unwrap_or_default().to_owned()
        })
    };
    stage.command(json!([["music", "all", "calm"], ["music", "team0", "tense"], ["music", "seat1", "playful"]]));
    assert_eq!(music(&mut stage), ["tense", "playful", "calm"]);
    stage.command(json!([["play-for", 0, 1], ["play-for", 2, 0], ["music", "seat1", null]]));
    assert_eq!(music(&mut stage), ["calm", "tense", "tense"]);
    stage.command(json!([["music", "all", null]]));
    assert_eq!(music(&mut stage), ["", "tense", "tense"]);
    stage.assert_replays();
}

#[test]
fn what_lasts_goes_with_its_entity_its_time_or_the_round_and_music_and_the_sky_stay() {
    let mut stage = live(&[0, 0]);
    let answers = stage.command(json!([
        ["prop", "crate", [5, 0, 5]],
        ["tint", "all", "e0", "#ff0000"],
        ["loop-effect", "all", "link", "beam", [0, 1, 0], "e0"],
        ["outline", "all", "pawn1", "#00ff00"],
        ["animate", "all", "pawn0", "dance", "looped"],
        ["loop-sound", "all", "bell", "alarm", [0, 0, 0]],
        ["camera", "all", "following", "pawn1", [0, 5, 5]],
        ["cutscene", "all", [[[0, 9, 0], [1, 0, 0], 0], [[9, 9, 0], [1, 0, 0], 2]]],
        ["music", "all", "calm"],
        ["sky", "all", 20]
    ]));
    assert_eq!(answers, [""; 0]);
    assert_eq!(
        keys(&mut stage, 0),
        ["animation", "camera", "cutscene", "effect", "music", "outline", "sky", "sound", "tint"]
    );
    stage.command(json!([["remove", "e0"], ["respawn", 1, 0]]));
    stage.wait(2.0);
    assert_eq!(keys(&mut stage, 0), ["animation", "camera", "music", "sky", "sound"]);
    stage.command(json!([["end", "next"]]));
    stage.wait(20.0);
    assert_eq!(keys(&mut stage, 0), ["music", "sky"]);
}

#[test]
fn setting_the_same_again_sends_nothing_although_its_entity_has_moved() {
    let on = json!({"tick": [["loop-sound", "all", "hum", "engine", "pawn0"], ["scale", "all", "pawn0", 2]]});
    let mut stage = Stage::coop(1, json!({"on": on}));
    stage.at(6.0).input(0, json!({"move": [0, 1]})).wait(2.0);
    assert_eq!(stage.messages.iter().filter(|(_, message)| matches!(message, ServerMessage::Show { .. })).count(), 1);
}

#[test]
fn a_moment_goes_to_its_audience_with_its_place_even_in_the_runs_last_tick() {
    let mut stage = live(&[0]);
    stage.command(json!([
        ["prop", "pickup", [5, 0, 5]],
        ["effect", "seat0", "explosion", "e0"],
        ["remove", "e0"],
        ["sound", "all", "fanfare", null, "Hooray\n"],
        ["end", "complete"]
    ]));
    let [(to_all, sound), (to_one, effect)] = &moments(&stage)[..] else { panic!("{:?}", moments(&stage)) };
    assert_eq!((to_all, to_one), (&Audience::Everyone, &Audience::Seat(SeatIndex(0))));
    assert_eq!((&sound["caption"], &sound["at"]), (&json!("Hooray "), &Value::Null));
    assert_eq!((&effect["at"]["position"][0], stage.result().outcome), (&json!(5.0), Outcome::Complete));
}

#[test]
fn what_can_not_be_shown_is_refused_with_the_reason() {
    let mut stage = live(&[0]);
    let answers = stage.command(json!([
        ["sound", "all", "alram"],
        ["sound", "all", "alarm", null, null, 3],
        ["music", "team1", "calm"],
        ["effect", "all", "trail", [0, 0, 0]],
        ["effect", "all", "smoke", [0, 0, "nan"]],
        ["tint", "all", "pawn0", "red"],
        ["scale", "all", 999, 2],
        ["model", "all", "pawn0", "gaint"],
        ["animate", "all", "pawn0", "dnace"],
        ["sky", "all", 25],
        ["camera", "all", "following", "pawn0", [0, 0, 0]],
        ["cutscene", "all", [[[0, 9, 0], [1, 0, 0], 0]]],
        ["shake", "all", 2, 1]
    ]));
    insta::assert_snapshot!(answers.join("\n"), @r##"
    sound refused: there is no sound "alram"; did you mean `alarm`?
    sound refused: the volume is 3; it must be from 0 to 2
    music refused: there is no team 1; the manifest has 1
    effect refused: a trail follows an entity, not a place
    effect refused: z is NaN; it must be from -16000 to 16000
    tint refused: a color must be like "#ff8800"
    scale refused: entity 999 is gone
    model refused: there is no kind "gaint"; did you mean `giant`?
    animate refused: there is no clip "dnace"; did you mean `dance`?
    sky refused: the hour is 25; it must be from 0 to 24
    camera refused: the distance is 0; it must be from 1 to 160
    cutscene refused: a cutscene has from 2 to 32 waypoints, not 1
    shake refused: the strength is 2; it must be from 0 to 1
    "##);
    assert_eq!((keys(&mut stage, 0), moments(&stage)), (vec![], vec![]));
}

#[test]
fn moments_and_lasting_things_are_bounded_and_cost_fuel() {
    let mut stage = live(&[0]);
    stage.command(json!([["flood", 200, ["sound", "all", "pop"]]]));
    stage.wait(0.1);
    assert_eq!(moments(&stage).len(), bounds::MOMENTS);
    let mut answers = Vec::new();
    for batch in 0..=bounds::LASTING / 64 {
        let loops = (0..64).map(|index| json!(["loop-sound", "all", format!("{batch}.{index}"), "pop"]));
        answers = stage.command(loops.collect());
        stage.wait(1.0);
    }
    assert_eq!(keys(&mut stage, 0).len(), bounds::LASTING);
    assert!(answers[0].contains("at most 2048 looks, loops and effects"), "{answers:?}");
    stage.command(json!([["flood", null, ["sky", "all", 1], ["sky", "all", 2]]]));
    assert!(stage.error().contains("ran out of fuel"));
}

#[test]
fn a_far_camera_is_sent_what_is_round_its_target() {
    let mut stage = live(&[0]);
    stage.command(json!([["prop", "pickup", [0, 300, 0]]]));
    let sees_it = |stage: &Stage| stage.state(0).entities.iter().any(|entity| &*entity.traits.kind == "pickup");
    assert!(!sees_it(&stage));
    stage.command(json!([["camera", "all", "following", "e0", [0, 5, 5]]]));
    assert!(sees_it(&stage));
}

#[test]
fn a_ping_goes_to_the_team_and_not_too_often() {
    let mut stage = live(&[0, 0, 1]);
    let ping = |stage: &mut Stage, x: f32| {
        let input = Input::Ping { seat: SeatIndex(1), position: [x, 0.0, 0.0], entity: Some(EntityId(999)) };
        stage.room.handle(stage.room.now(), input).is_ok()
    };
    assert_eq!([f32::NAN, 1e9, 1.0, 2.0].map(|x| ping(&mut stage, x)), [false, false, true, false]);
    stage.wait(0.4);
    assert!(ping(&mut stage, 3.0));
    stage.wait(0.1);
    let told = stage.messages.iter().filter(|(_, message)| matches!(message, ServerMessage::Ping { .. }));
    let expected = |x| {
        (
            Audience::Team(TeamIndex(0)),
            ServerMessage::Ping { seat: SeatIndex(1), position: [x, 0.0, 0.0], entity: None },
        )
    };
    assert_eq!(told.cloned().collect::<Vec<_>>(), [expected(1.0), expected(3.0)]);
    stage.assert_replays();
}

#[test]
fn a_team_is_told_of_a_team_kill_and_a_rider_that_its_car_is_locked() {
    let mut stage = live(&[0, 0, 1]);
    stage.give(Input::Hit { seat: SeatIndex(0), target: runhost_room::Target::Seat(SeatIndex(1)), damage: 500.0 });
    let notice = ServerMessage::Notice { text: "Player 1 killed a teammate, Player 2".into() };
    assert!(stage.messages.contains(&(Audience::Team(TeamIndex(0)), notice)));
    stage.command(json!([["car", "car", [9, 0, 9]], ["drive", "pawn0", "e0"]]));
    for locked in [true, false] {
        stage.command(json!([["lock", "e0", locked]]));
        stage.wait(0.1);
        assert_eq!([0, 2].map(|seat| stage.room.gear(SeatIndex(seat)).locked_in), [locked, false]);
    }
}

/// Silence, in samples of one byte.
fn wav(channels: u16, seconds: u32) -> Bytes {
    const RATE: u32 = 8000;
    let (per_second, length) = (RATE * u32::from(channels), RATE * u32::from(channels) * seconds);
    let format = [
        &1u16.to_le_bytes()[..],
        &channels.to_le_bytes(),
        &RATE.to_le_bytes(),
        &per_second.to_le_bytes(),
        &channels.to_le_bytes(),
        &8u16.to_le_bytes(),
    ];
    let head = [
        &b"RIFF"[..],
        &(36 + length).to_le_bytes(),
        b"WAVEfmt ",
        &16u32.to_le_bytes(),
        &format.concat(),
        b"data",
        &length.to_le_bytes(),
    ];
    [head.concat(), vec![128; length as usize]].concat().into()
}

fn with_sound(file: Bytes) -> Bytes {
    let mut probe = Artifact::read(PROBE.into(), &Limits::default()).unwrap();
    probe.manifest.sounds.push("gong".into());
    probe.files.sounds.insert("gong".into(), file);
    assemble(probe.code.to_vec(), &probe.manifest, &probe.files).into()
}

#[test]
fn a_sound_file_is_checked_and_served() {
    let package = probe_package(with_sound(wav(2, 1)), &Limits::default());
    let url = &package.scene("flat", Simulation::NEWEST).sounds["gong"].url;
    assert_eq!(package.assets[url.rsplit('/').next().unwrap()].bytes, wav(2, 1));
    let problem =
        |file| Artifact::read(with_sound(file), &Limits::default()).unwrap().check_sounds().unwrap_err().to_string();
    let files = [
        Bytes::from("<html>"),
        Bytes::from("fLaC and so on"),
        wav(1, 0),
        wav(1, 1).slice(..30),
        wav(6, 1),
        wav(2, 601),
    ];
    insta::assert_snapshot!(files.map(problem).join("\n"), @r#"
    sound `gong`: it is no sound file; export it as Ogg (Vorbis or Opus), MP3 or WAV
    sound `gong`: it is FLAC; export it as Ogg (Vorbis or Opus), MP3 or WAV
    sound `gong`: it is cut short or damaged: Wav: File does not contain a "data" chunk
    sound `gong`: it is cut short or damaged: failed to fill whole buffer
    sound `gong`: it has 6 channels; export it as mono or stereo
    the sounds last 1202 s together, with stereo counted twice; the limit is 1200 s
    "#);
}
