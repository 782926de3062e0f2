//! Lets bots play a mission as quickly as they can, for whoever is to review it.

use std::sync::Arc;
use std::time::Duration;

use runhost_bots::Crew;
use runhost_protocol::scene::Mode;
use runhost_protocol::statement::{Trial, TrialGame};
use runhost_protocol::{Limits, Millis, Outcome, SeatIndex, SeatSpec, Simulation, TeamIndex};
use runhost_room::{Input, Opening, Output, Package, Room, RunOpening};

/// A game ends at whichever comes first.
const LONGEST_PLAY: Millis = Millis::from_secs(180);
const MOST_CPU: Duration = Duration::from_secs(10);

/// One game with the fewest players that the mission takes, and one with the most. `cpu_time` is this thread's.
pub fn play_trial(package: &Arc<Package>, limits: Limits, cpu_time: impl Fn() -> Duration) -> Trial {
    let (manifest, is_level) = (&package.manifest, package.manifest.info.mode == Mode::Level);
    let opening_for = |count: u32| {
        let bot = |(seat, team)| SeatSpec { bot: true, ..SeatSpec::new(format!("bot-{seat}"), team) };
        let roster: Vec<_> = manifest.info.deal_teams(count as usize).into_iter().enumerate().map(bot).collect();
        let run = (!is_level).then(|| RunOpening::new("trial", roster));
        let roster = run.as_ref().map(|run| run.roster.as_slice());
        let settings = manifest.settings(roster, &Default::default(), &Default::default(), &limits).ok()?;
        let (digest, timing, params) = (package.digest, settings.timing, settings.params);
        Some((
            count,
            Opening { simulation: Simulation::NEWEST, digest, seed: count.into(), limits, timing, params, run },
        ))
    };
    let most = manifest.info.teams.iter().map(|team| u64::from(team.max)).sum::<u64>().min(limits.seats);
    let mut openings = (1..=most as u32).filter_map(opening_for);
    let openings = [openings.next(), openings.next_back()].into_iter().flatten();
    let games: Vec<_> = openings.map(|(bots, opening)| play(package, &opening, bots, &cpu_time)).collect();
    Trial { problem: games.is_empty().then(|| "this server allows no roster that it takes".to_owned()), games }
}

fn play(package: &Arc<Package>, opening: &Opening, bots: u32, cpu_time: impl Fn() -> Duration) -> TrialGame {
    let began = cpu_time();
    let (mut room, mut crew) = (Room::open(package.clone(), opening), Crew::new(opening.seed));
    // A level has no bot seats, so they come as players.
    for seat in (0..bots).map(SeatIndex).filter(|_| opening.run.is_none()) {
        let spec = SeatSpec::new(format!("bot-{seat}"), TeamIndex(0));
        let _ = room.handle(Millis::ZERO, Input::Enter(spec));
        if room.handle(Millis::ZERO, Input::Connect { seat, loads: false }).is_ok() {
            crew.take_over(seat);
        }
    }
    let mut ending = None;
    loop {
        while let Some(output) = room.poll_output() {
            if let Output::LevelFailed(cause) = output {
                ending = Some((Outcome::Error, Some(cause)));
            }
        }
        ending = ending.or_else(|| room.rules().result().map(|result| (result.outcome, result.reason.clone())));
        let goes_on = |due: &Millis| ending.is_none() && *due <= LONGEST_PLAY && cpu_time() - began < MOST_CPU;
        let Some(due) = room.poll_timeout().filter(goes_on) else { break };
        room.advance(due);
        if let Some(frame) = room.take_frame() {
            crew.play(&mut room, &frame);
        }
    }
    let (usage, (outcome, reason)) = (room.usage(), ending.unzip());
    TrialGame {
        bots,
        outcome,
        reason: reason.flatten(),
        played_s: room.now().as_secs_f64(),
        cpu_s: (cpu_time() - began).as_secs_f64(),
        fuel_to_start: usage.fuel_to_start,
        peak_fuel_in_a_tick: usage.fuel_in_a_tick,
        peak_memory_bytes: usage.memory_bytes,
        peak_entities: room.most_entities() as u64,
    }
}
