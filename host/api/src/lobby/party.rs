//! A party: guests who wait for one of them to start a run. Parties live in memory only.

use runhost_protocol::lobby::NewParty;
use runhost_protocol::scene::{MissionInfo, Mode};
use runhost_protocol::token::same_secret;
use runhost_protocol::{ErrorBody, ErrorCode, Millis, SeatIndex, SeatSpec, TeamIndex};
use runhost_service::{random_seed, random_token};

use crate::store::Placed;

/// A browser slows a background tab's timers to about one a minute.
const PATIENCE: Millis = Millis::from_secs(90);

pub(super) struct Party {
    pub order: NewParty,
    pub mission: MissionInfo,
    /// The first owns it.
    pub members: Vec<Member>,
    pub run: Option<Placed>,
    pub asked_at: Millis,
}

pub(super) struct Member {
    pub secret: String,
    pub name: String,
    pub seat: Option<(SeatIndex, TeamIndex)>,
    asked_at: Millis,
}

pub(super) fn guest_name() -> String {
    const MOODS: [&str; 12] =
        ["Brave", "Calm", "Clever", "Eager", "Jolly", "Keen", "Lucky", "Nimble", "Quiet", "Sly", "Swift", "Witty"];
    const ANIMALS: [&str; 12] =
        ["Badger", "Crane", "Fox", "Gecko", "Heron", "Lynx", "Moose", "Otter", "Panda", "Raven", "Tiger", "Wolf"];
    let random = random_seed() as usize;
    format!("{} {}", MOODS[random % MOODS.len()], ANIMALS[random / MOODS.len() % ANIMALS.len()])
}

impl Party {
    pub fn new_member(&self, now: Millis) -> Member {
        let mut name = guest_name();
        if self.members.iter().any(|member| member.name == name) {
            name += &format!(" {}", random_seed() % 1000);
        }
        Member { secret: random_token(), name, seat: None, asked_at: now }
    }

    /// Until the start, those who have stopped asking lose their place, and the next in line owns the party.
    pub fn forget_the_absent(&mut self, now: Millis) {
        if self.run.is_none() {
            self.members.retain(|member| now.since(member.asked_at) < PATIENCE);
        }
    }

    /// Nobody can ask about a party while its run is being placed.
    pub fn excuse_silence(&mut self, span: Millis) {
        self.members.iter_mut().for_each(|member| member.asked_at += span);
    }

    pub fn find_member(&mut self, secret: Option<&str>, now: Millis) -> Result<usize, ErrorBody> {
        let is_its = |member: &Member| secret.is_some_and(|secret| same_secret(&member.secret, secret));
        self.members.iter_mut().filter(|member| is_its(member)).for_each(|member| member.asked_at = now);
        self.forget_the_absent(now);
        let index =
            self.members.iter().position(is_its).ok_or(ErrorCode::Unauthorized.because("you are not in this party"))?;
        self.asked_at = now;
        Ok(index)
    }

    pub fn places(&self) -> usize {
        self.mission.teams.iter().map(|team| team.max as usize).sum()
    }

    /// The members dealt round the teams, and then bots if they are wanted.
    pub fn roster(&self, with_bots: bool, most_seats: usize) -> Vec<SeatSpec> {
        // A versus game with late joiners keeps seats for them; any other is filled.
        let leaves_room = self.mission.mode == Mode::Versus && self.mission.teams.iter().all(|team| team.max > 2);
        let wanted = if leaves_room { self.places() - self.mission.teams.len() } else { self.places() };
        let count = if with_bots { wanted.min(most_seats).max(self.members.len()) } else { self.members.len() };
        let seats =
            self.mission.deal_teams(count).into_iter().enumerate().map(|(index, team)| match self.members.get(index) {
                Some(member) => SeatSpec { name: Some(member.name.clone()), ..SeatSpec::new(&member.name, team) },
                None => SeatSpec { bot: true, ..SeatSpec::new(format!("Bot {}", index + 1), team) },
            });
        seats.collect()
    }
}
