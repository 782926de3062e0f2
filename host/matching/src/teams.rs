//! Putting parties on teams, whole, so that the teams are about as strong as each other.

use std::cmp::Reverse;

use crate::{Match, Rules, Ticket};

/// Each tries every pair of parties. Later ones gain little.
const SWEEPS: usize = 3;

pub(crate) fn roomiest(open: &[u32], size: u32) -> Option<usize> {
    (0..open.len()).filter(|&team| open[team] >= size).min_by_key(|&team| Reverse(open[team]))
}

fn tightest(open: &[u32], size: u32) -> Option<usize> {
    (0..open.len()).filter(|&team| open[team] >= size).min_by_key(|&team| open[team])
}

/// The largest party first. It spreads them out, so that people face people, unless they fit only when packed.
fn seat(rules: &Rules, tickets: &[Ticket], chosen: &[usize]) -> Option<Match> {
    let mut by_size = chosen.to_vec();
    by_size.sort_by_key(|&index| Reverse(tickets[index].size));
    [roomiest, tightest].into_iter().find_map(|choose| {
        let mut open = rules.teams.clone();
        let place = |&index: &usize| {
            let team = choose(&open, tickets[index].size)?;
            open[team] -= tickets[index].size;
            Some((index, team))
        };
        let tickets = by_size.iter().map(place).collect::<Option<_>>()?;
        Some(Match { run: None, tickets, bots: open })
    })
}

/// A match for `first`, out of those that are `near`, the nearest first.
pub(crate) fn around(rules: &Rules, tickets: &[Ticket], first: usize, near: &[usize]) -> Option<Match> {
    let takes_bots = rules.bots_after_s.is_some_and(|after_s| tickets[first].waited_s >= after_s);
    if !takes_bots && near.iter().chain([&first]).map(|&index| tickets[index].size).sum::<u32>() < rules.players() {
        return None;
    }
    let is_full = |found: &Match| found.bots.iter().all(|&bots| bots == 0);
    let gather = |order: &[usize]| {
        let (mut chosen, mut too_large) = (vec![first], u32::MAX);
        let mut found = seat(rules, tickets, &chosen)?;
        for &other in order {
            if tickets[other].size < too_large {
                chosen.push(other);
                match seat(rules, tickets, &chosen) {
                    Some(larger) => found = larger,
                    None => too_large = tickets[chosen.pop()?].size,
                }
            }
        }
        Some(found)
    };
    let mut found = gather(near)?;
    // The nearest may leave a gap that no party fits, where large parties first would leave none.
    if !is_full(&found) {
        let mut by_size = near.to_vec();
        by_size.sort_by_key(|&index| Reverse(tickets[index].size));
        found = gather(&by_size).filter(is_full).or(takes_bots.then_some(found))?;
    }
    balance(rules, tickets, &mut found);
    Some(found)
}

/// Swaps parties of one size while that brings their teams' mean ratings closer. A bot counts as the largest party's equal.
fn balance(rules: &Rules, tickets: &[Ticket], found: &mut Match) {
    let level = found.tickets.first().map_or(0.0, |&(first, _)| tickets[first].rating);
    let weight = |index: usize| (tickets[index].rating - level) * f64::from(tickets[index].size);
    let mut sums = vec![0.0; rules.teams.len()];
    found.tickets.iter().for_each(|&(index, team)| sums[team] += weight(index));
    let count = found.tickets.len();
    for (a, b) in (0..SWEEPS).flat_map(|_| (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))) {
        let ((one, its_team), (other, other_team)) = (found.tickets[a], found.tickets[b]);
        let gap = |moved: f64| {
            let mean = |team: usize, sum: f64| sum / f64::from(rules.teams[team]);
            (mean(its_team, sums[its_team] - moved) - mean(other_team, sums[other_team] + moved)).abs()
        };
        let moved = weight(one) - weight(other);
        if its_team != other_team && tickets[one].size == tickets[other].size && gap(moved) < gap(0.0) - 1e-9 {
            (found.tickets[a].1, found.tickets[b].1) = (other_team, its_team);
            (sums[its_team], sums[other_team]) = (sums[its_team] - moved, sums[other_team] + moved);
        }
    }
}
