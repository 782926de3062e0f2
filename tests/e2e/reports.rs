//! The outbox.

use std::sync::atomic::Ordering;

use runhost_protocol::Millis;
use serde_json::json;

use crate::harness::*;
use crate::outages::{DAMAGES, damage_record_in};

/// A run that has just ended, with the platform answering `status`.
async fn ended(status: u16) -> (Host, Client) {
    let host = Host::start().await;
    host.report_status.store(status, Ordering::SeqCst);
    let mut players = host.live(1, 1).await;
    host.pass(1000, &mut players).await;
    players[0].find(|message| message["type"] == "result").await.unwrap();
    (host, players.remove(0))
}

impl Host {
    /// Moves the clock to this long after the result.
    fn after_result(&self, seconds: u64) {
        self.clock.advance((Millis::from_secs(6 + seconds)).since(self.clock.now()));
    }

    /// Waits for this many sends, and for the outbox to have planned what follows the last.
    async fn sent(&self, sends: usize, next_at_s: Option<u64>) {
        until("a send", async || (self.platform.seen("POST").len() >= sends).then_some(())).await;
        match next_at_s {
            Some(at) => {
                until("the next send to be planned", async || {
                    self.clock.alarms().contains(&Millis::from_secs(6 + at)).then_some(())
                })
                .await
            }
            None => {
                until("the report to settle", async || (self.server.health().reports_waiting == 0).then_some(())).await
            }
        }
        assert_eq!(self.platform.seen("POST").len(), sends);
    }

    /// Adding a seat is answered by the room itself, so it says whether the room is there at this very time.
    async fn is_open(&self) -> bool {
        self.http.refusal("POST", "/rooms/room/seats", json!({"account": "x"})).await == "409 NO_OPEN_SEAT"
    }
}

#[tokio::test]
async fn a_report_that_always_fails_is_sent_fourteen_times_then_kept_and_counted_and_sent_until_it_is_taken() {
    let (host, _player) = ended(500).await;
    assert_eq!(host.files_in("outbox").len(), 2, "the result and its journal are on disk before a player is told");
    for (sends, at) in (1..).zip([1, 3, 7, 15, 31, 61, 91, 121, 151, 181, 211, 241, 271, 300]) {
        host.sent(sends, Some(at)).await;
        assert!(host.is_open().await);
        host.after_result(at);
    }
    host.sent(14, Some(330)).await;
    host.until_closed().await;
    assert_eq!(host.platform.seen("POST")[13].headers["authorization"], "Bearer report token");
    assert_eq!((host.files_in("outbox").len(), host.files_in("outbox/kept").len()), (0, 2));
    host.after_result(330);
    host.sent(15, Some(360)).await;
    assert_eq!(host.server.health().reports_waiting, 1);
    host.server.start_draining();
    tokio::time::timeout(PATIENCE, host.server.drained()).await.expect("a kept result holds no drain up");

    let host = host.restart(|_| {}).await;
    until("the next send to be planned", async || host.clock.alarms().contains(&Millis(1000)).then_some(())).await;
    assert_eq!(host.server.health().reports_waiting, 1);
    host.report_status.store(200, Ordering::SeqCst);
    host.clock.advance(Millis(1000));
    host.sent(17, None).await;
    assert_eq!(["outbox/kept", "spares", "journals"].map(|folder| host.files_in(folder).len()), [0, 0, 1]);
}

#[tokio::test]
async fn a_refused_result_is_not_sent_again_by_a_restart() {
    let (host, _player) = ended(403).await;
    host.sent(1, None).await;
    let host = host.restart(|_| {}).await;
    assert_eq!((host.server.health().reports_waiting, host.files_in("outbox/kept").len()), (0, 2));
}

#[tokio::test]
async fn a_letter_with_a_flipped_bit_or_a_cut_is_made_again_from_the_journal() {
    for damage in DAMAGES {
        let (host, _player) = ended(503).await;
        host.sent(1, Some(1)).await;
        let host = host.restart(|data| damage_record_in(&data.join("outbox"), damage)).await;
        let reports =
            until("the report", async || Some(host.platform.seen("POST")).filter(|seen| seen.len() == 2)).await;
        assert_eq!(reports[1].json(), reports[0].json());
        assert_eq!(reports[1].headers["authorization"], "Bearer report token");
    }
}

#[tokio::test]
async fn the_room_closes_twenty_seconds_after_the_result_or_when_the_report_settles() {
    for (failures, status, closes_at) in [(&[1, 3, 7][..], 200, 20), (&[1, 3, 7, 15, 31], 204, 31), (&[1], 429, 20)] {
        let (host, _player) = ended(302).await;
        for (sends, &at) in (1..).zip(failures) {
            host.sent(sends, Some(at)).await;
            assert!(host.is_open().await);
            host.report_status.store(if sends == failures.len() { status } else { 503 }, Ordering::SeqCst);
            host.after_result(at);
        }
        host.sent(failures.len() + 1, None).await;
        if closes_at == 20 {
            host.after_result(19);
            assert!(host.is_open().await);
        }
        host.after_result(closes_at);
        host.until_closed().await;
        assert_eq!(
            (host.files_in("outbox").len(), host.files_in("outbox/kept").len()),
            (0, if status == 429 { 2 } else { 0 })
        );
    }
}

#[tokio::test]
async fn a_restarted_server_goes_on_reporting() {
    let (host, _player) = ended(503).await;
    host.sent(1, Some(1)).await;
    let host = host.restart(|_| {}).await;
    until("the next send to be planned", async || host.clock.alarms().contains(&Millis(1000)).then_some(())).await;
    assert_eq!(host.http.get("/rooms/room").await["phase"], "ended", "unlisted, its run would count as lost");
    host.report_status.store(200, Ordering::SeqCst);
    host.clock.advance(Millis(1000));
    host.sent(3, None).await;
    let reports = host.platform.seen("POST");
    assert_eq!((&reports[2].body, host.files_in("outbox").len(), host.server.health().rooms), (&reports[0].body, 0, 0));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_operator_resends_a_refused_result() {
    let (host, _player) = ended(403).await;
    host.sent(1, None).await;
    let resend = || runhost(&["resend", "--data", host.data.path().to_str().unwrap()]);
    let refused = resend();
    assert!(refused.code == 1 && refused.out.contains("403"), "{}", refused.out);
    host.report_status.store(200, Ordering::SeqCst);
    assert_eq!((resend().code, host.files_in("outbox/kept").len(), host.platform.seen("POST").len()), (0, 0, 3));
}
