//! Day and night. Clients fade from each hour to the next, so it takes one call an hour.

use runhost_sdk::prelude::*;

const FIRST_HOUR: u32 = 11;
const HOUR_BY_DAY_S: f32 = 40.0;
const HOUR_BY_NIGHT_S: f32 = 10.0;

#[derive(Default)]
pub struct Days {
    hours_passed: u32,
    next_hour: Timer,
}

impl Mission for Days {
    fn round_start(&mut self, run: &mut Run) -> Result {
        self.next_hour = Timer::after(HOUR_BY_DAY_S);
        run.show(Everyone).music(Sound::new("calm").volume(0.7))?;
        run.show(Everyone).sky(Sky::at_hour(FIRST_HOUR as f32))
    }

    fn tick(&mut self, run: &mut Run) -> Result {
        if !self.next_hour.rings() {
            return Ok(());
        }
        self.hours_passed += 1;
        let hour = (FIRST_HOUR + self.hours_passed) % 24;
        let seconds = if (6..=19).contains(&hour) { HOUR_BY_DAY_S } else { HOUR_BY_NIGHT_S };
        self.next_hour = Timer::after(seconds);
        run.show(Everyone).sky(Sky::at_hour(hour as f32).fade(seconds))
    }
}
