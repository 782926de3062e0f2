//! The reference room: crates, people who walk in circles, and a car for each player.

use runhost_sdk::prelude::*;

const RADIUS_M: f32 = 3.0;
/// Each walker is sent this far round its circle, this often.
const STEP_RADIANS: f32 = 0.75;
const STEP_SECONDS: f32 = 0.5;

#[derive(Default)]
struct Reference {
    /// Each with the middle of its circle.
    walkers: Vec<(Person, Vec3)>,
    step: Timer,
    angle: f32,
}

mission!(|_| Ok(Reference::default()));

impl Mission for Reference {
    fn round_start(&mut self, run: &mut Run) -> Result {
        for at in run.markers("crate")? {
            run.spawn_prop("crate", at)?;
        }
        for at in run.markers("walker")? {
            self.walkers.push((run.spawn_person("civilian", at)?, at.position));
        }
        self.step = Timer::after(0.0).then_every(STEP_SECONDS);
        Ok(())
    }

    fn spawned(&mut self, run: &mut Run, seat: Seat) -> Result {
        let Some((pawn, at)) = seat.pawn().and_then(|pawn| Some((pawn, pawn.pose()?))) else { return Ok(()) };
        pawn.take_wheel(run.spawn_car("car", at)?)
    }

    fn tick(&mut self, _: &mut Run) -> Result {
        if self.step.rings() {
            self.angle += STEP_RADIANS;
            let offset = vec3(self.angle.cos(), 0.0, self.angle.sin()) * (RADIUS_M + 1.0);
            for (walker, middle) in self.walkers.iter().filter(|(walker, _)| walker.is_alive()) {
                walker.go_to(*middle + offset)?;
            }
        }
        Ok(())
    }
}
