//! Fuzz targets for runhost's own parsers. `tests/fuzz/run` runs one under libFuzzer.
//!
//! Each goes on past its parser, into what would take the parsed value, since that is where a wild one does harm.

mod artifact;
mod blockout;
mod datagram;
mod journal;
mod socket;
mod stage;

pub struct Target {
    pub name: &'static str,
    /// True if the input was accepted. Whatever the input, it must not panic, hang or eat memory.
    pub run: fn(&[u8]) -> bool,
    /// Inputs that are accepted, to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub const TARGETS: [Target; 5] = [
    Target { name: "socket", run: socket::run, seeds: socket::seeds },
    Target { name: "datagram", run: datagram::run, seeds: datagram::seeds },
    Target { name: "artifact", run: artifact::run, seeds: artifact::seeds },
    Target { name: "journal", run: journal::run, seeds: journal::seeds },
    Target { name: "blockout", run: blockout::run, seeds: blockout::seeds },
];
