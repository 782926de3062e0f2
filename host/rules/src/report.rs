//! When a result is sent to the platform, and when to stop.

use runhost_protocol::{Millis, bounds};

const FIRST_WAIT: Millis = Millis::from_secs(1);

/// What came of one send.
#[derive(Clone, Copy, Debug)]
pub enum ReportAnswer {
    Status(u16),
    /// No connection, or a time-out.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportStep {
    Taken,
    Refused,
    SendAgainAt(Millis),
    GiveUpAt(Millis),
}

/// What follows the answer to send number `sends`. Times count from the result.
pub fn next_report_step(answer: ReportAnswer, sends: u32, now: Millis, report_for: Millis) -> ReportStep {
    match answer {
        ReportAnswer::Status(200..=299) => ReportStep::Taken,
        ReportAnswer::Status(400..=499) => ReportStep::Refused,
        ReportAnswer::Status(_) | ReportAnswer::Nothing => {
            let next = now + bounds::REPORT_PAUSE.min(Millis(FIRST_WAIT.0 << sends.saturating_sub(1).min(16)));
            if next < report_for { ReportStep::SendAgainAt(next) } else { ReportStep::GiveUpAt(report_for) }
        }
    }
}
