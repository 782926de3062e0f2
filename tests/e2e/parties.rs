//! Parties of the lobby: who is in one, who leads it, and its runs one after another.

use runhost_protocol::Millis;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

struct Guest {
    /// At the party's path.
    http: Http,
    secret: String,
}

impl Guest {
    async fn founding(lobby: &Http, order: Value) -> Self {
        Self::of(lobby, &lobby.created("/parties", order).await)
    }

    fn of(lobby: &Http, membership: &Value) -> Self {
        let [party, secret] = ["party", "member"].map(|field| membership[field].as_str().unwrap());
        let root = lobby.base.split("/parties").next().unwrap();
        Self { http: Http::new(format!("{root}/parties/{party}"), secret), secret: secret.to_owned() }
    }

    async fn invite(&self, returning: &[&Self]) -> Self {
        let secrets: Vec<_> = returning.iter().map(|guest| &guest.secret).collect();
        Self::of(&self.http, &self.http.created("/members", json!({"returning": secrets, "waits": true})).await)
    }

    async fn view(&self) -> Value {
        self.http.get("").await
    }

    async fn name(&self) -> Value {
        let view = self.http.get("?peek=true").await;
        view["members"][view["you"].as_u64().unwrap() as usize].clone()
    }

    async fn until(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        until(what, async || Some(self.view().await).filter(&holds)).await
    }

    async fn vote(&self, mission: &str) -> Value {
        let (_, answer) = self.http.call("PUT", "/vote", json!({"mission": mission})).await;
        answer.get("message").unwrap_or(&answer["mission"]["id"]).clone()
    }

    async fn play(&self) -> Client {
        Client::join(self.view().await["joinUrl"].as_str().unwrap()).await.unwrap()
    }

    /// A request that waits for the party to change, once the API has it.
    async fn watch(&self, api: &TestApi) -> tokio::task::JoinHandle<Value> {
        let (http, revision, alarms) =
            (self.http.clone(), self.view().await["revision"].clone(), api.clock.alarms().len());
        let watch = tokio::spawn(async move { http.get(&format!("?after={revision}")).await });
        until("the request to wait", async || (api.clock.alarms().len() > alarms).then_some(())).await;
        watch
    }
}

#[tokio::test]
async fn a_closed_tab_frees_its_place_and_the_lead_and_comes_back_under_its_name() {
    let (database, server) = (Database::sqlite(), FakeServer::new());
    let api = TestApi::start(&database, &[&server]).await;
    let leader = Guest::founding(&api.lobby(""), json!({"mission": "hold-out"})).await;
    let tab = leader.watch(&api).await;
    let friend = leader.invite(&[&leader]).await;
    assert_eq!(tab.await.unwrap()["members"].as_array().unwrap().len(), 2, "a second tab is a second player");
    let names = [leader.name().await, friend.name().await];

    leader.watch(&api).await.abort();
    let closed_at = api.clock.now();
    until("the leader to be away", async || {
        api.clock.advance(Millis(20));
        (friend.view().await["members"] == json!([names[1]])).then_some(())
    })
    .await;
    assert!(api.clock.now().since(closed_at) < Millis::from_secs(20));

    let back = friend.invite(&[&leader]).await;
    assert_eq!((&back.secret, &back.view().await["members"]), (&leader.secret, &json!([names[1], names[0]])));
    assert_eq!(back.http.refusal("POST", "/start", json!({})).await, "403 FORBIDDEN");
    assert_eq!(back.http.refusal("DELETE", "/member", Value::Null).await, "204");
    assert_eq!(friend.http.refusal("POST", "/start", json!({"bots": true})).await, "200");
    let seats = server.mock.seen("PUT")[0].json()["run"]["seats"].clone();
    assert_eq!((&seats[0]["name"], &seats[1]["bot"], &seats[3]["bot"]), (&names[1], &json!(true), &json!(true)));
}

#[tokio::test]
async fn a_member_who_is_away_with_a_seat_keeps_its_place() {
    let (database, server) = (Database::sqlite(), FakeServer::new());
    let api = TestApi::start(&database, &[&server]).await;
    let leader = Guest::founding(&api.lobby(""), json!({"mission": "hold-out"})).await;
    let friends = [leader.invite(&[]).await, leader.invite(&[]).await, leader.invite(&[]).await];
    assert_eq!(leader.http.refusal("POST", "/start", json!({})).await, "200");
    friends[0].watch(&api).await.abort();
    until("a friend to be away", async || {
        api.clock.advance(Millis(20));
        (leader.view().await["members"].as_array().unwrap().len() == 3).then_some(())
    })
    .await;
    assert_eq!(leader.http.refusal("POST", "/members", json!({"waits": true})).await, "409 NO_OPEN_SEAT");
}

#[tokio::test]
async fn the_most_votes_choose_a_mission_that_has_a_place_for_everyone() {
    let database = Database::sqlite();
    let api = TestApi::start(&database, &[]).await;
    let leader = Guest::founding(&api.lobby(""), json!({"mission": "turf-war"})).await;
    let mut friends = Vec::new();
    for _ in 0..4 {
        friends.push(leader.invite(&[]).await);
    }
    assert_eq!(friends[0].vote("hold-out").await, "it has 4 places, and the party has 5");
    assert_eq!(friends[0].vote("city").await, "a level needs no party");
    assert_eq!(friends[0].vote("street-race").await, "street-race");
    assert_eq!(leader.vote("car-football").await, "car-football");
    assert_eq!(friends[1].vote("street-race").await, "street-race");
    assert_eq!(leader.view().await["votes"], json!(["car-football", "street-race", "street-race", null, null]));
}

#[tokio::test]
async fn a_party_plays_on_with_latecomers_in_bots_places_and_its_results_can_be_watched() {
    let data = TempDir::new().unwrap();
    let serve = Process::start("serve", data.path(), 0, &[]);
    let lobby = Http::new(format!("{}/lobby", serve.url), "");
    let order = json!({"mission": "hold-out", "params": {"seconds": 600, "enemies": 0}, "timing": {"countdownS": 0}});
    let leader = Guest::founding(&lobby, order).await;
    let first_run =
        leader.http.call("POST", "/start", json!({"bots": true})).await.1["run"].as_str().unwrap().to_owned();
    let mut leading = leader.play().await;
    leader.until("an open seat", |view| view["open"] == true).await;

    let friend = leader.invite(&[]).await;
    let mut joined = friend.play().await;
    joined.send(json!({"type": "leave"})).await;
    friend.until("the seat to be gone", |view| view["seat"] == "gone").await;
    let listed = until("the run to be listed", async || lobby.get("").await["open"].get(0).cloned()).await;
    assert_eq!((&listed["players"], &listed["open"]), (&json!(1), &json!(3)));
    assert_eq!(friend.http.call("POST", "/seat", Value::Null).await.1["seat"], "waiting");
    let mut joined = friend.play().await;
    let names = leader.view().await["members"].clone();
    assert_eq!(lobby.refusal("GET", &format!("/runs/{first_run}"), Value::Null).await, "404 NOT_FOUND");
    for client in [&mut leading, &mut joined] {
        client.send(json!({"type": "leave"})).await;
    }

    leader.until("the run to be over", |view| view["playing"] == false).await;
    assert_eq!(friend.vote("car-football").await, "car-football");
    let (_, second) = leader.http.call("POST", "/start", json!({})).await;
    assert_eq!(
        (&second["members"], &second["playing"], &second["votes"]),
        (&names, &json!(true), &json!([null, null]))
    );
    assert_ne!(second["run"], first_run);

    let path = format!("/runs/{first_run}");
    let ended =
        until("the recording", async || Some(lobby.get(&path).await).filter(|run| run["recorded"] == true)).await;
    let left: Vec<_> =
        ended["result"]["seats"].as_array().unwrap().iter().map(|seat| seat["leftS"].is_number()).collect();
    assert_eq!(left, [true, false, false, true, true, true]);
    let token = lobby.created(&format!("{path}/replay"), Value::Null).await["token"].as_str().unwrap().to_owned();
    let theatre = Http::new(&serve.url, &token);
    let (_, status) = theatre.call("PUT", "/replay", json!({"atS": 1e6})).await;
    let mut viewer = Client::join(status["joinUrl"].as_str().unwrap()).await.unwrap();
    let has_music = |message: &Value| message["set"].as_array().into_iter().flatten().any(|set| set["key"] == "music");
    viewer.find(has_music).await.unwrap();
    assert_eq!(theatre.refusal("GET", "/replay/log", Value::Null).await, "403 FORBIDDEN");
    assert_eq!(theatre.with_token("wrong").refusal("GET", "/replay", Value::Null).await, "401 UNAUTHORIZED");
}

#[tokio::test]
async fn the_lobby_shows_nothing_of_a_backends_run() {
    let (database, server) = (Database::sqlite(), FakeServer::new());
    let api = TestApi::start(&database, &[&server]).await;
    let run = api.open("ann").await;
    assert_eq!((server.report(0).await, api.status(&run).await), ("204".to_owned(), "ended".to_owned()));
    assert_eq!(api.lobby("").refusal("GET", &run, Value::Null).await, "404 NOT_FOUND");
    assert!(api.api.guest_recording(run.trim_start_matches("/runs/")).await.is_err());
}
