//! The fuzz targets still take their seeds, and get through every input that once made one fail.

use runhost_fuzz::TARGETS;

use crate::harness::repository;

#[test]
fn each_target_takes_its_seeds_and_survives_what_the_fuzzer_found() {
    for target in TARGETS {
        for (index, seed) in (target.seeds)().iter().enumerate() {
            assert!((target.run)(seed), "{} refuses seed {index}", target.name);
        }
        assert!(!(target.run)(b"\xff nonsense"), "{} takes anything", target.name);
        for found in runhost_service::files::list(&repository().join("tests/fuzz/found").join(target.name)) {
            (target.run)(&std::fs::read(found).unwrap());
        }
    }
}
