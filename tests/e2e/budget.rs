//! What a tick of each game may cost, in counts that need no clock. A change of cost shows in `tests/bench/budget.json`,
//! which `UPDATE=1 cargo test --workspace budget` writes.

use runhost_bench::reference::{self, Driver, PLAYERS, WARM_UP_TICKS};
use runhost_bench::sight::Game;
use runhost_protocol::{TICKS_PER_SECOND, TICKS_PER_STATE};
use serde_json::{Map, Value, json};

use crate::harness::repository;

const TICKS: u32 = 20 * TICKS_PER_SECOND;
/// Another Rust's collections may grow in other steps.
const LEEWAY: f64 = 0.05;

fn for_a_tick(allocations: u64, fuel: u64, sent_bytes: usize) -> Value {
    let each = |total: u64| (total as f64 * 10.0 / f64::from(TICKS)).round() / 10.0;
    json!({"allocations": each(allocations), "fuel": each(fuel), "sentBytes": each(sent_bytes as u64)})
}

fn of_the_reference() -> Value {
    let mut driver = Driver::new(&reference::package().unwrap(), PLAYERS, |_, _| {});
    driver.play(WARM_UP_TICKS);
    let (fuel, bytes) = (driver.room.usage().fuel_in_all, driver.sent_bytes);
    let allocations = allocation_counter::measure(|| driver.play(TICKS)).count_total;
    driver.check_live().unwrap();
    for_a_tick(allocations, driver.room.usage().fuel_in_all - fuel, driver.sent_bytes - bytes)
}

/// The bots' own allocations are left out.
fn of_a_game(mut game: Game) -> Value {
    let play = |game: &mut Game, ticks: u32| {
        let state = |_| {
            let mut served = None;
            let allocations = allocation_counter::measure(|| served = game.serve()).count_total;
            served.into_iter().for_each(|(frame, _)| game.think(&frame));
            allocations
        };
        (0..ticks / TICKS_PER_STATE).map(state).sum::<u64>()
    };
    play(&mut game, WARM_UP_TICKS);
    let (fuel, bytes) = (game.room.usage().fuel_in_all, game.sent_bytes);
    let allocations = play(&mut game, TICKS);
    assert!(game.room.rules().result().is_none() && game.sent_bytes > bytes, "a room at rest costs nothing");
    for_a_tick(allocations, game.room.usage().fuel_in_all - fuel, game.sent_bytes - bytes)
}

#[test]
fn a_tick_of_each_game_costs_what_its_budget_says() {
    let games = runhost_bench::bundled_packages().unwrap().into_iter();
    let games = games.map(|package| (package.manifest.info.id.clone(), of_a_game(Game::new(&package, 4, 1, true))));
    let costs: Map<_, _> = games.chain([("reference".to_owned(), of_the_reference())]).collect();
    let path = repository().join("tests/bench/budget.json");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, format!("{:#}\n", json!(costs))).unwrap();
    }
    let budget: Map<_, _> = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(budget.keys().eq(costs.keys()), "the budget is of other games");
    for (game, cost) in &costs {
        for (name, count) in cost.as_object().unwrap() {
            let (count, allowed) = (count.as_f64().unwrap(), budget[game][name].as_f64().unwrap());
            assert!(
                (count - allowed).abs() <= allowed * LEEWAY,
                "{game} has {count} {name} a tick, and its budget {allowed}; if that is meant, run with UPDATE=1"
            );
        }
    }
}
