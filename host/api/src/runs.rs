//! Opening a run, making its join URLs, and closing it.

use std::sync::Arc;
use std::time::Duration;

use reqwest::{Method, RequestBuilder};
use runhost_protocol::api::{NewRun, OpenedRun, RunStatus, SeatTicket};
use runhost_protocol::rooms::{OpenRoom, RoomStatus, RunOrder};
use runhost_protocol::token::JoinClaims;
use runhost_protocol::{Digest, ErrorBody, ErrorCode, Millis, ReleaseLine, SeatIndex, SeatSpec, bounds};
use runhost_service::{BaseUrl, HttpError, HttpResult, new_id, own_url_towards, random_seed};
use serde::de::DeserializeOwned;

use crate::Shared;
use crate::creators::not_for_creators;
use crate::detached::detached;
use crate::fleet::{Attempt, Fleet, Need, SECOND_RELEASE};
use crate::missions::Mission;
use crate::store::{Claim, NewRow, Placed, Stage, roster_from};

pub(crate) const RUN_PREFIX: &str = "run-";
/// An ended run counts against no quota, so its room must not linger.
const CREATORS_CLOSE_AFTER: Millis = Millis::from_secs(20);
const FIND_PATH: &str = "/api/v1/find";
/// Time enough to load a map. A player who has once connected has a rejoin URL instead.
const JOIN_SECONDS: u64 = 600;
/// How often, and how many times, a repeated request looks whether the first has finished.
const REPEAT_POLL: Duration = Duration::from_millis(100);
const REPEAT_POLLS: u32 = 200;

/// Who asks, and so how they are answered.
#[derive(Clone, Default)]
pub(crate) struct Asker {
    /// Where the request came to.
    pub base: Option<BaseUrl>,
    pub idempotency_key: Option<String>,
    pub is_guest: bool,
    /// Whose key it is, if a creator's.
    pub creator: Option<String>,
}

pub(crate) fn no_such_run() -> ErrorBody {
    ErrorCode::NotFound.because("there is no such run")
}

pub(crate) fn key_mismatch() -> HttpError {
    ErrorCode::IdempotencyMismatch.because("this Idempotency-Key was used with another body").into()
}

pub(crate) fn bad_run(why: String) -> HttpError {
    ErrorCode::BadRun.because(why).into()
}

impl Shared {
    pub async fn open_run(self: &Arc<Self>, request: NewRun, asker: Asker) -> HttpResult<OpenedRun> {
        let api = self.clone();
        detached(async move {
            let placed = api.claim_and_place(&request, &asker).await?;
            let mut seats = Vec::new();
            for (seat, spec) in (0..).map(SeatIndex).zip(&request.seats) {
                seats.push(api.ticket(&placed, seat, spec, asker.base.as_ref())?);
            }
            Ok(OpenedRun { id: placed.run, server: placed.server, seats })
        })
        .await
    }

    async fn claim_and_place(&self, request: &NewRun, asker: &Asker) -> HttpResult<Placed> {
        let (request_key, request_digest) = (asker.idempotency_key.as_deref(), request.fingerprint());
        for _ in 0..REPEAT_POLLS {
            // A repeat is answered before it is checked again: the mission may have moved on since.
            let earlier = match request_key {
                Some(key) => self.store.claim_of(key, request_digest).await?,
                None => None,
            };
            match earlier {
                Some(Claim::Done(placed)) => {
                    self.fleet.load(&self.store, Some(&placed.server)).await?;
                    return Ok(placed);
                }
                Some(Claim::Mismatch) => {
                    return Err(key_mismatch());
                }
                Some(_) => tokio::time::sleep(REPEAT_POLL).await,
                None => {
                    if let Some(placed) = self.place_new(request, asker, request_digest).await? {
                        return Ok(placed);
                    }
                }
            }
        }
        Err(ErrorCode::RequestInProgress.because("a request with this Idempotency-Key is still being placed").into())
    }

    /// `None` if another request took the idempotency key first.
    async fn place_new(&self, request: &NewRun, asker: &Asker, request_digest: Digest) -> HttpResult<Option<Placed>> {
        let creator = asker.creator.as_deref();
        if creator.is_some() && (request.release_line.is_some() || request.metadata.is_some()) {
            return Err(not_for_creators("`releaseLine` or `metadata`").into());
        } else if request.metadata.as_ref().is_some_and(|json| json.as_str().len() > bounds::METADATA_BYTES) {
            return Err(bad_run(format!("`metadata` is over the limit of {} bytes", bounds::METADATA_BYTES)));
        }
        let (mission, labels) = self.admit(&request.mission, creator, request.practice, &request.placement).await?;
        let settings =
            mission.manifest.settings(Some(&request.seats), &request.params, &request.timing, &self.config.limits);
        let timing = settings.map_err(|problems| bad_run(problems.one_line()))?.timing;
        let asked = request.release_line.as_deref().map(str::parse::<ReleaseLine>).transpose();
        let asked = asked.map_err(|why| bad_run(format!("`releaseLine` {why}")))?;
        let release =
            asked.into_iter().chain(request.hide_accounts.then_some(SECOND_RELEASE)).fold(mission.needs, Ord::max);

        let (id, info) = (format!("{RUN_PREFIX}{}", new_id()), &mission.manifest.info);
        let mut row = NewRow {
            id: id.clone(),
            mission: info.id.clone(),
            version: info.version.clone(),
            guest: asker.is_guest,
            report_for: timing.report_for,
            no_show: timing.no_show,
            opened_at: self.store.now(),
            request_key: asker.idempotency_key.clone(),
            request_digest,
            practice: request.practice || creator.is_some(),
            metadata: request.metadata.clone(),
            labels: labels.clone(),
            opener: asker.creator.clone(),
        };
        let has_saves = mission.manifest.saves && !asker.is_guest && creator.is_none();
        let seats = self.with_saves(has_saves.then_some(&info.id), &request.seats).await?;
        if !self.store.claim_run(&row).await? {
            return Ok(None);
        }
        let need = Need {
            name: id.clone(),
            digest: mission.digest,
            seats: request.seats.len() as u32,
            release,
            is_run: true,
            labels,
        };
        let mut overrides = request.timing.clone();
        if creator.is_some() {
            overrides.close_after_s = Some(timing.close_after.min(CREATORS_CLOSE_AFTER).as_secs_f64());
        }
        let order = RunOrder {
            id: id.clone(),
            seats,
            params: request.params.clone(),
            timing: overrides,
            seed: Some(request.seed.unwrap_or_else(random_seed)),
            // A backend that knows nothing of `practice` pays nothing for a guest's.
            guest: asker.is_guest || creator.is_some(),
            hide_accounts: request.hide_accounts,
            ..RunOrder::default()
        };
        let placing = async {
            self.check_open_runs(creator).await?;
            self.place(&need, |attempt| self.run_request(&mission, &order, attempt)).await
        };
        let attempt = match placing.await {
            Ok(attempt) => attempt,
            Err(error) => return self.store.abandon_placement(&id).await.map_err(Into::into).and(Err(error)),
        };
        let Attempt { server, url, room, .. } = attempt;
        let placed =
            Placed { run: id, server, server_url: url.to_string(), room, stage: Stage::Placed(RunStatus::Open) };
        row.opened_at = self.store.now();
        if !self.store.confirm_run(&placed, row.opened_at, &roster_from(SeatIndex(0), &request.seats)).await? {
            return Err(ErrorCode::Unavailable.because("placing the run took too long").into());
        }
        self.send_confirmation(&url, &row, &placed).await;
        tracing::info!(run = placed.run, mission = info.id, server = placed.server, "placed");
        Ok(Some(placed))
    }

    async fn run_request(&self, mission: &Mission, order: &RunOrder, attempt: Attempt) -> HttpResult<OpenRoom> {
        self.store.attempt(&order.id, &attempt.server, &attempt.url.to_string(), &attempt.room).await?;
        Ok(self.order_for(mission, order, &attempt).await)
    }

    /// The order, with the URLs and the token of the attempt's room.
    pub async fn order_for(&self, mission: &Mission, order: &RunOrder, attempt: &Attempt) -> OpenRoom {
        let base = self.own_url(&attempt.url).await;
        let own = base.join(&format!("/api/v1/rooms/{}", attempt.room));
        let for_players = self.config.players_url.as_ref().unwrap_or(&base).join(FIND_PATH);
        let run = RunOrder {
            ship_url: Some(base.join("/api/v1/journals")),
            find_url: Some(if self.config.shares_a_port { FIND_PATH.to_owned() } else { for_players }),
            report_url: format!("{own}/result"),
            journal_url: Some(format!("{own}/journal")),
            snapshot_url: Some(format!("{own}/snapshot")),
            report_token: self.config.room_secret.derive("report", &attempt.room),
            ..order.clone()
        };
        OpenRoom { run: Some(run), ..self.room_request(mission, attempt).await }
    }

    /// A bundled mission gets a URL too, for a server of another release, whose own copy differs.
    pub async fn room_request(&self, mission: &Mission, attempt: &Attempt) -> OpenRoom {
        let bundled = mission.is_bundled.then(|| mission.manifest.info.id.clone());
        let saves_url = self.saves_url(&mission.manifest, &attempt.url).await;
        OpenRoom { bundled, saves_url, ..self.room_on(mission.digest, attempt).await }
    }

    pub async fn room_on(&self, digest: Digest, Attempt { url, room, .. }: &Attempt) -> OpenRoom {
        let token = self.config.room_secret.derive("statement", room);
        let statement_url = self.own_url(url).await.join(&format!("/api/v1/rooms/{room}/statement?token={token}"));
        OpenRoom { statement_url: Some(statement_url), ..self.artifact_for(digest, url).await }
    }

    pub async fn artifact_for(&self, digest: Digest, server: &BaseUrl) -> OpenRoom {
        let token = self.config.room_secret.derive("artifact", &digest.to_string());
        let url = self.own_url(server).await.join(&format!("/api/v1/artifacts/{digest}?token={token}"));
        OpenRoom { artifact_url: Some(url), artifact_digest: Some(digest), ..OpenRoom::default() }
    }

    pub async fn own_url(&self, server: &BaseUrl) -> BaseUrl {
        match &self.config.public_url {
            Some(url) => url.clone(),
            None => own_url_towards(self.config.listening, server).await,
        }
    }

    pub fn claims(&self, room: &str, account: &str) -> JoinClaims {
        let exp = (self.config.clock.unix_s() + JOIN_SECONDS) as f64;
        JoinClaims { sub: account.to_owned(), room: room.to_owned(), exp, ..JoinClaims::default() }
    }

    pub fn join_url(&self, server: &BaseUrl, claims: &JoinClaims, base: Option<&BaseUrl>) -> String {
        let claims = JoinClaims { webtransport: self.fleet.webtransport_at(server), ..claims.clone() };
        self.fleet.players_url(server, base).join_url(&claims.room, &self.config.room_secret.sign(&claims))
    }

    pub fn ticket(
        &self,
        run: &Placed,
        seat: SeatIndex,
        spec: &SeatSpec,
        base: Option<&BaseUrl>,
    ) -> HttpResult<SeatTicket> {
        let claims = JoinClaims {
            run: Some(run.run.clone()),
            seat: Some(seat),
            team: Some(spec.team),
            ..self.claims(&run.room, &spec.account)
        };
        let join_url = Some(self.join_url(&self.fleet.url_of(run)?, &claims, base)).filter(|_| !spec.bot);
        Ok(SeatTicket { seat, account: spec.account.clone(), team: spec.team, join_url })
    }

    pub async fn placed(&self, run: &str) -> HttpResult<Placed> {
        let placed =
            self.store.placed(run).await?.filter(|placed| placed.stage != Stage::Placing).ok_or_else(no_such_run)?;
        // Another process may have placed it, on a server that this one has yet to hear of.
        self.fleet.load(&self.store, Some(&placed.server)).await?;
        Ok(placed)
    }

    pub async fn room_status(&self, placed: &Placed) -> HttpResult<RoomStatus> {
        let is_over = || ErrorCode::RunOver.because("the run is over");
        if !placed.is_open() {
            return Err(is_over().into());
        }
        let request = self.fleet.request(Method::GET, &self.fleet.url_of(placed)?, &format!("/rooms/{}", placed.room));
        self.ask_room(placed, request, is_over()).await
    }

    /// `if_over` is the error for a room that is gone, unless its run may go on in another.
    pub async fn ask_room<T: DeserializeOwned>(
        &self,
        placed: &Placed,
        request: RequestBuilder,
        if_over: ErrorBody,
    ) -> HttpResult<T> {
        match Fleet::call(request).await.map_err(ErrorBody::from) {
            Err(error) if error.code == ErrorCode::NotFound => {
                let has_moved = self.store.placed(&placed.run).await?.is_some_and(|now| now.room != placed.room);
                let may_go_on = has_moved || self.store.shipped(&placed.run).await?.is_some_and(|it| it.movable);
                Err(if may_go_on { ErrorCode::Unavailable.because("the run is between two servers") } else { if_over }
                    .into())
            }
            answer => Ok(answer?),
        }
    }

    pub async fn close_run(self: &Arc<Self>, placed: &Placed) -> HttpResult<()> {
        let (api, placed) = (self.clone(), placed.clone());
        detached(async move {
            api.store.close_run(&placed.run).await?;
            let placed = api.store.placed(&placed.run).await?.unwrap_or(placed);
            if api.fleet.close_room(&api.fleet.url_of(&placed)?, &placed.room).await.is_err() {
                // It is closed when its server next lists it.
                api.store.ask_for_all_rooms(&placed.server).await?;
            }
            Ok(())
        })
        .await
    }
}
