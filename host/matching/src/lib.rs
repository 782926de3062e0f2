//! Which of a queue's tickets play together, and what a result does to their ratings. Internal to runhost.
//!
//! It has no clock or database. A [`pass`] looks at each ticket's nearest few by rating, so its cost grows as n log n.

mod rating;
mod teams;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

pub use rating::{Finish, Rating, rate};

/// The live runs that are looked at for one ticket.
const NEAREST: usize = 16;

#[derive(Clone, Debug)]
pub struct Rules {
    /// The seats that a match has on each team.
    pub teams: Vec<u32>,
    /// How far from a ticket's rating others may be at first, and how much more for each second that it has waited.
    pub band: f64,
    pub band_per_s: f64,
    pub bots_after_s: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Ticket {
    pub size: u32,
    /// Its players' mean.
    pub rating: f64,
    pub waited_s: f64,
}

#[derive(Clone, Debug)]
pub struct LiveRun {
    /// Each team's open seats.
    pub open: Vec<u32>,
    pub rating: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    /// The live run that they join, by its index. `None` for a new one.
    pub run: Option<usize>,
    /// Each ticket's index, and its team.
    pub tickets: Vec<(usize, usize)>,
    /// For each team of a new run.
    pub bots: Vec<u32>,
}

impl Rules {
    fn band_of(&self, ticket: &Ticket) -> f64 {
        self.band + self.band_per_s * ticket.waited_s
    }

    fn players(&self) -> u32 {
        self.teams.iter().sum()
    }
}

/// Indexes, in the order of their ratings in millionths.
#[derive(Default)]
struct ByRating(BTreeSet<(i64, usize)>);

impl ByRating {
    fn key(rating: f64, index: usize) -> (i64, usize) {
        ((rating * 1e6) as i64, index)
    }

    fn of(ratings: impl Iterator<Item = f64>) -> Self {
        Self(ratings.enumerate().map(|(index, rating)| Self::key(rating, index)).collect())
    }

    /// The nearest first, and of equals the lowest index.
    fn around(&self, rating: f64, band: f64) -> impl Iterator<Item = usize> {
        let middle = Self::key(rating, 0);
        let (mut below, mut above) = (self.0.range(..middle).rev().peekable(), self.0.range(middle..).peekable());
        let distance = move |entry: &(i64, usize)| entry.0.abs_diff(middle.0);
        let nearest = std::iter::from_fn(move || match (below.peek(), above.peek()) {
            (Some(low), Some(high)) if distance(low) < distance(high) => below.next(),
            _ => above.next().or_else(|| below.next()),
        });
        nearest.take_while(move |entry| distance(entry) as f64 <= band * 1e6).map(|&(_, index)| index)
    }
}

/// `tickets` has the oldest first. `may_join` says whether a ticket may go into a live run, by their indexes.
pub fn pass(
    rules: &Rules,
    tickets: &[Ticket],
    runs: &[LiveRun],
    may_join: impl Fn(usize, usize) -> bool,
) -> Vec<Match> {
    // By size, or a crowd of parties that can't make up a match would hide those that can.
    let mut waiting = BTreeMap::<u32, ByRating>::new();
    let key = |index: usize| ByRating::key(tickets[index].rating, index);
    (0..tickets.len()).for_each(|index| _ = waiting.entry(tickets[index].size).or_default().0.insert(key(index)));
    let take = |waiting: &mut BTreeMap<u32, ByRating>, found: &Match| {
        for &(index, _) in &found.tickets {
            waiting.entry(tickets[index].size).or_default().0.remove(&key(index));
        }
    };
    let mut matches = fill(rules, tickets, runs, may_join);
    matches.iter().for_each(|found| take(&mut waiting, found));
    for (first, ticket) in tickets.iter().enumerate() {
        if waiting[&ticket.size].0.contains(&key(first)) {
            let nearest = waiting.iter().flat_map(|(&size, others)| {
                let others = others.around(ticket.rating, rules.band_of(ticket)).filter(|&other| other != first);
                others.take((rules.players() / size.max(1)) as usize)
            });
            let mut near: Vec<_> = nearest.collect();
            near.sort_by_key(|&other| (key(other).0.abs_diff(key(first).0), other));
            matches.extend(teams::around(rules, tickets, first, &near).inspect(|found| take(&mut waiting, found)));
        }
    }
    matches
}

/// Each goes to the nearest run in its band that has the seats, on the team that has most.
fn fill(rules: &Rules, tickets: &[Ticket], runs: &[LiveRun], may_join: impl Fn(usize, usize) -> bool) -> Vec<Match> {
    let (mut runs, mut with_seats) = (runs.to_vec(), ByRating::of(runs.iter().map(|run| run.rating)));
    with_seats.0.retain(|&(_, run)| runs[run].open.iter().any(|&open| open > 0));
    let mut matches = Vec::new();
    for (index, ticket) in tickets.iter().enumerate() {
        let near = with_seats.around(ticket.rating, rules.band_of(ticket)).take(NEAREST);
        let team_in = |run: usize| Some((run, teams::roomiest(&runs[run].open, ticket.size)?));
        let Some((run, team)) = near.filter(|&run| may_join(index, run)).find_map(team_in) else { continue };
        runs[run].open[team] -= ticket.size;
        if runs[run].open.iter().all(|&open| open == 0) {
            with_seats.0.remove(&ByRating::key(runs[run].rating, run));
        }
        matches.push(Match { run: Some(run), tickets: vec![(index, team)], bots: Vec::new() });
    }
    matches
}
