//! The steps by which a run changes its server. Only the last but one changes its owner, so a failure before it leaves
//! the run where it was.
//!
//! 1. The new server rebuilds the run from the journal so far, and stands by.
//! 2. In a move, the old one freezes it and ships the rest.
//! 3. The new one plays that rest and opens its room, whose clock waits for the players.
//! 4. The database names the new room, unless the old one has shipped anything more.
//! 5. The old one sends its players on.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use reqwest::Method;
use runhost_protocol::moving::{Mark, StandBy, TakeOver};
use runhost_protocol::rooms::{RoomStatus, RunOrder};
use runhost_protocol::{ErrorBody, ErrorCode};
use runhost_service::{BaseUrl, HttpError, HttpResult};

use crate::Shared;
use crate::fleet::{Attempt, Fleet, Need, Trouble, release_line};
use crate::missions::Mission;
use crate::store::{OpenRun, Placed, Shipped};

const RENEW_LEASE_EVERY: Duration = Duration::from_secs(2);
/// On top of the time to compile. A replay takes far less than the play did.
const LONGEST_REBUILD: Duration = Duration::from_secs(600);
/// A frozen room that hears nothing plays on by itself soon after this.
const LONGEST_FREEZE: Duration = Duration::from_secs(8);
/// So that a journal which crashes a server can't crash them all.
const MOST_FAULTS: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Move,
    Failover,
}

struct Takeover<'a> {
    api: &'a Shared,
    way: Way,
    run: OpenRun,
    source: BaseUrl,
    mission: Mission,
    need: Need,
    /// As it began.
    shipped: Shipped,
}

fn cannot(why: &str) -> HttpError {
    ErrorCode::CannotMove.because(why).into()
}

impl Shared {
    pub(super) async fn take_over(
        &self,
        from: &Placed,
        way: Way,
        to: Option<&str>,
    ) -> HttpResult<(Placed, RoomStatus)> {
        let run = self.store.open_run(&from.run).await?.ok_or_else(|| cannot("the run is over"))?;
        let shipped = self.store.shipped(&from.run).await?.ok_or_else(|| cannot("the API keeps no journal of it"))?;
        if shipped.faults >= MOST_FAULTS {
            return Err(cannot("other servers could not play its journal, or went silent as they tried"));
        } else if way == Way::Failover && !self.is_orphaned(&shipped) {
            return Err(cannot("its server has just been heard from"));
        }
        let release =
            release_line(&shipped.release).ok_or_else(|| cannot("its server has shipped none of its journal"))?;
        let mission = self.mission(&format!("{}@{}", run.row.mission, run.row.version)).await?;
        let (seats, source) = (self.store.seat_count(&from.run).await?, self.fleet.url_of(from)?);
        let busy = || ErrorCode::Unavailable.because("it is being moved already");
        let room = self.store.begin_takeover(from).await?.ok_or_else(busy)?;
        let need = Need { name: room.clone(), digest: mission.digest, seats, release, is_run: true };
        let takeover = Takeover { api: self, way, run, source, mission, need, shipped };
        let renewing = async {
            loop {
                tokio::time::sleep(RENEW_LEASE_EVERY).await;
                let _ = self.store.hold_lease(&from.run, &room, true).await;
            }
        };
        let outcome = tokio::select! {
            outcome = takeover.run(to) => outcome,
            never = renewing => never,
        };
        let kind = if way == Way::Move { "move" } else { "failover" };
        match &outcome {
            Ok((placed, _)) => {
                metrics::counter!("runhost_takeovers_total", "kind" => kind).increment(1);
                tracing::info!(
                    run = from.run,
                    from = from.server,
                    to = placed.server,
                    kind,
                    "a run has changed its server"
                );
            }
            Err(error) => {
                metrics::counter!("runhost_takeovers_failed_total", "kind" => kind).increment(1);
                tracing::warn!(run = from.run, kind, why = ?error.0.message, "a run stays where it was");
                self.store.hold_lease(&from.run, &room, false).await?;
            }
        }
        outcome
    }
}

impl Takeover<'_> {
    async fn run(&self, to: Option<&str>) -> HttpResult<(Placed, RoomStatus)> {
        let (api, from) = (self.api, &self.run.placed);
        let target = self.stand_by_somewhere(to).await?;
        let (server, server_url, room) = (target.server.clone(), target.url.to_string(), target.room.clone());
        let placed = Placed { server, server_url, room, ..from.clone() };
        let outcome = self.hand_over(&target, &placed).await;
        api.fleet.settle(&target, &self.need, outcome.as_ref().ok(), false);
        // The database may have committed and failed to say so. If it can't be asked, both rooms find out later.
        if outcome.is_err() && !self.has_happened(&placed).await? {
            let thaw = api.fleet.request(Method::DELETE, &self.source, &format!("/rooms/{}/freeze", from.room));
            let thaw = async { if self.way == Way::Move { Fleet::tell(thaw).await } else { Ok(()) } };
            let _ = tokio::join!(thaw, api.fleet.close_room(&target.url, &target.room));
        }
        let status = outcome?;
        if self.way == Way::Move {
            api.send_players_on(&self.source, &from.room, &placed).await;
        }
        api.send_confirmation(&target.url, &self.run.row, &placed).await;
        Ok((placed, status))
    }

    /// The lease goes first, so that the answer is final.
    async fn has_happened(&self, to: &Placed) -> HttpResult<bool> {
        self.api.store.hold_lease(&to.run, &to.room, false).await?;
        Ok(self.api.store.placed(&to.run).await?.is_some_and(|now| now.room == to.room))
    }

    async fn stand_by_somewhere(&self, to: Option<&str>) -> HttpResult<Attempt> {
        let (api, fleet, need) = (self.api, &self.api.fleet, &self.need);
        fleet.refresh(&api.store, false).await?;
        if fleet.lists_later_room(&self.run.placed) {
            return Err(cannot("it is played in a room that the database has yet to adopt"));
        }
        let mut passed_over = to.map_or_else(BTreeSet::new, |id| fleet.all_but(id));
        passed_over.extend((self.way == Way::Move).then(|| self.source.clone()));
        let none = to.map_or("no other server".to_owned(), |id| format!("no server {id:?}"));
        let mut refusal =
            ErrorCode::NoServer.because(format!("{none} of release {} or newer takes runs", need.release));
        while let Ok(attempt) = fleet.reserve(need, need.name.clone(), &passed_over) {
            passed_over.insert(attempt.url.clone());
            let order = RunOrder { id: self.run.row.id.clone(), ..RunOrder::default() };
            let room = api.order_for(&self.mission, &order, &attempt).await;
            let body = StandBy { room, seats: need.seats, unless_answered: self.public_scene() };
            let request = fleet.request(Method::POST, &attempt.url, &format!("/rooms/{}/standby", attempt.room));
            let request = request.json(&body).timeout(api.longest_opening() + LONGEST_REBUILD);
            let Err(trouble) = fleet.call_while_alive::<()>(&attempt.url, request).await else { return Ok(attempt) };
            let is_silent = matches!(trouble, Trouble::Silent(_));
            fleet.settle(&attempt, need, None, is_silent);
            refusal = trouble.into();
            let is_fault = is_silent || refusal.code == ErrorCode::BadRun;
            if is_fault {
                api.store.count_fault(&self.run.row.id).await?;
            }
            // One server that hears the old one is proof enough that it lives.
            if is_fault || refusal.code == ErrorCode::CannotMove {
                break;
            }
        }
        Err(refusal.into())
    }

    fn public_scene(&self) -> Option<String> {
        let (api, room) = (self.api, &self.run.placed.room);
        let path = format!("/rooms/{room}/scene?token={}", api.config.room_secret.sign(&api.claims(room, "takeover")));
        (self.way == Way::Failover).then(|| api.fleet.players_url(&self.source, None).join(&path))
    }

    async fn hand_over(&self, target: &Attempt, to: &Placed) -> HttpResult<RoomStatus> {
        let (api, from, began) = (self.api, &self.run.placed, Instant::now());
        let post = |server, room: &str, step| {
            api.fleet.request(Method::POST, server, &format!("/rooms/{room}/{step}")).timeout(LONGEST_FREEZE)
        };
        let (journal, silent_since) = match self.way {
            Way::Move => (
                Fleet::call::<Mark>(post(&self.source, &from.room, "freeze")).await.map_err(ErrorBody::from)?,
                i64::MAX,
            ),
            Way::Failover => (self.shipped.mark, self.shipped.at),
        };
        let order = TakeOver { journal, planned: self.way == Way::Move };
        let status: RoomStatus =
            Fleet::call(post(&target.url, &target.room, "takeover").json(&order)).await.map_err(ErrorBody::from)?;
        let seats = status.seats.as_ref().map_or(0, Vec::len) as u32;
        if self.way == Way::Move && began.elapsed() > LONGEST_FREEZE {
            Err(ErrorCode::Unavailable.because("the new server took too long").into())
        } else if api.store.finish_takeover(from, to, journal, silent_since, seats).await? {
            Ok(status)
        } else {
            Err(cannot("the run has gone on, or has ended, meanwhile"))
        }
    }
}
