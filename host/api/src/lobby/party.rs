//! A party: guests who play one run after another together. Parties live in memory only.
//!
//! A member who goes away frees its place, and is remembered so that it comes back under its name. The first of those
//! who are here leads.

use std::sync::Arc;

use runhost_protocol::lobby::NewParty;
use runhost_protocol::rooms::RoomStatus;
use runhost_protocol::scene::MissionInfo;
use runhost_protocol::socket::SeatState;
use runhost_protocol::token::same_secret;
use runhost_protocol::{ErrorBody, ErrorCode, Millis, SeatIndex, SeatSpec, TeamIndex, bounds};
use runhost_service::{random_seed, random_token};
use tokio::sync::watch;

use super::presence::Presence;
use crate::store::Placed;

pub(super) struct Party {
    /// Its params are for the mission that it names, and its timing is for every run.
    pub order: NewParty,
    pub ordered_id: String,
    /// The one that is being played, or else the next.
    pub mission: Arc<MissionInfo>,
    pub members: Vec<Member>,
    pub run: Option<PartyRun>,
    pub asked_at: Millis,
    /// Wakes the requests that wait.
    pub changes: watch::Sender<()>,
}

pub(super) struct PartyRun {
    pub placed: Placed,
    pub is_over: bool,
    /// What its server last said, and when that was asked.
    pub status: Option<RoomStatus>,
    pub asked_at: Option<Millis>,
}

pub(super) struct Member {
    pub secret: String,
    pub name: String,
    /// In the party's latest run.
    pub seat: Option<(SeatIndex, SeatSpec)>,
    pub vote: Option<Arc<MissionInfo>>,
    pub presence: Presence,
}

pub(super) fn guest_name() -> String {
    const MOODS: [&str; 12] =
        ["Brave", "Calm", "Clever", "Eager", "Jolly", "Keen", "Lucky", "Nimble", "Quiet", "Sly", "Swift", "Witty"];
    const ANIMALS: [&str; 12] =
        ["Badger", "Crane", "Fox", "Gecko", "Heron", "Lynx", "Moose", "Otter", "Panda", "Raven", "Tiger", "Wolf"];
    let random = random_seed() as usize;
    format!("{} {}", MOODS[random % MOODS.len()], ANIMALS[random / MOODS.len() % ANIMALS.len()])
}

pub(super) fn places_of(mission: &MissionInfo) -> usize {
    mission.teams.iter().map(|team| team.max as usize).sum()
}

impl Member {
    pub fn spec(&self, team: TeamIndex) -> SeatSpec {
        SeatSpec { name: Some(self.name.clone()), ..SeatSpec::new(&self.name, team) }
    }
}

impl Party {
    pub fn new(order: NewParty, mission: MissionInfo, now: Millis) -> Self {
        Self {
            order,
            ordered_id: mission.id.clone(),
            mission: Arc::new(mission),
            members: Vec::new(),
            run: None,
            asked_at: now,
            changes: watch::Sender::new(()),
        }
    }

    pub fn new_member(&self) -> Member {
        let mut name = guest_name();
        while self.members.iter().any(|member| member.name == name) {
            name = format!("{} {}", guest_name(), random_seed() % 1000);
        }
        Member { secret: random_token(), name, seat: None, vote: None, presence: Presence::default() }
    }

    /// It goes last in line for the lead.
    pub fn admit(&mut self, member: Member, now: Millis) {
        member.presence.hear(now);
        self.members.push(member);
        let is_spare = |member: &Member| !self.is_here(member, now) && !self.holds_seat(member);
        let spare: Vec<usize> = (0..self.members.len()).filter(|&index| is_spare(&self.members[index])).collect();
        spare.into_iter().rev().skip(bounds::PARTY_MEMBERS_AWAY).for_each(|oldest| drop(self.members.remove(oldest)));
        self.asked_at = now;
    }

    pub fn playing(&self) -> Option<&PartyRun> {
        self.run.as_ref().filter(|run| !run.is_over)
    }

    /// A seat that its server has yet to list has just been added.
    pub fn seat_state(&self, member: &Member) -> Option<SeatState> {
        let (run, (seat, _)) = self.playing().zip(member.seat.as_ref())?;
        let listed = run.status.as_ref().and_then(|status| status.seats.as_ref()?.get(seat.index()));
        // A bot stands in for one who hasn't come yet.
        let is_awaited = listed.is_none_or(|seat| seat.bot && seat.state == SeatState::Present);
        listed.filter(|_| !is_awaited).map(|seat| seat.state).or(Some(SeatState::Waiting))
    }

    pub fn holds_seat(&self, member: &Member) -> bool {
        self.seat_state(member).is_some_and(|state| state != SeatState::Gone)
    }

    pub fn is_here(&self, member: &Member, now: Millis) -> bool {
        member.presence.is_here(now) || self.seat_state(member) == Some(SeatState::Present)
    }

    /// Their indexes in `members`, the leader's first.
    pub fn here(&self, now: Millis) -> Vec<usize> {
        (0..self.members.len()).filter(|&index| self.is_here(&self.members[index], now)).collect()
    }

    /// For one who isn't counted yet. Whoever still holds a seat may come back to it.
    pub fn require_place(&self, now: Millis) -> Result<(), ErrorBody> {
        let is_counted = |member: &&Member| self.is_here(member, now) || self.holds_seat(member);
        let has_place = self.members.iter().filter(is_counted).count() < places_of(&self.mission);
        has_place.then_some(()).ok_or(ErrorCode::NoOpenSeat.because("the party is full"))
    }

    pub fn find_member(&self, secret: Option<&str>) -> Result<usize, ErrorBody> {
        let is_its = |member: &Member| secret.is_some_and(|secret| same_secret(&member.secret, secret));
        self.members.iter().position(is_its).ok_or(ErrorCode::Unauthorized.because("you are not in this party"))
    }

    /// Finds the member, and counts it as here.
    pub fn hear_from(&mut self, secret: Option<&str>, now: Millis) -> Result<usize, ErrorBody> {
        let index = self.find_member(secret)?;
        let member = &self.members[index];
        if !self.is_here(member, now) && !self.holds_seat(member) {
            self.require_place(now)?;
        }
        member.presence.hear(now);
        self.asked_at = now;
        Ok(index)
    }

    /// Only votes for a mission with a place for everyone count. Without any, the mission stays.
    pub fn count_votes(&mut self, now: Millis) {
        let here = self.here(now);
        let votes = here.iter().filter_map(|&index| self.members[index].vote.as_ref());
        let votes: Vec<_> = votes.filter(|mission| places_of(mission) >= here.len()).collect();
        // Of equals the last is the greatest.
        let winner = votes.iter().rev().max_by_key(|one| votes.iter().filter(|other| other.id == one.id).count());
        if let Some(&winner) = winner.filter(|_| self.playing().is_none()) {
            self.mission = winner.clone();
        }
    }

    /// These members dealt round the teams, and then bots if they are wanted.
    pub fn roster(&self, players: &[usize], with_bots: bool, most_seats: usize) -> Vec<SeatSpec> {
        let count = if with_bots { places_of(&self.mission).min(most_seats) } else { 0 }.max(players.len());
        let seat = |(index, team)| match players.get(index) {
            Some(&member) => Member::spec(&self.members[member], team),
            None => SeatSpec { bot: true, ..SeatSpec::new(format!("Bot {}", index + 1), team) },
        };
        self.mission.deal_teams(count).into_iter().enumerate().map(seat).collect()
    }
}
