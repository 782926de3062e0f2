//! A team's vote to remove one of its seats.

use std::collections::BTreeMap;

use runhost_protocol::socket::{SeatState, VoteInfo, VoteStatus};
use runhost_protocol::{SeatIndex, TeamIndex, bounds};
use serde::{Deserialize, Serialize};

use crate::timers::Timer;
use crate::{Event, Refusal, Rules};

/// One player alone never removes another.
const FEWEST_YES: usize = 2;

#[derive(Serialize, Deserialize)]
pub(crate) struct Vote {
    team: TeamIndex,
    target: SeatIndex,
    opened_by: SeatIndex,
    ballots: BTreeMap<SeatIndex, bool>,
}

impl Rules {
    /// In a vote that is open.
    pub fn has_voted_yes(&self, seat: SeatIndex) -> bool {
        self.votes.iter().any(|vote| vote.ballots.get(&seat) == Some(&true))
    }

    pub fn open_vote(&self, team: TeamIndex) -> Option<VoteInfo> {
        self.votes.iter().find(|vote| vote.team == team).map(|vote| self.tally(vote))
    }

    pub(crate) fn vote(&mut self, seat: SeatIndex, target: SeatIndex, yes: bool) -> Result<(), Refusal> {
        if !self.is_live() || self.is_level() {
            return Err(Refusal::NotLive);
        }
        let voter = self.present_seat(seat)?;
        let (team, may_open_at) = (voter.spec.team, voter.conduct.may_open_vote_at);
        if voter.spec.bot {
            return Err(Refusal::NotPresent);
        }
        let teammate = self.seats.get(target.index()).filter(|other| other.spec.team == team && target != seat);
        let target_state = teammate.ok_or(Refusal::BadTarget)?.state;
        match self.votes.iter_mut().find(|vote| vote.team == team) {
            Some(vote) if vote.target == target => drop(vote.ballots.insert(seat, yes)),
            Some(_) => return Err(Refusal::VoteOpen),
            None if target_state == SeatState::Gone => return Err(Refusal::BadTarget),
            None if !yes => return Err(Refusal::NoVote),
            None if self.now < may_open_at => return Err(Refusal::VoteCooldown),
            None => {
                self.votes.push(Vote { team, target, opened_by: seat, ballots: [(seat, true)].into() });
                self.set_timer(Timer::Vote(team), bounds::VOTE_OPEN);
            }
        }
        self.recount(team);
        Ok(())
    }

    /// Who may vote has changed. A vote goes on when its target is gone, so that leaving doesn't clear the record.
    pub(crate) fn recount_votes(&mut self) {
        let teams: Vec<TeamIndex> = self.votes.iter().map(|vote| vote.team).collect();
        teams.into_iter().for_each(|team| self.recount(team));
    }

    fn recount(&mut self, team: TeamIndex) {
        let Some(mut info) = self.open_vote(team) else { return };
        if info.yes.len() < info.needed as usize {
            return self.events.push_back(Event::Vote(team, info));
        }
        self.votes.retain(|vote| vote.team != team);
        self.timers.cancel(Timer::Vote(team));
        let target = info.target;
        let party = self.seats[target.index()].spec.party.clone();
        let outsiders = info.yes.iter().filter(|seat| party.is_none() || self.seats[seat.index()].spec.party != party);
        self.seats[target.index()].conduct.voted_out_by_outsiders = Some(outsiders.count() as u32);
        info.status = VoteStatus::Passed;
        self.events.push_back(Event::Vote(team, info));
        self.give_up(target);
        self.depart(target);
    }

    pub(crate) fn lapse_vote(&mut self, team: TeamIndex) {
        let Some(info) = self.open_vote(team) else { return };
        self.votes.retain(|vote| vote.team != team);
        self.seats[info.opened_by.index()].conduct.may_open_vote_at = self.now + bounds::VOTE_COOLDOWN;
        self.events.push_back(Event::Vote(team, VoteInfo { status: VoteStatus::Lapsed, ..info }));
    }

    /// Only those who could vote now are counted: the team's other present players.
    fn tally(&self, vote: &Vote) -> VoteInfo {
        let votes = |index: &SeatIndex| {
            let seat = &self.seats[index.index()];
            seat.is_present_player() && seat.spec.team == vote.team && *index != vote.target
        };
        let cast = |yes: bool| {
            self.seat_indexes().filter(|seat| votes(seat) && vote.ballots.get(seat) == Some(&yes)).collect()
        };
        VoteInfo {
            target: vote.target,
            opened_by: vote.opened_by,
            yes: cast(true),
            no: cast(false),
            needed: (self.seat_indexes().filter(votes).count() / 2 + 1).max(FEWEST_YES) as u32,
            ends_in_s: self.timers.due(Timer::Vote(vote.team)).unwrap_or_default().since(self.now).as_secs_f64(),
            status: VoteStatus::Open,
        }
    }
}
