//! Seating players in a run that is open.

use std::sync::Arc;

use reqwest::Method;
use runhost_protocol::api::{RunStatus, SeatTicket};
use runhost_protocol::rooms::SeatAdded;
use runhost_protocol::socket::SeatState;
use runhost_protocol::token::JoinClaims;
use runhost_protocol::{ErrorBody, ErrorCode, SeatIndex, SeatSpec, seat_fingerprint};
use runhost_service::{BaseUrl, HttpError, HttpResult};

use crate::Shared;
use crate::runs::{Asker, bad_run, key_mismatch};
use crate::store::{Placed, SeatClaim, Stage};

fn already_rostered() -> HttpError {
    ErrorCode::AlreadyRostered.because("that account is on the roster already").into()
}

impl Shared {
    pub async fn add_seat(&self, run: &str, spec: SeatSpec, asker: &Asker) -> HttpResult<SeatTicket> {
        let (placed, problems) = (self.placed(run).await?, spec.problems());
        if !problems.is_empty() {
            return Err(bad_run(problems.join("; ")));
        }
        let seat = match &asker.idempotency_key {
            Some(key) => self.add_seat_once(&placed, &spec, key).await?,
            None => {
                let seat = self.ask_for_seat(&placed, &spec).await?;
                self.store.add_seat(run, seat, &spec.account, None).await?;
                seat
            }
        };
        self.ticket(&placed, seat, &spec, asker.base.as_ref())
    }

    async fn add_seat_once(&self, placed: &Placed, spec: &SeatSpec, key: &str) -> HttpResult<SeatIndex> {
        match self.store.claim_seat(&placed.run, key, seat_fingerprint(spec), &spec.account).await? {
            SeatClaim::Mismatch => return Err(key_mismatch()),
            SeatClaim::AlreadyRostered => return Err(already_rostered()),
            SeatClaim::Seated(seat) => return Ok(seat),
            SeatClaim::Undecided => {}
        }
        let seated = async {
            let seat = self.find_or_ask_for_seat(placed, spec).await?;
            let is_its = self.store.add_seat(&placed.run, seat, &spec.account, Some(key)).await?;
            if is_its { Ok(seat) } else { Err(already_rostered()) }
        };
        let seated = seated.await;
        if seated.as_ref().is_err_and(|refusal| refusal.0.code.http_status() < 500) {
            self.store.release_seat_claim(&placed.run, key).await?;
        }
        seated
    }

    /// The account had no seat when the request was first made. So one that it has now is from a try that got no answer.
    async fn find_or_ask_for_seat(&self, placed: &Placed, spec: &SeatSpec) -> HttpResult<SeatIndex> {
        if !placed.is_open()
            && let Some(seat) = self.store.seat_of(&placed.run, &spec.account).await?
        {
            return Ok(seat);
        }
        match self.ask_for_seat(placed, spec).await {
            Err(refusal) if refusal.0.code == ErrorCode::AlreadyRostered => {
                let seats = self.room_status(placed).await?.seats.unwrap_or_default();
                let own =
                    seats.iter().find(|it| (&it.account, it.team, it.bot) == (&spec.account, spec.team, spec.bot));
                own.map(|own| own.seat).ok_or(refusal)
            }
            answer => answer,
        }
    }

    async fn ask_for_seat(&self, placed: &Placed, spec: &SeatSpec) -> HttpResult<SeatIndex> {
        let is_over = || ErrorBody { retryable: false, ..ErrorCode::NoOpenSeat.because("the run is over") };
        if !placed.is_open() {
            return Err(is_over().into());
        }
        let request =
            self.fleet.request(Method::POST, &self.fleet.url_of(placed)?, &format!("/rooms/{}/seats", placed.room));
        let SeatAdded { seat } = self.ask_room(placed, request.json(spec), is_over()).await?;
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
