//! Runs that go on on another server: when one is moved or resumed, and how its players learn where it is.
//!
//! A server that the API can't hear may still be playing, so nothing here starts a failover by itself. A player or the
//! backend has to ask.

mod draining;
mod takeover;

use std::sync::Arc;
use std::time::{Duration, Instant};

use reqwest::Method;
use runhost_custody::{SILENT_MS, Way};
use runhost_protocol::moving::{Batch, NewHome, Receipt, run_of};
use runhost_protocol::rooms::{Health, RoomStatus};
use runhost_protocol::{ErrorBody, ErrorCode, is_safe_id};
use runhost_service::{BaseUrl, HttpResult};

pub(crate) use draining::Evacuations;

use crate::Shared;
use crate::detached::detached;
use crate::fleet::{Fleet, Trouble};
use crate::store::{Placed, Stowed};

/// For a server that may be gone. One that is only slow still ships its journals, and so keeps its runs.
const ASKING_TIMEOUT: Duration = Duration::from_secs(1);
const ROLLED_UP_WITHIN: Duration = Duration::from_secs(60);
/// How long whoever asks for a run is kept waiting while it is resumed.
const RESUMING_WAIT: Duration = Duration::from_secs(4);

impl Shared {
    pub async fn take_batch(self: &Arc<Self>, batch: Batch) -> HttpResult<Vec<Receipt>> {
        if !batch.pieces.iter().all(|piece| is_safe_id(&piece.room)) {
            return Err(ErrorCode::BadRequest.because("a piece has no room's id").into());
        }
        let rooms: Vec<_> = batch.pieces.iter().map(|it| (it.room.clone(), batch.draining && it.movable)).collect();
        let mut receipts = Vec::new();
        for (stowed, (room, is_leaving)) in self.store.stow(batch.pieces, &batch.release).await?.into_iter().zip(rooms)
        {
            receipts.push(match stowed {
                Stowed::Has { mark, is_to_be_rolled_up } => {
                    if is_to_be_rolled_up {
                        self.roll_up(run_of(&room).to_owned());
                    }
                    if is_leaving {
                        self.evacuate_run(room);
                    }
                    Receipt::Stored(mark)
                }
                Stowed::Early => Receipt::Early,
                Stowed::Unwanted => Receipt::Unwanted,
                Stowed::Elsewhere(owner) => {
                    self.fleet.load(&self.store, Some(&owner.server)).await?;
                    Receipt::Moved(self.home_of(&owner)?)
                }
            });
        }
        Ok(receipts)
    }

    /// What it fails to move, or has no time for, goes with the run's next.
    fn roll_up(self: &Arc<Self>, run: String) {
        let (api, asked) = (self.clone(), Instant::now());
        tokio::spawn(async move {
            let _place = api.rolling_up.acquire().await;
            if asked.elapsed() < ROLLED_UP_WITHIN {
                let _ = api.store.roll_up(&run).await;
            }
        });
    }

    fn home_of(&self, run: &Placed) -> Result<NewHome, ErrorBody> {
        Ok(self.fleet.home(&self.fleet.url_of(run)?, run.room.clone()))
    }

    /// If this fails, the old room hears with its next batch, or from the sweep.
    pub async fn send_players_on(&self, server: &BaseUrl, room: &str, owner: &Placed) {
        if let Ok(home) = self.home_of(owner) {
            let _ = self.fleet.send_on(server, room, &home).await;
        }
    }

    /// `None` if its server has lost it or is gone, as far as the API can tell.
    async fn look_for(&self, run: &Placed) -> HttpResult<Option<RoomStatus>> {
        let server = self.fleet.url_of(run)?;
        let get = |path: &str| self.fleet.request(Method::GET, &server, path).timeout(ASKING_TIMEOUT);
        let trouble = match Fleet::call(get(&format!("/rooms/{}", run.room))).await {
            Ok(room) => return Ok(Some(room)),
            Err(trouble) => trouble,
        };
        // Its room may have closed while the API was away, and its result be about to come.
        let has_reports =
            async || Fleet::call::<Health>(get("/health")).await.map_or(true, |it| it.reports_waiting > 0);
        let may_have_it = matches!(trouble, Trouble::Refused(_)) && has_reports().await;
        let shipped = self.store.shipped(&run.run).await?;
        if may_have_it || !shipped.is_some_and(|it| it.is_orphaned(self.store.now())) {
            return self.room_status(run).await.map(Some);
        }
        Ok(None)
    }

    /// Where an open run is played now.
    pub async fn find_or_resume(self: &Arc<Self>, run: &str) -> HttpResult<(Placed, RoomStatus)> {
        let placed = self.placed(run).await?;
        if !placed.is_open() {
            return Err(ErrorCode::RunOver.because("the run is over").into());
        } else if let Some(room) = self.look_for(&placed).await? {
            return Ok((placed, room));
        }
        let api = self.clone();
        let resumed = detached(async move { api.take_over(&placed, Way::Failover, None).await });
        let why = match tokio::time::timeout(RESUMING_WAIT, resumed).await {
            Ok(Ok(resumed)) => return Ok(resumed),
            Ok(Err(error)) => format!("the run's server doesn't answer, and it was not resumed: {}", error.0.message),
            Err(_) => "the run is being resumed on another server".to_owned(),
        };
        Err(ErrorCode::Unavailable.because(why).into())
    }

    /// A run may be asked to move before its server's first batch has left.
    async fn wait_for_first_piece(&self, run: &str) -> HttpResult<()> {
        let deadline = Instant::now() + Duration::from_millis(SILENT_MS as u64);
        while self.store.shipped(run).await?.is_some_and(|it| it.mark.size == 0) && Instant::now() < deadline {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }

    /// `to` is a server's id.
    pub async fn move_run(self: &Arc<Self>, run: &str, to: Option<String>) -> HttpResult<Placed> {
        let (api, placed) = (self.clone(), self.placed(run).await?);
        let moved = detached(async move {
            if !placed.is_open() {
                return Err(ErrorCode::RunOver.because("the run is over").into());
            }
            api.wait_for_first_piece(&placed.run).await?;
            match api.look_for(&placed).await? {
                Some(_) if to.as_ref() == Some(&placed.server) => Ok(placed),
                Some(_) => Ok(api.take_over(&placed, Way::Move, to.as_deref()).await?.0),
                None => Ok(api.take_over(&placed, Way::Failover, to.as_deref()).await?.0),
            }
        });
        moved.await.map_err(|error| {
            ErrorBody { retryable: error.0.retryable, ..ErrorCode::CannotMove.because(error.0.message) }.into()
        })
    }
}
