//! Every route with every kind of key, and the keys' own lives.

use std::collections::BTreeSet;
use std::net::Ipv4Addr;

use runhost_protocol::Digest;
use serde_json::{Value, json};

use crate::harness::*;

on_both!(
    every_route_lets_in_the_keys_of_its_table_and_no_other,
    a_key_is_stored_hashed_leaves_a_trail_and_is_revoked_in_every_process,
    an_idempotency_key_is_each_callers_own,
);

/// Who gets past the door besides `RUNHOST_API_KEY`: the scopes, and `+` if a creator does with one of them.
const TABLE: &[(&str, &str)] = &[
    ("createKey listKeys revokeKey", ""),
    ("listMissions listRuns getRun getRunLog getUsage listLevelFailures getArtifact getBoard", "read +"),
    ("getReplay listEvents getAccount watchRun", "read"),
    ("listVersions getVersion", "read publish operate +"),
    ("getCaller", "read runs publish operate +"),
    ("listServers listRooms listFailedWebhooks listQueues", "read operate"),
    ("openRun playLevel addSeat renewJoinUrl", "runs +"),
    ("closeRun endRun kickSeat", "runs operate +"),
    ("removePlayer putQueue deleteQueue", "runs operate"),
    ("createTicket getTicket cancelTicket", "runs"),
    ("publishArtifact setCurrentVersion", "publish +"),
    ("setVersionState moveRun eraseAccount listAudit redeliverWebhook", "operate"),
    ("closeRoom drainServer undoDrain forgetServer", "operate"),
];
/// These take other credentials, so every key is a wrong one.
const NO_KEY: &str = "sendHeartbeat reportResult uploadJournal fetchJournal uploadSnapshot fetchSnapshot shipJournals sendStatement findRun fetchRecording exchangeSave";

async fn every_route_lets_in_the_keys_of_its_table_and_no_other(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let (root, ada) = (&api.http, api.http.new_key(&["publish", "runs"], Some("ada")).await);
    let file = probe_as("adas@1.0.0");
    assert_eq!(ada.publish(file.clone(), "").await.0, 201);
    let run = ada.created("/runs", json!({"mission": "adas", "practice": true, "seats": [{"account": "a"}]})).await;
    let run = run["id"].as_str().unwrap();
    // The pretended server is then asked nothing more.
    assert_eq!(server.report(0).await, "204");

    let mut callers = vec![("root", None, root.clone()), ("wrong", None, root.with_token("rhk_wrong"))];
    callers.push(("wrong", None, root.with_token(SECRET)));
    for scope in ["read", "runs", "publish", "operate"] {
        for creator in [None, Some("ada"), Some("eve")].into_iter().filter(|it| it.is_none() || scope != "operate") {
            callers.push((scope, creator, root.new_key(&[scope], creator).await));
        }
    }
    server.state.lock().is_down = true;
    let (document, mut walked) = (root.get("/openapi.json").await, BTreeSet::new());
    let mut asked = 10 << 24;
    for (route, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let name = operation["operationId"].as_str().unwrap();
            let is_in = |names: &str| names.split(' ').any(|other| other == name);
            let allowed = TABLE.iter().find(|(names, _)| is_in(names)).map(|(_, allowed)| *allowed);
            assert!(allowed.is_some() || is_in(NO_KEY), "{name} is not in the table");
            walked.insert(name);
            let id = if route.starts_with("/runs") { run } else { "adas" };
            let path = route.replace("{id}", id).replace("{digest}", &Digest::of(&file).to_string());
            let path = path.replace("{version}", "1.0.0").replace("{seat}", "0").replace(['{', '}'], "");
            let body = if name == "playLevel" { json!({"private": "x"}) } else { Value::Null };
            for (scope, creator, http) in &callers {
                // Each from an address of its own, or its wrong keys would be too many.
                asked += 1;
                let request = http
                    .request(&method.to_uppercase(), &path)
                    .header("x-forwarded-for", Ipv4Addr::from_bits(asked).to_string());
                let status = Http::answer(if body.is_null() { request } else { request.json(&body) }).await.0;
                let words: Vec<_> = allowed.unwrap_or_default().split(' ').collect();
                let may = *scope == "root" || words.contains(scope) && (creator.is_none() || words.contains(&"+"));
                let is_anothers =
                    *creator == Some("eve") && ["/runs/", "/artifacts/"].iter().any(|it| route.starts_with(it));
                let is_right = match (allowed, *scope) {
                    (None, "wrong") => true,
                    (None, _) | (_, "wrong") => status == 401,
                    _ if !may => status == 403,
                    _ if is_anothers => status == 404,
                    _ => ![401, 403, 500].contains(&status),
                };
                assert!(is_right, "{name} with {scope} of {creator:?} gets {status}");
            }
            let scopes =
                operation["security"].as_array().into_iter().flatten().filter_map(|way| way["apiKey"][0].as_str());
            assert_eq!(
                scopes.collect::<Vec<_>>().join(" "),
                allowed.unwrap_or_default().trim_end_matches(" +"),
                "{name}"
            );
        }
    }
    let listed = TABLE.iter().map(|(names, _)| *names).chain([NO_KEY]).flat_map(|names| names.split(' '));
    assert_eq!(walked, listed.collect());
    assert_eq!(root.with_token("").request("HEAD", "/runs").send().await.unwrap().status(), 401);
}

async fn a_key_is_stored_hashed_leaves_a_trail_and_is_revoked_in_every_process(database: Database) {
    let server = FakeServer::new();
    let (api, other) = (TestApi::start(&database, &[&server]).await, TestApi::start(&database, &[]).await);
    for (bad, field) in [
        (json!({"name": "", "scopes": ["read"]}), "name"),
        (json!({"name": "k", "scopes": []}), "scopes"),
        (json!({"name": "k", "scopes": ["admin"]}), "scopes"),
        (json!({"name": "k", "scopes": ["operate", "read"], "creator": "c"}), "operate"),
        (json!({"name": "k", "scopes": ["read"], "creator": ""}), "creator"),
        (json!({"name": "k", "scopes": ["read"], "creater": "c"}), "creater"),
    ] {
        let (status, answer) = api.http.call("POST", "/keys", bad).await;
        assert!(status == 400 && answer["message"].as_str().unwrap().contains(field), "{answer}");
    }
    let made = api.http.created("/keys", json!({"name": "lobby", "scopes": ["runs", "operate"]})).await;
    let (id, secret) = (made["id"].as_str().unwrap(), made["key"].as_str().unwrap());
    let stored = format!("SELECT COUNT(*) FROM api_keys WHERE digest = '{}'", Digest::of(secret.as_bytes()));
    assert_eq!(database.count(&stored).await, 1);
    let listed = api.http.get("/keys").await;
    assert!(listed["keys"].as_array().unwrap().len() == 1 && !listed.to_string().contains(secret));

    let key = api.http.with_token(secret);
    let run = key.created("/runs", TestApi::solo_run("ada")).await;
    assert_eq!(key.refusal("POST", "/runs", json!({"mission": "none", "seats": []})).await, "404 UNKNOWN_MISSION");
    assert_eq!(key.call("DELETE", "/accounts/ada", Value::Null).await.0, 200);
    let first = api.http.get(&format!("/audit?key={id}&limit=1")).await;
    let second = api.http.get(&format!("/audit?key={id}&limit=1&after={}", first["next"].as_str().unwrap())).await;
    let gist = |page: &Value| json!(["operation", "path", "detail"].map(|field| &page["entries"][0][field]));
    assert_eq!(gist(&first), json!(["eraseAccount", "/api/v1/accounts/{account}", null]));
    assert_eq!((gist(&second), &second["next"]), (json!(["openRun", "/api/v1/runs", run["id"]]), &Value::Null));

    assert_eq!(other.http.with_token(secret).refusal("GET", "/audit", Value::Null).await, "200");
    assert_eq!(api.http.refusal("DELETE", &format!("/keys/{id}"), Value::Null).await, "204");
    assert_eq!(other.http.with_token(secret).refusal("GET", "/audit", Value::Null).await, "401 UNAUTHORIZED");
    assert_eq!(api.http.refusal("DELETE", "/keys/none", Value::Null).await, "404 NOT_FOUND");
}

async fn an_idempotency_key_is_each_callers_own(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let callers = [api.http.clone(), api.http.new_key(&["runs"], None).await, api.http.new_key(&["runs"], None).await];
    let mut ids = Vec::new();
    for http in callers.iter().chain(&callers) {
        let request = http.request("POST", "/runs").header("idempotency-key", "same").json(&TestApi::solo_run("a"));
        ids.push(Http::answer(request).await.1["id"].as_str().unwrap().to_owned());
    }
    assert_eq!((ids.iter().collect::<BTreeSet<_>>().len(), &ids[..3]), (3, &ids[3..]));
}
