//! This server's part when a run goes from one to another. The API calls each step.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use runhost_hosting::shipment::Shipment;
use runhost_hosting::storage::{RunFiles, Write};
use runhost_hosting::{Builder, Event, Heir, Machine, ReadyRoom, Remains};
use runhost_protocol::moving::{Mark, StandBy, TakeOver};
use runhost_protocol::rooms::{RoomStatus, RunOrder};
use runhost_protocol::{Digest, ErrorBody, ErrorCode, SeatSpec};
use runhost_service::{new_id, request_failure};
use tokio::sync::{Semaphore, oneshot};

use crate::driver::launch;
use crate::mailbox::Mail;
use crate::opening::{self, Starter};
use crate::registry::{Entry, Stage, no_such_room, provisional_status};
use crate::state::State;

/// For the order to take over. The API gives it at once, or has died.
const STANDS_BY_FOR: Duration = Duration::from_secs(30);
const PROBE_TIMEOUT: Duration = Duration::from_secs(1);
const FETCH_TIMEOUT: Duration = Duration::from_secs(120);

pub(crate) struct Takeovers {
    state: Arc<State>,
    /// The rooms that stand by.
    orders: Mutex<BTreeMap<String, oneshot::Sender<TakeOver>>>,
    /// For the long first step.
    places: Semaphore,
}

impl Takeovers {
    pub fn new(state: Arc<State>) -> Self {
        Self { places: Semaphore::new(state.networks.len()), orders: Mutex::default(), state }
    }

    /// Resolves once the run is rebuilt as far as the API has it.
    pub async fn stand_by(self: Arc<Self>, id: String, request: StandBy) -> Result<(), ErrorBody> {
        let state = self.state.clone();
        opening::check(&id, &request.room)?;
        let order = request.room.run.clone().ok_or(ErrorCode::BadRequest.because("only a run can be taken over"))?;
        let digest = state.artifacts.identify(&request.room)?;
        // Only so that they count as its load.
        let seats = vec![SeatSpec::default(); u64::from(request.seats).min(state.config.limits.seats) as usize];
        let status = provisional_status(&id, "", digest, Some((&order.id, &seats)));
        let (entry, inbox) =
            Entry::new(request.room.fingerprint(), RunFiles::new(&id, &new_id()), status, Stage::Starting);
        if state.registry.reserve(&entry, |count| opening::admit(&state, count, Some(request.seats.into())))?.is_some()
        {
            return Err(ErrorCode::RoomExists.because("there is a room with this id"));
        }
        let (is_ready, ready) = oneshot::channel();
        let standing_by = entry.clone();
        // In a task of its own, so that a caller who hangs up leaves no files.
        tokio::spawn(async move {
            let (state, entry) = (&self.state, standing_by);
            match self.rebuild(&entry, request, &order, digest, is_ready).await {
                Ok(ready) => launch(state, &entry, inbox, ready),
                Err(error) => {
                    tracing::warn!(room = entry.id, why = ?error.message, "a run was not taken over");
                    self.orders.lock().remove(&entry.id);
                    let files = entry.files.clone();
                    let _ = state.machine.with_disk(move |disk| files.write(disk, &Write::Discard)).await;
                    state.registry.remove(&entry, error);
                }
            }
        });
        if ready.await.is_ok() { Ok(()) } else { entry.opened().await.map(drop) }
    }

    async fn rebuild(
        &self,
        entry: &Entry,
        request: StandBy,
        order: &RunOrder,
        digest: Digest,
        is_ready: oneshot::Sender<()>,
    ) -> Result<ReadyRoom, ErrorBody> {
        let StandBy { room: request, unless_answered, .. } = request;
        // The players of a move are still playing, so it can wait for a free core. Those of a failover are not.
        let (state, builder) = (&*self.state, Starter { state: &self.state, yields: unless_answered.is_none() });
        if let Some(url) = &unless_answered {
            self.require_silence(url).await?;
        }
        state.allocate().await?;
        let package = builder.package(digest, request.artifact_url.as_deref()).await?;
        let place = self.places.acquire().await;
        let (id, files, halt) = (entry.id.clone(), entry.files.clone(), entry.halt.clone());
        // In this order, so that the journal has all that the snapshot stands for.
        let snapshot = self.fetch(order, order.snapshot_url.as_deref(), 0).await.ok();
        let journal = self.fetch(order, order.journal_url.as_deref(), 0).await?;
        let (heir, remains) =
            (Heir { id, request, files, halt }, Remains { journal, snapshot, build: state.machine.build() });
        let standby = runhost_hosting::stand_by(&state.machine, &builder, heir, package, remains).await?;
        drop(place);

        let (ordering, ordered) = oneshot::channel();
        self.orders.lock().insert(entry.id.clone(), ordering);
        let _ = is_ready.send(());
        let take_over = tokio::select! {
            ordered = tokio::time::timeout(STANDS_BY_FOR, ordered) => ordered.ok().and_then(Result::ok),
            _ = entry.opened() => None,
        };
        let take_over = take_over.ok_or(ErrorCode::Unavailable.because("the move was called off"))?;
        let rest = self.fetch(order, order.journal_url.as_deref(), standby.size()).await?;
        standby.take_over(&state.machine, &Starter { state, yields: false }, &take_over, &rest).await
    }

    /// A proxy whose server is gone answers too, with a 404 or a 5xx.
    async fn require_silence(&self, url: &str) -> Result<(), ErrorBody> {
        match self
            .state
            .machine
            .client
            .get(url)
            .timeout(PROBE_TIMEOUT)
            .send()
            .await
            .map(|response| response.status().as_u16())
        {
            Err(_) | Ok(404 | 500..) => Ok(()),
            Ok(_) => Err(ErrorCode::CannotMove.because("its server still answers its players")),
        }
    }

    async fn fetch(&self, order: &RunOrder, url: Option<&str>, from: u64) -> Result<Vec<u8>, ErrorBody> {
        let request = self.state.machine.client.get(url.unwrap_or_default()).query(&[("from", from)]);
        let request = request.bearer_auth(&order.report_token).timeout(FETCH_TIMEOUT);
        let body = async { request.send().await?.error_for_status()?.bytes().await };
        let failed =
            |error| ErrorCode::FetchFailed.because(format!("its journal can't be fetched: {}", request_failure(error)));
        body.await.map(Vec::from).map_err(failed)
    }

    pub async fn take_over(&self, id: &str, order: TakeOver) -> Result<RoomStatus, ErrorBody> {
        let entry = self.state.registry.get(id).ok_or_else(no_such_room)?;
        // After a restart it is there, but has only what it stood by with.
        let is_told = self.orders.lock().remove(id).is_some_and(|waiting| waiting.send(order).is_ok());
        is_told.then_some(()).ok_or(ErrorCode::Unavailable.because("the room doesn't stand by"))?;
        entry.opened().await.map(|_| entry.status())
    }

    /// Stops the run, and gives its whole journal's mark once the API has that.
    pub async fn freeze(&self, id: &str) -> Result<Mark, ErrorBody> {
        let entry = self.state.registry.get(id).ok_or_else(no_such_room)?;
        let unshipped = || ErrorCode::CannotMove.because("the API doesn't have all of its journal");
        let shipment = entry.opened().await?.shipment.ok_or_else(unshipped)?;
        let (reply, answer) = oneshot::channel();
        entry.mailbox.post(self.state.config.clock.now(), Mail::Freeze(reply));
        entry.mailbox.ring();
        answer.await.map_err(|_| no_such_room())??;
        shipment.look(Shipment::whole).ok_or_else(unshipped).inspect_err(|_| self.thaw(id))
    }

    pub fn thaw(&self, id: &str) {
        self.state
            .registry
            .get(id)
            .into_iter()
            .for_each(|room| room.mailbox.send(self.state.config.clock.now(), Event::Thaw));
    }
}
