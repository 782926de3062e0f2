use super::host::run;

/// Counts the mission's time, which stands still between rounds and while nobody is connected.
/// The default one never rings.
///
/// # Example
///
/// ```no_run
/// # use runhost_sdk::prelude::*;
/// # fn example(run: &mut Run) -> Result {
/// // In `round_start`, and kept in the mission: a wave after 5 s, and then one in every 20.
/// let mut waves = Timer::after(5.0).then_every(20.0);
///
/// // In `tick`:
/// if waves.rings() {
///     let enemy = run.spawn_person("enemy", run.marker("gate")?)?;
///     enemy.set_side(Side::Hostile)?;
///     enemy.hunt()?;
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Timer {
    due: Option<u32>,
    period: Option<u32>,
}

impl Timer {
    /// It rings once.
    pub fn after(seconds: f32) -> Self {
        Self { due: Some(run::ticks().saturating_add(ticks_in(seconds))), period: None }
    }

    /// It rings again and again, first after `seconds`.
    pub fn every(seconds: f32) -> Self {
        Self::after(seconds).then_every(seconds)
    }

    /// Makes it ring again and again after the first time.
    pub fn then_every(self, seconds: f32) -> Self {
        Self { period: Some(ticks_in(seconds).max(1)), ..self }
    }

    /// True once each time that it comes due.
    pub fn rings(&mut self) -> bool {
        let Some(due) = self.due.filter(|&due| due <= run::ticks()) else { return false };
        self.due = self.period.map(|period| due.saturating_add(period));
        true
    }

    /// `None` if it won't ring again.
    pub fn seconds_left(&self) -> Option<f32> {
        self.due.map(|due| due.saturating_sub(run::ticks()) as f32 / 60.0)
    }
}

fn ticks_in(seconds: f32) -> u32 {
    (seconds * 60.0).round() as u32
}
