//! Journals: replaying them, and rebuilding runs from them.

use std::path::{Path, PathBuf};

use runhost_author::sim::simulate;
use runhost_bench::{eventful_scenario, verify};
use runhost_protocol::Limits;
use runhost_room::Input;
use runhost_room::journal::{Entry, Journal, JournalError};
use serde_json::json;

use crate::harness::*;

fn recording(seed: u64) -> Vec<u8> {
    let package = &bundled()[seed as usize % bundled().len()];
    simulate(package, &eventful_scenario(package, seed), &Limits::default()).unwrap().journal
}

#[test]
fn seeded_runs_with_drops_late_joins_and_votes_verify() {
    let mut seen = String::new();
    for seed in 0..20 {
        let file = recording(seed);
        let (journal, replay) = (
            Journal::read(&file).unwrap(),
            verify(bundled(), &file).unwrap_or_else(|error| panic!("seed {seed}: {error}")),
        );
        assert_eq!(replay.room.rules().result(), journal.result().as_ref());
        seen.extend(journal.notes().map(|(_, note)| note.text.as_str()));
    }
    assert!(
        ["is dropped", "is gone", "is waiting", "passed", "the map is now"].iter().all(|words| seen.contains(words))
    );
}

#[test]
fn changing_one_input_or_the_result_fails_the_verification() {
    let journal = Journal::read(&recording(0)).unwrap();
    let difference = |change: &dyn Fn(&mut Entry) -> bool| {
        let mut forged = journal.clone();
        assert!(forged.entries.iter_mut().skip(300).any(|(_, entry)| change(entry)));
        verify(bundled(), &forged.to_bytes()).err().unwrap().to_string()
    };
    let glance = |entry: &mut Entry| {
        if let Entry::Input(Input::Play { input, .. }) = entry { (input.controls.look[1] += 1, true).1 } else { false }
    };
    assert!(difference(&glance).starts_with("the state differs at tick "), "{}", difference(&glance));
    let richer = |entry: &mut Entry| {
        if let Entry::Result(json) = entry {
            (*json = json.replace("\"attempts\":1", "\"attempts\":2"), true).1
        } else {
            false
        }
    };
    assert_eq!(difference(&richer), "the result differs");
}

#[test]
fn a_journal_cut_at_any_byte_opens_and_one_damaged_in_the_middle_does_not() {
    let file = recording(0);
    let whole = Journal::read(&file).unwrap();
    for length in (file.len() - 3000..file.len()).step_by(7) {
        for padding in [0, 40] {
            let torn = Journal::read(&[&file[..length], &vec![0; padding]].concat()).unwrap();
            assert!(
                whole.entries.starts_with(&torn.entries)
                    && torn.result().is_none()
                    && torn.whole_bytes <= length + padding
            );
        }
    }
    for at in (12..file.len() - 3000).step_by(997) {
        let mut damaged = file.clone();
        damaged[at] ^= 0x10;
        assert!(matches!(Journal::read(&damaged), Err(JournalError::Damaged(_))), "byte {at}");
    }
}

fn journal_in(data: &Path) -> PathBuf {
    runhost_service::files::list(&data.join("rooms"))
        .into_iter()
        .find(|path| path.extension().unwrap() == "journal")
        .unwrap()
}

/// Three players, ten seconds into a run of twenty.
async fn mid_run() -> (Host, Vec<Client>) {
    let host = Host::start().await;
    let mut players = host.live(3, 20).await;
    players[0].send(json!({"type": "input", "move": [0, 0.3]})).await;
    players[0].sync().await.unwrap();
    host.pass(10_000, &mut players).await;
    (host, players)
}

#[tokio::test]
async fn recovers_from_a_torn_last_record_and_the_outage_counts_against_nobody() {
    let (host, mut players) = mid_run().await;
    for voter in &mut players[..2] {
        voter.send(json!({"type": "vote", "target": 2, "yes": true})).await;
        voter.sync().await.unwrap();
    }
    assert_eq!(players[2].closed().await, 4403);
    let pawn = players[0].pawn(0).clone();
    let tear = |data: &Path| {
        std::fs::write(journal_in(data), [std::fs::read(journal_in(data)).unwrap(), vec![9; 7]].concat()).unwrap()
    };
    let host = host.restart(tear).await;
    assert_eq!(host.http.get("/rooms").await["rooms"][0]["run"], "run");
    assert_eq!(Client::join(&host.url(2)).await.err(), Some(4403));
    host.clock.advance(runhost_protocol::Millis(59_999));
    let mut players = [Client::join(&host.url(0)).await.unwrap(), Client::join(&host.url(1)).await.unwrap()];
    assert_eq!(players[0].pawn(0), &pawn);
    host.pass(10_100, &mut players).await;
    let result = host.result().await;
    assert_eq!(
        (
            &result["outcome"],
            &result["seats"][2]["votedOut"],
            result["seats"][0]["connectedS"].as_f64().unwrap().round()
        ),
        (&json!("complete"), &json!(true), 20.0)
    );
    let journal = until("the journal", async || host.files_in("journals").pop()).await;
    assert_eq!(json!(verify(bundled(), &std::fs::read(journal).unwrap()).unwrap().room.rules().result()), result);
}

#[tokio::test]
async fn a_run_that_cannot_be_rebuilt_exactly_ends_as_an_error_with_the_cause() {
    fn rewrite(data: &Path, change: impl FnOnce(&mut Journal)) {
        let mut journal = Journal::read(&std::fs::read(journal_in(data)).unwrap()).unwrap();
        change(&mut journal);
        std::fs::write(journal_in(data), journal.to_bytes()).unwrap();
    }
    fn replace(path: PathBuf, from: &[u8], to: &[u8]) {
        let mut bytes = std::fs::read(&path).unwrap();
        let at = bytes.windows(from.len()).position(|window| window == from).unwrap();
        bytes.splice(at..at + from.len(), to.iter().copied());
        std::fs::write(path, bytes).unwrap();
    }
    type Mishap = fn(&Path);
    let mishaps: [(Mishap, &str); 5] = [
        (|data| replace(journal_in(data), b"seat 1 is", b"seat 7 is"), "damaged at byte"),
        (|data| std::fs::remove_file(journal_in(data)).unwrap(), "can't be read"),
        (
            |data| {
                rewrite(data, |journal| {
                    (journal.header.opening.simulation.0, journal.header.release) = (0, "0.0.9".into())
                })
            },
            "release 0.0.9 can play it",
        ),
        (
            |data| {
                rewrite(data, |journal| {
                    journal.entries.retain(|(_, entry)| !matches!(entry, Entry::Input(Input::Play { .. })))
                })
            },
            "differs at tick",
        ),
        (
            |data| {
                let path = journal_in(data).with_extension("json");
                let mut ticket: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
                (ticket["rebuilds"], ticket["checksum"]) = (json!(5), json!(null));
                std::fs::write(path, ticket.to_string()).unwrap();
            },
            "each of 5 tries",
        ),
    ];
    for (mishap, cause) in mishaps {
        let (host, _players) = mid_run().await;
        let host = host.restart(mishap).await;
        let result = host.result().await;
        assert!(
            result["outcome"] == "error"
                && result["reason"].as_str().unwrap().contains(cause)
                && result["seats"][2]["account"] == "p2",
            "{result}"
        );
        host.until_closed().await;
        assert_eq!(host.files_in("rooms").len(), 0);
    }
}
