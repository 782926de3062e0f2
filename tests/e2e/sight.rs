//! `visibility = "sight"`.

use runhost_artifact::Visibility;
use runhost_bench::sight::{Game, Tally, judge};
use runhost_protocol::scene::{Mode, Team};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

fn turf_war() -> &'static std::sync::Arc<runhost_room::Package> {
    bundled().iter().find(|package| package.manifest.info.id == "turf-war").unwrap()
}

#[test]
fn in_turf_war_nobody_who_could_be_seen_is_missing_and_most_who_are_hidden_are_not_sent() {
    let mut tally = Tally::default();
    (0..12).for_each(|seed| judge(turf_war(), seed, 70, &mut tally).unwrap());
    assert!(tally.seen.all > 5000 && tally.seen.withheld == 0, "{tally:?}");
    assert!(tally.hidden.all > 500 && tally.hidden.withheld * 10 >= tally.hidden.all * 7, "{tally:?}");
}

#[test]
fn hiding_changes_nothing_in_the_run() {
    let [open, concealed] = [false, true].map(|conceals| {
        let mut game = Game::new(turf_war(), 8, 3, conceals);
        for _ in 0..400 {
            game.serve().into_iter().for_each(|(frame, _)| game.think(&frame));
        }
        (game.room.state_hash(), game.room.usage().fuel_in_all)
    });
    assert_eq!(open, concealed);
}

/// A seeker at x = 60 and a hider, on the probe's map, whose wall is at x = -30.
struct Pair {
    seeker: Client,
    hider: Client,
    hiders_pawn: Value,
    turns: u32,
    _server: (Process, TempDir),
}

const BEHIND_THE_WALL: [f32; 3] = [-31.5, 0.0, 0.0];

impl Pair {
    async fn new() -> Self {
        let data = TempDir::new().unwrap();
        let serve = Process::start("serve", data.path(), 0, &[]);
        let artifact = probe_artifact(|manifest| {
            (manifest.info.mode, manifest.visibility) = (Mode::Versus, Visibility::Sight);
            manifest.info.teams = ["Red", "Blue"].map(|name| Team { name: name.into(), min: 1, max: 4 }).to_vec();
        });
        assert_eq!(serve.api().publish(artifact, "").await.0, 201);
        let seats = json!([{"account": "seeker", "team": 0}, {"account": "hider", "team": 1}]);
        let run = serve
            .api()
            .created("/runs", json!({"mission": "probe", "seats": seats, "timing": {"countdownS": 0}}))
            .await;
        let join = async |seat: usize| Client::join(run["seats"][seat]["joinUrl"].as_str().unwrap()).await.unwrap();
        let (mut seeker, hider) = (join(0).await, join(1).await);
        seeker.find(|message| message["gate"] == "live").await.unwrap();
        let mut pair = Self { seeker, hider, hiders_pawn: Value::Null, turns: 0, _server: (serve, data) };
        pair.after(json!([["place", "pawn0", [60, 0, 10], 0]])).await;
        pair.hiders_pawn = pair.seeker.pawn(1)["id"].clone();
        pair.after(json!([["place", "pawn1", BEHIND_THE_WALL, 0]])).await;
        assert!(pair.hiders_pawn.is_u64() && !pair.is_sent());
        pair
    }

    /// All that the seeker is told from these commands until half a second after them.
    async fn after(&mut self, mut commands: Value) -> Vec<Value> {
        self.turns += 1;
        let (known, mark) = (self.seeker.messages.len(), format!("turn {}", self.turns));
        commands.as_array_mut().unwrap().push(json!(["notice", "all", mark]));
        self.seeker.send(json!({"type": "action", "name": "do", "value": commands})).await;
        for player in [&mut self.seeker, &mut self.hider] {
            player.find(|message| message["text"] == mark).await.unwrap();
            for _ in 0..10 {
                player.next("state").await.unwrap();
            }
        }
        self.seeker.messages[known..].to_vec()
    }

    fn is_sent(&self) -> bool {
        !self.seeker.pawn(1).is_null()
    }
}

#[tokio::test]
async fn no_shot_sound_effect_marker_ping_or_belonging_gives_a_hidden_player_away() {
    let mut pair = Pair::new().await;
    pair.after(json!([
        ["car", "car", [-34, 0, 0]],
        ["prop", "crate", [-32, 0, 2]],
        ["attach-at", "e1", "pawn1", [0, 1, 0], [0, 0, 0]]
    ]))
    .await;
    pair.hider.send(json!({"type": "input", "fire": true, "look": [1.57, 1.0]})).await;
    pair.seeker.send(json!({"type": "ping", "position": [0, 0, 0], "entity": pair.hiders_pawn})).await;
    let commands = json!([
        ["point", "all", "hunt", "pawn1"],
        ["sound", "all", "pop", "pawn1"],
        ["effect", "all", "smoke", "pawn1"]
    ]);
    let told = pair.after(commands).await;
    assert!(
        pair.hider.messages.iter().any(|message| message["shots"].as_array().is_some_and(|shots| !shots.is_empty()))
    );
    assert!(
        pair.hider.last("moments")["moments"].as_array().unwrap().len() == 2
            && pair.hider.last("hud")["markers"] != json!([])
    );
    for message in &told {
        let entities = message["entities"].as_array().map_or(1, Vec::len);
        assert!(entities == 1 && message["shots"].as_array().is_none_or(Vec::is_empty), "{message}");
        assert!(
            message["type"] != "moments" && message["entity"].is_null() && !message.to_string().contains("-31.5"),
            "{message}"
        );
    }
    let again = Client::join(pair.seeker.welcome["rejoinUrl"].as_str().unwrap()).await.unwrap();
    pair.seeker = again;
    assert!(!pair.is_sent() && pair.seeker.last("hud")["markers"] == json!([]));

    pair.after(json!([["place", "pawn1", [-20, 0, 0], 0]])).await;
    assert!(pair.is_sent() && pair.seeker.last("hud")["markers"][0]["entity"] == pair.hiders_pawn);
    pair.after(json!([["place", "pawn1", BEHIND_THE_WALL, 0], ["damage", "pawn0", 1000]])).await;
    assert!(!pair.is_sent() && pair.seeker.last("hud")["markers"] == json!([]));
}

#[tokio::test]
async fn a_hidden_player_is_sent_when_it_is_heard_outlined_or_under_a_camera() {
    let mut pair = Pair::new().await;
    for (reveal, undo) in [
        (json!(["outline", "team0", "pawn1", "#ff0000"]), json!(["outline", "team0", "pawn1", null])),
        (json!(["camera", "seat0", "fixed", [-40, 5, 0], [-31, 0, 0]]), json!(["camera", "seat0", null])),
    ] {
        pair.after(json!([reveal])).await;
        assert!(pair.is_sent(), "{reveal}");
        pair.after(json!([undo])).await;
        assert!(!pair.is_sent(), "{undo}");
    }
    pair.after(json!([["prop", "crate", [-35, 0, 0]], ["attach-at", "e0", "pawn1", [0, 5, 0], [0, 0, 0]]])).await;
    assert!(pair.is_sent(), "what it carries shows over the wall");
    pair.after(json!([["remove", "e0"], ["place", "pawn0", [-10, 0, 0], 0]])).await;
    assert!(!pair.is_sent());
    let told = pair.after(json!([["sound", "all", "pop", "pawn1"]])).await;
    let heard = told.iter().find(|message| message["type"] == "moments").unwrap();
    assert_eq!(heard["moments"][0]["at"], json!({"entity": null, "position": [-32.0, 0.0, 0.0]}));
    pair.hider.send(json!({"type": "input", "fire": true, "look": [1.57, 1.0]})).await;
    let told = pair.after(json!([])).await;
    assert!(told.iter().any(|message| message["shots"][0]["by"] == pair.hiders_pawn));
}
