//! A mission for tests. It runs the commands that its params list for each moment, and those of players' actions,
//! and logs each answer.

mod commands;
mod reports;
mod show;
mod tasks;

use std::collections::BTreeMap;

use runhost_sdk::prelude::*;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    on: BTreeMap<String, Vec<Vec<Value>>>,
    report: Vec<String>,
    trace: bool,
    waits: BTreeMap<String, u32>,
    pieces: bool,
    open_seats: Option<u32>,
    round_over: Value,
    game_over: Value,
}

struct Tracer {
    name: &'static str,
    trace: bool,
    waits: BTreeMap<String, u32>,
}

struct Probe {
    params: Params,
    /// What the spawn commands made, in order.
    spawned: Vec<Entity>,
}

mission!(|run| {
    let params: Params = run.params()?;
    run.add(Tracer { name: "first", trace: params.trace, waits: params.waits.clone() });
    run.add(Tracer { name: "second", trace: params.trace, waits: BTreeMap::new() });
    if params.pieces {
        run.add(LastTeamStanding);
        run.add(BestOf(1));
    }
    let mut probe = Probe { params, spawned: Vec::new() };
    probe.at(run, "start")?;
    Ok(probe)
});

impl Mission for Tracer {
    fn listen(&mut self, run: &mut Run, hook: Hook, pass: Pass) -> Result<Progress> {
        let moment = moment(hook, pass);
        if let Some(left) = self.waits.get_mut(&format!("{moment}@{}", run.round())).filter(|left| **left > 0) {
            *left -= 1;
            return Ok(Progress::Wait);
        }
        if self.trace {
            run.log(format!("{moment} {}", self.name));
        }
        Ok(Progress::Done)
    }
}

fn moment(hook: Hook, pass: Pass) -> String {
    let hook = ["game-start", "round-start", "round-end", "game-end"][hook as usize];
    format!("{hook}.{}", ["pre", "on", "post"][pass as usize])
}

impl Probe {
    fn at(&mut self, run: &mut Run, moment: &str) -> Result {
        self.run_all(run, self.params.on.get(moment).cloned().unwrap_or_default())
    }

    /// A command whose name ends in `?` passes its refusal on, as a mission normally would.
    fn run_all(&mut self, run: &mut Run, commands: Vec<Vec<Value>>) -> Result {
        for command in commands {
            let name = command[0].as_str().unwrap_or_default();
            match name {
                "task" => {
                    tasks::start(run, command[1].as_str().unwrap_or_default());
                    continue;
                }
                // Runs the commands that follow so many times, or until the fuel is gone, and says nothing.
                "flood" => {
                    for command in command[2..]
                        .iter()
                        .map(commands::list)
                        .cycle()
                        .take(command[1].as_u64().unwrap_or(u64::MAX) as usize)
                    {
                        let _ = commands::run(
                            run,
                            command[0].as_str().unwrap_or_default(),
                            &command[1..],
                            &mut self.spawned,
                        );
                    }
                    continue;
                }
                _ => {}
            }
            match commands::run(run, name.trim_end_matches('?'), &command[1..], &mut self.spawned) {
                Ok(answer) if answer == "()" => {}
                Ok(answer) => run.log(format!("{name} -> {answer}")),
                Err(error) if name.ends_with('?') => return Err(error),
                Err(error) => run.log(format!("{name} refused: {}", error.message())),
            }
        }
        Ok(())
    }
}

impl Mission for Probe {
    fn listen(&mut self, run: &mut Run, hook: Hook, pass: Pass) -> Result<Progress> {
        self.at(run, &moment(hook, pass)).map(|()| Progress::Done)
    }

    fn spawned(&mut self, run: &mut Run, seat: Seat) -> Result {
        run.log(format!("spawned {}", seat.0));
        self.at(run, "spawned")
    }

    fn tick(&mut self, run: &mut Run) -> Result {
        for action in run.actions() {
            self.run_all(run, action.value().unwrap_or_default())?;
        }
        run.failed_orders().into_iter().for_each(|person| run.log(format!("gave up {}", person.0.0)));
        self.params.report.iter().for_each(|events| reports::log(run, events));
        self.at(run, "tick")
    }

    fn gone(&mut self, run: &mut Run, seats: &[Seat]) -> Result {
        run.log(format!("gone {:?}", seats.iter().map(|seat| seat.0).collect::<Vec<_>>()));
        Ok(())
    }

    fn open_seats(&mut self, _: &mut Run, _: Team, cap: u32) -> u32 {
        self.params.open_seats.unwrap_or(cap)
    }

    fn round_over(&mut self, _: &mut Run) -> Option<Verdict> {
        commands::verdict(&self.params.round_over)
    }

    fn game_over(&mut self, _: &mut Run) -> Option<Verdict> {
        commands::verdict(&self.params.game_over)
    }
}
