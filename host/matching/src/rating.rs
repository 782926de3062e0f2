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
    let ratings: Vec<Vec<_>> = sides.values().map(|side| side.iter().map(|&it| players[it].rating).collect()).collect();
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
