//! What each seat did to its own side.

use std::collections::BTreeMap;

use runhost_protocol::{Millis, SeatIndex};
use serde::{Deserialize, Serialize};

use crate::{Event, Rules, TeamHit};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Conduct {
    pub team_damage: f64,
    /// What each teammate lost to this seat, in units of its full health.
    pub shares: BTreeMap<SeatIndex, f64>,
    pub team_kills: u32,
    /// In the present round. Without such a hit the mission can't blame the seat.
    pub hit_mission_person: bool,
    pub sabotage: u32,
    /// The yes votes from outside its party, once it is voted out.
    pub voted_out_by_outsiders: Option<u32>,
    pub may_open_vote_at: Millis,
}

impl Rules {
    pub(crate) fn team_hit(&mut self, hit: &TeamHit) {
        let are_seats = hit.by.max(hit.target).index() < self.seats.len();
        let teammates = hit.by != hit.target && are_seats && hit.teams[0] == hit.teams[1];
        if teammates && self.round_is_live() {
            let conduct = &mut self.seats[hit.by.index()].conduct;
            conduct.team_damage += f64::from(hit.damage);
            *conduct.shares.entry(hit.target).or_default() += f64::from(hit.damage) / f64::from(hit.full_health);
            conduct.team_kills += u32::from(hit.killed);
            self.events.extend(hit.killed.then_some(Event::TeamKill { by: hit.by, target: hit.target }));
        }
    }

    pub(crate) fn hit_mission_person(&mut self, seat: SeatIndex) {
        let live = self.round_is_live();
        if let Some(seat) = self.seats.get_mut(seat.index()) {
            seat.conduct.hit_mission_person |= live;
        }
    }

    /// Counts a failed attempt once against each blamed seat that hit one of the mission's people in it.
    pub(crate) fn blame(&mut self, blamed: &[SeatIndex]) {
        for &index in blamed {
            if let Some(seat) = self.seats.get_mut(index.index())
                && std::mem::take(&mut seat.conduct.hit_mission_person)
            {
                seat.conduct.sabotage += 1;
                self.events.push_back(Event::Sabotage(index));
            }
        }
    }
}
