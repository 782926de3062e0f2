//! Laps through ordered gates. It shows cars, zone crossings, a marker for each seat, live placings and a
//! versus verdict.

use std::collections::BTreeMap;

use runhost_sdk::prelude::*;
use serde::Deserialize;

const SECONDS_ALLOWED_PER_LAP: f32 = 90.0;
/// How long the others have to finish once the winner has.
const SECONDS_TO_FINISH: f32 = 15.0;
/// Where a finisher sees its own car from.
const VICTORY_VIEW: Vec3 = vec3(7.0, 4.0, 7.0);

#[derive(Deserialize)]
struct Params {
    laps: usize,
}

struct Race {
    laps: usize,
    /// The first is the start and the finish.
    gates: Vec<Zone>,
    racers: BTreeMap<Seat, Racer>,
    finishers: Vec<Seat>,
    flag: Timer,
    placing: Timer,
}

struct Racer {
    car: Car,
    gates_passed: usize,
}

mission!(Race::new);

impl Race {
    fn new(run: &mut Run) -> Result<Self> {
        let Params { laps } = run.params()?;
        run.set_round_limit(laps as f32 * SECONDS_ALLOWED_PER_LAP, 0.0)?;
        let gates = (0..).map_while(|index| run.zone(&format!("gate-{index}")).ok()).collect();
        run.add(Flyover(3.5));
        run.show(Everyone).sky(Sky::at_hour(17.2))?;
        run.show(Everyone).music("driving")?;
        let (flag, placing) = (Timer::default(), Timer::after(0.0).then_every(0.5));
        Ok(Self { laps, gates, racers: BTreeMap::new(), finishers: Vec::new(), flag, placing })
    }

    fn gate(&self, passed: usize) -> &Zone {
        &self.gates[passed % self.gates.len()]
    }

    /// Tells a seat where to go next, or that it is home.
    fn guide(&mut self, run: &mut Run, seat: Seat, passed: usize) -> Result {
        let (hud, laps_done) = (run.hud(seat), passed / self.gates.len());
        run.set_seat_score(seat, "laps", laps_done as f64)?;
        if laps_done < self.laps {
            hud.objective("lap", format!("Lap {} of {}", laps_done + 1, self.laps))?;
            hud.marker("next", Verb::Reach, self.gate(passed + 1), "Next gate")?;
            return hud.marker("then", Verb::Reach, self.gate(passed + 2), "Then");
        }
        self.finishers.push(seat);
        run.set_seat_score(seat, "place", self.finishers.len() as f64)?;
        self.place_racers()?;
        run.set_seat_score(seat, "seconds", (f64::from(run.seconds()) * 100.0).round() / 100.0)?;
        run.hud(Everyone).notice(format!("{} finishes in place {}", seat.name(), self.finishers.len()))?;
        if self.finishers.len() == 1 {
            self.flag = Timer::after(SECONDS_TO_FINISH);
            run.hud(Everyone).clock("Race ends", SECONDS_TO_FINISH)?;
        }
        run.show(Everyone).effect(Effect::confetti(self.gate(0).pose.position + vec3(0.0, 6.0, 0.0)).size(10.0))?;
        run.show(seat).sound(if self.finishers.len() == 1 { "fanfare" } else { "success" })?;
        run.show(seat).camera(self.racers.get(&seat).map(|racer| Camera::following(racer.car, VICTORY_VIEW)))?;
        seat.excuse(true)?;
        hud.objective("lap", "Finished")?;
        hud.clear_marker("next")?;
        hud.clear_marker("then")
    }

    /// The finishers in their order, and then the others by how far they have got.
    fn place_racers(&self) -> Result {
        let to_next_gate = |racer: &Racer| racer.car.distance_to(self.gate(racer.gates_passed + 1).pose.position);
        let racing = self.racers.iter().filter(|(seat, _)| !self.finishers.contains(seat));
        let mut racing: Vec<_> = racing.map(|(seat, racer)| (seat, racer.gates_passed, to_next_gate(racer))).collect();
        racing.sort_by(|a, b| b.1.cmp(&a.1).then(a.2.total_cmp(&b.2)));
        let order = self.finishers.iter().chain(racing.into_iter().map(|(seat, ..)| seat));
        order.zip(1..).try_for_each(|(seat, place)| seat.set_place(place))
    }
}

impl Mission for Race {
    /// Wherever a pawn spawns, at the start or after a wreck, it gets a car.
    fn spawned(&mut self, run: &mut Run, seat: Seat) -> Result {
        let Some((pawn, at)) = seat.pawn().and_then(|pawn| Some((pawn, pawn.pose()?))) else { return Ok(()) };
        let mut gates_passed = 0;
        if let Some(wrecked) = self.racers.remove(&seat) {
            wrecked.car.remove()?;
            gates_passed = wrecked.gates_passed;
        }
        let car = run.spawn_car("racer", at)?;
        car.set_side(Side::Team(seat.team()))?;
        car.lock(true)?;
        run.show(Everyone).loop_effect(&format!("lights{}", seat.0), Effect::trail(car).size(0.12).color("#ff5040"))?;
        pawn.take_wheel(car)?;
        self.racers.insert(seat, Racer { car, gates_passed });
        if self.finishers.contains(&seat) { Ok(()) } else { self.guide(run, seat, gates_passed) }
    }

    fn tick(&mut self, run: &mut Run) -> Result {
        for crossing in run.crossings().into_iter().filter(|crossing| crossing.entered) {
            let Some(seat) = crossing.entity.seat().filter(|seat| !self.finishers.contains(seat)) else { continue };
            let Some(passed) = self.racers.get(&seat).map(|racer| racer.gates_passed + 1) else { continue };
            if crossing.zone == self.gate(passed).name {
                self.racers.entry(seat).and_modify(|racer| racer.gates_passed = passed);
                let is_lap = passed.is_multiple_of(self.gates.len());
                run.show(seat).sound(Sound::new(if is_lap { "go" } else { "beep" }).volume(0.6).caption(""))?;
                self.guide(run, seat, passed)?;
            }
        }
        for death in run.deaths() {
            if let Some((seat, racer)) = self.racers.iter().find(|(_, racer)| death.target == racer.car) {
                let [last, next] = [0, 1].map(|ahead| self.gate(racer.gates_passed + ahead).pose.position);
                seat.set_spawn(last.facing(next))?;
                seat.respawn_after(2.0)?;
                run.show(*seat).shake(0.8, 0.6)?;
            }
        }
        if self.placing.rings() { self.place_racers() } else { Ok(()) }
    }

    fn round_over(&mut self, run: &mut Run) -> Option<Verdict> {
        let all_home = !self.finishers.is_empty() && run.seats().iter().all(|seat| self.finishers.contains(seat));
        (all_home || self.flag.rings() || run.round_seconds_left() == Some(0.0)).then(|| self.standing(run))
    }

    fn game_over(&mut self, run: &mut Run) -> Option<Verdict> {
        Some(self.standing(run))
    }
}

impl Race {
    /// A winner who has left has forfeited, so the next finisher takes the race.
    fn standing(&self, run: &Run) -> Verdict {
        let winner = self.finishers.iter().map(|seat| seat.team()).find(|team| run.teams().contains(team));
        winner.map_or(Verdict::Failed("Nobody finished".to_owned()), Verdict::Won)
    }
}
