//! What an author chooses to play with, and the room that it makes.

use runhost_artifact::{Manifest, Problems};
use runhost_author::sim::Scenario;
use runhost_author::trials::usual_seats;
use runhost_protocol::scene::Mode;
use runhost_protocol::{JsonObject, JsonText, Limits, SeatSpec, Simulation, TeamIndex, TimingOverrides};
use runhost_room::{Opening, Package, RunOpening};
use serde::{Deserialize, Serialize};

pub const AUTHOR: &str = "author";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub params: JsonObject,
    /// `None` for the fewest that the manifest allows.
    pub bots: Option<u16>,
    /// `None` for a new one each run.
    pub seed: Option<u64>,
    pub team: TeamIndex,
}

pub struct Plan {
    pub opening: Opening,
    /// The author's, then the bots'.
    pub seats: Vec<SeatSpec>,
}

impl Settings {
    pub fn plan(&self, package: &Package, limits: &Limits, id: &str, save: Option<JsonText>) -> Result<Plan, Problems> {
        let (manifest, mut seats) = (&package.manifest, self.seats(&package.manifest, limits));
        seats[0].save = save;
        let is_level = manifest.info.mode == Mode::Level;
        let places = manifest.info.teams.iter().map(|team| team.max as usize).sum();
        if seats.len() > places {
            let bots = seats.len() - 1;
            return Err(format!("the mission has {places} seats, which is too few for you and {bots} bots").into());
        }
        let timing = TimingOverrides { countdown_s: Some(1.0), close_after_s: Some(3600.0), ..Default::default() };
        let settled = manifest.settings((!is_level).then_some(&seats), &self.params, &timing, limits)?;
        let opening = Opening {
            simulation: Simulation::NEWEST,
            digest: package.digest,
            seed: self.seed.unwrap_or_else(short_seed),
            limits: *limits,
            timing: settled.timing,
            params: settled.params,
            run: (!is_level).then(|| RunOpening::new(id, seats.clone())),
        };
        Ok(Plan { opening, seats })
    }

    fn seats(&self, manifest: &Manifest, limits: &Limits) -> Vec<SeatSpec> {
        let roster = |count| {
            let mut seats = Scenario::of_bots(&manifest.info, count, 0).seats;
            let own = seats.iter().position(|seat| seat.team == self.team).unwrap_or(0);
            seats.swap(0, own);
            seats[0] = SeatSpec { name: Some("You".to_owned()), ..SeatSpec::new(AUTHOR, self.team) };
            seats
        };
        let is_allowed = |count: &usize| {
            manifest.info.mode == Mode::Level
                || manifest.settings(Some(&roster(*count)), &Default::default(), &Default::default(), limits).is_ok()
        };
        let asked = self.bots.map(|bots| usize::from(bots) + 1);
        roster(asked.or_else(|| (1..=64).find(is_allowed)).unwrap_or_else(|| usual_seats(&manifest.info)))
    }
}

/// Short enough to type into a scenario.
fn short_seed() -> u64 {
    getrandom::u64().unwrap_or_default() % 1_000_000
}
