//! A room for parsed inputs to act on.

use std::sync::{Arc, LazyLock};

use runhost_protocol::{Limits, Millis, SeatSpec, TeamIndex, Timing};
use runhost_room::{Opening, Package, RunOpening};

pub const SEATS: u32 = 3;

pub static PACKAGE: LazyLock<Arc<Package>> = LazyLock::new(|| {
    let file = runhost_bundled::mission("hold-out").expect("it is bundled");
    Arc::new(Package::compile(file.into(), &Limits::default()).expect("a bundled mission compiles"))
});

pub fn opening() -> Opening {
    let roster: Vec<_> = (0..SEATS).map(|seat| SeatSpec::new(format!("p{seat}"), TeamIndex(0))).collect();
    let limits = Limits::default();
    let settings = PACKAGE.manifest.settings(Some(&roster), &Default::default(), &Default::default(), &limits);
    Opening {
        simulation: runhost_protocol::Simulation::NEWEST,
        digest: PACKAGE.digest,
        seed: 1,
        limits,
        timing: Timing { countdown: Millis::ZERO, ..Timing::default() },
        params: settings.expect("the roster fits").params,
        run: Some(RunOpening::new("r", roster)),
    }
}
