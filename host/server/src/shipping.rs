//! Sends what is new in all the runs' journals to their API, in one batch at a time; and each snapshot after its journal.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::join_all;
use runhost_hosting::shipment::{Next, Packed, SHIP_EVERY, Shipment};
use runhost_hosting::{Disk, Machine};
use runhost_protocol::RELEASE;
use runhost_protocol::moving::{Batch, Receipt, Receipts};
use runhost_service::request_failure;
use tokio::time::Instant;

use crate::shipment::Consignment;
use crate::state::State;

const TIMEOUT: Duration = Duration::from_secs(10);
/// Of journals in one batch, shared among its runs.
const BATCH_BYTES: u64 = 4 * 1024 * 1024;

pub(crate) async fn keep_shipping(state: Arc<State>) {
    let mut failures = BTreeMap::new();
    loop {
        let (due, mut by_api) = (Instant::now() + SHIP_EVERY.into(), BTreeMap::<_, Vec<_>>::new());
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
async fn ship(state: &State, url: &str, consignments: &[Arc<Consignment>]) -> Result<bool, String> {
    let (all, most_bytes) = (consignments.to_vec(), BATCH_BYTES.div_ceil(consignments.len() as u64));
    let packing = move |disk: &dyn Disk| {
        all.iter().map(|it| it.look(Shipment::standing).pack(disk, &it.room, &it.files, most_bytes)).unzip()
    };
    let (pieces, packed): (Vec<_>, Vec<_>) = state.machine.with_disk(packing).await;
    let batch = Batch { release: RELEASE.to_owned(), draining: state.is_draining(), pieces };
    let request =
        state.machine.client.post(url).bearer_auth(state.config.secret.expose()).json(&batch).timeout(TIMEOUT);
    let answer = async { request.send().await?.error_for_status()?.json::<Receipts>().await };
    let note_failure = |it: &Arc<Consignment>| it.change(|shipment| shipment.note_failure(state.machine.now()));
    let answer = answer.await.map_err(request_failure).inspect_err(|_| consignments.iter().for_each(note_failure));
    let mut has_more = false;
    for ((consignment, packed), receipt) in consignments.iter().zip(packed).zip(answer?.receipts) {
        has_more |= heed(state, consignment, packed, receipt).await;
    }
    Ok(has_more)
}

/// True if it has more to send at once.
async fn heed(state: &State, consignment: &Consignment, packed: Packed, receipt: Receipt) -> bool {
    match consignment.change(|shipment| shipment.heed(&packed, receipt)) {
        Next::Rest => false,
        Next::More => true,
        Next::Compare(stored) => {
            let files = consignment.files.clone();
            let differs = state.machine.with_disk(move |disk| packed.differs(disk, &files, stored)).await;
            consignment.change(|shipment| shipment.note_compared(&packed, stored, differs, state.machine.now()))
        }
        Next::SendOn(home) => {
            let _ = state.send_on(&consignment.room, &home);
            consignment.change(Shipment::end);
            false
        }
    }
}

/// It replaces the last, so it waits until the API has the journal that it stands for. A failure costs only that.
pub(crate) async fn ship_snapshot(state: Arc<State>, consignment: Arc<Consignment>, file: Bytes, journal_size: u64) {
    let Some(url) = &consignment.destination.snapshot_url else { return };
    if consignment.wait_for(journal_size).await {
        let request = state.machine.client.put(url).bearer_auth(&consignment.destination.report_token);
        let answer = request.body(file).timeout(TIMEOUT).send().await.and_then(reqwest::Response::error_for_status);
        if let Err(error) = answer {
            tracing::debug!(room = consignment.room, why = request_failure(error), "a snapshot was not taken");
        }
    }
}
