//! How long each part of a run lasts: defaults, overrides and their bounds.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::Millis;

macro_rules! timing {
    ($($(#[$doc:meta])* $field:ident, $wire:ident, $name:literal: $default:literal in $min:tt..=$max:tt;)*) => {
        /// The timing of one run, with every override applied.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub struct Timing {
            $($(#[$doc])* pub $field: Millis,)*
            /// The distance that counts as going somewhere.
            pub afk_progress_m: f32,
        }

        /// A timing in seconds. In a manifest or a request, what is left out is not changed.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
        #[ts(optional_fields)]
        #[serde(rename_all = "camelCase", default)]
        pub struct TimingOverrides {
            $(
                $(#[$doc])*
                #[serde(skip_serializing_if = "Option::is_none")]
                #[schema(minimum = $min, maximum = $max)]
                pub $wire: Option<f64>,
            )*
            /// The distance that counts as going somewhere, in metres.
            #[serde(skip_serializing_if = "Option::is_none")]
            #[schema(minimum = 1, maximum = 1000)]
            pub afk_progress_m: Option<f64>,
        }

        impl Default for Timing {
            fn default() -> Self {
                Self { $($field: Millis::from_secs($default),)* afk_progress_m: 25.0 }
            }
        }

        impl TimingOverrides {
            /// The keys, as people write them.
            pub const NAMES: &[&str] = &[$($name,)* "afkProgressM"];
        }

        impl Timing {
            pub fn in_seconds(&self) -> TimingOverrides {
                // By way of its shortest digits, so that 2.3 doesn't come back as 2.299999952316284.
                let afk_progress_m = self.afk_progress_m.to_string().parse().ok();
                TimingOverrides { $($wire: Some(self.$field.as_secs_f64()),)* afk_progress_m }
            }

            /// Applies `overrides`, or lists those that are out of bounds.
            pub fn with(mut self, overrides: &TimingOverrides) -> Result<Self, Vec<String>> {
                let mut problems = Vec::new();
                let mut checked = |name: &str, value: Option<f64>, min: f64, max: f64| {
                    let value = value?;
                    if !(min..=max).contains(&value) {
                        problems.push(format!("timing.{name} is {value}; it must be from {min} to {max}"));
                    }
                    Some(value)
                };
                $(if let Some(seconds) = checked($name, overrides.$wire, $min, $max) {
                    self.$field = Millis::from_secs_f64(seconds);
                })*
                if let Some(metres) = checked("afkProgressM", overrides.afk_progress_m, 1.0, 1000.0) {
                    self.afk_progress_m = metres as f32;
                }
                if problems.is_empty() { Ok(self) } else { Err(problems) }
            }
        }
    };
}

timing! {
    /// The wait for the rest of the roster, from the first arrival.
    gather, gather_s, "gatherS": 30 in 0.0..=3600.0;
    /// How long inputs are held before a round goes live.
    countdown, countdown_s, "countdownS": 5 in 0.0..=600.0;
    /// A dropped seat's time to come back, and an added seat's time to come.
    grace, grace_s, "graceS": 60 in 0.0..=3600.0;
    /// The part of each inactive stretch that is free.
    afk, afk_s, "afkS": 45 in 0.0..=3600.0;
    /// The pause between a round's end and the next round's lock.
    round_end, round_end_s, "roundEndS": 3 in 0.0..=600.0;
    /// The longest a run stays live.
    max_run, max_run_s, "maxRunS": 3600 in 0.1..=86400.0;
    /// How long the report is retried.
    report_for, report_for_s, "reportForS": 300 in 0.1..=3600.0;
    /// How long the room stays after the result.
    close_after, close_after_s, "closeAfterS": 20 in 0.0..=3600.0;
    /// How long a ready room waits for its first player.
    no_show, no_show_s, "noShowS": 120 in 0.1..=3600.0;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overrides_apply_to_the_millisecond() {
        let overrides = TimingOverrides { grace_s: Some(1.001), ..Default::default() };
        let timing = Timing::default().with(&overrides).unwrap();
        assert_eq!((timing.grace, timing.gather), (Millis(1001), Millis(30_000)));
    }

    #[test]
    fn every_override_out_of_bounds_is_named() {
        let overrides = TimingOverrides { grace_s: Some(-1.0), afk_s: Some(f64::NAN), ..Default::default() };
        assert_eq!(
            Timing::default().with(&overrides).unwrap_err(),
            ["timing.graceS is -1; it must be from 0 to 3600", "timing.afkS is NaN; it must be from 0 to 3600"]
        );
    }
}
