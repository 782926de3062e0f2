use super::*;

/// For each spawn of the seat, the last gate announced before it and the first after it.
fn spawns(run: &Fixture, seat: u32) -> Vec<(Gate, Option<Gate>)> {
    let gate = |(_, event): &(Millis, Event)| if let Event::Gate(gate) = event { Some(*gate) } else { None };
    let at = (0..run.events.len()).filter(|&i| run.events[i].1 == Event::Spawn(SeatIndex(seat)));
    at.map(|i| (run.events[..i].iter().rev().find_map(gate).unwrap(), run.events[i..].iter().find_map(gate))).collect()
}

#[test]
fn n_retries_are_n_plus_one_attempts() {
    let mut run = coop(1).live();
    for second in [10.0, 20.0, 30.0] {
        assert_eq!(run.rules.result(), None);
        run.r(second).fail();
    }
    let result = run.result();
    assert_eq!((result.outcome, result.attempts, result.duration_s), (Outcome::Failed, 3, 30.0));
    assert_eq!(result.reason.as_deref(), Some("oops"));
}

#[test]
fn a_game_end_condition_stops_the_rounds_without_the_delay() {
    let mut run = versus(&[0, 1]).live();
    run.r(10.0).end_round(Verdict::Won(TeamIndex(0)));
    run.game_verdict = Some(Verdict::Won(TeamIndex(1)));
    run.r(30.0).end_round(Verdict::Draw);
    assert_eq!(run.times(Event::Gate(Gate::Lock)), [0.0, 18.0]);
    assert_eq!((run.result().winner, run.result().duration_s, run.result().attempts), (Some(TeamIndex(1)), 30.0, 1));
}

#[test]
fn a_player_arriving_at_any_gate_is_spawned_exactly_once() {
    use Gate::*;
    for (gate, expected) in [
        (Lock, (Prepare, Some(Commit))),
        (Admission, (Prepare, Some(Commit))),
        (Cleanup, (Prepare, Some(Commit))),
        (Respawn, (Prepare, Some(Commit))),
        (Prepare, (Prepare, Some(Commit))),
        (Commit, (Commit, Some(Live))),
        (Live, (Live, None)),
        (EndGrace, (Respawn, Some(Prepare))),
    ] {
        let mut run = coop(1).live();
        run.add("late", 0).unwrap();
        run.stuck_at = Some(gate);
        run.fail();
        while run.rules.gate() != Some(gate) {
            run.go_to(run.rules.poll_timeout().unwrap());
        }
        run.connect(1).unwrap();
        run.connect(1).unwrap();
        let at_once = !spawns(&run, 1).is_empty();
        run.unstick();
        run.r(30.0);
        assert_eq!((spawns(&run, 1), at_once), (vec![expected], matches!(gate, Prepare | Commit | Live)), "{gate:?}");
    }
}

#[test]
fn a_seat_dropped_during_the_wave_spawns_when_it_comes_back() {
    let mut run = coop(2).live();
    run.fail();
    run.r(1.0).drop(1);
    run.r(20.0).connect(1).unwrap();
    run.drop(1);
    run.connect(1).unwrap();
    assert_eq!(run.times(Event::Spawn(SeatIndex(1))), [0.0, 25.0]);
}

#[test]
fn a_forfeit_between_rounds_ends_the_run() {
    let mut run = versus(&[0, 1]).live();
    run.end_round(Verdict::Won(TeamIndex(0)));
    run.r(4.0).leave(0);
    assert_eq!((run.result().winner, run.result().duration_s), (Some(TeamIndex(1)), 4.0));
}

/// A run that switched maps at r=3, whose seat 1 has yet to load. The commit is at r=8.
fn switched() -> Fixture {
    let mut run = coop(2).live();
    run.send(Input::Connect { seat: SeatIndex(1), loads: true }).unwrap();
    run.stuck_at = Some(Gate::Lock);
    run.fail();
    run.r(3.0).send(Input::MapSwitched).unwrap();
    run.unstick();
    run
}

#[test]
fn the_commit_waits_for_a_client_that_loads_the_map() {
    let mut run = switched();
    run.r(12.0).send(Input::Loaded(SeatIndex(1))).unwrap();
    assert_eq!(run.times(Event::Gate(Gate::Live)), [5.0, 17.0]);
    assert_eq!(run.times(Event::Spawn(SeatIndex(1))), [0.0, 17.0]);
}

#[test]
fn the_commit_does_not_wait_for_a_loader_that_dropped() {
    let mut run = switched();
    run.r(12.0).drop(1);
    assert_eq!(run.times(Event::Gate(Gate::Live)), [5.0, 17.0]);
}

#[test]
fn a_straggler_spawns_when_it_has_loaded_or_is_dropped_after_the_grace() {
    let mut slow = switched();
    slow.r(40.0).send(Input::Loaded(SeatIndex(1))).unwrap();
    assert_eq!(slow.times(Event::Gate(Gate::Live)), [5.0, 28.0]);
    assert_eq!(slow.times(Event::Spawn(SeatIndex(1))), [0.0, 45.0]);
    assert_eq!(slow.r(200.0).state(1), SeatState::Present);

    let mut never = switched();
    assert_eq!(never.r(90.0).times(Event::Evict(SeatIndex(1), CloseCode::TimedOut)), [88.0]);
    assert_eq!(never.state(1), SeatState::Dropped);
}
