use super::*;

#[test]
fn each_drop_gets_a_fresh_grace_and_only_presence_counts_as_connected() {
    let mut run = coop(2).live();
    run.r(10.0).drop(1);
    run.r(69.999).connect(1).unwrap();
    run.r(80.0).drop(1);
    assert_eq!(run.r(140.0).connect(1), Err(Refusal::SeatGone));
    let seat = &run.complete().seats[1];
    assert_eq!((seat.left_s, seat.connected_s), (Some(80.0), 20.001));
}

#[test]
fn a_second_connection_never_drops_the_seat() {
    let mut run = coop(1).live();
    run.r(10.0).connect(0).unwrap();
    assert_eq!(run.times(Event::SeatChanged(SeatIndex(0))), [0.0]);
    assert_eq!(run.r(30.0).complete().seats[0].connected_s, 30.0);
}

#[test]
fn a_seat_that_leaves_is_gone_at_once() {
    let mut run = coop(2).live();
    run.r(12.5).leave(1);
    assert_eq!(run.connect(1), Err(Refusal::SeatGone));
    assert_eq!(run.r(20.0).complete().seats[1].left_s, Some(12.5));
}

#[test]
fn a_seat_that_is_only_dropped_at_the_end_has_not_left() {
    let mut run = coop(2).live();
    run.r(10.0).drop(1);
    assert_eq!(run.r(20.0).complete().seats[1].left_s, None);
}

#[test]
fn the_last_team_left_wins_by_forfeit_even_while_dropped() {
    let mut run = versus(&[0, 1]).live();
    run.r(100.0).drop(0);
    run.r(110.0).drop(1);
    let result = run.r(500.0).result();
    assert_eq!((result.outcome, result.winner, result.duration_s), (Outcome::Won, Some(TeamIndex(1)), 160.0));
    assert_eq!(result.reason.as_deref(), Some("forfeit"));
}

#[test]
fn deadlines_due_together_are_applied_before_the_run_is_judged() {
    let mut run = versus(&[0, 1]).live();
    run.r(100.0).drop(0);
    run.drop(1);
    let result = run.r(500.0).result();
    assert_eq!((result.outcome, result.winner, result.duration_s), (Outcome::Abandoned, None, 160.0));
}

#[test]
fn a_team_that_never_came_forfeits_on_going_live() {
    let mut run = versus(&[0, 1]);
    run.connect(0).unwrap();
    assert_eq!(run.at(40.0).times(Event::Ended), [35.0]);
    assert_eq!((run.result().winner, run.result().duration_s), (Some(TeamIndex(0)), 0.0));
}

#[test]
fn two_teams_play_on_when_a_third_forfeits_and_it_gets_no_open_seat() {
    let mut run = versus(&[0, 1, 2]).live();
    run.leave(2);
    assert_eq!((run.rules.result(), run.rules.open_seats()), (None, vec![3, 3, 0]));
}

#[test]
fn an_added_seat_that_never_comes_is_gone_and_its_index_is_not_reused() {
    let mut run = coop(2).live();
    run.r(50.0).add("x", 0).unwrap();
    assert_eq!(run.r(109.999).state(2), SeatState::Waiting);
    assert_eq!(run.r(110.0).state(2), SeatState::Gone);
    assert_eq!(run.add("x", 0), Err(Refusal::AlreadyRostered));
    run.add("y", 0).unwrap();
    let seats = run.complete().seats;
    assert_eq!((seats[0].joined_s, seats[2].joined_s, seats[2].left_s), (None, Some(50.0), Some(50.0)));
    assert_eq!(seats[3].account, "y");
}

#[test]
fn only_a_live_run_has_open_seats_and_only_as_its_manifest_allows() {
    assert_eq!(coop(1).add("x", 0), Err(Refusal::NoOpenSeat));
    for (policy, before, after) in
        [(JoinInProgress::Never, 0, 0), (JoinInProgress::UntilCheckpoint, 3, 0), (JoinInProgress::Always, 3, 3)]
    {
        let mut setup = setup(Mode::Coop, &[0]);
        setup.mission.join_in_progress = policy;
        let mut run = Fixture::new(setup).live();
        assert_eq!(run.rules.open_seats(), [before]);
        run.send(Input::CheckpointSaved).unwrap();
        assert_eq!(run.rules.open_seats(), [after]);
        run.complete();
        assert_eq!(run.rules.open_seats(), [0]);
    }
}

#[test]
fn the_mission_may_offer_fewer_seats_than_the_cap_but_never_more() {
    let mut run = coop(2).live();
    run.send(Input::OpenSeats(vec![900, 900])).unwrap();
    assert_eq!(run.rules.open_seats(), [2]);
    assert_eq!(run.add("x", 1), Err(Refusal::NoSuchTeam));
    run.send(Input::OpenSeats(vec![1])).unwrap();
    assert_eq!((run.add("x", 0), run.add("y", 0)), (Ok(()), Err(Refusal::NoOpenSeat)));
    run.send(Input::OpenSeats(vec![])).unwrap();
    assert_eq!(run.rules.open_seats(), [0]);
}

#[test]
fn gone_seats_count_against_the_rooms_limit() {
    let mut run = Fixture::new(Setup { max_seats: 3, ..setup(Mode::Coop, &[0, 0]) }).live();
    run.leave(1);
    assert_eq!((run.add("x", 0), run.add("y", 0)), (Ok(()), Err(Refusal::NoOpenSeat)));
}

#[test]
fn a_checkpoint_does_not_shut_out_a_seat_that_was_already_added() {
    let mut run = coop(1).live();
    run.add("x", 0).unwrap();
    run.send(Input::CheckpointSaved).unwrap();
    assert_eq!(run.r(59.0).connect(1), Ok(()));
}

/// Two guests and two bots.
fn guest_run() -> Fixture {
    let mut setup = Setup { bots_make_up: true, ..setup(Mode::Coop, &[0; 4]) };
    setup.roster[2..].iter_mut().for_each(|spec| spec.bot = true);
    Fixture::new(setup)
}

#[test]
fn a_late_guest_takes_the_place_of_a_bot_and_never_of_a_player() {
    let mut run = guest_run().live();
    run.leave(1);
    let states = |run: &Fixture| run.rules.seats().iter().map(|seat| seat.state == SeatState::Gone).collect::<Vec<_>>();
    assert_eq!((run.rules.open_seats(), run.add("x", 0)), (vec![3], Ok(())));
    assert_eq!(states(&run), [false, true, false, false, false]);
    assert_eq!((run.add("y", 0), run.add("z", 0), run.add("more", 0)), (Ok(()), Ok(()), Err(Refusal::NoOpenSeat)));
    assert_eq!(states(&run), [false, true, true, true, false, false, false]);
}

#[test]
fn a_bot_plays_for_a_guest_until_it_comes() {
    let mut run = guest_run();
    run.connect(0).unwrap();
    run.at(300.0);
    let seat = |run: &Fixture| (run.rules.seats()[1].state, run.rules.seats()[1].spec.bot);
    assert_eq!((seat(&run), run.rules.open_seats()), ((SeatState::Present, true), vec![2]));
    assert_eq!((run.connect(2), run.connect(1)), (Err(Refusal::NoSuchSeat), Ok(())));
    assert_eq!(seat(&run), (SeatState::Present, false));
}
