//! Seating players in a run that is open.

use std::sync::Arc;

use reqwest::Method;
use runhost_protocol::api::{NewSeats, RunStatus, SeatTicket};
use runhost_protocol::rooms::SeatAdded;
use runhost_protocol::socket::SeatState;
use runhost_protocol::token::JoinClaims;
use runhost_protocol::{ErrorBody, ErrorCode, SeatIndex, SeatSpec, TeamIndex, seats_fingerprint};
use runhost_service::{BaseUrl, HttpError, HttpResult};

use crate::Shared;
use crate::runs::{Asker, bad_run, key_mismatch};
use crate::store::{Placed, SeatClaim, Stage};

fn already_rostered() -> HttpError {
    ErrorCode::AlreadyRostered.because("that account is on the roster already").into()
}

impl Shared {
    /// All or none.
    pub async fn add_seats(&self, run: &str, specs: &[SeatSpec], asker: &Asker) -> HttpResult<Vec<SeatTicket>> {
        let (placed, most) = (self.placed(run).await?, self.config.limits.seats);
        if specs.is_empty() || specs.len() as u64 > most {
            return Err(bad_run(format!("`seats` has from 1 to {most} seats, not {}", specs.len())));
        }
        let problems: Vec<_> = specs.iter().flat_map(SeatSpec::problems).collect();
        if !problems.is_empty() {
            return Err(bad_run(problems.join("; ")));
        }
        let first = match &asker.idempotency_key {
            Some(key) => self.add_seats_once(&placed, specs, key).await?,
            None => {
                let first = self.ask_for_seats(&placed, specs).await?;
                self.store.add_seats(run, first, specs, None).await?;
                first
            }
        };
        (first.0..)
            .zip(specs)
            .map(|(seat, spec)| self.ticket(&placed, SeatIndex(seat), spec, asker.base.as_ref()))
            .collect()
    }

    /// Here and below, `specs` has at least one, and the answer is the first's seat.
    async fn add_seats_once(&self, placed: &Placed, specs: &[SeatSpec], key: &str) -> HttpResult<SeatIndex> {
        match self.store.claim_seat(&placed.run, key, seats_fingerprint(specs), &specs[0].account).await? {
            SeatClaim::Mismatch => return Err(key_mismatch()),
            SeatClaim::AlreadyRostered => return Err(already_rostered()),
            SeatClaim::Seated(seat) => return Ok(seat),
            SeatClaim::Undecided => {}
        }
        let seated = async {
            let seat = self.find_or_ask_for_seats(placed, specs).await?;
            let is_its = self.store.add_seats(&placed.run, seat, specs, Some(key)).await?;
            if is_its { Ok(seat) } else { Err(already_rostered()) }
        };
        let seated = seated.await;
        if seated.as_ref().is_err_and(|refusal| refusal.0.code.http_status() < 500) {
            self.store.release_seat_claim(&placed.run, key).await?;
        }
        seated
    }

    /// The first had no seat when the request was first made. So those that they have now are from a try that got no answer.
    async fn find_or_ask_for_seats(&self, placed: &Placed, specs: &[SeatSpec]) -> HttpResult<SeatIndex> {
        let find = |seats: Vec<(SeatIndex, String, Option<TeamIndex>, bool)>| {
            let is_its = |((_, account, team, bot), spec): (&(_, String, Option<_>, bool), &SeatSpec)| {
                (account, team.unwrap_or(spec.team), *bot) == (&spec.account, spec.team, spec.bot)
            };
            seats.windows(specs.len()).find(|own| own.iter().zip(specs).all(is_its)).map(|own| own[0].0)
        };
        if !placed.is_open()
            && let Some(run) = self.store.run(&placed.run).await?
            && let Some(seat) = find(run.roster.into_iter().map(|it| (it.seat, it.account, it.team, it.bot)).collect())
        {
            return Ok(seat);
        }
        match self.ask_for_seats(placed, specs).await {
            Err(refusal) if refusal.0.code == ErrorCode::AlreadyRostered => {
                let seats = self.room_status(placed).await?.seats.into_iter().flatten();
                find(seats.map(|it| (it.seat, it.account, Some(it.team), it.bot)).collect()).ok_or(refusal)
            }
            answer => answer,
        }
    }

    async fn ask_for_seats(&self, placed: &Placed, specs: &[SeatSpec]) -> HttpResult<SeatIndex> {
        let is_over = || ErrorBody { retryable: false, ..ErrorCode::NoOpenSeat.because("the run is over") };
        if !placed.is_open() {
            return Err(is_over().into());
        }
        let server = self.fleet.url_of(placed)?;
        let run = self.store.open_run(&placed.run).await?.ok_or_else(is_over)?.row;
        let mission = self.mission(&format!("{}@{}", run.mission, run.version)).await?;
        let has_saves = mission.manifest.saves && !run.guest && run.opener.is_none();
        let specs = self.with_saves(has_saves.then_some(&run.mission), specs).await?;
        let body = match &specs[..] {
            [spec] => NewSeats::One(spec.clone()),
            _ => {
                self.fleet.require_second_release(&server, "add several seats at once")?;
                NewSeats::Several { seats: specs.to_vec() }
            }
        };
        let request = self.fleet.request(Method::POST, &server, &format!("/rooms/{}/seats", placed.room));
        let SeatAdded { seat } = self.ask_room(placed, request.json(&body), is_over()).await?;
        Ok(seat)
    }

    /// A run whose server is gone is resumed for this, if it can be.
    pub async fn seat_in_play(self: &Arc<Self>, run: &str, seat: SeatIndex) -> HttpResult<(Placed, SeatSpec)> {
        let (placed, room) = self.find_or_resume(run).await?;
        let seats = room.seats.unwrap_or_default();
        let status = seats.get(seat.index()).ok_or(ErrorCode::NotFound.because("the run has no such seat"))?;
        if status.state == SeatState::Gone {
            return Err(ErrorCode::SeatGone.because("the seat is gone for good").into());
        }
        Ok((placed, SeatSpec { bot: status.bot, ..SeatSpec::new(&status.account, status.team) }))
    }

    pub async fn fresh_ticket(
        self: &Arc<Self>,
        run: &str,
        seat: SeatIndex,
        base: Option<&BaseUrl>,
    ) -> HttpResult<SeatTicket> {
        let (placed, spec) = self.seat_in_play(run, seat).await?;
        self.ticket(&placed, seat, &spec, base)
    }

    /// The join URL for a player's `findUrl`. It lasts as long as the token that asks.
    pub async fn find_seat(self: &Arc<Self>, token: &str, base: Option<&BaseUrl>) -> HttpResult<String> {
        let claims = self.config.room_secret.verify(token, self.config.clock.unix_s());
        let claims = claims.map_err(|error| ErrorCode::Unauthorized.because(error.to_string()))?;
        let seated = claims.run.as_deref().zip(claims.seat);
        let (run, seat) = seated.ok_or(ErrorCode::Unauthorized.because("the token is no run's"))?;
        let refusal = match self.seat_in_play(run, seat).await {
            // A seat that was added while the API was away may be someone else's after a failover.
            Ok((_, spec)) if spec.account != claims.sub => ErrorCode::Gone.because("the seat is gone for good"),
            Ok((placed, _)) => {
                let server = self.fleet.url_of(&placed)?;
                return Ok(self.join_url(&server, &JoinClaims { room: placed.room, ..claims }, base));
            }
            Err(HttpError(error))
                if matches!(error.code, ErrorCode::RunOver | ErrorCode::SeatGone | ErrorCode::NotFound) =>
            {
                let is_lost =
                    self.store.placed(run).await?.is_some_and(|it| it.stage == Stage::Placed(RunStatus::Lost));
                // Its own server may yet come back with it.
                ErrorBody { retryable: is_lost, ..ErrorCode::Gone.because(error.message) }
            }
            Err(_) => ErrorCode::Unavailable.because("the run is not being played just now; ask again"),
        };
        Err(refusal.into())
    }
}
