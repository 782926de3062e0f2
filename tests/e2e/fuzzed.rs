//! The fuzz targets still take their seeds, without which the fuzzer would get nowhere.

use runhost_fuzz::TARGETS;

#[test]
fn each_target_takes_its_seeds_and_refuses_nonsense() {
    for target in TARGETS {
        for (index, seed) in (target.seeds)().iter().enumerate() {
            assert!((target.run)(seed), "{} refuses seed {index}", target.name);
        }
        assert!(!(target.run)(b"\xff nonsense"), "{} takes anything", target.name);
    }
}
