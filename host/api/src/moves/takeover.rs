//! A takeover's steps, as calls to the database and to game servers. `runhost-custody` says which comes when.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use reqwest::{Method, RequestBuilder};
use runhost_custody::{Custody, Errand, LONGEST_FREEZE, SILENT_MS, Way, carry_out};
use runhost_protocol::moving::{Mark, StandBy, TakeOver};
use runhost_protocol::rooms::{RoomStatus, RunOrder};
use runhost_protocol::{ErrorBody, ErrorCode, Millis, ReleaseLine};
use runhost_service::{BaseUrl, HttpError, HttpResult};

use crate::Shared;
use crate::fleet::{Attempt, Fleet, Need, Trouble, release_line};
use crate::missions::Mission;
use crate::store::Placed;

/// On top of the time to compile. A replay takes far less than the play did.
const LONGEST_REBUILD: Duration = Duration::from_secs(600);

struct Takeover<'a> {
    api: &'a Shared,
    way: Way,
    from: &'a Placed,
    source: BaseUrl,
    mission: Mission,
    need: Need,
    /// The id of the only server that may take it.
    only: Option<&'a str>,
    passed_over: Mutex<BTreeSet<BaseUrl>>,
    began: Instant,
}

fn is_over() -> ErrorBody {
    ErrorCode::CannotMove.because("the run is over")
}

impl Shared {
    pub(super) async fn take_over(
        &self,
        from: &Placed,
        way: Way,
        only: Option<&str>,
    ) -> HttpResult<(Placed, RoomStatus)> {
        let run = self.store.open_run(&from.run).await?.ok_or_else(is_over)?;
        let mission = self.mission(&format!("{}@{}", run.row.mission, run.row.version)).await?;
        let (seats, source) = (self.store.seat_count(&from.run).await?, self.fleet.url_of(from)?);
        // After a restore, the server that has the run may be one that is yet to be heard.
        if way == Way::Failover && self.is_back_within(Millis(SILENT_MS as u64)) {
            return Err(ErrorCode::Unavailable.because("the API has only just started; ask again").into());
        }
        self.fleet.refresh(&self.store, false).await?;
        if self.fleet.lists_later_room(from) {
            return Err(ErrorCode::CannotMove
                .because("it is played in a room that the database has yet to adopt")
                .into());
        }
        let lease = self.store.change_custody(&from.run, |custody, now| custody.begin_takeover(&from.room, way, now));
        let lease = lease.await?.ok_or_else(is_over)??;
        let release = release_line(&lease.shipped.release).unwrap_or(ReleaseLine::CURRENT);
        let labels = run.row.labels.clone();
        let need = Need { name: lease.to.clone(), digest: mission.digest, seats, release, is_run: true, labels };
        let mut passed_over = only.map_or_else(BTreeSet::new, |id| self.fleet.all_but(id));
        passed_over.extend((way == Way::Move).then(|| source.clone()));
        let (passed_over, began) = (passed_over.into(), Instant::now());
        let takeover = Takeover { api: self, way, from, source, mission, need, only, passed_over, began };

        let kind = if way == Way::Move { "move" } else { "failover" };
        let (target, status) = carry_out(&takeover, &lease).await.inspect_err(|error| {
            metrics::counter!("runhost_takeovers_failed_total", "kind" => kind).increment(1);
            tracing::warn!(run = from.run, kind, why = ?error.message, "a run stays where it was");
        })?;
        metrics::counter!("runhost_takeovers_total", "kind" => kind).increment(1);
        tracing::info!(run = from.run, from = from.server, to = target.server, kind, "a run has changed its server");
        let placed = takeover.placed(&target);
        self.send_confirmation(&target.url, &run.row, &placed).await;
        Ok((placed, status))
    }
}

impl Takeover<'_> {
    fn placed(&self, target: &Attempt) -> Placed {
        let (server, server_url, room) = (target.server.clone(), target.url.to_string(), target.room.clone());
        Placed { server, server_url, room, ..self.from.clone() }
    }

    fn post(&self, server: &BaseUrl, room: &str, step: &str) -> RequestBuilder {
        self.api.fleet.request(Method::POST, server, &format!("/rooms/{room}/{step}")).timeout(LONGEST_FREEZE.into())
    }

    fn public_scene(&self) -> Option<String> {
        let (api, room) = (self.api, &self.from.room);
        let path = format!("/rooms/{room}/scene?token={}", api.config.room_secret.sign(&api.claims(room, "takeover")));
        (self.way == Way::Failover).then(|| api.fleet.players_url(&self.source, None).join(&path))
    }
}

impl Errand for Takeover<'_> {
    type Target = Attempt;

    fn now(&self) -> Millis {
        Millis(self.began.elapsed().as_millis() as u64)
    }

    async fn sleep(&self, span: Millis) {
        tokio::time::sleep(span.into()).await;
    }

    async fn change<T: Send>(&self, change: impl FnOnce(&mut Custody, i64) -> T + Send) -> Result<T, ErrorBody> {
        let changed = self.api.store.change_custody(&self.from.run, change).await;
        changed.map_err(|error| HttpError::from(error).0)?.ok_or_else(is_over)
    }

    async fn change_owner(
        &self,
        to: &Attempt,
        status: &RoomStatus,
        change: impl FnOnce(&mut Custody, i64) -> bool + Send,
    ) -> Result<bool, ErrorBody> {
        let seats = status.seats.as_ref().map_or(0, Vec::len) as u32;
        self.api.store.change_owner(&self.placed(to), seats, change).await.map_err(|error| HttpError::from(error).0)
    }

    fn next_target(&self) -> Result<Attempt, ErrorBody> {
        let mut passed_over = self.passed_over.lock();
        let attempt = self.api.fleet.reserve(&self.need, self.need.name.clone(), &passed_over).map_err(|_| {
            let none = self.only.map_or("no other server".to_owned(), |id| format!("no server {id:?}"));
            ErrorCode::NoServer.because(format!(
                "{none} of release {} or newer{} takes runs",
                self.need.release,
                self.need.with_labels()
            ))
        })?;
        passed_over.insert(attempt.url.clone());
        Ok(attempt)
    }

    async fn stand_by(&self, target: &Attempt) -> Result<(), Trouble> {
        let (api, fleet) = (self.api, &self.api.fleet);
        // One that was gone before it was asked is no fault of the journal.
        if !fleet.is_still_there(target).await {
            return Err(Trouble::Refused(ErrorCode::Unavailable.because("the other server doesn't answer")));
        }
        let order = RunOrder { id: self.from.run.clone(), ..RunOrder::default() };
        let room = api.order_for(&self.mission, &order, target).await;
        let body = StandBy { room, seats: self.need.seats, unless_answered: self.public_scene() };
        let request = self.post(&target.url, &target.room, "standby").json(&body);
        let answer =
            fleet.call_while_alive(&target.url, request.timeout(api.longest_opening() + LONGEST_REBUILD)).await;
        answer.inspect_err(|trouble| fleet.settle(target, &self.need, None, matches!(trouble, Trouble::Silent(_))))
    }

    async fn freeze(&self) -> Result<Mark, Trouble> {
        Fleet::call(self.post(&self.source, &self.from.room, "freeze")).await
    }

    async fn thaw(&self) {
        let path = format!("/rooms/{}/freeze", self.from.room);
        let _ = Fleet::tell(self.api.fleet.request(Method::DELETE, &self.source, &path)).await;
    }

    async fn take_over(&self, target: &Attempt, order: TakeOver) -> Result<RoomStatus, Trouble> {
        let status = Fleet::call(self.post(&target.url, &target.room, "takeover").json(&order)).await;
        self.api.fleet.settle(target, &self.need, status.as_ref().ok(), false);
        status
    }

    async fn close(&self, target: &Attempt) {
        self.api.fleet.settle(target, &self.need, None, false);
        let _ = self.api.fleet.close_room(&target.url, &target.room).await;
    }

    async fn send_players_on(&self, target: &Attempt) {
        self.api.send_players_on(&self.source, &self.from.room, &self.placed(target)).await;
    }
}
