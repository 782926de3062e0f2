//! The steps by which a run changes its server. Only the last but one changes its owner, so a failure before it leaves
//! the run where it was.
//!
//! 1. The new server rebuilds the run from the journal so far, and stands by.
//! 2. In a move, the old one freezes it and ships the rest.
//! 3. The new one plays that rest and opens its room, whose clock waits for the players.
//! 4. The database names the new room, unless the old one has shipped anything more.
//! 5. The old one sends its players on.

#![allow(async_fn_in_trait, reason = "each caller knows its errand, and so whether these futures are Send")]

use std::pin::pin;

use futures_util::future::{join, select};
use runhost_protocol::moving::{Mark, TakeOver};
use runhost_protocol::rooms::RoomStatus;
use runhost_protocol::{ErrorBody, ErrorCode, Millis};

use crate::{Custody, Lease, Way, cannot};

const RENEW_LEASE_EVERY: Millis = Millis::from_secs(2);
/// A frozen room that hears nothing plays on by itself soon after this.
pub const LONGEST_FREEZE: Millis = Millis::from_secs(8);

/// A server's answer that isn't the one that was wanted.
pub enum Trouble {
    Refused(ErrorBody),
    /// No answer, or none that a game server would give.
    Silent(String),
}

impl From<Trouble> for ErrorBody {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Refused(body) => Self::new(body.code, body.message),
            Trouble::Silent(why) => ErrorCode::Unavailable.because(format!("the game server did not answer: {why}")),
        }
    }
}

/// All that one takeover needs of the database and the servers. Each call comes back within a time limit, and one that
/// fails may have had its effect all the same.
pub trait Errand {
    /// A server, as the place for the new room.
    type Target;

    /// Monotonic.
    fn now(&self) -> Millis;

    async fn sleep(&self, span: Millis);

    /// Under the run's lock, and with the database's time.
    async fn change<T: Send>(&self, change: impl FnOnce(&mut Custody, i64) -> T + Send) -> Result<T, ErrorBody>;

    /// The same; and if it gives true, the run is on `to` from then on, with the seats of `status`.
    async fn change_owner(
        &self,
        to: &Self::Target,
        status: &RoomStatus,
        change: impl FnOnce(&mut Custody, i64) -> bool + Send,
    ) -> Result<bool, ErrorBody>;

    /// The best that it has not given before, or why there is none.
    fn next_target(&self) -> Result<Self::Target, ErrorBody>;

    async fn stand_by(&self, target: &Self::Target) -> Result<(), Trouble>;

    async fn freeze(&self) -> Result<Mark, Trouble>;

    async fn thaw(&self);

    async fn take_over(&self, target: &Self::Target, order: TakeOver) -> Result<RoomStatus, Trouble>;

    async fn close(&self, target: &Self::Target);

    async fn send_players_on(&self, target: &Self::Target);
}

pub async fn carry_out<E: Errand>(errand: &E, lease: &Lease) -> Result<(E::Target, RoomStatus), ErrorBody> {
    let renewing = async {
        loop {
            errand.sleep(RENEW_LEASE_EVERY).await;
            let _ = errand.change(|custody, now| custody.hold_lease(&lease.to, Some(now))).await;
        }
    };
    let outcome = select(pin!(take_steps(errand, lease)), pin!(renewing)).await.factor_first().0;
    if outcome.is_err() {
        errand.change(|custody, _| custody.hold_lease(&lease.to, None)).await?;
    }
    outcome
}

async fn take_steps<E: Errand>(errand: &E, lease: &Lease) -> Result<(E::Target, RoomStatus), ErrorBody> {
    let target = stand_by_somewhere(errand, lease).await?;
    let outcome = hand_over(errand, lease, &target).await;
    // The database may have committed and failed to say so. The lease goes first, so that its answer is final. If it
    // can't be asked, both rooms find out later.
    let has_happened = |custody: &mut Custody, _| {
        custody.hold_lease(&lease.to, None);
        custody.room == lease.to
    };
    if outcome.is_err() && !errand.change(has_happened).await? {
        let thaw = async {
            if lease.way == Way::Move {
                errand.thaw().await;
            }
        };
        join(thaw, errand.close(&target)).await;
    }
    let status = outcome?;
    if lease.way == Way::Move {
        errand.send_players_on(&target).await;
    }
    Ok((target, status))
}

async fn stand_by_somewhere<E: Errand>(errand: &E, lease: &Lease) -> Result<E::Target, ErrorBody> {
    let set_faults =
        |faults| errand.change(move |custody, _| custody.shipped.iter_mut().for_each(|it| it.faults = faults));
    let mut refusal = None;
    loop {
        let target = errand.next_target().map_err(|none| refusal.take().unwrap_or(none))?;
        let Err(trouble) = errand.stand_by(&target).await else {
            if lease.shipped.faults > 0 {
                let _ = set_faults(0).await;
            }
            return Ok(target);
        };
        let is_silent = matches!(trouble, Trouble::Silent(_));
        let why = ErrorBody::from(trouble);
        if is_silent || why.code == ErrorCode::BadRun {
            return set_faults(lease.shipped.faults + 1).await.and(Err(why));
        } else if why.code == ErrorCode::CannotMove {
            // One server that hears the old one is proof enough that it lives.
            return Err(why);
        }
        refusal = Some(why);
    }
}

async fn hand_over<E: Errand>(errand: &E, lease: &Lease, target: &E::Target) -> Result<RoomStatus, ErrorBody> {
    let (began, planned) = (errand.now(), lease.way == Way::Move);
    let journal = if planned { errand.freeze().await? } else { lease.shipped.mark };
    let status = errand.take_over(target, TakeOver { journal, planned }).await?;
    if planned && errand.now().since(began) > LONGEST_FREEZE {
        Err(ErrorCode::Unavailable.because("the new server took too long"))
    } else if errand.change_owner(target, &status, |custody, now| custody.finish_takeover(lease, journal, now)).await? {
        Ok(status)
    } else {
        Err(cannot("the run has gone on, or has ended, meanwhile"))
    }
}
