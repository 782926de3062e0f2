use super::*;

const SEAT: SeatIndex = SeatIndex(0);

impl Fixture {
    fn steer(&mut self, forward: i8) {
        self.send(Input::Steer { seat: SEAT, controls: Controls { movement: [0, forward], ..Controls::default() } })
            .unwrap();
    }

    fn idle(&mut self) -> f64 {
        self.complete().seats[0].idle_s
    }
}

/// The idle time of two minutes along `path`, which is given the seconds since live.
fn idle_along(propelled: bool, path: impl Fn(f32) -> [f32; 3]) -> f64 {
    let mut run = coop(1).live();
    run.send(Input::Placed { seat: SEAT, position: path(0.0) }).unwrap();
    for second in 1..=120 {
        let position = path(second as f32);
        run.r(second.into()).send(Input::Moved { seat: SEAT, position, propelled }).unwrap();
    }
    run.idle()
}

#[test]
fn idle_time_is_what_each_stretch_has_beyond_its_free_part() {
    let mut run = coop(1).live();
    run.r(100.0).steer(127);
    run.r(145.0).steer(0);
    assert_eq!(run.r(200.0).idle(), 65.0);
}

#[test]
fn looking_firing_and_a_sticks_jitter_are_not_activity() {
    let mut run = coop(1).live();
    for second in 0..100i8 {
        let (movement, look) = ([second % 2 * 20 - 10, 0], [i16::from(second) * 300, 0]);
        let controls = Controls { movement, look, fire: second % 2 == 0, ..Controls::default() };
        run.r(second.into()).send(Input::Steer { seat: SEAT, controls }).unwrap();
    }
    assert_eq!(run.r(100.0).idle(), 55.0);
}

#[test]
fn a_held_key_is_active_only_when_it_goes_somewhere() {
    let circle = |t: f32| [[0.0, 0.0, 0.0], [12.0, 0.0, 12.0], [24.0, 0.0, 0.0], [12.0, 0.0, -12.0]][t as usize % 4];
    assert_eq!(idle_along(true, |_| [0.0; 3]), 75.0);
    assert_eq!(idle_along(true, circle), 75.0);
    assert_eq!(idle_along(true, |t| [t * 0.5, 0.0, 0.0]), 10.0);
}

#[test]
fn being_pushed_with_no_key_held_is_idle() {
    assert_eq!(idle_along(false, |t| [t * 5.0, 0.0, 0.0]), 75.0);
}

#[test]
fn a_respawn_moves_the_reference_point_and_is_no_activity() {
    let mut run = coop(1).live();
    let position = [500.0, 0.0, 0.0];
    run.r(40.0).send(Input::Placed { seat: SEAT, position }).unwrap();
    run.send(Input::Moved { seat: SEAT, position, propelled: true }).unwrap();
    assert_eq!(run.r(80.0).idle(), 35.0);
}

#[test]
fn a_drop_pauses_a_stretch_and_an_excuse_ends_it() {
    let mut run = coop(2).live();
    run.r(40.0).drop(0);
    run.r(70.0).connect(0).unwrap();
    run.r(100.0).send(Input::Excuse { seat: SEAT, excused: true }).unwrap();
    let seat = &run.r(300.0).complete().seats[0];
    assert_eq!((seat.idle_s, seat.connected_s), (25.0, 270.0));
}

#[test]
fn an_excused_seat_starts_a_new_stretch_when_it_plays_again() {
    let mut run = coop(1).live();
    run.r(40.0).send(Input::Excuse { seat: SEAT, excused: true }).unwrap();
    run.r(200.0).send(Input::Excuse { seat: SEAT, excused: false }).unwrap();
    assert_eq!(run.r(250.0).idle(), 5.0);
}

#[test]
fn being_held_between_rounds_pauses_a_stretch_whatever_is_pressed() {
    let mut run = coop(1).live();
    run.r(40.0).fail();
    run.r(45.0).steer(127);
    let seat = &run.r(68.0).complete().seats[0];
    assert_eq!((seat.idle_s, seat.connected_s), (68.0 - 5.0 - 45.0, 68.0));
}
