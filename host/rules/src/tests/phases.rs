use super::*;

#[test]
fn gathering_ends_thirty_seconds_after_the_first_arrival_and_a_seat_may_come_until_live() {
    let mut early = coop(2);
    early.at(10.0).connect(0).unwrap();
    assert_eq!(early.at(39.999).rules.phase(), Phase::Gathering);
    assert_eq!(early.at(44.999).connect(1), Ok(()));
    assert_eq!(early.at(50.0).times(Event::Gate(Gate::Live)), [45.0]);

    let mut late = coop(2);
    late.at(10.0).connect(0).unwrap();
    assert_eq!(late.at(45.0).connect(1), Err(Refusal::SeatGone));
    assert_eq!(late.complete().seats[1].left_s, Some(0.0));
}

#[test]
fn gathering_ends_once_every_seat_has_come_even_if_one_dropped() {
    let mut run = coop(2);
    run.connect(0).unwrap();
    run.at(2.0).drop(0);
    run.at(10.0).connect(1).unwrap();
    assert_eq!(run.at(61.999).state(0), SeatState::Dropped);
    assert_eq!(run.at(62.0).state(0), SeatState::Gone);
    assert_eq!(run.times(Event::Gate(Gate::Live)), [15.0]);
    assert_eq!(run.complete().seats[0].left_s, Some(0.0));
}

#[test]
fn inputs_are_held_until_the_countdown_ends() {
    let mut run = coop(1);
    run.connect(0).unwrap();
    assert!(run.at(4.999).rules.inputs_held());
    assert!(!run.at(5.0).rules.inputs_held());
}

#[test]
fn a_deadline_takes_effect_at_its_due_time_however_late_it_is_noticed() {
    let mut run = coop(1).live();
    run.r(20.0).drop(0);
    run.now = Millis::from_secs(205);
    run.send(Input::Timeout).unwrap();
    let result = run.result();
    assert_eq!((result.outcome, result.duration_s, result.seats[0].left_s), (Outcome::Abandoned, 80.0, Some(20.0)));
}

#[test]
fn the_first_seat_leaving_changes_nothing_for_the_rest() {
    let mut run = coop(2).live();
    run.r(1.0).leave(0);
    assert_eq!(run.r(500.0).complete().outcome, Outcome::Complete);
}

#[test]
fn a_room_with_nobody_connected_is_not_ticked() {
    let mut run = coop(1);
    assert!(!run.rules.is_ticking());
    run.connect(0).unwrap();
    assert!(run.rules.is_ticking());
    run.drop(0);
    assert!(!run.rules.is_ticking());
}

#[test]
fn a_pause_freezes_only_a_level_room_with_one_player() {
    let pause = Input::Pause { seat: SeatIndex(0), paused: true };
    let mut run = coop(1).live();
    run.send(pause.clone()).unwrap();
    assert!(run.rules.is_ticking());

    let mut level = Fixture::new(setup(Mode::Level, &[]));
    level.enter("a").unwrap();
    level.send(pause).unwrap();
    assert!(!level.rules.is_ticking());
    level.enter("b").unwrap();
    assert!(level.rules.is_ticking());
}

#[test]
fn abandonment_is_first_judged_on_going_live() {
    let mut run = coop(1);
    run.connect(0).unwrap();
    run.at(1.0).leave(0);
    assert_eq!(run.at(10.0).times(Event::Ended), [5.0]);
    assert_eq!((run.result().outcome, run.result().duration_s), (Outcome::Abandoned, 0.0));
}

#[test]
fn neither_a_bot_nor_a_seat_that_has_not_come_keeps_a_run_alive() {
    let mut setup = setup(Mode::Coop, &[0, 0]);
    setup.roster[1].bot = true;
    let mut run = Fixture::new(setup).live();
    run.r(10.0).add("x", 0).unwrap();
    run.r(11.0).leave(0);
    assert_eq!((run.result().outcome, run.result().duration_s), (Outcome::Abandoned, 11.0));
}

#[test]
fn bots_alone_play_until_the_time_limit() {
    let mut setup = setup(Mode::Coop, &[0]);
    setup.roster[0].bot = true;
    let mut run = Fixture::new(setup).live();
    assert!(run.rules.is_ticking());
    let result = run.r(4000.0).result();
    assert_eq!((result.outcome, result.reason.as_deref()), (Outcome::Abandoned, Some("timeLimit")));
    assert_eq!(result.duration_s, 3600.0);
}

#[test]
fn a_bot_does_not_start_the_gathering_or_stop_a_no_show() {
    let mut setup = setup(Mode::Coop, &[0, 0]);
    setup.roster[1].bot = true;
    assert_eq!(Fixture::new(setup).at(500.0).times(Event::Closed), [120.0]);
}

#[test]
fn a_fault_ends_the_run_as_an_error_with_its_cause() {
    let mut run = coop(1).live();
    run.r(3.0).send(Input::Fault("it trapped".into())).unwrap();
    assert_eq!((run.result().outcome, run.result().reason.as_deref()), (Outcome::Error, Some("it trapped")));
}

#[test]
fn a_run_ends_once_and_its_result_never_changes() {
    let mut run = coop(2).live();
    let result = run.r(10.0).complete();
    run.r(11.0).drop(0);
    run.leave(1);
    run.send(Input::Fault("late".into())).unwrap();
    run.fail();
    assert_eq!(run.r(100.0).result(), result);
    assert_eq!(run.times(Event::Ended).len(), 1);
}

#[test]
fn a_room_that_nobody_came_to_closes_without_a_result() {
    let mut run = coop(1);
    assert_eq!(run.at(120.0).connect(0), Err(Refusal::RoomClosed));
    assert_eq!((run.times(Event::Closed), run.rules.result()), (vec![120.0], None));
}

#[test]
fn a_level_room_closes_once_it_has_been_empty_long_enough() {
    let mut level = Fixture::new(setup(Mode::Level, &[]));
    level.at(100.0).enter("a").unwrap();
    level.at(5000.0).drop(0);
    assert_eq!(level.at(9000.0).times(Event::Closed), [5120.0]);
}

#[test]
fn a_level_room_gives_a_left_place_to_the_next_player() {
    let mut level = Fixture::new(setup(Mode::Level, &[]));
    for account in ["a", "b", "c", "d", "a"] {
        level.enter(account).unwrap();
    }
    assert_eq!(level.enter("e"), Err(Refusal::RoomFull));
    level.drop(1);
    assert_eq!(level.enter("e"), Ok(1));
}

#[test]
fn the_room_closes_twenty_seconds_after_the_result_or_when_reporting_settles() {
    for (settled, closed) in [(1.0, 20.0), (7.0, 20.0), (31.0, 31.0), (300.0, 300.0)] {
        let mut run = coop(1).live();
        run.complete();
        run.r(settled).send(Input::ReportSettled).unwrap();
        assert_eq!(run.r(400.0).times(Event::Closed), [5.0 + closed]);
    }
}

#[test]
fn a_report_is_retried_on_a_doubling_wait_until_its_time_is_up() {
    let (mut sends, limit) = (vec![Millis::ZERO], Millis::from_secs(300));
    let end = loop {
        match next_report_step(ReportAnswer::Status(500), sends.len() as u32, *sends.last().unwrap(), limit) {
            ReportStep::SendAgainAt(at) => sends.push(at),
            end => break end,
        }
    };
    assert_eq!(sends, [0, 1, 3, 7, 15, 31, 61, 91, 121, 151, 181, 211, 241, 271].map(Millis::from_secs));
    assert_eq!(end, ReportStep::GiveUpAt(limit));
}

#[test]
fn only_a_2xx_or_a_4xx_settles_a_report() {
    let step = |answer| next_report_step(answer, 1, Millis::ZERO, Millis::from_secs(300));
    assert_eq!(step(ReportAnswer::Status(204)), ReportStep::Taken);
    assert_eq!(step(ReportAnswer::Status(429)), ReportStep::Refused);
    assert_eq!(step(ReportAnswer::Status(302)), ReportStep::SendAgainAt(Millis(1000)));
    assert_eq!(step(ReportAnswer::Nothing), ReportStep::SendAgainAt(Millis(1000)));
}

impl Fixture {
    fn enter(&mut self, account: &str) -> Result<u32, Refusal> {
        self.send(Input::Enter(SeatSpec::new(account, TeamIndex(0))))?;
        let seat = self.rules.seat_of(account).unwrap().0;
        self.connect(seat).map(|()| seat)
    }
}
