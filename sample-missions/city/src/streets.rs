//! Parked cars, passers-by and taxis, each replaced when it is lost.

use runhost_sdk::prelude::*;

const PASSERS_BY: usize = 8;
const TAXI_SPEED: f32 = 11.0;

#[derive(Default)]
pub struct Streets {
    /// Each with its parking place.
    cars: Vec<(Car, Pose)>,
    passers_by: Vec<Person>,
    /// Each driver, with the corner of the ring that it is heading for.
    drivers: Vec<(Person, usize)>,
    upkeep: Timer,
}

impl Mission for Streets {
    fn round_start(&mut self, run: &mut Run) -> Result {
        for at in run.markers("car")? {
            self.cars.push((run.spawn_car("car", at)?, at));
        }
        for at in run.markers("crate")? {
            run.spawn_prop("crate", at)?;
        }
        let ring = run.route("ring")?;
        for corner in [0, 2] {
            let at = ring[corner].facing(ring[corner + 1]);
            let (taxi, driver) = (run.spawn_car("taxi", at)?, run.spawn_person("civilian", at)?);
            driver.take_wheel(taxi)?;
            driver.drive_to(ring[corner + 1], TAXI_SPEED)?;
            self.drivers.push((driver, corner + 1));
            self.cars.push((taxi, at));
        }
        self.upkeep = Timer::after(0.0).then_every(10.0);
        Ok(())
    }

    fn tick(&mut self, run: &mut Run) -> Result {
        for hit in run.hits() {
            let victim = self.passers_by.iter().find(|person| hit.target == **person && person.is_alive());
            if let Some((victim, attacker)) = victim.zip(hit.by.filter(|attacker| attacker.is_alive())) {
                victim.flee(attacker, 40.0)?;
                run.show(Everyone).animate(*victim, "surrender")?;
            }
        }
        for person in run.finished_orders().into_iter().filter(|person| person.is_alive()) {
            let at_wheel = person.car().and_then(Car::driver) == Some(person);
            match self.drivers.iter_mut().find(|(driver, _)| *driver == person && at_wheel) {
                Some((_, corner)) => {
                    let ring = run.route("ring")?;
                    *corner = (*corner + 1) % ring.len();
                    person.drive_to(ring[*corner], TAXI_SPEED)?;
                }
                None => person.go_to(any_corner(run)?)?,
            }
        }
        if self.upkeep.rings() { self.replace_the_lost(run) } else { Ok(()) }
    }
}

impl Streets {
    fn replace_the_lost(&mut self, run: &mut Run) -> Result {
        for (car, at) in self.cars.iter_mut().filter(|(car, _)| !car.is_alive()) {
            car.remove()?;
            *car = run.spawn_car("car", *at)?;
        }
        self.passers_by.retain(|person| person.is_alive());
        while self.passers_by.len() < PASSERS_BY {
            let at = any_corner(run)?;
            let person = run.spawn_person("civilian", at)?;
            person.go_to(any_corner(run)?)?;
            self.passers_by.push(person);
        }
        Ok(())
    }
}

fn any_corner(run: &mut Run) -> Result<Pose> {
    let corners = run.markers("corner")?;
    Ok(*run.pick(&corners).unwrap_or(&corners[0]))
}
