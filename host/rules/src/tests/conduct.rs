use super::*;

impl Fixture {
    fn hit(&mut self, by: u32, target: u32, damage: f32, full_health: f32, killed: bool) {
        let (by, target) = (SeatIndex(by), SeatIndex(target));
        let teams = [by, target].map(|seat| self.rules.seats()[seat.index()].spec.team);
        self.send(Input::TeamHit(TeamHit { by, target, teams, damage, full_health, killed })).unwrap();
    }
}

#[test]
fn team_damage_adds_up_and_its_worst_share_can_pass_one() {
    let mut run = coop(3).live();
    run.hit(0, 1, 60.0, 100.0, false);
    run.hit(0, 1, 100.0, 100.0, true);
    run.hit(0, 2, 150.0, 200.0, false);
    let seat = &run.complete().seats[0];
    assert_eq!((seat.team_damage, seat.worst_team_damage_share, seat.team_kills), (310.0, 1.6, 1));
}

#[test]
fn damage_to_oneself_to_another_team_or_between_rounds_is_no_team_damage() {
    let mut run = versus(&[0, 0, 1]).live();
    run.hit(0, 0, 10.0, 100.0, true);
    run.hit(0, 2, 10.0, 100.0, true);
    run.end_round(Verdict::Draw);
    run.hit(0, 1, 10.0, 100.0, true);
    let seat = &run.r(20.0).complete().seats[0];
    assert_eq!((seat.team_damage, seat.team_kills), (0.0, 0));
}

#[test]
fn sabotage_counts_failed_attempts_of_a_blamed_seat_that_dealt_a_hit() {
    let mut run = coop(3).live();
    run.blamed = [0, 0, 2, 99].map(SeatIndex).to_vec();
    for second in [10.0, 30.0] {
        run.r(second).send(Input::HitMissionPerson(SeatIndex(0))).unwrap();
        run.send(Input::HitMissionPerson(SeatIndex(1))).unwrap();
        run.fail();
    }
    run.r(50.0).send(Input::HitMissionPerson(SeatIndex(0))).unwrap();
    let result = run.complete();
    assert_eq!(result.seats.iter().map(|seat| seat.sabotage).collect::<Vec<_>>(), [2, 0, 0]);
}

#[test]
fn a_vote_passes_with_a_majority_and_counts_the_yes_votes_from_outside_the_party() {
    let mut setup = setup(Mode::Coop, &[0; 4]);
    setup.roster[..2].iter_mut().for_each(|seat| seat.party = Some("p".into()));
    let mut run = Fixture::new(setup).live();
    run.r(90.0).vote(1, 0, true).unwrap();
    assert_eq!(run.state(0), SeatState::Present);
    run.vote(2, 0, true).unwrap();
    assert_eq!(run.times(Event::Evict(SeatIndex(0), CloseCode::SeatGone)), [95.0]);
    let seat = &run.r(100.0).complete().seats[0];
    assert_eq!((seat.voted_out, seat.left_s, seat.outside_yes_votes), (true, Some(90.0), 1));
}

#[test]
fn a_seat_with_no_party_is_a_party_of_one() {
    let mut run = coop(3).live();
    run.vote(1, 0, true).unwrap();
    run.vote(2, 0, true).unwrap();
    assert_eq!(run.complete().seats[0].outside_yes_votes, 2);
}

#[test]
fn one_yes_never_passes_and_its_opener_waits_a_minute_after_it_lapses() {
    let mut run = coop(2).live();
    run.vote(1, 0, true).unwrap();
    run.vote(1, 0, true).unwrap();
    assert_eq!(run.r(89.999).vote(1, 0, true), Err(Refusal::VoteCooldown));
    assert_eq!(run.r(90.0).vote(1, 0, true), Ok(()));
    assert_eq!(run.state(0), SeatState::Present);
}

#[test]
fn a_vote_lapses_before_a_yes_in_the_same_millisecond() {
    let mut run = coop(3).live();
    run.vote(1, 0, true).unwrap();
    run.r(30.0).vote(2, 0, true).unwrap();
    assert_eq!(run.rules.open_vote(TeamIndex(0)).unwrap().yes, [SeatIndex(2)]);
}

#[test]
fn a_vote_is_refused_unless_a_present_player_casts_it_about_a_teammate_while_live() {
    let mut setup = setup(Mode::Versus, &[0, 0, 0, 0, 1]);
    setup.roster[3].bot = true;
    let mut run = Fixture::new(setup);
    run.connect(0).unwrap();
    assert_eq!(run.vote(0, 1, true), Err(Refusal::NotLive));
    let mut run = run.live();
    assert_eq!([0, 4, 9].map(|target| run.vote(0, target, true)), [Err(Refusal::BadTarget); 3]);
    assert_eq!(run.vote(3, 0, true), Err(Refusal::NotPresent));
    assert_eq!(run.vote(0, 1, false), Err(Refusal::NoVote));
    run.vote(0, 1, true).unwrap();
    assert_eq!(run.vote(2, 0, true), Err(Refusal::VoteOpen));
    run.drop(2);
    assert_eq!(run.vote(2, 1, true), Err(Refusal::NotPresent));
}

#[test]
fn neither_dropping_nor_leaving_escapes_a_vote() {
    for escape in [Fixture::drop, Fixture::leave] {
        let mut run = coop(3).live();
        run.vote(1, 0, true).unwrap();
        escape(run.r(5.0), 0);
        run.r(9.0).vote(2, 0, true).unwrap();
        assert_eq!(run.connect(0), Err(Refusal::SeatGone));
        let seat = &run.complete().seats[0];
        assert_eq!((seat.voted_out, seat.left_s), (true, Some(5.0)));
    }
}

#[test]
fn half_is_not_enough_until_an_opponent_drops() {
    let mut run = coop(5).live();
    run.vote(1, 0, true).unwrap();
    run.vote(2, 0, true).unwrap();
    run.vote(3, 0, false).unwrap();
    assert_eq!(run.state(0), SeatState::Present);
    run.drop(3);
    assert_eq!(run.state(0), SeatState::Gone);
}
