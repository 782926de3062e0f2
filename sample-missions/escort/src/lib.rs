//! Drive a witness across town. It shows checkpoints and retries, sabotage, cars, orders, a gate, and a HUD
//! that tells each player its own next step.

use runhost_sdk::Anchor;
use runhost_sdk::prelude::*;

/// Where each leg ends. The map has `start-N`, `ambush-N` and `stop-N` for each.
const STOPS: [&str; 3] = ["the roadblock", "the square", "the safehouse"];
/// The leg that starts at the closed gate, and the one with a car chase.
const GATE_LEG: usize = 1;
const CHASE_LEG: usize = 2;
/// How long the crew is pinned down: while the gate sinks, and at the square.
const GATE_SECONDS: f32 = 30.0;
const SQUARE_SECONDS: f32 = 45.0;
/// How long the driver is told to wait for the rest of the crew.
const BOARDING_SECONDS: f32 = 25.0;
/// Below this the van smokes.
const BATTERED_HEALTH: f32 = 600.0;

mission!(|run| {
    run.add(FailWhenAllDown);
    run.add(CountKills { kinds: &["enemy"] });
    run.show(Everyone).sky(Sky::at_hour(8.5).fog(260.0, None))?;
    Ok(Escort { attempt: None })
});

struct Escort {
    attempt: Option<Attempt>,
}

/// All that a retry starts afresh.
struct Attempt {
    leg: usize,
    witness: Person,
    van: Car,
    /// Opens the gate, while that is shut.
    switch: Option<Prop>,
    /// When the witness got into the van.
    boarded_at: Option<f32>,
    /// While this runs, the crew has to stay and fight.
    siege: Timer,
    next_wave: Timer,
    briefing: Timer,
}

impl Mission for Escort {
    fn round_start(&mut self, run: &mut Run) -> Result {
        let leg = run.checkpoint()?.unwrap_or(0);
        self.attempt = Some(Attempt::new(run, leg)?);
        Ok(())
    }

    fn tick(&mut self, run: &mut Run) -> Result {
        self.attempt.as_mut().map_or(Ok(()), |attempt| attempt.tick(run))
    }
}

impl Attempt {
    fn new(run: &mut Run, leg: usize) -> Result<Self> {
        let start = run.marker(&format!("start-{leg}"))?;
        let van = run.spawn_car("van", start)?;
        let witness = run.spawn_person("witness", start.moved(3.0, 0.0))?;
        witness.set_side(Side::Team(Team(0)))?;
        witness.set_label("Witness")?;
        run.show(Everyone).outline(witness, "#f5d90a")?;
        run.show(Everyone).animate(witness, Animation::looped("wave"))?;
        if leg > 0 {
            for (place, seat) in run.seats().into_iter().enumerate() {
                seat.set_spawn(start.moved(place as f32 * 1.5 - 2.0, -6.0))?;
            }
        }
        let briefing = Timer::after(0.0).then_every(0.25);
        let [siege, next_wave] = [Timer::default(); 2];
        let mut attempt = Self { leg, witness, van, switch: None, boarded_at: None, siege, next_wave, briefing };
        attempt.begin_leg(run)?;
        Ok(attempt)
    }

    fn begin_leg(&mut self, run: &mut Run) -> Result {
        run.hud(Everyone).objective("leg", format!("Get the witness to {}", STOPS[self.leg]))?;
        run.show(Everyone).music("calm")?;
        for post in run.markers(&format!("ambush-{}", self.leg))? {
            enemy(run, post)?.guard(post, 24.0)?;
        }
        if self.leg == GATE_LEG {
            let switch = run.spawn_prop("switch", run.marker("switch")?)?;
            switch.set_usable("Open the gate")?;
            self.switch = Some(switch);
        }
        if self.leg == CHASE_LEG {
            self.begin_siege(run, "The safehouse is ready in", SQUARE_SECONDS)?;
        }
        Ok(())
    }

    fn begin_siege(&mut self, run: &mut Run, label: &str, seconds: f32) -> Result {
        (self.siege, self.next_wave) = (Timer::after(seconds), Timer::after(1.0).then_every(7.0));
        run.show(Everyone).music("tense")?;
        run.hud(Everyone).clock(label, seconds)
    }

    fn send_wave(&self, run: &mut Run) -> Result {
        let entries = run.markers(&format!("siege-{}", self.leg))?;
        for _ in 0..=run.players().len() {
            let Some(&entry) = run.pick(&entries) else { break };
            enemy(run, entry)?.hunt()?;
        }
        Ok(())
    }

    fn end_siege(&mut self, run: &mut Run) -> Result {
        self.next_wave = Timer::default();
        self.boarded_at = None;
        run.show(Everyone).stop_sound("gate")?;
        run.hud(Everyone).clear_clock()?;
        run.hud(Everyone).notice("Go!")?;
        run.show(Everyone).music("driving")?;
        if self.leg == CHASE_LEG {
            let at = run.marker("chaser")?;
            let (car, driver) = (run.spawn_car("chaser", at)?, enemy(run, at)?);
            driver.take_wheel(car)?;
            driver.attack(self.witness)?;
            run.show(Everyone).sound(Sound::new("horn").at(car).reach(150.0).caption("A car gives chase"))?;
        }
        Ok(())
    }

    fn tick(&mut self, run: &mut Run) -> Result {
        if let Some(death) = run.death_of(self.witness) {
            run.blame(death.seat);
            return run.fail("The witness is dead");
        }
        if !self.van.is_alive() {
            return run.fail("The van is wrecked");
        }
        if let Some(switch) = self.switch.take_if(|switch| run.used(*switch).is_some()) {
            switch.set_usable(None)?;
            run.part("gate").slide_to(vec3(0.0, -3.6, 0.0), GATE_SECONDS)?;
            run.show(Everyone).effect(Effect::sparks(switch))?;
            run.show(Everyone)
                .loop_sound("gate", Sound::new("drill").at(switch).pitch(0.4).caption("The gate grinds"))?;
            self.begin_siege(run, "The gate is open in", GATE_SECONDS)?;
        }
        if self.next_wave.rings() {
            self.send_wave(run)?;
        }
        if self.siege.rings() {
            self.end_siege(run)?;
        }
        let stop = run.zone(&format!("stop-{}", self.leg))?;
        if stop.contains(self.witness) {
            return self.finish_leg(run);
        }
        if self.briefing.rings() {
            self.direct_witness(run)?;
            self.show_damage(run)?;
            run.seats().into_iter().try_for_each(|seat| self.brief(run, seat, &stop))?;
        }
        Ok(())
    }

    fn finish_leg(&mut self, run: &mut Run) -> Result {
        self.leg += 1;
        run.set_score("legs", self.leg as f64)?;
        if self.leg == STOPS.len() {
            return run.complete();
        }
        run.save_checkpoint(&self.leg)?;
        run.hud(Everyone).notice("Checkpoint")?;
        run.show(Everyone).sound("success")?;
        self.van.heal(400.0)?;
        run.players().iter().try_for_each(|pawn| pawn.heal(50.0))?;
        self.begin_leg(run)
    }

    /// The witness gets in once there is a driver, and then stays where it is safe.
    fn direct_witness(&mut self, run: &mut Run) -> Result {
        if self.witness.car() == Some(self.van) {
            self.boarded_at = self.boarded_at.or(Some(run.seconds()));
        } else if self.van.driver().is_some() {
            run.show(Everyone).stop_animation(self.witness)?;
            self.witness.get_in(self.van, false)?;
        }
        Ok(())
    }

    fn show_damage(&self, run: &Run) -> Result {
        if self.van.health().is_some_and(|health| health < BATTERED_HEALTH) {
            run.show(Everyone).loop_effect("van", Effect::smoke(self.van).color("#3a3a3a"))
        } else {
            run.show(Everyone).stop_effect("van")
        }
    }

    /// Shows one seat the one thing that it should do now.
    fn brief(&self, run: &mut Run, seat: Seat, stop: &Zone) -> Result {
        let (hud, Some(pawn)) = (run.hud(seat), seat.pawn()) else { return Ok(()) };
        let is_aboard = |pawn: &Person| pawn.car() == Some(self.van);
        let has_driver = self.van.driver().is_some();
        // Riding along is a job too.
        seat.excuse(is_aboard(&pawn) && has_driver && self.van.driver() != Some(pawn))?;

        let crew_is_ready = self.boarded_at.is_some_and(|boarded_at| {
            run.players().iter().all(is_aboard) || run.seconds() - boarded_at > BOARDING_SECONDS
        });
        if let Some(switch) = self.switch {
            hud.objective("step", "Open the gate")?;
            hud.marker("step", Verb::Use, switch, "Gate switch")
        } else if self.siege.seconds_left().is_some() {
            hud.objective("step", "Defend the van")?;
            hud.marker(
                "step",
                Verb::Hold,
                Anchor::around(self.van.position().unwrap_or(stop.pose.position), 9.0),
                "Van",
            )
        } else if !is_aboard(&pawn) {
            hud.objective("step", "Get in the van")?;
            hud.marker("step", Verb::Enter, self.van, "Van")
        } else if !has_driver {
            hud.objective("step", "Get out and take the wheel")?;
            hud.marker("step", Verb::Use, self.van, "The wheel")
        } else if crew_is_ready {
            let is_driving = self.van.driver() == Some(pawn);
            hud.objective("step", if is_driving { "Drive" } else { "Ride along, and shoot whoever attacks" })?;
            hud.marker("step", Verb::Reach, stop, STOPS[self.leg])
        } else {
            hud.objective("step", "Wait for everyone to get in")?;
            hud.clear_marker("step")
        }
    }
}

fn enemy(run: &mut Run, at: Pose) -> Result<Person> {
    let enemy = run.spawn_person("enemy", at)?;
    enemy.set_side(Side::Hostile)?;
    Ok(enemy)
}
