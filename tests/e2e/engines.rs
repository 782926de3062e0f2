//! The Rust client and the C library, as a game uses them.

use std::process::Command;

use runhost_client::wire::{ClientMessage, Controls, ServerMessage};
use runhost_client::{Client as GameClient, Event, Options, Reason, Status, View};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

fn own_z(view: &View) -> Option<f32> {
    Some(view.entity(view.you?)?.entity.position[2])
}

async fn until_event<T>(client: &mut GameClient, pick: impl Fn(Event) -> Option<T>) -> T {
    until("an event", async || std::iter::from_fn(|| client.poll()).find_map(&pick)).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_client_walks_before_its_server_has_moved_it_and_ends_where_the_server_does() {
    let host = Host::with(|_| {}).await;
    host.open("room", host.order("probe", 2, json!({}))).await;
    let mut client = GameClient::join(&host.url(0), Options::default());
    let map = until_event(&mut client, |event| if let Event::Load(map) = event { Some(map) } else { None }).await;
    assert!(map.files[&map.scene.maps[&map.name].model.url].starts_with(b"glTF"));
    assert_eq!(host.seat_state(0).await, "waiting");
    client.loaded();
    host.until_seat(0, "present").await;
    let mut others = [Client::join(&host.url(1)).await.unwrap()];
    let is_free = async || {
        host.pass(100, &mut others).await;
        Some(client.view()).filter(|view| !view.own.held && view.you.is_some() && view.entities.len() == 2)
    };
    assert_eq!(own_z(&until("the round", is_free).await), Some(0.0));

    // The server's clock stands still meanwhile.
    let walking = async || {
        host.pass(50, &mut others).await;
        let told = others[0].pawn(0)["position"][2].as_f64()? as f32;
        client.set_input(Controls { movement: [0, 127], ..Controls::default() });
        tokio::time::sleep(std::time::Duration::from_millis(400)).await;
        (own_z(&client.view())? < told - 0.5).then_some(())
    };
    until("a prediction", walking).await;
    client.set_input(Controls::default());
    let agrees = async || {
        host.pass(50, &mut others).await;
        let (view, told) = (client.view(), others[0].pawn(0)["position"][2].as_f64()? as f32);
        (view.own.velocity == [0.0; 3] && (own_z(&view)? - told).abs() < 0.01).then_some(())
    };
    until("the two to agree", agrees).await;
}

#[tokio::test]
async fn a_client_loads_the_next_map_and_leaves_as_it_is_dropped() {
    let data = TempDir::new().unwrap();
    let serve = Process::start("serve", data.path(), 0, &[]);
    let seats = json!([{"account": "ada", "team": 0}, {"account": "bot", "team": 1, "bot": true}]);
    let body = json!({"mission": "turf-war", "seats": seats, "params": {"roundS": 1}, "timing": {"countdownS": 0, "roundEndS": 0, "graceS": 600}});
    let run = serve.api().created("/runs", body).await;
    let mut client = GameClient::join(run["seats"][0]["joinUrl"].as_str().unwrap(), Options::default());
    for name in ["docks", "plaza"] {
        assert_eq!(
            until_event(&mut client, |event| if let Event::Load(map) = event { Some(map.name.clone()) } else { None })
                .await,
            name
        );
        client.loaded();
    }
    until_event(&mut client, |event| {
        matches!(event, Event::Message(ServerMessage::Phase(phase)) if phase.round == 2).then_some(())
    })
    .await;
    assert!(!client.send(ClientMessage::Loaded { map: "docks".into() }) && client.send(ClientMessage::Leave));
    drop(client);
    let path = format!("/runs/{}", run["id"].as_str().unwrap());
    until("the run's end", async || (serve.api().get(&path).await["status"] == "ended").then_some(())).await;
}

#[tokio::test]
async fn what_cannot_be_joined_says_why() {
    let host = Host::with(|_| {}).await;
    let nobody = format!("ws://127.0.0.1:{}/rooms/room/ws?token=a", lasting_port());
    let urls = ["https://example.com".to_owned(), nobody, host.url_at("room", "a"), host.url(0)];
    for (url, reason) in urls.iter().zip([Reason::BadUrl, Reason::Unreachable, Reason::BadToken, Reason::NoSuchRoom]) {
        let closed = |event| if let Event::Status(Status::Closed(refusal)) = event { Some(refusal) } else { None };
        assert_eq!(until_event(&mut GameClient::join(url, Options::default()), closed).await.reason, reason);
    }
}

#[cfg(unix)]
#[tokio::test]
async fn the_example_in_c_plays_a_run_to_its_result() {
    if !can_run(&["cc", "--version"]) {
        return;
    }
    let (data, libraries) = (TempDir::new().unwrap(), binary().with_file_name("deps"));
    let program = data.path().join("walk");
    let mut compile = Command::new("cc");
    compile.current_dir(repository().join("host/c")).args([
        "-std=c11",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-Iinclude",
        "examples/walk.c",
        "-o",
    ]);
    compile
        .arg(&program)
        .arg("-L")
        .arg(&libraries)
        .arg("-lrunhost_c")
        .arg(format!("-Wl,-rpath,{}", libraries.display()));
    assert!(compile.status().unwrap().success());
    let serve = Process::start("serve", data.path(), 0, &[]);
    let (run, url) = open_probe(&serve.api(), json!({})).await;
    let mut child = tokio::process::Command::new(program)
        .arg(url)
        .stdout(std::process::Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let mut lines = tokio::io::AsyncBufReadExt::lines(tokio::io::BufReader::new(child.stdout.take().unwrap()));
    let mut said = Vec::new();
    while let Some(line) = tokio::time::timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap() {
        if line.starts_with("walked") {
            serve.api().call("POST", &format!("{run}/end"), Value::Null).await;
        }
        said.push(line);
    }
    assert!(child.wait().await.unwrap().success());
    assert!(said[0].starts_with("the map has ") && said.contains(&"walked 5 m as a player".to_owned()), "{said:?}");
    assert_eq!(serde_json::from_str::<Value>(said.last().unwrap()).unwrap()["result"]["reason"], "endedByBackend");
}
