//! What a pass costs, and what a simulated population gets of waits and ratings.

#![allow(clippy::disallowed_methods, clippy::print_stdout, reason = "a benchmark")]

use std::time::Instant;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use runhost_matching::{Finish, Rating, Rules, Ticket, pass, rate};

const PLAYERS: usize = 10_000;
const GAME_S: u32 = 300;

fn uniform(random: &mut Pcg32) -> f64 {
    f64::from(random.next_u32()) / f64::from(u32::MAX)
}

/// Nearly normal, round 0 with a deviation of 1.
fn normal(random: &mut Pcg32) -> f64 {
    (0..12).map(|_| uniform(random)).sum::<f64>() - 6.0
}

fn main() {
    let mut random = Pcg32::new(1, 1);
    let rules = Rules { teams: vec![4, 4], band: 3.0, band_per_s: 0.5, bots_after_s: None };
    for (name, sizes) in [("parties of 1 to 4", &[1, 1, 1, 2, 2, 3, 4][..]), ("parties of 3, which never match", &[3])]
    {
        for count in [10_000, 100_000] {
            let ticket = |&size| Ticket { size, rating: 25.0 + 8.0 * normal(&mut random), waited_s: 10.0 };
            let tickets: Vec<_> = sizes.iter().cycle().take(count).map(ticket).collect();
            let began = Instant::now();
            let matches = pass(&rules, &tickets, &[], |_, _| true).len();
            println!("{count} {name}: {matches} matches in {:.1?}", began.elapsed());
        }
    }
    live_together(&rules, &mut random);
}

/// Each queues alone, plays, rests for up to a game's time, and queues again. On the day it plays 4 off its skill.
fn live_together(rules: &Rules, random: &mut Pcg32) {
    let skills: Vec<_> = (0..PLAYERS).map(|_| 25.0 + 8.0 * normal(random)).collect();
    let mut queues_at: Vec<_> = (0..PLAYERS).map(|_| random.next_u32() % (2 * GAME_S)).collect();
    let (mut ratings, mut waits, mut reports) = (vec![Rating::new(); PLAYERS], Vec::new(), vec![50, 20, 5]);
    for now in 0.. {
        let mut waiting: Vec<_> = (0..PLAYERS).filter(|&player| queues_at[player] <= now).collect();
        waiting.sort_by_key(|&player| queues_at[player]);
        let ticket =
            |&it: &usize| Ticket { size: 1, rating: ratings[it].rating, waited_s: (now - queues_at[it]).into() };
        for found in pass(rules, &waiting.iter().map(ticket).collect::<Vec<_>>(), &[], |_, _| true) {
            let players: Vec<_> = found.tickets.iter().map(|&(index, team)| (waiting[index], team)).collect();
            let mut strengths = [0.0; 2];
            players.iter().for_each(|&(player, team)| strengths[team] += skills[player] + 4.0 * normal(random));
            let finish = |&(player, side): &(usize, usize)| {
                let rank = Some(usize::from(strengths[side] < strengths[1 - side]));
                Finish { rating: ratings[player], side, rank, has_left: false }
            };
            for (&(player, _), new) in players.iter().zip(rate(&players.iter().map(finish).collect::<Vec<_>>())) {
                waits.push(now - queues_at[player]);
                (ratings[player], queues_at[player]) =
                    (new.unwrap_or(ratings[player]), now + GAME_S + random.next_u32() % GAME_S);
            }
        }
        if let Some(games) = reports.pop_if(|games| waits.len() >= *games * PLAYERS) {
            waits.sort_unstable();
            let [median, most, longest] = [50, 95, 100].map(|percent| waits[(waits.len() - 1) * percent / 100]);
            let found: Vec<_> = ratings.iter().map(|rating| rating.rating).collect();
            let fit = correlation(&skills, &found);
            println!(
                "after {games} games each: waits of {median} s, {most} s at 95% and {longest} s at most; correlation {fit:.2}"
            );
        } else if reports.is_empty() {
            return;
        }
    }
}

fn correlation(one: &[f64], other: &[f64]) -> f64 {
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let spread =
        |a: &[f64], b: &[f64]| mean(&a.iter().zip(b).map(|(a, b)| a * b).collect::<Vec<_>>()) - mean(a) * mean(b);
    spread(one, other) / (spread(one, one) * spread(other, other)).sqrt()
}
