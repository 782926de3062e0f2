//! Why a mission stopped, in words for its author.

use runhost_model::Limits;
use wasmtime::{Trap, WasmBacktrace};

use crate::code::BACKTRACE_FRAMES;
use crate::memory::{HostIsShort, OverLimit};

/// Frames of the panic machinery, which say nothing about the mission.
const NOISE: &[&str] =
    &["core::panic", "std::panic", "std::sys::", "std::rt::", "std::process::abort", "__rust", "rust_"];

const OUT_OF_FUEL: &str = "the mission ran out of fuel";
const RECURSION: &str = "endless recursion: functions called each other until the stack was full";
/// How the TypeScript SDK starts a note of the loop that it is in.
const ONLY_A_PLACE: &str = "last seen ";
/// A function that is this often among the last frames has called itself.
const REPEATS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("{OUT_OF_FUEL} in `{method}`: {how}{place}")]
    OutOfFuel { method: String, how: String, place: String },
    #[error("the mission's memory went over the limit of {limit} bytes in `{method}`{place}")]
    OutOfMemory { method: String, limit: u64, place: String },
    #[error("the mission failed in `{method}`: {why}{backtrace}")]
    Trapped { method: String, why: String, backtrace: String },
    /// Not the mission's doing.
    #[error("the host ran out of memory for the mission")]
    Host,
    /// In a replay: the cause that the journal gives.
    #[error("{0}")]
    Recorded(String),
    #[error("the mission is not running")]
    NotRunning,
}

/// How a mission's language writes the names of its methods.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    SnakeCase,
    CamelCase,
}

pub(crate) struct Circumstances {
    /// The SDKs' name for what was called, in snake case.
    pub method: &'static str,
    pub spelling: Spelling,
    /// What the mission said in this call: why it traps, or which loops it is in.
    pub explanation: Option<String>,
    /// The fuel that it had when the tick began.
    pub fuel: u64,
    pub limits: Limits,
}

impl Fault {
    /// For a journal of simulation 1, which has only the words.
    pub fn is_out_of_fuel(cause: &str) -> bool {
        cause.starts_with(OUT_OF_FUEL)
    }

    pub(crate) fn new(error: &wasmtime::Error, facts: Circumstances) -> Self {
        let frames = error.downcast_ref::<WasmBacktrace>().map_or(&[][..], WasmBacktrace::frames);
        let mut names: Vec<String> = frames.iter().filter_map(frame_name).collect();
        names.retain(|name| !NOISE.iter().any(|noise| name.starts_with(noise)));
        names.dedup();
        let backtrace: String = names.iter().take(12).map(|name| format!("\n    in {name}")).collect();
        let place = facts.explanation.iter().map(|loops| format!("\n    {loops}")).collect::<String>() + &backtrace;
        let method = facts.method_given(&names);
        if let Some(OverLimit(limit)) = error.downcast_ref() {
            Self::OutOfMemory { method, limit: *limit, place }
        } else if error.is::<HostIsShort>() || is_from_the_system(error) {
            Self::Host
        } else if error.downcast_ref() == Some(&Trap::OutOfFuel) {
            Self::OutOfFuel { method, how: facts.spending(), place }
        } else if is_recursion(error, frames) {
            Self::Trapped { method, why: RECURSION.to_owned(), backtrace: place }
        } else if let Some(why) = facts.explanation.filter(|words| !words.starts_with(ONLY_A_PLACE)) {
            Self::Trapped { method, why, backtrace }
        } else {
            Self::Trapped { method, why: error.root_cause().to_string(), backtrace: place }
        }
    }
}

impl Circumstances {
    /// One call of the host's is both `tick` and `round_over`, and only the frames tell them apart.
    fn method_given(&self, frames: &[String]) -> String {
        let is_in_round_over = frames.iter().any(|name| name.ends_with("::round_over"))
            || self.explanation.as_ref().is_some_and(|words| words.contains("\n    in roundOver"));
        let method = if self.method == "tick" && is_in_round_over { "round_over" } else { self.method };
        match method.split_once('_').filter(|_| self.spelling == Spelling::CamelCase) {
            Some((first, second)) => format!("{first}{}{}", second[..1].to_uppercase(), &second[1..]),
            None => method.to_owned(),
        }
    }

    fn spending(&self) -> String {
        let Self { fuel, limits: Limits { fuel_bucket, fuel_per_tick, .. }, .. } = self;
        if self.method == "start" || *fuel > fuel_bucket / 2 {
            format!("it spent all its {fuel} at once, as an endless loop does")
        } else {
            format!(
                "tick after tick it spent more than the {fuel_per_tick} that each brings; do less in one, or less often"
            )
        }
    }
}

/// Whether another engine or machine might have gone on.
pub(crate) fn depends_on_the_engine(fault: &Fault, error: &wasmtime::Error) -> bool {
    matches!(fault, Fault::OutOfFuel { .. } | Fault::Host) || error.downcast_ref() == Some(&Trap::StackOverflow)
}

/// Compilers keep a second stack in the mission's memory, and running off its end is an access out of bounds.
fn is_recursion(error: &wasmtime::Error, frames: &[wasmtime::FrameInfo]) -> bool {
    let count_of = |function| frames.iter().filter(|frame| frame.func_index() == function).count();
    let repeats =
        frames.len() >= BACKTRACE_FRAMES && frames.iter().any(|frame| count_of(frame.func_index()) >= REPEATS);
    match error.downcast_ref() {
        Some(Trap::StackOverflow) => true,
        Some(Trap::MemoryOutOfBounds) => repeats,
        _ => false,
    }
}

/// As when no memory can be mapped for a new instance. Nothing that a mission calls reaches the system.
fn is_from_the_system(error: &wasmtime::Error) -> bool {
    error.is::<rustix::io::Errno>() || error.is::<std::io::Error>()
}

/// A frame without a name, such as an interpreter's, tells an author nothing.
fn frame_name(frame: &wasmtime::FrameInfo) -> Option<String> {
    Some(format!("{:#}", rustc_demangle::demangle(frame.func_name()?)).chars().take(160).collect())
}
