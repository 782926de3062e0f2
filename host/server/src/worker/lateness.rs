//! How late a lane serves its rooms, on average over about the last second.

use runhost_protocol::Millis;

/// One pass counts as no later than this, so that a single stall soon fades from the average.
pub(super) const MOST_LATENESS: Millis = Millis(250);

pub(super) struct Lateness {
    pass: Pass,
    average_ms: f64,
    measured_at: Millis,
    metric: metrics::Histogram,
}

/// The turns since the lane last slept.
#[derive(Default)]
struct Pass {
    turns: u64,
    total: Millis,
    worst: Millis,
    worst_without_patience: Millis,
}

impl Lateness {
    pub fn new(now: Millis, metric: metrics::Histogram) -> Self {
        Self { pass: Pass::default(), average_ms: 0.0, measured_at: now, metric }
    }

    pub fn count_turn(&mut self, late: Millis, patience: Millis) {
        let pass = &mut self.pass;
        pass.turns += 1;
        pass.total += late.min(MOST_LATENESS);
        pass.worst = pass.worst.max(late);
        if patience == Millis::ZERO {
            pass.worst_without_patience = pass.worst_without_patience.max(late);
        }
    }

    /// Gives the average. A few rooms that let the others go first are no sign of a full lane, but many late ones are.
    pub fn end_pass(&mut self, now: Millis) -> Millis {
        let pass = std::mem::take(&mut self.pass);
        if pass.turns > 0 {
            self.metric.record(pass.worst.as_secs_f64());
        }
        let late = pass.worst_without_patience.min(MOST_LATENESS).0.max(pass.total.0 / pass.turns.max(1));
        let weight = now.since(std::mem::replace(&mut self.measured_at, now)).as_secs_f64().min(0.1);
        self.average_ms += (late as f64 - self.average_ms) * weight;
        Millis(self.average_ms as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After ten seconds of passes with these turns, each a lateness and a patience.
    fn settled(turns: &[(u64, u64)]) -> u64 {
        let mut lateness = Lateness::new(Millis::ZERO, metrics::Histogram::noop());
        let pass = |number: u64| {
            turns.iter().for_each(|&(late, patience)| lateness.count_turn(Millis(late), Millis(patience)));
            lateness.end_pass(Millis(number * 100)).0
        };
        (1..=100).map(pass).max().unwrap()
    }

    #[test]
    fn a_lane_is_as_late_as_its_latest_light_room_or_as_all_its_rooms_on_average() {
        let among_punctual_ones = |room| settled(&[[(0, 0); 9].as_slice(), &[room]].concat());
        assert_eq!([(200, 0), (200, 50), (9000, 0)].map(among_punctual_ones), [199, 19, 249]);
        assert_eq!(settled(&[(200, 50); 10]), 199);
    }
}
