//! What the API does with the pieces of journals that game servers ship.

use base64::prelude::{BASE64_STANDARD, Engine};
use runhost_protocol::Millis;
use runhost_protocol::moving::Mark;
use runhost_protocol::token::Secret;
use serde_json::{Value, json};

use crate::harness::*;

on_both!(
    a_piece_is_taken_only_after_what_the_api_has_and_an_erasure_is_for_good,
    a_run_that_could_be_resumed_waits_a_minute_for_someone_to_ask,
    a_run_is_offered_to_a_newer_release_and_never_to_an_older,
);

/// Of a piece that follows `after`.
pub async fn receipt(api: &TestApi, room: &str, after: &[u8], bytes: &[u8], starts_over: bool) -> Value {
    let bytes = BASE64_STANDARD.encode(bytes);
    let piece =
        json!({"room": room, "after": Mark::of(after), "startsOver": starts_over, "bytes": bytes, "movable": true});
    let batch = json!({"release": "0.2.0", "draining": false, "pieces": [piece]});
    assert_eq!(api.http.refusal("POST", "/journals", batch.clone()).await, "401 UNAUTHORIZED");
    api.http.with_token(SECRET).call("POST", "/journals", batch).await.1["receipts"][0].clone()
}

pub fn stored(journal: &[u8]) -> Value {
    json!({"is": "stored", "size": journal.len(), "checksum": Mark::of(journal).checksum})
}

async fn a_piece_is_taken_only_after_what_the_api_has_and_an_erasure_is_for_good(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let run = api.open("ada").await;
    let room = &format!("{}.1", &run["/runs/".len()..]);
    assert_eq!(receipt(&api, room, b"", b"ab", false).await, stored(b"ab"));
    assert_eq!(receipt(&api, room, b"ab", b"cd", false).await, stored(b"abcd"));
    for (after, starts_over) in [(&b"ab"[..], false), (b"abxy", false), (b"abcdef", false), (b"ab", true)] {
        assert_eq!(receipt(&api, room, after, b"zz", starts_over).await, stored(b"abcd"));
    }
    assert_eq!(receipt(&api, room, b"abcd", b"abx", true).await, stored(b"abx"));
    assert_eq!(receipt(&api, &format!("{room}0"), b"abx", b"y", false).await, json!({"is": "early"}));

    let owner = api.http.with_token(&Secret::new(SECRET).derive("report", room));
    assert_eq!(owner.refusal("GET", &format!("/rooms/{room}/journal"), Value::Null).await, "403 FORBIDDEN");
    assert_eq!(api.http.refusal("GET", &format!("{run}/replay"), Value::Null).await, "404 NOT_FOUND");
    assert_eq!(api.http.call("DELETE", "/accounts/ada", Value::Null).await.1, json!({"runs": 1}));
    assert_eq!(receipt(&api, room, b"", b"abx", true).await, json!({"is": "unwanted"}));
    // This is refused if a piece is left.
    database.execute("ALTER TABLE journal_pieces ADD COLUMN unused BIGINT CHECK (first_byte < 0)").await;
}

async fn a_run_that_could_be_resumed_waits_a_minute_for_someone_to_ask(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let (shipped, other) = (api.open("ada").await, api.open("bob").await);
    receipt(&api, &format!("{}.1", &shipped["/runs/".len()..]), b"", b"ab", false).await;
    server.state.lock().rooms.clear();
    for (seconds, status) in [(100, "open"), (59, "open"), (1, "lost noShow")] {
        api.clock.advance(Millis::from_secs(seconds));
        api.api.sweep().await;
        assert_eq!(api.status(&shipped).await, status);
        assert!(api.status(&other).await.starts_with("lost"));
    }
}

async fn a_run_is_offered_to_a_newer_release_and_never_to_an_older(database: Database) {
    let [own, older, newer] = [("0.2.0", 100), ("0.1.0", 0), ("0.3.0", 0)]
        .map(|(release, capacity)| FakeServer::with_health(json!({"release": release, "capacity": capacity})));
    let api = TestApi::start(&database, &[&own, &older, &newer]).await;
    let run = api.open("ada").await;
    receipt(&api, &format!("{}.1", &run["/runs/".len()..]), b"", b"ab", false).await;
    api.http.call("POST", &format!("{run}/move"), json!({})).await;
    let is_asked =
        |server: &FakeServer| server.mock.seen("POST").iter().any(|request| request.path.ends_with("/standby"));
    assert_eq!([&own, &older, &newer].map(is_asked), [false, false, true]);
}
