//! `runhost mission dev` and `runhost replay watch`, as their pages call them.

use std::fs::File;
use std::process::Child;

use serde_json::{Value, json};

use crate::harness::*;

struct Tool {
    child: Child,
    http: Http,
}

impl Tool {
    async fn dev(shop: &Workshop, more: &[&str]) -> Self {
        Self::start(shop, &[&["mission", "dev"], more].concat(), "dev").await
    }

    /// Its output goes to a file in the mission's folder, which must not be taken for an edit.
    async fn start(shop: &Workshop, arguments: &[&str], routes: &str) -> Self {
        let log = File::create(shop.path("dev.log")).unwrap();
        let mut dev = command(&[]);
        dev.args(arguments).args(["--port", "0"]).current_dir(&shop.folder);
        let child = dev.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        let page = async || Some(shop.read("dev.log").split_once(" at ")?.1.split_once('\n')?.0.to_owned());
        let page = until("the page's URL", page).await;
        let (base, token) = page.split_once("/#token=").unwrap();
        Self { child, http: Http::new(format!("{base}/{routes}"), token) }
    }

    async fn status(&self, what: &str, fits: impl Fn(&Value) -> bool) -> Value {
        until(what, async || Some(self.http.get("/status").await).filter(|status| fits(status))).await
    }

    async fn room(&self, number: u32) -> Value {
        let is_in =
            |status: &Value| status["joinUrl"].as_str().is_some_and(|url| url.contains(&format!("/dev-{number}/")));
        self.status(&format!("room {number}"), is_in).await
    }

    async fn join(&self, number: u32) -> Client {
        let mut author = Client::join(self.room(number).await["joinUrl"].as_str().unwrap()).await.unwrap();
        author.find(|message| message["gate"] == "live").await.unwrap();
        author
    }

    async fn ask(&self, path: &str, body: Value) {
        assert_eq!(
            self.http.call(if path == "/settings" { "PUT" } else { "POST" }, path, body).await,
            (204, Value::Null)
        );
    }
}

impl Drop for Tool {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn has_marker(status: &Value, name: &str) -> bool {
    status["markers"].as_array().unwrap().iter().any(|marker| marker["name"] == name)
}

#[cfg(unix)]
#[tokio::test]
async fn it_watches_what_the_build_read_wherever_that_is_and_nothing_else() {
    let shop = Workshop::probe("{ start = [['map']] }");
    let map = shop.read("flat.blockout");
    shop.write("../first.blockout", &map);
    std::fs::remove_file(shop.path("flat.blockout")).unwrap();
    std::os::unix::fs::symlink("../first.blockout", shop.path("flat.blockout")).unwrap();
    let dev = Tool::dev(&shop, &[]).await;
    dev.room(1).await;

    shop.write("notes.txt", "to do");
    shop.add("../first.blockout", "marker linked at 1 0 1");
    assert!(has_marker(&dev.room(2).await, "linked"));
    shop.edit("mission.toml", "flat.blockout", "../second.blockout");
    let broken = dev.status("the missing map", |status| status["problems"].is_string()).await;
    assert!(has_marker(&broken, "linked"), "the last good build is still played");
    shop.write("../second.blockout", map + "marker outside at 1 0 1\nspawn at 5000 0 0");
    assert!(has_marker(&dev.room(3).await, "outside"));
    let status = dev.status("a warning", |status| status["warnings"][0].is_string()).await;
    assert_has(status["warnings"][0].as_str().unwrap(), &["off the map"]);
    assert_eq!(
        (shop.read("dev.log").matches("has started").count(), shop.read("dev.log").matches("the same").count()),
        (3, 0)
    );
}

#[tokio::test]
async fn settings_that_do_not_suit_are_no_failed_build_and_those_that_do_are_played() {
    let shop = Workshop::probe("{}");
    let dev = Tool::dev(&shop, &["--bots", "9"]).await;
    let status = dev.status("a refusal", |status| status["refusal"].is_string()).await;
    assert_has(status["refusal"].as_str().unwrap(), &["4 seats", "9 bots"]);
    assert_eq!((&status["problems"], &status["mission"]), (&Value::Null, &json!("probe@1.0.0")));

    let settings = json!({"bots": 2, "seed": 7, "params": {"on": {"start": [["random"]]}}});
    dev.ask("/settings", settings).await;
    let first = dev.room(1).await;
    let mut author = dev.join(1).await;
    assert_eq!((author.last("roster")["seats"].as_array().unwrap().len(), &first["refusal"]), (3, &Value::Null));
    assert_eq!(dev.http.refusal("PUT", "/settings", json!({"params": {"no": 1}})).await, "422 BAD_RUN");
    dev.ask("/restart", Value::Null).await;
    assert_eq!(author.closed().await, 4410);
    assert_has(first["log"][0]["text"].as_str().unwrap(), &["random -> "]);
    assert_eq!(dev.room(2).await["log"][0], first["log"][0], "one seed gives one run");
    assert_eq!(dev.http.with_token("other").refusal("GET", "/status", Value::Null).await, "401 UNAUTHORIZED");
    assert!(Client::join(&format!("{}x", first["joinUrl"].as_str().unwrap().replace("dev-1", "dev-2"))).await.is_err());
}

#[tokio::test]
async fn an_author_pauses_steps_teleports_looks_and_restarts_from_a_checkpoint() {
    let on = "{ 'round-start.on' = [['checkpoint'], ['person', 'sentry', [9, 0, 9]], ['go-to', 'e0', [900, 0, 9]]] }";
    let shop = Workshop::probe(on);
    let dev = Tool::dev(&shop, &[]).await;
    let mut author = dev.join(1).await;
    dev.ask("/pause", json!({"paused": true})).await;
    let paused_at = author.next("playback").await.unwrap()["tick"].as_u64().unwrap();
    let reminder = author.next("playback").await.unwrap();
    assert_eq!((&reminder["rate"], &reminder["tick"]), (&json!(0.0), &json!(paused_at)));
    dev.ask("/step", json!({"ticks": 30})).await;
    dev.ask("/teleport", json!({"marker": "post"})).await;
    author.find(|message| message["type"] == "state" && message["tick"] == paused_at + 31).await.unwrap();
    let position = &author.pawn(0)["position"];
    assert_eq!([0, 2].map(|axis| position[axis].as_f64().unwrap().round()), [5.0, 5.0]);
    assert_has(
        &dev.http.call("POST", "/teleport", json!({"marker": "pots"})).await.1.to_string(),
        &["did you mean `post`"],
    );

    let survey = dev.http.get("/survey").await;
    assert_eq!(
        (&survey["cones"][0]["range"], &survey["cones"][0]["entity"]),
        (&json!(20.0), &survey["paths"][0]["entity"])
    );
    assert!(dev.http.get("/mesh").await["polygons"][0].as_array().unwrap().len() >= 3);

    assert_eq!(dev.http.refusal("POST", "/restart", json!({"fromCheckpoint": true})).await, "409 NOT_LIVE");
    dev.ask("/pause", json!({"paused": false})).await;
    author.send(json!({"type": "action", "name": "do", "value": [["save", 3]]})).await;
    dev.status("a checkpoint", |status| status["hasCheckpoint"] == true).await;
    let starts_with = async |number, checkpoint: &str| {
        dev.join(number).await;
        assert_has(&dev.room(number).await["log"].to_string(), &[&format!("checkpoint -> {checkpoint}")]);
    };
    dev.ask("/restart", json!({"fromCheckpoint": true})).await;
    starts_with(2, "Some").await;
    shop.add("flat.blockout", "marker new at 1 0 1");
    starts_with(3, "Some").await;
    dev.ask("/restart", json!({})).await;
    starts_with(4, "None").await;
}

#[tokio::test]
async fn a_levels_panic_is_shown_as_a_runs_is() {
    let shop = Workshop::probe("{ tick = [['panic', 3]] }");
    let dev = Tool::dev(&shop, &[]).await;
    let _author = Client::join(dev.room(1).await["joinUrl"].as_str().unwrap()).await.unwrap();
    let of_run = dev.status("a result", |status| status["result"].is_object()).await["result"]["reason"].clone();
    assert_has(of_run.as_str().unwrap(), &["index out of bounds"]);
    shop.edit("mission.toml", "\"coop\"\njoinInProgress = \"untilCheckpoint\"\nretries = 2", "'level'");
    let _author = Client::join(dev.room(2).await["joinUrl"].as_str().unwrap()).await.unwrap();
    assert_eq!(dev.status("a failure", |status| status["failure"].is_string()).await["failure"], of_run);
}

#[tokio::test]
async fn a_recording_comes_with_its_missions_log() {
    let shop = Workshop::probe("{ start = [['map']], 'round-end.on' = [['log', 3, 2]] }");
    shop.edit("mission.toml", "retries = 2", "round = { limitS = 2 }");
    shop.mission(&["build", "--out", "a.wasm"], 0);
    let played = runhost_in(&shop.folder, &["sim", "a.wasm", "--bots", "1", "--record", "run.journal"]);
    let watch = Tool::start(&shop, &["replay", "watch", "run.journal", "--artifact", "a.wasm"], "replay").await;
    let log =
        until("the whole log", async || Some(watch.http.get("/log").await).filter(|log| log["done"] == true)).await;
    let lines = log["lines"].as_array().unwrap();
    let printed =
        |line: &Value| format!("[{:>8.3}] {}\n", line["atS"].as_f64().unwrap(), line["text"].as_str().unwrap());
    assert_eq!(lines.iter().map(printed).collect::<String>(), played.errors);
    assert_eq!(watch.http.get("/log?from=2").await["lines"], json!(lines[2..]));
    assert_eq!(lines.last().unwrap()["atS"].as_f64().unwrap().round(), 7.0);
}

#[tokio::test]
async fn the_authors_save_goes_from_one_run_to_the_next() {
    let shop = Workshop::probe("{ spawned = [['kept', 0], ['keep', 0, 7]], tick = [['end', 'complete']] }");
    let dev = Tool::dev(&shop, &[]).await;
    for (room, read) in [(1, "null"), (2, "7")] {
        dev.join(room).await.next("result").await.unwrap();
        assert_has(&dev.http.get("/status").await["log"].to_string(), &[&format!("kept -> \\\"{read}\\\"")]);
        dev.ask("/restart", json!({})).await;
    }
}
