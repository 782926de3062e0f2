//! Sends what is new in all the runs' journals to their API, in one batch at a time.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::future::join_all;
use runhost_hosting::storage::Folder;
use runhost_hosting::{Disk, Machine};
use runhost_protocol::RELEASE;
use runhost_protocol::moving::{Batch, Mark, Piece, Receipt, Receipts};
use runhost_service::request_failure;
use tokio::time::Instant;

use crate::shipment::{Shipment, Stage, Standing};
use crate::state::State;

/// A journal gets a record every 0.9 s, so less than 2 s of play is ever only here.
const EVERY: Duration = Duration::from_millis(800);
const TIMEOUT: Duration = Duration::from_secs(10);
/// Of journals in one batch, shared among its runs.
const BATCH_BYTES: u64 = 4 * 1024 * 1024;
/// By then an API that doesn't hear this server has given the run up.
const FORSAKEN_FOR: Duration = Duration::from_secs(3600);

/// A piece, and what the API has once it has taken it.
struct Packed {
    shipment: Arc<Shipment>,
    standing: Standing,
    expected: Mark,
}

pub(crate) async fn keep_shipping(state: Arc<State>) {
    let mut failures = BTreeMap::new();
    loop {
        let (due, mut by_api) = (Instant::now() + EVERY, BTreeMap::<_, Vec<_>>::new());
        for shipment in state.shipments.under_way() {
            by_api.entry(shipment.url.clone()).or_default().push(shipment);
        }
        let outcomes = join_all(by_api.iter().map(|(url, shipments)| ship(&state, url, shipments))).await;
        let has_more = outcomes.contains(&Ok(true));
        let now = by_api.into_keys().zip(outcomes).filter_map(|(url, outcome)| Some((url, outcome.err()?))).collect();
        let before = std::mem::replace(&mut failures, now);
        for (url, why) in failures.iter().filter(|(url, _)| !before.contains_key(*url)) {
            tracing::warn!(url, why, "journals can't be shipped; until they can, their runs depend on this machine");
        }
        if !has_more {
            let _ = tokio::time::timeout_at(due, state.shipments.hurry.notified()).await;
        }
    }
}

/// True if some have more to send at once.
async fn ship(state: &State, url: &str, shipments: &[Arc<Shipment>]) -> Result<bool, String> {
    let (all, most_bytes) = (shipments.to_vec(), BATCH_BYTES.div_ceil(shipments.len() as u64));
    let packing = move |disk: &dyn Disk| all.into_iter().map(|shipment| pack(disk, shipment, most_bytes)).unzip();
    let (pieces, packed): (Vec<_>, Vec<_>) = state.machine.with_disk(packing).await;
    let batch = Batch { release: RELEASE.to_owned(), draining: state.is_draining(), pieces };
    let request =
        state.machine.client.post(url).bearer_auth(state.config.secret.expose()).json(&batch).timeout(TIMEOUT);
    let answer = async { request.send().await?.error_for_status()?.json::<Receipts>().await };
    let receipts =
        answer.await.map_err(request_failure).inspect_err(|_| packed.iter().for_each(note_failure))?.receipts;
    let mut has_more = false;
    for (packed, receipt) in packed.iter().zip(receipts) {
        has_more |= heed(state, packed, receipt).await;
    }
    Ok(has_more)
}

fn pack(disk: &dyn Disk, shipment: Arc<Shipment>, most_bytes: u64) -> (Piece, Packed) {
    let standing = shipment.standing.borrow().clone();
    let (range, is_playing) =
        (standing.offset()..standing.written.min(standing.offset() + most_bytes), standing.stage == Stage::Playing);
    let read =
        (is_playing && !range.is_empty()).then(|| disk.read_range(&shipment.files.journal(Folder::Rooms), range));
    // What can't be read now is tried again with the next batch.
    let bytes = read.and_then(io::Result::ok).unwrap_or_default();
    let starts_over = standing.starts_over && !bytes.is_empty();
    let expected = if starts_over { Mark::of(&bytes) } else { standing.shipped.followed_by(&bytes) };
    let piece = Piece {
        room: shipment.room.clone(),
        after: standing.shipped,
        starts_over,
        bytes: BASE64_STANDARD.encode(bytes),
        movable: standing.is_movable && is_playing,
    };
    (piece, Packed { shipment, standing, expected })
}

fn note_failure(Packed { shipment, standing, .. }: &Packed) {
    match standing.stage {
        Stage::Forsaken(since) if since.elapsed() > FORSAKEN_FOR => shipment.end(),
        _ => shipment.standing.send_modify(|standing| standing.is_failing = true),
    }
}

/// True if it has more to send at once.
async fn heed(state: &State, packed: &Packed, receipt: Receipt) -> bool {
    let Packed { shipment, standing, expected } = packed;
    let note = |stored, starts_over| shipment.standing.send_modify(|now| now.note_shipped(stored, starts_over));
    match receipt {
        Receipt::Stored(stored) if standing.stage != Stage::Playing => {
            if stored == *expected {
                shipment.end()
            } else {
                note(stored, false)
            }
        }
        Receipt::Stored(stored) if stored == *expected => {
            let has_advanced = stored != standing.shipped;
            note(stored, standing.starts_over && !has_advanced);
            return has_advanced && stored.size < standing.written;
        }
        // After a restart or a move, or when an answer was lost.
        Receipt::Stored(stored) => {
            let (path, is_there) = (shipment.files.journal(Folder::Rooms), stored.size <= standing.written);
            let own = move |disk: &dyn Disk| disk.read_range(&path, 0..stored.size).map(|bytes| Mark::of(&bytes));
            match if is_there { state.machine.with_disk(own).await.map(|own| own != stored) } else { Ok(true) } {
                Ok(starts_over) => note(stored, starts_over),
                Err(_) => note_failure(packed),
            }
            return stored != standing.shipped && !shipment.standing.borrow().is_failing;
        }
        Receipt::Early if standing.stage == Stage::Playing => {}
        Receipt::Early | Receipt::Unwanted => shipment.end(),
        Receipt::Moved(home) => {
            // First, so that nothing that waits for this shipment is told.
            let _ = state.send_on(&shipment.room, &home);
            shipment.end();
        }
    }
    false
}
