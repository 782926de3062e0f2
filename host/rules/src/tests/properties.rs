use proptest::prelude::*;

use super::*;

fn inputs() -> impl Strategy<Value = Input> {
    let seat = || (0u32..6).prop_map(SeatIndex);
    let verdicts = vec![Verdict::Failed("x".into()), Verdict::Draw, Verdict::Next, Verdict::Won(TeamIndex(0))];
    prop_oneof![
        6 => (seat(), any::<bool>()).prop_map(|(seat, loads)| Input::Connect { seat, loads }),
        2 => seat().prop_map(Input::Drop),
        1 => seat().prop_map(Input::Leave),
        1 => seat().prop_map(Input::Loaded),
        1 => Just(Input::MapSwitched),
        2 => (seat(), any::<i8>()).prop_map(|(seat, forward)| {
            Input::Steer { seat, controls: Controls { movement: [0, forward], ..Controls::default() } }
        }),
        4 => (seat(), 0u32..2).prop_map(|(seat, target)| Input::Vote { seat, target: SeatIndex(target), yes: true }),
        1 => (seat(), any::<bool>()).prop_map(|(seat, excused)| Input::Excuse { seat, excused }),
        2 => (0u32..9, 0u32..3).prop_map(|(n, team)| Input::AddSeat(SeatSpec::new(format!("p{n}"), TeamIndex(team)))),
        2 => prop::sample::select(verdicts).prop_map(Input::RoundOver),
    ]
}

/// Inputs, each after a wait. Round waits make inputs fall on deadlines.
fn scripts() -> impl Strategy<Value = Vec<(u64, Input)>> {
    let wait = prop_oneof![3 => Just(0), 3 => 0u64..9000, 1 => prop::sample::select(vec![3000, 5000, 30_000, 60_000])];
    prop::collection::vec((wait, inputs()), 0..80)
}

/// Plays the script to the end, also polling every `poll_ms`.
fn play(is_versus: bool, script: &[(u64, Input)], poll_ms: u64) -> Fixture {
    let mut run = if is_versus { versus(&[0, 0, 0, 1]) } else { coop(3) };
    let mut gone = Vec::new();
    for (wait, input) in script {
        let at = run.now + Millis(*wait);
        while run.now + Millis(poll_ms) < at {
            let _ = run.go_to(run.now + Millis(poll_ms)).send(Input::Timeout);
        }
        let _ = run.go_to(at).send(input.clone());
        assert!(gone.iter().all(|&seat| run.state(seat) == SeatState::Gone), "gone is for good");
        gone = (0..run.rules.seats().len()).filter(|&seat| run.state(seat) == SeatState::Gone).collect();
    }
    run.go_to(run.now + Millis::from_secs(4000));
    run
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: prop::test_runner::RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn a_run_always_ends_once_with_times_that_fit_inside_each_other(is_versus: bool, script in scripts()) {
        let run = play(is_versus, &script, u64::MAX);
        let Some(result) = run.rules.result() else {
            assert_eq!(run.times(Event::Closed), [120.0]);
            return Ok(());
        };
        assert_eq!(run.times(Event::Ended).len(), 1);
        for seat in &result.seats {
            let [idle, connected, from, to] =
                [seat.idle_s, seat.connected_s, seat.joined_s.unwrap_or(0.0), seat.left_s.unwrap_or(result.duration_s)]
                    .map(Millis::from_secs_f64);
            assert!(idle <= connected && from <= to && connected <= to.since(from), "{seat:?}");
        }
    }

    #[test]
    fn polling_at_other_times_never_changes_the_result(is_versus: bool, script in scripts(), poll_ms in 300u64..7000) {
        let (plain, polled) = (play(is_versus, &script, u64::MAX), play(is_versus, &script, poll_ms));
        assert_eq!(plain.rules.result(), polled.rules.result());
        assert_eq!(plain.events, polled.events);
    }

    #[test]
    fn no_seat_spawns_twice_in_a_round(is_versus: bool, script in scripts()) {
        let mut spawned = Vec::new();
        for (_, event) in play(is_versus, &script, u64::MAX).events {
            match event {
                Event::Gate(Gate::Lock) => spawned.clear(),
                Event::Spawn(seat) if spawned.contains(&seat) => panic!("seat {seat} spawned twice"),
                Event::Spawn(seat) => spawned.push(seat),
                _ => {}
            }
        }
    }
}
