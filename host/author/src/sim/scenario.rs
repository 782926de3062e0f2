//! A scenario's file.

use runhost_artifact::Problems;
use runhost_artifact::form::{self, Field, Table};
use runhost_artifact::manifest::read_timing;
use runhost_protocol::scene::MissionInfo;
use runhost_protocol::{InputMessage, JsonObject, Millis, SeatIndex, SeatSpec, TeamIndex, TimingOverrides, bounds};
use runhost_room::{Input, Target};
use serde_json::Value;

use super::Check;

const ACTIONS: [&str; 15] = [
    "connect", "loaded", "drop", "leave", "input", "vote", "add-seat", "bot", "hit", "place", "action", "pause",
    "choose", "press", "expect",
];
/// Beyond the longest run and its report.
pub(super) const LATEST_S: f64 = 100_000.0;
const USUAL_PRESS_S: f64 = 0.1;

#[derive(Clone, Debug, Default)]
pub struct Scenario {
    /// A mission's own scenarios leave it out.
    pub mission: Option<String>,
    pub params: JsonObject,
    pub timing: TimingOverrides,
    pub seed: u64,
    pub seats: Vec<SeatSpec>,
    /// In order of time; those of one instant in the file's order.
    pub steps: Vec<Step>,
    pub expect: Option<Value>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub at: Millis,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub enum Action {
    Connect {
        seat: SeatIndex,
        loads: bool,
    },
    Loaded {
        seat: SeatIndex,
        map: Option<String>,
    },
    Bot(SeatIndex),
    /// An input that holds these abilities down. Only the manifest knows their bits.
    Hold {
        seat: SeatIndex,
        input: InputMessage,
        abilities: Vec<String>,
    },
    /// An ability's key goes down or up, and the rest of the seat's input stays.
    Press {
        seat: SeatIndex,
        ability: String,
        is_down: bool,
    },
    /// Without a yaw, a player on foot looks on as it does.
    Place {
        seat: SeatIndex,
        position: [f32; 3],
        yaw: Option<f32>,
    },
    Expect(Box<Check>),
    /// One that goes to the room as it is, with its name in the file.
    Give(&'static str, Input),
}

impl Action {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Connect { .. } => "connect",
            Self::Loaded { .. } => "loaded",
            Self::Bot(_) => "bot",
            Self::Hold { .. } => "input",
            Self::Place { .. } => "place",
            Self::Press { .. } => "press",
            Self::Expect(_) => "expect",
            Self::Give(name, _) => name,
        }
    }
}

impl Scenario {
    pub fn of_bots(mission: &MissionInfo, count: usize, seed: u64) -> Self {
        let bot = |(index, team)| SeatSpec { bot: true, ..SeatSpec::new(format!("bot-{index}"), team) };
        Self { seed, seats: mission.deal_teams(count).into_iter().enumerate().map(bot).collect(), ..Self::default() }
    }

    pub fn read(file_name: &str, bytes: &[u8]) -> Result<Self, Problems> {
        form::read(file_name, bytes, |_, mut root| {
            let seats = root.require("seats").map(|seats| seats.list()).unwrap_or_default();
            let mut seat_count = seats.len() as u32;
            let steps = root.get("steps").map(|steps| steps.list()).unwrap_or_default();
            let is_add_seat = |step: &&Field<'_>| {
                step.json()
                    .is_some_and(|step| step["do"].as_str().is_some_and(|name| form::same_name(name, "add-seat")))
            };
            seat_count += steps.iter().filter(is_add_seat).count() as u32;
            let mut steps: Vec<Step> = steps.iter().filter_map(|step| read_steps(step, seat_count)).flatten().collect();
            steps.sort_by_key(|step| step.at);
            Self {
                mission: root.value("mission"),
                params: root.value("params").unwrap_or_default(),
                timing: read_timing(&mut root),
                seed: root.value("seed").unwrap_or(0),
                seats: seats.iter().filter_map(|seat| Some(read_seat(&mut seat.table()?))).collect(),
                steps,
                expect: root.value::<JsonObject>("expect").map(|expect| serde_json::json!(expect)),
            }
        })
    }
}

fn read_seat(table: &mut Table<'_>) -> SeatSpec {
    let account = table.require("account");
    let spec = SeatSpec {
        account: account.as_ref().and_then(Field::value).unwrap_or_default(),
        team: TeamIndex(table.value("team").unwrap_or(0)),
        party: table.value("party"),
        name: table.value("name"),
        data: table.get("data").and_then(|data| data.json()).map(Into::into),
        bot: table.value("bot").unwrap_or(false),
        save: table.get("save").and_then(|save| save.json()).map(Into::into),
    };
    account
        .zip(spec.problems().first())
        .and_then(|(field, problem)| field.complain::<()>(format_args!("can't be seated: {problem}")));
    spec
}

pub(super) fn number_within(field: Option<Field<'_>>, most: f64) -> f64 {
    let checked = field.and_then(|field| match field.value()? {
        number if (0.0..=most).contains(&number) => Some(number),
        _ => field.complain(format_args!("must be from 0 to {most}")),
    });
    checked.unwrap_or(0.0)
}

/// A press is two steps, and any other is one.
fn read_steps(field: &Field<'_>, seat_count: u32) -> Option<Vec<Step>> {
    let mut table = field.table()?;
    let at = Millis::from_secs_f64(number_within(table.require("at"), LATEST_S));
    let Some(name) = table.require("do").and_then(|name| name.choice(&ACTIONS.map(|name| (name, name)))) else {
        table.abandon();
        return None;
    };
    let seat_in = |field: Option<Field<'_>>| {
        let seat = field.and_then(|field| match field.value()? {
            seat if seat < seat_count => Some(seat),
            _ => field.complain(format_args!("is no seat: they count from 0, and this scenario has {seat_count}")),
        });
        SeatIndex(seat.unwrap_or(0))
    };
    let seat = match name {
        "add-seat" => {
            return Some(vec![Step { at, action: Action::Give(name, Input::AddSeat(read_seat(&mut table))) }]);
        }
        "expect" => seat_in(table.get("seat")),
        _ => seat_in(table.require("seat")),
    };
    let give = |input| Action::Give(name, input);
    let action = match name {
        "connect" => Action::Connect { seat, loads: table.value("loads").unwrap_or(false) },
        "loaded" => Action::Loaded { seat, map: table.value("map") },
        "bot" => Action::Bot(seat),
        "drop" => give(Input::Drop(seat)),
        "leave" => give(Input::Leave(seat)),
        "input" => match (read_input(&mut table), table.get("abilities")) {
            (input, None) => give(Input::Play { seat, input: input.into() }),
            (input, Some(names)) => {
                Action::Hold { seat, input, abilities: names.list().iter().filter_map(Field::value).collect() }
            }
        },
        "press" => {
            let ability: String = table.require("ability").and_then(|name| name.value()).unwrap_or_default();
            let held = table.get("forS").map_or(USUAL_PRESS_S, |field| number_within(Some(field), LATEST_S));
            let step = |at, is_down| Step { at, action: Action::Press { seat, ability: ability.clone(), is_down } };
            return Some(vec![step(at, true), step(at + Millis::from_secs_f64(held), false)]);
        }
        "choose" => {
            let [key, id] =
                ["key", "id"].map(|key| table.require(key).and_then(|text| text.value()).unwrap_or_default());
            give(Input::Choose { seat, key, id })
        }
        "vote" => give(Input::Vote {
            seat,
            target: seat_in(table.require("target")),
            yes: table.value("yes").unwrap_or(true),
        }),
        "pause" => give(Input::Pause { seat, paused: table.value("paused").unwrap_or(true) }),
        "hit" => {
            let target = table.require("target");
            let named = target.as_ref().and_then(|target| target.json()?.as_str().map(str::to_owned));
            let target = named.map_or_else(|| Target::Seat(seat_in(target)), Target::Named);
            give(Input::Hit { seat, target, damage: number_within(table.require("damage"), 1e9) as f32 })
        }
        "place" => {
            let position = table.require("position").and_then(|position| position.value()).unwrap_or_default();
            Action::Place { seat, position, yaw: table.value("yaw") }
        }
        "action" => {
            let json = table.get("value").and_then(|value| value.json()).unwrap_or_default().to_string();
            give(Input::Action {
                seat,
                name: table.require("name").and_then(|name| name.value()).unwrap_or_default(),
                json,
            })
        }
        _ => {
            let nothing = || {
                field.complain("expects nothing; give it a `position`, `zone`, `health`, `scores`, `hud`, `objective`, `notice` or `log`")
            };
            Action::Expect(Box::new(Check::read(&mut table, seat).or_else(nothing)?))
        }
    };
    Some(vec![Step { at, action }])
}

fn read_input(table: &mut Table<'_>) -> InputMessage {
    let mut input = InputMessage::default();
    table.update("seq", &mut input.seq);
    table.update("move", &mut input.movement);
    table.update("look", &mut input.look);
    table.update("fire", &mut input.fire);
    table.update("jump", &mut input.jump);
    table.update("use", &mut input.interact);
    table.update("brake", &mut input.brake);
    table.update("sprint", &mut input.sprint);
    table.update("crouch", &mut input.crouch);
    table.update("reload", &mut input.reload);
    input.weapon = number_within(table.get("weapon"), bounds::WEAPONS_CARRIED as f64) as u8;
    table.update("seenTick", &mut input.seen_tick);
    input
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mistake_in_a_scenario_is_named_with_its_place() {
        let text = r#"seats = [{ account = "a", teem = 1 }]
steps = [
  { at = -1, do = "connect", seat = 0 },
  { at = 1, do = "conect", seat = 0 },
  { at = 2, do = "drop", seat = 1 },
  { at = 3, do = "input", seat = 0, move = [1] },
  { at = 4, do = "hit", seat = 0, target = 0 },
]"#;
        insta::assert_snapshot!(Scenario::read("s.toml", text.as_bytes()).unwrap_err(), @r#"
        s.toml:1:27: unknown key `seats.0.teem`; did you mean `team`?
        s.toml:3:10: `steps.0.at` must be from 0 to 100000
        s.toml:4:18: `steps.1.do` can't be "conect"; did you mean `connect`?
        s.toml:5:33: `steps.2.seat` is no seat: they count from 0, and this scenario has 1
        s.toml:6:44: `steps.3.move` must be a list of two numbers, not [1]
        s.toml:7:3: `steps.4.damage` is missing
        "#);
    }
}
