use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::*;

fn rules(teams: &[u32]) -> Rules {
    Rules { teams: teams.to_vec(), band: 2.0, band_per_s: 1.0, bots_after_s: None }
}

fn tickets(given: &[(u32, f64)], waited_s: f64) -> Vec<Ticket> {
    given.iter().map(|&(size, rating)| Ticket { size, rating, waited_s }).collect()
}

fn teams_of(rules: &Rules, tickets: &[Ticket]) -> Vec<Vec<usize>> {
    let mut teams = Vec::new();
    for found in pass(rules, tickets, &[], |_, _| true) {
        let team = |team| found.tickets.iter().filter(|it| it.1 == team).map(|it| it.0).collect::<BTreeSet<_>>();
        teams.extend((0..rules.teams.len()).map(|index| Vec::from_iter(team(index))));
    }
    teams.sort();
    teams
}

#[test]
fn the_band_widens_until_two_far_apart_meet() {
    let pair = [(1, 20.0), (1, 30.0)];
    assert!(teams_of(&rules(&[1, 1]), &tickets(&pair, 7.9)).is_empty());
    assert_eq!(teams_of(&rules(&[1, 1]), &tickets(&pair, 8.0)), [[0], [1]]);
}

#[test]
fn the_best_plays_with_the_worst_and_parties_stay_whole() {
    assert_eq!(
        teams_of(&rules(&[2, 2]), &tickets(&[(1, 10.0), (1, 20.0), (1, 30.0), (1, 40.0)], 60.0)),
        [[0, 3], [1, 2]]
    );
    assert!(teams_of(&rules(&[3, 3]), &tickets(&[(2, 25.0); 3], 60.0)).is_empty());
    let lone_one_is_nearest = tickets(&[(2, 25.0), (1, 25.0), (2, 26.0)], 0.0);
    assert_eq!(teams_of(&rules(&[2, 2]), &lone_one_is_nearest), [[0], [2]]);
}

#[test]
fn bots_make_up_the_rest_only_after_their_time_and_people_face_people() {
    let rules = Rules { bots_after_s: Some(30.0), ..rules(&[2, 2]) };
    assert_eq!(pass(&rules, &tickets(&[(1, 25.0); 2], 29.0), &[], |_, _| true), []);
    assert_eq!(pass(&rules, &tickets(&[(1, 25.0); 2], 30.0), &[], |_, _| true)[0].bots, [1, 1]);
}

#[test]
fn open_seats_are_filled_first_within_the_band() {
    let runs = [LiveRun { open: vec![1, 2], rating: 25.0 }, LiveRun { open: vec![4, 4], rating: 40.0 }];
    let found =
        pass(&rules(&[1, 1]), &tickets(&[(1, 25.0), (2, 25.0), (1, 25.0), (1, 25.0)], 0.0), &runs, |it, _| it != 0);
    let gist: Vec<_> = found.into_iter().map(|it| (it.run, it.tickets)).collect();
    assert_eq!(gist, [(Some(0), vec![(1, 1)]), (Some(0), vec![(2, 0)]), (None, vec![(0, 0), (3, 1)])]);
}

#[test]
fn no_ticket_is_matched_twice_and_every_team_has_its_size() {
    let mut matched = 0;
    for seed in 0..200 {
        let mut random = Pcg32::new(seed, 0);
        let mut below = |bound: u32| random.next_u32() % bound;
        let teams: Vec<_> = (0..=below(4)).map(|_| 1 + below(4)).collect();
        let rules = Rules { bots_after_s: (seed % 2 == 0).then_some(20.0), ..rules(&teams) };
        let ticket = |age| Ticket { size: 1 + below(4), rating: below(50).into(), waited_s: f64::from(age) / 2.0 };
        let tickets: Vec<_> = (0..60).rev().map(ticket).collect();
        let mut seen = BTreeSet::new();
        for Match { tickets: chosen, mut bots, .. } in pass(&rules, &tickets, &[], |_, _| true) {
            assert!(rules.bots_after_s.is_some() || bots.iter().all(|&bots| bots == 0), "seed {seed}");
            for (index, team) in chosen {
                assert!(seen.insert(index), "seed {seed}");
                bots[team] += tickets[index].size;
            }
            assert_eq!(bots, teams, "seed {seed}");
        }
        matched += seen.len();
    }
    assert!(matched > 5000, "{matched}");
}

#[test]
fn a_leaver_loses_even_on_the_winning_side_and_an_undecided_run_moves_nobody_else() {
    let finish = |side, rank, has_left| Finish { rating: Rating::new(), side, rank, has_left };
    let gains =
        |players: &[Finish]| -> Vec<_> { rate(players).iter().map(|new| new.map(|new| new.rating > 25.0)).collect() };
    let won =
        [finish(0, Some(0), false), finish(0, Some(0), true), finish(1, Some(1), false), finish(1, Some(1), false)];
    assert_eq!(gains(&won), [Some(true), Some(false), Some(false), Some(false)]);
    assert_eq!(gains(&[finish(0, None, false), finish(1, None, true)]), [None, Some(false)]);
    assert_eq!(gains(&[finish(0, Some(0), false), finish(0, Some(0), true)]), [None, None]);
}

#[test]
fn parties_that_can_make_no_match_hide_nobody() {
    let crowd = [[(3, 25.0)].repeat(100), [(1, 25.0)].repeat(2)].concat();
    assert_eq!(teams_of(&rules(&[4, 4]), &tickets(&crowd, 0.0)).concat().len(), 4);
}

#[test]
fn a_side_that_bots_made_up_is_no_underdog() {
    let finish = |side: usize| Finish { rating: Rating::new(), side, rank: Some(side), has_left: false };
    assert_eq!(rate(&[0, 1, 1, 1].map(finish))[0], rate(&[0, 0, 0, 1, 1, 1].map(finish))[0]);
}
