//! Tickets, from a queue to a run and a rating.

use std::collections::{BTreeMap, BTreeSet};

use runhost_protocol::Millis;
use serde_json::{Value, json};

use crate::harness::*;

on_both!(
    a_party_is_matched_whole_and_its_result_changes_ratings_once,
    a_match_that_cannot_be_placed_waits_again_and_bots_come_in_their_time,
    open_seats_are_filled_first_and_a_run_that_refuses_is_passed_over,
    a_match_whose_process_died_gets_the_run_that_it_opened,
    bad_queues_and_tickets_are_refused_with_their_field,
);

async fn put(http: &Http, queue: Value) {
    let (status, answer) = http.call("PUT", "/queues/q", queue).await;
    assert_eq!(status, 200, "{answer}");
}

fn party(accounts: &[&str]) -> Value {
    json!({"seats": accounts.iter().map(|account| json!({"account": account, "data": {"hat": 1}})).collect::<Vec<_>>()})
}

/// Its path.
async fn queue(http: &Http, accounts: &[&str]) -> String {
    format!("/tickets/{}", http.created("/queues/q/tickets", party(accounts)).await["id"].as_str().unwrap())
}

async fn a_party_is_matched_whole_and_its_result_changes_ratings_once(database: Database) {
    let server = FakeServer::new();
    let (api, other) = (TestApi::start(&database, &[&server]).await, TestApi::start(&database, &[&server]).await);
    put(&api.http, json!({"mission": "turf-war", "players": 4, "events": true})).await;
    let (solo, pair) = (queue(&api.http, &["c"]).await, queue(&api.http, &["a", "b"]).await);
    assert_eq!(other.http.refusal("POST", "/queues/q/tickets", party(&["d", "b"])).await, "409 ALREADY_QUEUED");
    api.api.match_tickets().await;
    assert_eq!(api.http.get("/queues").await["queues"][0]["waiting"], 2);

    let held = format!("{pair}?waitS=60");
    let mut held = std::pin::pin!(other.http.get(&held));
    let matching = async {
        queue(&api.http, &["d"]).await;
        api.api.match_tickets().await;
        until("never", async || (other.api.match_tickets().await, None::<Value>).1).await
    };
    let matched = tokio::select! { matched = &mut held => matched, never = matching => never };
    let order = server.mock.seen("PUT")[0].json()["run"].clone();
    assert_eq!((&matched["status"], &matched["run"], server.asked()), (&json!("matched"), &order["id"], 1));
    for seat in matched["seats"].as_array().unwrap() {
        let spec = &order["seats"][seat["seat"].as_u64().unwrap() as usize];
        assert_eq!(
            [&spec["account"], &spec["team"], &spec["party"]],
            [&seat["account"], &matched["seats"][0]["team"], &matched["id"]]
        );
        assert!(spec["data"]["hat"] == 1 && seat["joinUrl"].is_string());
    }
    assert_eq!(api.http.refusal("DELETE", &solo, Value::Null).await, "409 ALREADY_MATCHED");
    let events = api.http.get("/events").await["events"].as_array().unwrap().clone();
    assert_eq!(events.iter().filter(|it| it["type"] == "ticket.matched" && it["data"]["id"] == order["id"]).count(), 3);

    let (reporter, mut result) = server.reporter(0);
    let seat = |(index, spec): (usize, &Value)| {
        let mut seat = result["seats"][0].clone();
        (seat["seat"], seat["account"], seat["team"]) = (index.into(), spec["account"].clone(), spec["team"].clone());
        seat["leftS"] = json!((spec["account"] == "b").then_some(1.0));
        seat
    };
    let seats: Value = order["seats"].as_array().unwrap().iter().enumerate().map(seat).collect();
    (result["seats"], result["outcome"], result["winner"]) = (seats, "won".into(), matched["seats"][0]["team"].clone());
    for http in [&reporter, &reporter] {
        assert_eq!(http.refusal("POST", "/result", result.clone()).await, "204");
    }
    for (account, gains) in [("a", true), ("b", false), ("c", false)] {
        let rating = api.http.get(&format!("/accounts/{account}")).await["ratings"]["q"].clone();
        assert_eq!((rating["rating"].as_f64().unwrap() > 25.0, &rating["runs"]), (gains, &json!(1)), "{account}");
    }

    let again = queue(&api.http, &["a", "c"]).await;
    api.http.call("DELETE", "/accounts/a", Value::Null).await;
    assert_eq!(
        (api.http.get("/accounts/a").await, &api.http.get(&again).await["status"]),
        (json!({"ratings": {}, "saves": {}}), &json!("cancelled"))
    );
    assert_eq!(database.count("SELECT COUNT(*) FROM ticket_seats WHERE account = 'a' OR waiting IS NOT NULL").await, 0);
}

async fn a_match_that_cannot_be_placed_waits_again_and_bots_come_in_their_time(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    put(&api.http, json!({"mission": "turf-war", "players": 4, "botsAfterS": 10, "expireAfterS": 60})).await;
    let after = async |seconds, ticket: &str| {
        api.clock.advance(Millis::from_secs(seconds));
        api.api.match_tickets().await;
        api.http.get(ticket).await["status"].clone()
    };
    let (ticket, cancelled) = (queue(&api.http, &["a"]).await, queue(&api.http, &["b"]).await);
    assert_eq!((after(9, &ticket).await, server.asked()), (json!("waiting"), 0));
    server.state.lock().refusal = Some((503, "FULL"));
    assert_eq!((after(1, &ticket).await, server.asked()), (json!("waiting"), 1));
    assert_eq!(api.http.refusal("DELETE", &cancelled, Value::Null).await, "204");
    server.state.lock().refusal = None;
    assert_eq!([after(0, &ticket).await, after(0, &cancelled).await], ["matched", "cancelled"]);
    let seats = server.mock.seen("PUT")[1].json()["run"]["seats"].clone();
    assert_eq!(
        seats.as_array().unwrap().iter().map(|seat| &seat["bot"]).collect::<Vec<_>>(),
        [false, true, true, true]
    );
    assert_eq!(api.http.get("/events").await["events"].as_array().unwrap().len(), 1, "its queue asked for no more");

    assert_eq!(after(60, &queue(&api.http, &["b"]).await).await, "expired");
    let last = queue(&api.http, &["b"]).await;
    assert_eq!(api.http.refusal("DELETE", "/queues/q", Value::Null).await, "204");
    assert_eq!(after(0, &last).await, "expired");
}

async fn open_seats_are_filled_first_and_a_run_that_refuses_is_passed_over(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    put(&api.http, json!({"mission": "hold-out", "players": 1})).await;
    let run_of = async |account| {
        let ticket = queue(&api.http, &[account]).await;
        for _ in 0..2 {
            api.api.match_tickets().await;
        }
        api.http.get(&ticket).await["run"].as_str().unwrap().to_owned()
    };
    let first = run_of("a").await;
    server.state.lock().rooms[0]["open"] = json!([2]);
    api.api.sweep().await;
    assert_eq!(run_of("b").await, first);
    assert_ne!(run_of("a").await, first, "it is on that roster");
    put(&api.http, json!({"mission": "hold-out", "players": 1, "maxPlayers": 2})).await;
    assert_ne!(run_of("c").await, first, "two of its four seats are to stay empty");
}

async fn a_match_whose_process_died_gets_the_run_that_it_opened(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    put(&api.http, json!({"mission": "hold-out", "players": 1, "events": true})).await;
    let ticket = queue(&api.http, &["a"]).await;
    // The last step can't be committed, which leaves what a crash before it would.
    database.execute("CREATE UNIQUE INDEX one_event ON new_events (run)").await;
    api.api.match_tickets().await;
    database.execute("DROP INDEX one_event").await;
    assert_eq!((api.http.get(&ticket).await["status"].clone(), server.asked()), (json!("waiting"), 1));
    let heir = TestApi::start(&database, &[&server]).await;
    heir.clock.advance(Millis::from_secs(100));
    heir.api.match_tickets().await;
    assert_eq!((heir.http.get(&ticket).await["run"].clone(), server.asked()), (server.reporter(0).1["run"].clone(), 1));
}

async fn bad_queues_and_tickets_are_refused_with_their_field(database: Database) {
    let api = TestApi::start(&database, &[]).await;
    put(&api.http, json!({"mission": "turf-war", "players": 4})).await;
    for (method, path, body, field) in [
        ("PUT", "/queues/q", json!({"mission": "turf-war", "players": 1}), "players"),
        ("PUT", "/queues/q", json!({"mission": "turf-war", "players": 4_000_000_000_u32}), "players"),
        ("PUT", "/queues/q", json!({"mission": "turf-war", "botsAfterS": -1}), "botsAfterS"),
        ("PUT", "/queues/q", json!({"mission": "turf-war", "params": {"none": 1}}), "none"),
        ("PUT", "/queues/q", json!({"mission": "city"}), "level"),
        ("PUT", "/queues/a%20b", json!({"mission": "turf-war"}), "name"),
        ("POST", "/queues/q/tickets", party(&[]), "seats"),
        ("POST", "/queues/q/tickets", party(&["a", "b", "c"]), "1 to 2"),
        ("POST", "/queues/q/tickets", party(&["a", "a"]), "twice"),
        ("POST", "/queues/q/tickets", party(&[""]), "account"),
        ("POST", "/queues/none/tickets", party(&["a"]), "queue"),
        ("GET", "/tickets/none?waitS=61", Value::Null, "waitS"),
    ] {
        let (status, answer) = api.http.call(method, path, body).await;
        assert!(status / 100 == 4 && answer["message"].as_str().unwrap().contains(field), "{answer}");
    }
    let queues = api.http.get("/queues").await["queues"].clone();
    assert_eq!([&queues[0]["players"], &queues[0]["waiting"], &queues[1]], [&json!(4), &json!(0), &Value::Null]);
}

/// The seed decides what is asked and who is killed. How the two processes race is the machine's.
#[tokio::test]
async fn two_processes_that_are_killed_match_no_ticket_twice_and_lose_none() {
    let Some(database) = Database::postgres().await else { return };
    let server = FakeServer::with_health(json!({"release": runhost_protocol::RELEASE, "capacity": 10_000}));
    let data = tempfile::TempDir::new().unwrap();
    let start = |nth: usize| {
        let flags = ["--database-url", &database.url, "--server", &server.mock.url];
        Process::start("api", &data.path().join(nth.to_string()), 0, &flags)
    };
    let mut apis = [start(0), start(1)];
    put(&apis[0].api(), json!({"mission": "turf-war", "players": 4, "botsAfterS": 1})).await;
    let mut seed = 7_u64;
    let mut below = |bound: u64| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((seed >> 33) % bound) as usize
    };
    let (mut tickets, mut cancelled) = (Vec::new(), BTreeSet::new());
    for round in 0..4 {
        let asked = server.asked();
        for nth in 0..30 {
            let accounts: Vec<_> = (0..=below(2)).map(|place| format!("{round}-{nth}-{place}")).collect();
            let ticket = queue(&apis[below(2)].api(), &accounts.iter().map(String::as_str).collect::<Vec<_>>()).await;
            if below(5) == 0 && apis[below(2)].api().refusal("DELETE", &ticket, Value::Null).await == "204" {
                cancelled.insert(ticket.clone());
            }
            tickets.push((ticket, accounts));
        }
        until("a placement to be under way", async || (server.asked() > asked).then_some(())).await;
        apis.iter().for_each(|api| api.signal("KILL"));
        // As if the leases of the dead had run out.
        database.execute("UPDATE matches SET due_at = 0; DELETE FROM runs WHERE status = 'placing'").await;
        apis = [start(0), start(1)];
    }

    let (http, mut seated) = (apis[0].api(), BTreeMap::new());
    for (ticket, accounts) in &tickets {
        let held = format!("{ticket}?waitS=60");
        let record =
            until("each ticket", async || Some(http.get(&held).await).filter(|it| it["status"] != "waiting")).await;
        assert_eq!(record["status"], if cancelled.contains(ticket) { "cancelled" } else { "matched" });
        seated.extend(
            record["run"]
                .as_str()
                .into_iter()
                .flat_map(|run| accounts.iter().map(move |it| (it.clone(), run.to_owned()))),
        );
    }
    let runs = http.get("/runs?status=open&limit=200").await["runs"].as_array().unwrap().clone();
    let people = runs.iter().flat_map(|run| {
        let people = run["roster"].as_array().unwrap().iter().filter(|seat| seat["bot"] == false);
        people.map(|seat| [&seat["account"], &run["id"]].map(|text| text.as_str().unwrap().to_owned()).into())
    });
    let mut people: Vec<(String, String)> = people.collect();
    people.sort();
    assert!(!cancelled.is_empty());
    assert_eq!(people, Vec::from_iter(seated));
}
