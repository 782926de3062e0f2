//! The API when its database is damaged or restored, and when a game server stalls, moves or goes.

use std::process::{Command, Stdio};
use std::time::Duration;

use futures_util::future::join_all;
use runhost_api::{GivenServer, PlayersUrl};
use runhost_protocol::Millis;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

on_both!(
    a_damaged_row_keeps_no_other_from_being_served,
    a_seat_whose_answer_was_lost_is_given_to_the_repeat_of_its_request,
    silence_is_remembered_over_restarts_of_the_api,
    a_confirmed_run_is_adopted_after_a_restore_and_an_abandoned_placement_is_closed,
    a_cursor_from_before_a_restore_is_refused_for_good_and_an_expired_one_is_not,
);

fn id_of(path: &str) -> &str {
    path.trim_start_matches("/runs/")
}

async fn a_damaged_row_keeps_no_other_from_being_served(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let runs = [api.open("a").await, api.open("b").await, api.open("c").await, api.open("d").await];
    join_all([0, 1].map(|nth| server.report(nth))).await;
    // SQLite lets text be any bytes.
    let damaged = if database.url.starts_with("sqlite") { "CAST(x'7b22e1' AS TEXT)" } else { r#"'{"b'"# };
    database.execute(&format!("UPDATE runs SET result = {damaged} WHERE id = '{}'", id_of(&runs[1]))).await;
    database.execute(&format!("UPDATE runs SET status = 'opem' WHERE id = '{}'", id_of(&runs[2]))).await;
    database.execute("INSERT INTO servers (id, heartbeat, heard_at) VALUES ('damaged', '{', 0)").await;

    let page = api.http.get("/runs?limit=2").await;
    let told = |run: &Value| json!([run["status"], run["reason"], run["result"]["outcome"]]);
    let rest = api.http.get(&format!("/runs?after={}", page["next"].as_str().unwrap())).await;
    assert_eq!(
        json!([told(&page["runs"][0]), told(&page["runs"][1]), told(&rest["runs"][0])]),
        json!([["open", null, null], ["ended", "resultDamaged", null], ["ended", null, "complete"]])
    );
    let (mut after, mut events) = ("0".to_owned(), 0);
    while let Some(page) =
        Some(api.http.get(&format!("/events?limit=1&after={after}")).await).filter(|it| it["events"] != json!([]))
    {
        (after, events) = (page["next"].as_str().unwrap().to_owned(), events + 1);
    }
    assert_eq!(events, 5);
    assert_eq!(api.http.refusal("DELETE", "/accounts/b", Value::Null).await, "200");
    api.open("e").await;
}

async fn a_seat_whose_answer_was_lost_is_given_to_the_repeat_of_its_request(database: Database) {
    let server = FakeServer::new();
    let apis = [TestApi::start(&database, &[&server]).await, TestApi::start(&database, &[&server]).await];
    let run = apis[0].open("a").await;
    let add = async |api: usize, key: &str, account: &str| {
        let request = apis[api].http.request("POST", &format!("{run}/seats")).header("idempotency-key", key);
        let (status, answer) = Http::answer(request.json(&json!({"account": account}))).await;
        assert_eq!(answer["joinUrl"].is_string(), status == 201);
        if status == 201 { answer["seat"].clone() } else { answer["code"].clone() }
    };
    server.state.lock().stalls = true;
    assert_eq!([add(0, "k", "b").await, add(0, "last", "z").await], ["UNAVAILABLE"; 2]);
    server.state.lock().stalls = false;
    assert_eq!(join_all((0..6).map(|n| add(n % 2, "k", "b"))).await, [1; 6]);
    assert_eq!(
        [add(0, "k", "c").await, add(0, "other", "b").await, add(0, "other", "a").await, add(0, "other", "c").await],
        [json!("IDEMPOTENCY_MISMATCH"), json!("ALREADY_ROSTERED"), json!("ALREADY_ROSTERED"), json!(3)]
    );
    assert_eq!(apis[0].http.get("/runs?account=b").await["runs"][0]["id"], id_of(&run));

    let (http, mut result) = server.reporter(0);
    let mut last = result["seats"][0].clone();
    (last["seat"], last["account"]) = (json!(2), json!("z"));
    result["seats"].as_array_mut().unwrap().push(last);
    assert_eq!(http.refusal("POST", "/result", result).await, "204");
    assert_eq!([add(1, "k", "b").await, add(1, "last", "z").await], [1, 2], "even once the run is over");
}

async fn silence_is_remembered_over_restarts_of_the_api(database: Database) {
    let server = FakeServer::new();
    let first = TestApi::start(&database, &[&server]).await;
    let run = first.open("a").await;
    server.state.lock().rooms[0]["open"] = json!([2]);
    first.api.sweep().await;
    server.state.lock().is_down = true;
    first.api.sweep().await;
    assert_eq!(first.http.get("/runs?openSeat=true").await["runs"], json!([]));
    for (wait, status) in [(150_000, "open"), (149_999, "open"), (1, "lost serverSilent")] {
        first.clock.advance(Millis(wait));
        let restarted = TestApi::with(&database, &[&server], |config| config.clock = first.clock.clone()).await;
        restarted.api.sweep().await;
        assert_eq!(restarted.status(&run).await, status);
    }
}

async fn a_confirmed_run_is_adopted_after_a_restore_and_an_abandoned_placement_is_closed(database: Database) {
    let host = Host::start().await;
    let given = GivenServer { url: host.http.base.parse().unwrap(), players_url: PlayersUrl::Same };
    let api = TestApi::with(&database, &[], |config| config.servers = vec![given]).await;
    let open = async |key: &str, seconds: u32| {
        let seats = json!([{"account": key}]);
        let body = json!({"mission": "hold-out", "seats": seats, "params": {"seconds": seconds, "enemies": 0}});
        Http::answer(api.http.request("POST", "/runs").header("idempotency-key", key).json(&body)).await.1
    };
    let runs = [open("quick", 1).await, open("long", 99).await, open("half-placed", 99).await];
    let paths = runs.each_ref().map(|run| format!("/runs/{}", run["id"].as_str().unwrap()));
    let abandoned = format!("run-{}", "0".repeat(32));
    let mut order = host.order("hold-out", 1, json!({}));
    order["run"]["id"] = json!(abandoned);
    host.open(&format!("{abandoned}.1"), order).await;
    let mut player = [Client::join(runs[0]["seats"][0]["joinUrl"].as_str().unwrap()).await.unwrap()];

    // The backup was taken as the last of them was being placed, and before the others.
    database
        .execute("DELETE FROM new_events; DELETE FROM seats; DELETE FROM runs WHERE request_key <> 'half-placed'")
        .await;
    database.execute("UPDATE runs SET status = 'placing', room = '', server = '', server_url = ''").await;
    host.pass(6000, &mut player).await;
    let told = player[0].find(|message| message["type"] == "result").await.unwrap()["result"].take();
    let result = async || Some(api.http.get(&paths[0]).await["result"].take()).filter(Value::is_object);
    assert_eq!(for_players(until("the result", result).await), told);
    api.api.sweep().await;
    assert_eq!([api.status(&paths[1]).await, api.status(&paths[2]).await], ["open"; 2]);
    assert_eq!(host.http.refusal("GET", &format!("/rooms/{abandoned}.1"), Value::Null).await, "404 NOT_FOUND");
    assert_eq!(open("long", 99).await["id"], runs[1]["id"]);
    assert_eq!(api.http.get("/runs?account=long").await["runs"][0]["id"], runs[1]["id"]);
    assert_eq!(api.http.get("/events").await["events"].as_array().unwrap().len(), 4);
}

async fn a_cursor_from_before_a_restore_is_refused_for_good_and_an_expired_one_is_not(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let cursor = async || api.http.get("/events").await["next"].as_str().unwrap().to_owned();
    let after = async |cursor: &str| api.http.call("GET", &format!("/events?after={cursor}"), Value::Null).await;
    api.open("a").await;
    server.report(0).await;
    let backed_up = cursor().await;
    let undone = api.open("b").await;
    let stale = cursor().await;
    database.execute(&format!("DELETE FROM runs WHERE id = '{}'", id_of(&undone))).await;
    database.execute(&format!("UPDATE counters SET value = {backed_up} WHERE name = 'events'")).await;

    api.clock.advance(Millis::from_secs(1));
    for new_events in 0..3 {
        let (status, refusal) = after(&stale).await;
        assert_eq!((status, &refusal["code"]), (409, &json!("STALE_CURSOR")));
        assert!(refusal["message"].as_str().unwrap().ends_with(&format!("after={backed_up}")), "{refusal}");
        assert_eq!(after(&backed_up).await.1["events"].as_array().unwrap().len(), new_events);
        api.open("c").await;
    }
    api.clock.advance(Millis::from_secs(366 * 86_400));
    api.api.expire().await;
    assert_eq!(after(&backed_up).await.1["events"].as_array().unwrap().len(), 3);
}

#[tokio::test]
async fn a_server_that_restarts_on_another_port_is_the_same_server() {
    let (database, [before, after]) = (Database::sqlite(), [FakeServer::new(), FakeServer::new()]);
    let (api, beat) = (TestApi::start(&database, &[]).await, json!({"release": "0.1.0", "capacity": 9}));
    api.heartbeat("s", &before, beat.clone()).await;
    let run = api.open("a").await;
    after.state.lock().rooms = before.state.lock().rooms.clone();
    before.state.lock().is_down = true;
    api.heartbeat("s", &after, beat).await;

    let (_, ticket) = api.http.call("POST", &format!("{run}/seats/0/join-url"), Value::Null).await;
    assert!(ticket["joinUrl"].as_str().unwrap().starts_with(&format!("{}/", after.mock.url.replace("http", "ws"))));
    assert_eq!(api.http.refusal("POST", "/servers/s/drain", Value::Null).await, "204");
    assert_eq!(after.mock.seen("POST")[0].path, "/drain");
    for _ in 0..2 {
        api.api.sweep().await;
        let servers = api.http.get("/servers").await["servers"].take();
        assert_eq!(json!([servers.as_array().unwrap().len(), servers[0]["url"]]), json!([1, after.mock.url]));
        api.clock.advance(Millis::from_secs(300));
    }
    assert_eq!(api.status(&run).await, "open");
    assert_eq!(api.http.get("/servers/s/rooms").await["rooms"][0]["run"], id_of(&run));
}

#[tokio::test]
async fn a_server_that_takes_anothers_address_does_not_speak_for_its_runs() {
    let (database, [one, two]) = (Database::sqlite(), [FakeServer::new(), FakeServer::new()]);
    let (api, beat) = (TestApi::start(&database, &[]).await, json!({"release": "0.1.0", "capacity": 9}));
    api.heartbeat("a", &one, beat.clone()).await;
    api.heartbeat("b", &two, beat.clone()).await;
    let runs = [api.open("a").await, api.open("b").await];
    std::mem::swap(&mut one.state.lock().rooms, &mut two.state.lock().rooms);
    for (id, server, statuses) in
        [("a", &two, ["open", "open"]), ("b", &one, ["open", "open"]), ("emptied", &one, ["open", "lost roomVanished"])]
    {
        one.state.lock().rooms.retain(|_| id != "emptied");
        api.clock.advance(Millis(1));
        api.heartbeat(id, server, beat.clone()).await;
        api.api.sweep().await;
        assert_eq!([api.status(&runs[0]).await, api.status(&runs[1]).await], statuses, "{id}");
    }
}

#[tokio::test]
async fn a_server_that_has_restarted_gets_the_time_to_compile_again_but_a_whole_placement_has_a_deadline() {
    let (database, server) = (Database::sqlite(), FakeServer::new());
    let api = TestApi::with(&database, &[&server], |config| config.open_timeout = Duration::ZERO).await;
    server.state.lock().instance = Some("first");
    api.open("a").await;
    server.state.lock().instance = Some("second");
    server.state.lock().stalls = true;
    api.api.sweep().await;

    let wait = async {
        until("the request for the room", async || (server.asked() == 2).then_some(())).await;
        api.clock.advance(Millis::from_secs(60 + 180 + 30));
    };
    let ((status, refusal), ()) = tokio::join!(api.http.call("POST", "/runs", TestApi::solo_run("b")), wait);
    assert_eq!((status, &refusal["message"]), (503, &json!("no game server opened the room within 270 s")));
}

#[tokio::test]
async fn after_an_outage_of_the_database_a_run_whose_result_is_on_its_way_is_not_called_lost() {
    let health = json!({"release": "0.1.0", "capacity": 9, "reportsWaiting": 1});
    let (database, server) = (Database::sqlite(), FakeServer::with_health(health));
    let api = TestApi::start(&database, &[&server]).await;
    let runs = [api.open("a").await, api.open("b").await];
    api.api.sweep().await;
    database.execute("ALTER TABLE runs RENAME TO away").await;
    api.clock.advance(Millis::from_secs(400));
    api.api.sweep().await;
    server.state.lock().rooms.clear();
    database.execute("ALTER TABLE away RENAME TO runs").await;
    for (wait_s, status) in [(0, "open"), (44, "open"), (1, "lost noShow")] {
        api.clock.advance(Millis::from_secs(wait_s));
        api.api.sweep().await;
        assert_eq!(api.status(&runs[0]).await, status);
    }
}

/// Two API processes start together, open a burst of runs, and take their results.
async fn serves_a_burst(database: &Database) {
    let server = FakeServer::new();
    let servers = [&server];
    let apis = join_all([(); 2].map(|()| TestApi::start(database, &servers))).await;
    join_all((0..40).map(|n| apis[n % 2].open("a"))).await;
    let reports = join_all((0..40).map(|nth| server.report(nth)));
    let (reports, ..) = tokio::join!(reports, apis[0].api.sweep(), apis[1].api.sweep());
    assert_eq!(reports, ["204"; 40]);
    assert_eq!(apis[0].http.get("/events?limit=200").await["events"].as_array().unwrap().len(), 80);
}

#[tokio::test]
async fn postgres_may_default_to_a_stricter_isolation() {
    for level in ["repeatable read", "serializable"] {
        let Some(database) = Database::postgres().await else { return };
        let name = database.url.rsplit('/').next().unwrap();
        database.execute(&format!("ALTER DATABASE {name} SET default_transaction_isolation = '{level}'")).await;
        serves_a_burst(&database).await;
    }
}

#[cfg(unix)]
#[tokio::test]
async fn postgres_may_be_behind_pgbouncer_in_either_mode() {
    struct Killed(std::process::Child);
    impl Drop for Killed {
        fn drop(&mut self) {
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
    }
    // Debian keeps it off an ordinary user's path.
    let program =
        ["/usr/sbin/pgbouncer"].into_iter().find(|path| std::path::Path::new(path).exists()).unwrap_or("pgbouncer");
    for (mode, pool_size) in [("session", 40), ("transaction", 3)] {
        let Some(mut database) = Database::postgres().await.filter(|_| can_run(&[program, "--version"])) else {
            return;
        };
        let (url, port) = (reqwest::Url::parse(&database.url).unwrap(), lasting_port());
        let password = url.password().map_or(String::new(), |password| format!("password={password}"));
        let settings = format!(
            "[databases]\n* = host={} port={} user={} {password}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n\
             unix_socket_dir =\nauth_type = any\npool_mode = {mode}\ndefault_pool_size = {pool_size}\n",
            url.host_str().unwrap(),
            url.port().unwrap_or(5432),
            url.username(),
        );
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("settings.ini"), settings).unwrap();
        let mut command = Command::new(program);
        if Command::new("id").arg("-u").output().unwrap().stdout == b"0\n" {
            command.args(["-u", "nobody"]);
        }
        let _pooler = Killed(command.arg(folder.path().join("settings.ini")).stderr(Stdio::null()).spawn().unwrap());
        until("PgBouncer", async || std::net::TcpStream::connect(("127.0.0.1", port)).ok()).await;
        database.url = format!("postgres://runhost@127.0.0.1:{port}{}", url.path());
        serves_a_burst(&database).await;
    }
}

#[tokio::test]
async fn a_webhook_names_its_sender_is_signed_with_both_secrets_and_stops_at_a_410() {
    const SECRETS: [&str; 2] =
        ["whsec_cnVuaG9zdCB0ZXN0IHdlYmhvb2sga2V5IDEyMzQ1Ng==", "whsec_YW5vdGhlciBydW5ob3N0IHRlc3Qgd2ViaG9vayBrZXk="];
    let (data, server, backend) = (TempDir::new().unwrap(), FakeServer::new(), Mock::start(|_| Some((410, "".into()))));
    let (database, with_newline) = (Database::sqlite(), format!("{}\n", SECRETS[0]));
    let flags = ["--server", &server.mock.url, "--webhook-url", &backend.url, "--database-url", &database.url];
    let variables = [("RUNHOST_WEBHOOK_SECRET", with_newline.as_str()), ("RUNHOST_WEBHOOK_SECRET_ALSO", SECRETS[1])];
    let api = Process::with_variables("api", data.path(), 0, &flags, &variables);
    api.api().created("/runs", TestApi::solo_run("a")).await;
    let delivery = until("the webhook", async || backend.seen("POST").pop()).await;
    assert_eq!(delivery.headers["user-agent"], format!("runhost/{}", runhost_protocol::RELEASE));
    for secret in SECRETS {
        standardwebhooks::Webhook::new(secret).unwrap().verify(&delivery.body, &delivery.headers).unwrap();
    }
    let log = || std::fs::read_to_string(data.path().join("log")).unwrap();
    until("the failure", async || log().contains("a webhook was not taken").then_some(())).await;
    drop(api);

    let webhook = runhost_api::Webhook::new(&backend.url, &[("SECRET", SECRETS[0].into())]).unwrap();
    let later = TestApi::with(&database, &[], |config| config.webhook = Some(webhook)).await;
    later.clock.advance(Millis::from_secs(3600));
    later.api.deliver_webhooks().await;
    assert_eq!(backend.seen("POST").len(), 1);
}
