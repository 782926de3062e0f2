//! Who is here: arriving, dropping, leaving, and joining late.

use std::collections::BTreeSet;

use runhost_protocol::progress::{SaveWrite, save_digest};
use runhost_protocol::saving::as_json;
use runhost_protocol::scene::JoinInProgress;
use runhost_protocol::socket::{Phase, SeatState};
use runhost_protocol::{CloseCode, JsonText, Millis, SeatIndex, SeatSpec, TeamIndex};
use serde::{Deserialize, Serialize};

use crate::conduct::Conduct;
use crate::idling::Idling;
use crate::rounds::Entry;
use crate::timers::Timer;
use crate::{Event, Refusal, Rules};

#[derive(Serialize, Deserialize)]
pub struct Seat {
    #[serde(with = "as_json")]
    pub spec: SeatSpec,
    pub state: SeatState,
    /// Its placing, from 1.
    pub place: Option<u32>,
    /// A bot plays it only until its player comes.
    pub(crate) has_stand_in: bool,
    /// When it was added; `None` for the original roster.
    pub(crate) joined_at: Option<Millis>,
    /// When its player last stopped being there; `None` while present, and for one that never came.
    pub(crate) left_at: Option<Millis>,
    pub(crate) connected: Millis,
    pub(crate) paused: bool,
    pub(crate) kicked: bool,
    /// The JSON that the mission has saved for it, and that is still to be written.
    pub(crate) saved: Option<String>,
    /// Its client says when it has loaded a map.
    pub(crate) loads: bool,
    /// Its client has yet to load the map in play.
    pub(crate) loading: bool,
    pub(crate) entry: Entry,
    pub(crate) idling: Idling,
    pub(crate) conduct: Conduct,
}

impl Seat {
    pub(crate) fn new(spec: SeatSpec) -> Self {
        Self {
            state: if spec.bot { SeatState::Present } else { SeatState::Waiting },
            spec,
            place: None,
            has_stand_in: false,
            joined_at: None,
            left_at: None,
            connected: Millis::ZERO,
            paused: false,
            kicked: false,
            saved: None,
            loads: false,
            loading: false,
            entry: Entry::Outside,
            idling: Idling::default(),
            conduct: Conduct::default(),
        }
    }

    /// As the mission sees it.
    pub fn save(&self) -> &str {
        self.saved.as_deref().or(self.spec.save.as_ref().map(JsonText::as_str)).unwrap_or("null")
    }

    pub(crate) fn save_write(&self) -> Option<SaveWrite> {
        let value = serde_json::from_str(self.saved.as_ref().filter(|_| !self.spec.bot)?).ok()?;
        Some(SaveWrite { value, over: save_digest(self.spec.save.as_ref().map(JsonText::as_str)) })
    }

    pub fn was_voted_out(&self) -> bool {
        self.conduct.voted_out_by_outsiders.is_some()
    }

    pub fn is_present_player(&self) -> bool {
        self.state == SeatState::Present && !self.spec.bot
    }
}

impl Rules {
    pub fn seat_of(&self, account: &str) -> Option<SeatIndex> {
        self.seat_indexes().find(|seat| self.seats[seat.index()].spec.account == account)
    }

    /// Whether the team has a seat that isn't gone. One without has forfeited, or was never in the run.
    pub fn team_in_play(&self, team: TeamIndex) -> bool {
        self.seats.iter().any(|seat| seat.spec.team == team && seat.state != SeatState::Gone)
    }

    /// For a level, which has no result to carry it. It counts as written from now on.
    pub fn take_save(&mut self, seat: SeatIndex) -> Option<(String, SaveWrite)> {
        let seat = self.seats.get_mut(seat.index())?;
        let write = seat.save_write()?;
        (seat.spec.save, seat.saved) = (Some(write.value.clone().into()), None);
        Some((seat.spec.account.clone(), write))
    }

    pub fn level_places(&self) -> usize {
        self.setup.max_seats.min(self.setup.mission.teams.iter().map(|team| team.max as usize).sum())
    }

    /// The most seats that the mission may call open, for each team.
    pub fn open_seat_caps(&self) -> Vec<u32> {
        let admits = match self.setup.mission.join_in_progress {
            _ if !self.is_live() || self.is_level() => false,
            JoinInProgress::Never => false,
            JoinInProgress::UntilCheckpoint => !self.checkpoint_saved,
            JoinInProgress::Always => true,
        };
        let room_left = self.setup.max_seats.saturating_sub(self.seats.len()) as u32;
        let teams = (0..).map(TeamIndex).zip(&self.setup.mission.teams);
        teams
            .map(|(index, team)| {
                let taken = self.seats_of(index).filter(|seat| !self.gives_way(*seat));
                let free = team.max.saturating_sub(taken.count() as u32).min(room_left);
                if admits && self.team_in_play(index) { free } else { 0 }
            })
            .collect()
    }

    /// Those that aren't gone.
    fn seats_of(&self, team: TeamIndex) -> impl Iterator<Item = SeatIndex> {
        self.seat_indexes()
            .zip(&self.seats)
            .filter_map(move |(index, seat)| (seat.spec.team == team && seat.state != SeatState::Gone).then_some(index))
    }

    fn gives_way(&self, index: SeatIndex) -> bool {
        let seat = &self.seats[index.index()];
        self.setup.bots_make_up && seat.spec.bot && !seat.has_stand_in
    }

    pub(crate) fn seat_stand_ins(&mut self) {
        for index in self.seat_indexes() {
            let seat = &mut self.seats[index.index()];
            if seat.state == SeatState::Waiting {
                (seat.spec.bot, seat.has_stand_in) = (true, true);
                self.set_state(index, SeatState::Present);
            }
        }
    }

    pub fn open_seats(&self) -> Vec<u32> {
        let claims = self.claimed_open.iter().copied().chain(std::iter::repeat(0));
        self.open_seat_caps().into_iter().zip(claims).map(|(cap, claim)| cap.min(claim)).collect()
    }

    pub(crate) fn present_seat(&mut self, seat: SeatIndex) -> Result<&mut Seat, Refusal> {
        let seat = self.seats.get_mut(seat.index()).ok_or(Refusal::NoSuchSeat)?;
        match seat.state {
            SeatState::Present => Ok(seat),
            SeatState::Gone => Err(Refusal::SeatGone),
            SeatState::Waiting | SeatState::Dropped => Err(Refusal::NotPresent),
        }
    }

    pub(crate) fn connect(&mut self, index: SeatIndex, loads: bool) -> Result<(), Refusal> {
        let is_a_players = |seat: &&mut Seat| !seat.spec.bot || seat.has_stand_in;
        let seat = self.seats.get_mut(index.index()).filter(is_a_players).ok_or(Refusal::NoSuchSeat)?;
        if seat.state == SeatState::Gone {
            return Err(Refusal::SeatGone);
        }
        if std::mem::take(&mut seat.has_stand_in) {
            seat.spec.bot = false;
            self.events.push_back(Event::SeatChanged(index));
        }
        (seat.left_at, seat.paused, seat.loads) = (None, false, loads);
        seat.loading &= loads;
        self.set_state(index, SeatState::Present);
        if self.ending.is_some() {
            return Ok(());
        }
        self.timers.cancel(Timer::Grace(index));
        self.timers.cancel(Timer::NoShow);
        if self.phase == Phase::Gathering {
            self.gather();
        } else {
            self.arrive(index);
            self.recount_votes();
        }
        Ok(())
    }

    fn gather(&mut self) {
        if self.seats.iter().all(|seat| seat.state != SeatState::Waiting) {
            self.end_gathering();
        } else if self.timers.due(Timer::Gather).is_none() {
            self.set_timer(Timer::Gather, self.setup.timing.gather);
            self.events.push_back(Event::PhaseChanged);
        }
    }

    pub(crate) fn drop_seat(&mut self, seat: SeatIndex) -> Result<(), Refusal> {
        self.present_seat(seat)?.left_at = Some(self.now);
        if self.is_level() {
            self.give_up(seat);
        } else {
            self.set_state(seat, SeatState::Dropped);
        }
        if self.ending.is_none() {
            if !self.is_level() {
                self.set_timer(Timer::Grace(seat), self.setup.timing.grace);
            }
            self.after_departure(seat);
        }
        Ok(())
    }

    /// The seats drop together: one at a time, the last to go could make a majority of an open vote.
    pub(crate) fn restart(&mut self) {
        let votes = std::mem::take(&mut self.votes);
        for seat in self.seat_indexes() {
            if self.seats[seat.index()].is_present_player() {
                let _ = self.drop_seat(seat);
            }
        }
        self.votes = votes;
    }

    pub(crate) fn leave(&mut self, seat: SeatIndex) -> Result<(), Refusal> {
        // A scenario or a platform may also give up a seat that is dropped.
        if self.seats.get(seat.index()).is_none_or(|seat| seat.state != SeatState::Dropped) {
            self.present_seat(seat)?;
        }
        self.give_up(seat);
        self.after_departure(seat);
        self.judge();
        Ok(())
    }

    /// One that has left already is marked too, so that leaving doesn't clear the record.
    pub(crate) fn kick(&mut self, index: SeatIndex) -> Result<(), Refusal> {
        let seat = self.seats.get_mut(index.index()).ok_or(Refusal::NoSuchSeat)?;
        seat.kicked = true;
        if seat.state != SeatState::Gone {
            self.give_up(index);
            self.after_departure(index);
            if self.phase == Phase::Gathering && self.seats.iter().all(|seat| seat.state != SeatState::Waiting) {
                self.timers.cancel(Timer::NoShow);
                self.end_gathering();
            }
            self.judge();
        }
        Ok(())
    }

    /// Makes the seat gone for good. The caller judges the run.
    pub(crate) fn give_up(&mut self, index: SeatIndex) {
        let seat = &mut self.seats[index.index()];
        if seat.state == SeatState::Present {
            seat.left_at = Some(self.now);
            self.events.push_back(Event::Evict(index, CloseCode::SeatGone));
        }
        self.timers.cancel(Timer::Grace(index));
        self.set_state(index, SeatState::Gone);
    }

    pub(crate) fn after_departure(&mut self, seat: SeatIndex) {
        self.depart(seat);
        self.recount_votes();
        if self.is_level() && !self.seats.iter().any(Seat::is_present_player) {
            self.set_timer(Timer::NoShow, self.setup.timing.no_show);
        }
    }

    pub(crate) fn add_seats(&mut self, specs: Vec<SeatSpec>) -> Result<(), Refusal> {
        let mut accounts: BTreeSet<_> = self.seats.iter().map(|seat| &seat.spec.account).collect();
        if !specs.iter().all(|spec| accounts.insert(&spec.account)) {
            return Err(Refusal::AlreadyRostered);
        }
        let mut open = self.open_seats();
        for spec in &specs {
            let open = open.get_mut(spec.team.index()).ok_or(Refusal::NoSuchTeam)?;
            *open = open.checked_sub(1).ok_or(Refusal::NoOpenSeat)?;
        }
        if self.seats.len() + specs.len() > self.setup.max_seats {
            return Err(Refusal::NoOpenSeat);
        }
        specs.into_iter().for_each(|spec| self.add_seat(spec));
        Ok(())
    }

    fn add_seat(&mut self, spec: SeatSpec) {
        let team = spec.team.index();
        let is_full = self.seats_of(spec.team).count() >= self.setup.mission.teams[team].max as usize;
        let replaced = self.seats_of(spec.team).filter(|seat| is_full && self.gives_way(*seat)).last();
        self.claimed_open[team] -= 1;
        let (index, bot) = (SeatIndex(self.seats.len() as u32), spec.bot);
        self.seats.push(Seat { joined_at: Some(self.now), ..Seat::new(spec) });
        self.events.push_back(Event::SeatChanged(index));
        if bot {
            self.arrive(index);
        } else {
            self.set_timer(Timer::Grace(index), self.setup.timing.grace);
        }
        if let Some(replaced) = replaced {
            self.give_up(replaced);
            self.after_departure(replaced);
        }
    }

    /// A level has places, not a roster: a place that was left is given to the next player.
    pub(crate) fn enter_level(&mut self, spec: SeatSpec) -> Result<(), Refusal> {
        if !self.is_level() {
            return Err(Refusal::NoSuchSeat);
        }
        let is_gone = |seat: &SeatIndex| self.seats[seat.index()].state == SeatState::Gone;
        match self.seat_of(&spec.account).or_else(|| self.seat_indexes().find(is_gone)) {
            Some(own) if !is_gone(&own) => {}
            Some(free) => self.seats[free.index()] = Seat::new(spec),
            None if self.seats.len() < self.level_places() => self.seats.push(Seat::new(spec)),
            None => return Err(Refusal::RoomFull),
        }
        Ok(())
    }

    fn set_state(&mut self, seat: SeatIndex, state: SeatState) {
        if std::mem::replace(&mut self.seats[seat.index()].state, state) != state {
            self.events.push_back(Event::SeatChanged(seat));
        }
    }
}
