//! Weng-Lin ratings, in which whoever leaves has lost.

use std::collections::BTreeMap;

use skillratings::MultiTeamOutcome;
pub use skillratings::weng_lin::WengLinRating as Rating;
use skillratings::weng_lin::{WengLinConfig, weng_lin_multi_team};

/// How one player came out of a run.
#[derive(Clone, Copy, Debug)]
pub struct Finish {
    pub rating: Rating,
    /// Players of one side won or lost together.
    pub side: usize,
    /// Its side's; the lower the better. `None` if the run decided nothing.
    pub rank: Option<usize>,
    pub has_left: bool,
}

/// Each one's new rating, or `None` where the run says nothing of it, as when it had no opponent.
pub fn rate(players: &[Finish]) -> Vec<Option<Rating>> {
    let mut sides = BTreeMap::<_, Vec<_>>::new();
    players.iter().enumerate().for_each(|(index, player)| sides.entry(player.side).or_default().push(index));
    // A side's strength is its sum, so one with bots or empty seats is made up with its own mean.
    let largest = sides.values().map(Vec::len).max().unwrap_or(0);
    let made_up = |side: &Vec<usize>| {
        let mut ratings: Vec<_> = side.iter().map(|&it| players[it].rating).collect();
        let mean = |of: fn(&Rating) -> f64| ratings.iter().map(of).sum::<f64>() / side.len() as f64;
        let stand_in = Rating { rating: mean(|it| it.rating), uncertainty: mean(|it| it.uncertainty) };
        ratings.resize(largest, stand_in);
        ratings
    };
    let ratings: Vec<_> = sides.values().map(made_up).collect();
    let rate_with_last = |last: Option<usize>| {
        let ranked = sides.iter().zip(&ratings).map(|((&side, members), ratings)| {
            let rank = if Some(side) == last { usize::MAX } else { players[members[0]].rank.unwrap_or(0) };
            (ratings.as_slice(), MultiTeamOutcome::new(rank))
        });
        weng_lin_multi_team(&ranked.collect::<Vec<_>>(), &WengLinConfig::new())
    };
    let (as_played, mut rated) = (rate_with_last(None), vec![None; players.len()]);
    for (nth, (&side, members)) in sides.iter().enumerate().filter(|_| sides.len() > 1) {
        let as_lost = members.iter().any(|&it| players[it].has_left).then(|| rate_with_last(Some(side)));
        for (place, &index) in members.iter().enumerate() {
            rated[index] = match &as_lost {
                Some(as_lost) if players[index].has_left => Some(as_lost[nth][place]),
                _ => players[index].rank.map(|_| as_played[nth][place]),
            };
        }
    }
    rated
}
