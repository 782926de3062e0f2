//! libFuzzer's entry. FUZZ_TARGET names the target, and FUZZ_CORPUS the folder to put its seeds in.

#![no_main]
#![allow(clippy::disallowed_methods, reason = "this is the edge, not a room")]

use std::path::PathBuf;
use std::sync::LazyLock;

use runhost_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("FUZZ_TARGET names a target")
});

fn prepare() {
    let corpus = PathBuf::from(std::env::var("FUZZ_CORPUS").expect("FUZZ_CORPUS is set"));
    for (index, seed) in (TARGET.seeds)().into_iter().enumerate() {
        assert!((TARGET.run)(&seed), "seed {index} is refused");
        std::fs::write(corpus.join(format!("seed-{index}")), seed).expect("the corpus can be written to");
    }
    // libFuzzer's hook aborts at every panic, but runhost catches those of the libraries that read glTF and wasm.
    let abort = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let is_caught = |file: &str| ["/gltf-", "/wit-"].iter().any(|library| file.contains(library));
        if !panic.location().is_some_and(|place| is_caught(place.file())) {
            abort(panic);
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: prepare(), |input: &[u8]| {
    (TARGET.run)(input);
});
