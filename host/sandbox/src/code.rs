//! The engine, and a mission's machine code.

use std::hash::{Hash, Hasher};
use std::num::NonZero;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use sha2::{Digest, Sha256};
use wasmtime::component::{Component, HasSelf, InstancePre, Linker};
use wasmtime::{Config, Engine, OptLevel, RegallocAlgorithm, WasmBacktraceDetails};

use crate::saving::{self, accessor};
use crate::{Data, Host, wit};

/// The wasmtime that counts fuel and words traps, as a journal names it.
pub const ENGINE: &str = "48.0.11";

/// A thread that calls a mission needs this much stack and the host's own frames, or the process aborts.
const WASM_STACK_BYTES: usize = 512 * 1024;

pub(crate) const BACKTRACE_FRAMES: usize = 32;

static COMPILES_QUICKLY: AtomicBool = AtomicBool::new(false);

/// For a process that compiles after every save and plays one room; call it before any other function here.
/// The machine code is slower. It counts the same fuel, and gives the same results.
pub fn compile_quickly() {
    COMPILES_QUICKLY.store(true, Ordering::Relaxed);
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadCode(String);

pub(crate) fn engine() -> &'static Engine {
    static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
        let mut config = Config::new();
        config.consume_fuel(true).max_wasm_stack(WASM_STACK_BYTES);
        // Each of these would let a mission's results depend on the machine.
        config.cranelift_nan_canonicalization(true).wasm_relaxed_simd(false);
        // Several memories stay allowed: wasmtime's own glue between linked components needs them.
        config.wasm_memory64(false);
        // The default reads an environment variable, and a backtrace is part of a result.
        config
            .wasm_backtrace_details(WasmBacktraceDetails::Disable)
            .wasm_backtrace_max_frames(NonZero::new(BACKTRACE_FRAMES));
        if COMPILES_QUICKLY.load(Ordering::Relaxed) {
            config.cranelift_opt_level(OptLevel::None).cranelift_regalloc_algorithm(RegallocAlgorithm::SinglePass);
        }
        Engine::new(&config).expect("the engine's settings are valid")
    });
    &ENGINE
}

/// Names this engine and machine: precompiled code loads only where the id is the same.
pub fn engine_id() -> String {
    struct Stable(Sha256);

    impl Hasher for Stable {
        fn write(&mut self, bytes: &[u8]) {
            self.0.update(bytes);
        }

        fn finish(&self) -> u64 {
            self.0.clone().finalize().iter().take(8).fold(0, |id, &byte| id << 8 | u64::from(byte))
        }
    }

    let mut hasher = Stable(Sha256::new());
    (engine().precompile_compatibility_hash(), accessor::VERSION).hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// The compiler is not hardened against hangs or exhaustion: a server runs this in a child process.
pub fn precompile(component: &[u8]) -> Result<Vec<u8>, BadCode> {
    savable_if_possible(component, |component| engine().precompile_component(component))
}

/// What is wrong with bad code is said of that code as it came.
fn savable_if_possible<T>(component: &[u8], compile: impl Fn(&[u8]) -> wasmtime::Result<T>) -> Result<T, BadCode> {
    let rewritten = accessor::with_accessor(component).and_then(|rewritten| compile(&rewritten).ok());
    rewritten
        .map_or_else(|| compile(component), Ok)
        .map_err(|error| BadCode(format!("the code doesn't compile: {error:#}")))
}

pub struct Code(Component);

/// Code whose imports are resolved, ready to be instantiated many times.
pub struct Linked<H: 'static>(pub(crate) InstancePre<Data<H>>, pub(crate) wit::MissionIndices);

impl Code {
    /// Compiles in this process, for code that the user chose to run.
    pub fn compile(component: &[u8]) -> Result<Self, BadCode> {
        savable_if_possible(component, |component| Component::from_binary(engine(), component)).map(Self)
    }

    /// # Safety
    /// `bytes` must be what [`precompile`] made, unaltered: they are run as native code.
    #[allow(unsafe_code, reason = "wasmtime can't check machine code")]
    pub unsafe fn from_precompiled(bytes: &[u8]) -> Result<Self, BadCode> {
        // SAFETY: the caller vouches for the bytes.
        let component = unsafe { Component::deserialize(engine(), bytes) };
        component.map(Self).map_err(|error| BadCode(format!("the compiled code doesn't load: {error:#}")))
    }

    pub fn link<H: Host>(&self) -> Result<Linked<H>, BadCode> {
        let mut linker = Linker::new(engine());
        wit::Exports::add_to_linker::<_, HasSelf<H>>(&mut linker, Data::host_for_import)
            .and_then(|()| saving::add_to_linker(&mut linker))
            .and_then(|()| linker.instantiate_pre(&self.0))
            .and_then(|linked| wit::MissionIndices::new(&linked).map(|indices| Linked(linked, indices)))
            .map_err(|error| BadCode(format!("the code doesn't fit the host's interface: {error:#}")))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_engine_that_journals_name_is_the_one_that_is_pinned() {
        assert!(
            include_str!("../../../Cargo.toml").contains(&format!("wasmtime = {{ version = \"={}\"", super::ENGINE))
        );
    }
}
