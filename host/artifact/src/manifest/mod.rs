//! What a mission declares about itself, and what that allows a run to ask for.

mod defaults;
mod kind_rules;
mod kind_tables;
mod rules;
#[cfg(test)]
mod tests;
mod toml;

use std::collections::{BTreeMap, BTreeSet};

use runhost_model::kinds::{Kinds, Shape, Weapon};
use runhost_model::scene::{MissionInfo, Mode};
use runhost_model::{JsonObject, Limits, Param, ParamType, ReleaseLine, SeatSpec, Timing, TimingOverrides};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::toml::{Source, read_timing, read_toml, read_toml_leniently};
pub use defaults::{PAWN_KIND, built_in_kinds};

use crate::Problem;
use crate::form::tidy_number;
use crate::{Problems, hint};

/// Every default is filled in when the artifact is built, so a later release's defaults don't change it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    #[serde(flatten)]
    pub info: MissionInfo,
    /// A level admits players who have no account.
    pub guests: bool,
    pub timing: TimingOverrides,
    pub round: RoundLimit,
    pub params: BTreeMap<String, Param>,
    /// Play starts on the first.
    pub maps: Vec<String>,
    #[serde(default, skip_serializing_if = "runhost_model::is_default")]
    pub sounds: Vec<String>,
    pub kinds: Kinds,
    /// It keeps a value for each account.
    #[serde(default, skip_serializing_if = "runhost_model::is_default")]
    pub saves: bool,
    #[serde(default, skip_serializing_if = "runhost_model::is_default")]
    pub boards: BTreeMap<String, Board>,
    /// Teammates can't hurt each other, unless the mission allows it.
    #[serde(default, skip_serializing_if = "runhost_model::is_default")]
    pub spares_teammates: bool,
    #[serde(default, skip_serializing_if = "runhost_model::is_default")]
    pub visibility: Visibility,
    /// Zones of one of its maps share a name, which release 0.1 refuses.
    #[serde(default, skip_serializing_if = "runhost_model::is_default")]
    pub shares_zone_names: bool,
    /// Its code names methods as `roundStart`, and a fault is worded to match.
    #[serde(default, skip_serializing_if = "runhost_model::is_default")]
    pub is_typescript: bool,
    /// The release that made the artifact. It keeps what its code may count on from then, such as prices.
    #[serde(default = "ReleaseLine::first")]
    pub built_by: ReleaseLine,
}

/// Which opponents a player is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Visibility {
    #[default]
    Range,
    /// Those that its team could see or hear.
    Sight,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RoundLimit {
    /// 0 for none.
    pub limit_s: f32,
    /// The last part of the limit that is haste.
    pub haste_s: f32,
}

/// Ranks accounts by the best that they have had of one of a seat's scores.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Board {
    pub score: String,
    pub lowest_is_best: bool,
    /// A run counts only with these values. Its other params may be anything.
    pub params: JsonObject,
}

/// A run's settings, with the manifest's defaults filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub params: JsonObject,
    pub timing: Timing,
}

impl Manifest {
    pub fn models(&self) -> impl Iterator<Item = &String> {
        let Kinds { people, cars, props, .. } = &self.kinds;
        let models = people.values().map(|kind| &kind.model);
        models.chain(cars.values().map(|kind| &kind.model)).chain(props.values().map(|kind| &kind.model)).flatten()
    }

    /// The first release that knows all that it says. An earlier one would pass over the rest, and play another game.
    pub fn release_needed(&self) -> ReleaseLine {
        let Kinds { people, cars, props, weapons, abilities } = &self.kinds;
        let is_plain = |weapon: &Weapon| {
            let Weapon { damage, range, rate, spread, .. } = *weapon;
            *weapon == Weapon { damage, range, rate, spread, ..Weapon::default() }
        };
        let fits_the_first = people.values().all(|kind| kind.properties.is_empty() && kind.other_weapons.is_empty())
            && cars.values().all(|kind| kind.properties.is_empty() && kind.explodes.is_none())
            && props
                .values()
                .all(|kind| kind.properties.is_empty() && kind.explodes.is_none() && kind.shape == Shape::Box)
            && weapons.values().all(is_plain)
            && people.values().all(|kind| kind.clips.is_empty())
            && abilities.is_empty()
            && self.sounds.is_empty()
            && !self.shares_zone_names
            && self.info.scores.is_empty()
            && !self.saves
            && self.visibility == Visibility::Range
            && !self.spares_teammates;
        if fits_the_first { ReleaseLine::FIRST } else { ReleaseLine(0, 2) }
    }

    /// The boards that a run with these params counts for.
    pub fn boards_for<'a>(&'a self, params: &'a JsonObject) -> impl Iterator<Item = (&'a String, &'a Board)> {
        let is_met = move |(name, wanted): (&String, &Value)| {
            self.params.get(name).is_some_and(|param| fit(param, wanted).ok().as_ref() == params.get(name))
        };
        self.boards.iter().filter(move |(_, board)| board.params.iter().all(is_met))
    }

    /// Checks all that a run asks for. A level room has no roster.
    pub fn settings(
        &self,
        roster: Option<&[SeatSpec]>,
        params: &JsonObject,
        timing: &TimingOverrides,
        limits: &Limits,
    ) -> Result<Settings, Problems> {
        let mut problems = Problems::default();
        let id = &self.info.id;
        match (roster, self.info.mode) {
            (None, Mode::Level) => {}
            (None, _) => problems.push(format!("`{id}` is played as a run, with a roster")),
            (Some(_), Mode::Level) => problems.push(format!("`{id}` is a level, which has no runs")),
            (Some(roster), _) => self.check_roster(roster, limits, &mut problems),
        }
        let params = self.fill_params(params, limits, &mut problems);
        let timing = Timing::default().with(&self.timing).and_then(|own| own.with(timing)).map_err(Problems);
        let timing = problems.absorb(timing).unwrap_or_default();
        problems.or(Settings { params, timing })
    }

    fn check_roster(&self, roster: &[SeatSpec], limits: &Limits, problems: &mut Problems) {
        if roster.is_empty() || roster.len() as u64 > limits.seats {
            return problems.push(format!("a run has from 1 to {} seats, not {}", limits.seats, roster.len()));
        }
        let mut accounts = BTreeSet::new();
        let mut sizes = vec![0; self.info.teams.len()];
        for (index, seat) in roster.iter().enumerate() {
            problems.0.extend(seat.problems().into_iter().map(|problem| format!("seat {index}: {problem}")));
            if !accounts.insert(&seat.account) {
                problems.push(format!("seat {index}: its account is on the roster twice"));
            }
            match sizes.get_mut(seat.team.index()) {
                Some(size) => *size += 1,
                None => problems.push(format!("seat {index}: the mission has no team {}", seat.team)),
            }
        }
        for (index, (team, &size)) in self.info.teams.iter().zip(&sizes).enumerate() {
            if size > 0 && !(team.min..=team.max).contains(&size) {
                problems.push(format!("team {index} takes from {} to {} seats, not {size}", team.min, team.max));
            }
        }
        if self.info.mode == Mode::Versus && sizes.iter().filter(|&&size| size > 0).count() < 2 {
            problems.push("a versus run needs seats on at least two teams");
        }
    }

    fn fill_params(&self, given: &JsonObject, limits: &Limits, problems: &mut Problems) -> JsonObject {
        let mut params: JsonObject = self.params.iter().map(|(name, p)| (name.clone(), p.default.clone())).collect();
        let bytes = serde_json::json!(given).to_string().len();
        if bytes as u64 > limits.params_bytes {
            problems.push(format!("the params are {bytes} bytes, over the limit of {}", limits.params_bytes));
            return params;
        }
        for (name, value) in given {
            match self.params.get(name).map(|param| fit(param, value)) {
                Some(Ok(value)) => drop(params.insert(name.clone(), value)),
                Some(Err(wanted)) => problems.push(format!("param `{name}` must be {wanted}")),
                None => problems.push(format!("unknown param {name:?}; {}", hint(name, self.params.keys()))),
            }
        }
        params
    }
}

/// `value` as the param takes it, or the words for what it wants.
fn fit(param: &Param, value: &Value) -> Result<Value, Problem> {
    let (min, max) = (param.min.unwrap_or(f64::MIN), param.max.unwrap_or(f64::MAX));
    let number = value.as_f64().filter(|number| (min..=max).contains(number));
    let (fitting, wanted) = match param.kind {
        _ if value.is_null() => return Ok(param.default.clone()),
        ParamType::Json => return Ok(value.clone()),
        ParamType::Number => (number.map(tidy_number), "a number"),
        ParamType::Integer => (number.map(tidy_number).filter(Value::is_i64), "a whole number"),
        ParamType::Boolean => (value.is_boolean().then(|| value.clone()), "true or false"),
        ParamType::String => (value.is_string().then(|| value.clone()), "a string"),
    };
    fitting
        .ok_or_else(|| match (param.min, param.max) {
            (Some(min), Some(max)) => format!("{wanted} from {min} to {max}"),
            (Some(min), None) => format!("{wanted} of at least {min}"),
            (None, Some(max)) => format!("{wanted} of at most {max}"),
            (None, None) => wanted.to_owned(),
        })
        .map_err(Problem)
}
