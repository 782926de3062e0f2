//! Widgets, and the choices that come back from them.

use runhost_protocol::socket::ServerMessage;
use runhost_protocol::*;
use runhost_room::Input;
use serde_json::json;

use crate::harness::*;

fn choose(stage: &mut Stage, seat: u32, key: &str, id: &str) -> bool {
    let choice = Input::Choose { seat: SeatIndex(seat), key: key.into(), id: id.into() };
    stage.room.handle(stage.room.now(), choice).is_ok()
}

fn keys(stage: &mut Stage, seat: u32) -> Vec<String> {
    stage.wait(0.1);
    stage.room.widgets(SeatIndex(seat)).iter().map(|widget| widget.key.clone()).collect()
}

#[test]
fn only_an_enabled_item_that_the_seat_is_shown_can_be_chosen() {
    let mut stage = Stage::reporting(2, &["choices"]);
    stage.command(json!([
        ["menu", "all", "shop", "Shop", ["axe", "-gun"]],
        ["menu", "seat1", "shop", "Shop", ["map"]],
        ["slots", "seat0", "bag", ["rope"]],
        ["bar", "all", "fuel", 1]
    ]));
    let tries = [(0, "shop", "axe"), (0, "shop", "axe"), (1, "shop", "map"), (0, "bag", "rope")];
    let wrong = [
        (0, "shop", "-gun"),
        (0, "shop", "map"),
        (1, "shop", "axe"),
        (1, "bag", "rope"),
        (0, "fuel", ""),
        (0, "none", "axe"),
    ];
    assert!(tries.iter().all(|&(seat, key, id)| choose(&mut stage, seat, key, id)));
    assert!(wrong.iter().all(|&(seat, key, id)| !choose(&mut stage, seat, key, id)));
    assert_eq!(stage.wait(0.1), tries.map(|(seat, key, id)| format!("choice {seat} {key} {id}")));
    assert_eq!((0..20).filter(|_| choose(&mut stage, 0, "shop", "axe")).count(), bounds::ACTIONS_PER_TICK);
    stage.wait(0.1);
    stage.assert_replays();
}

#[test]
fn each_seat_answers_a_question_once_until_it_is_another() {
    let mut stage = Stage::reporting(2, &[]);
    let vote = |title: &str| json!([["menu-once", "all", "vote", title, ["red", "blue"]]]);
    stage.command(vote("Who?"));
    assert_eq!([choose(&mut stage, 0, "vote", "red"), choose(&mut stage, 0, "vote", "blue")], [true, false]);
    stage.command(vote("Who?"));
    assert_eq!([keys(&mut stage, 0), keys(&mut stage, 1)], [vec![], vec!["vote"]]);
    stage.command(vote("Who else?"));
    assert_eq!(keys(&mut stage, 0), ["vote"]);
}

#[test]
fn a_player_is_sent_only_what_changed_and_a_new_connection_all_of_it_until_the_cleanup() {
    let mut stage = Stage::reporting(1, &[]);
    let show = |share: f64| {
        json!([
            ["table", "all", "board", [["<b>Ann</b>\n", "3"]]],
            ["bar", "all", "fuel", share, "#ff8800"],
            ["counter", "all", "gold", 2, 5]
        ])
    };
    for share in [0.5, 0.501, 0.75] {
        stage.command(show(share));
        stage.wait(0.1);
    }
    let greeting = json!(
        stage.room.greeting(SeatIndex(0)).iter().find(|message| matches!(message, ServerMessage::Widgets { .. }))
    );
    assert_eq!(
        greeting["set"][0],
        json!({"key": "board", "kind": "table", "title": "board", "columns": ["Name", "Score"], "rows": [["<b>Ann</b> ", "3"]]})
    );
    stage.command(json!([["clear-widget", "all", "gold"]]));
    stage.wait(0.1);
    stage.command(json!([["end", "next"]]));
    stage.wait(20.0);
    let sizes = stage.messages.iter().filter_map(|(_, message)| match message {
        ServerMessage::Widgets { set, removed } => Some((set.len(), removed.len())),
        _ => None,
    });
    assert_eq!(sizes.collect::<Vec<_>>(), [(3, 0), (1, 0), (0, 1), (0, 2)]);
}
