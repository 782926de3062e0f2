//! Why a mission stopped, in words for its author.

use wasmtime::{Trap, WasmBacktrace};

use crate::memory::{HostIsShort, OverLimit};

/// Frames of the panic machinery, which say nothing about the mission.
const NOISE: &[&str] =
    &["core::panic", "std::panic", "std::sys::", "std::rt::", "std::process::abort", "__rust", "rust_"];

const OUT_OF_FUEL: &str = "the mission ran out of fuel";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("{OUT_OF_FUEL} in `{export}`{backtrace}")]
    OutOfFuel { export: &'static str, backtrace: String },
    #[error("the mission's memory went over the limit of {limit} bytes in `{export}`{backtrace}")]
    OutOfMemory { export: &'static str, limit: u64, backtrace: String },
    #[error("the mission failed in `{export}`: {why}{backtrace}")]
    Trapped { export: &'static str, why: String, backtrace: String },
    /// Not the mission's doing.
    #[error("the host ran out of memory for the mission")]
    Host,
    /// In a replay: the cause that the journal gives.
    #[error("{0}")]
    Recorded(String),
    #[error("the mission is not running")]
    NotRunning,
}

impl Fault {
    /// For a journal of simulation 1, which has only the words.
    pub fn is_out_of_fuel(cause: &str) -> bool {
        cause.starts_with(OUT_OF_FUEL)
    }

    pub(crate) fn new(export: &'static str, error: &wasmtime::Error, explanation: Option<String>) -> Self {
        let frames = error.downcast_ref::<WasmBacktrace>().map_or(&[][..], WasmBacktrace::frames);
        let mut names: Vec<String> = frames.iter().filter_map(frame_name).collect();
        names.retain(|name| !NOISE.iter().any(|noise| name.starts_with(noise)));
        names.dedup();
        let backtrace: String = names.iter().take(12).map(|name| format!("\n    in {name}")).collect();
        if let Some(OverLimit(limit)) = error.downcast_ref() {
            Self::OutOfMemory { export, limit: *limit, backtrace }
        } else if error.is::<HostIsShort>() || is_from_the_system(error) {
            Self::Host
        } else if error.downcast_ref() == Some(&Trap::OutOfFuel) {
            Self::OutOfFuel { export, backtrace }
        } else {
            Self::Trapped { export, why: explanation.unwrap_or_else(|| error.root_cause().to_string()), backtrace }
        }
    }
}

/// Whether another engine or machine might have gone on.
pub(crate) fn depends_on_the_engine(fault: &Fault, error: &wasmtime::Error) -> bool {
    matches!(fault, Fault::OutOfFuel { .. } | Fault::Host) || error.downcast_ref() == Some(&Trap::StackOverflow)
}

/// As when no memory can be mapped for a new instance. Nothing that a mission calls reaches the system.
fn is_from_the_system(error: &wasmtime::Error) -> bool {
    error.is::<rustix::io::Errno>() || error.is::<std::io::Error>()
}

/// A frame without a name, such as an interpreter's, tells an author nothing.
fn frame_name(frame: &wasmtime::FrameInfo) -> Option<String> {
    Some(format!("{:#}", rustc_demangle::demangle(frame.func_name()?)).chars().take(160).collect())
}
