//! `mission check`, `test` and `publish` never say "ok" to a broken mission.

use serde_json::{Value, json};

use crate::harness::*;

/// Four walls round 60 0 60, too high to climb, with a square of this size between them.
fn pen(size: u32) -> String {
    let (apart, long, near) = (size + 1, size + 2, 59.5 - size as f32 / 2.0);
    format!(
        "box at {near} 0 60 size 1 4 {long} repeat 2 step {apart} 0 0\nbox at 60 0 {near} size {long} 4 1 repeat 2 step 0 0 {apart}"
    )
}

#[test]
fn a_spawn_point_that_nobody_can_play_from_fails_and_what_nobody_can_reach_is_warned_of() {
    let shop = Workshop::built_from("hold-out");
    shop.add("yard.blockout", &format!("{}\nmarker safe at 60 0 60\nzone vault at 60 0 60 size 1 2 1", pen(2)));
    let checked: Value = shop.mission(&["check", "--json"], 0).out.parse().unwrap();
    let warning = "map `yard`: nobody can walk from a spawn point, without a jump or a ride, to marker `safe` at 60 0 60, zone `vault`";
    assert_eq!(checked, json!({"problems": [], "warnings": [warning]}));

    shop.add("yard.blockout", "spawn at 480 0 0\nbox at -60 0 60 size 4 4 4\nspawn at -60 0 60\ncylinder at -60 0 70 size 3 3 3\nspawn at -60 0 70");
    for command in ["check", "test"] {
        let errors = shop.mission(&[command], 1).errors;
        assert_has(
            &errors,
            &[
                "the spawn point at 480 0 0 is 400.0 m off the map",
                "at -60 0 60 is inside a box",
                "at -60 0 70 is inside a ball, a cylinder",
            ],
        );
    }
}

#[test]
fn a_test_that_shows_nothing_fails_and_each_failure_can_be_watched() {
    let shop = Workshop::probe("{}");
    shop.edit("mission.toml", "mode = \"coop\"", "mode = 'versus'\ntiming = { maxRunS = 3 }");
    shop.edit("mission.toml", "joinInProgress = \"untilCheckpoint\"\nretries = 2\n", "");
    shop.edit("mission.toml", "[{ max = 4 }]", "[{ max = 4 }, { max = 4 }]");
    shop.write("scenarios/empty.toml", "seats = [{ account = 'a' }, { account = 'b', team = 1 }]");
    shop.write("scenarios/._empty.toml", b"\0\x05\x16\x07\0\x02\0\0Mac OS X");
    let out = shop.mission(&["test", "--seeds", "1"], 1).out;
    assert_has(&out, &["FAIL  scenarios/empty.toml\n      nobody came", "the game never ended", "0 passed, 2 failed"]);

    let files = ["dist/failures/bots.seed-1.journal", "--artifact", "dist/failures/artifact.wasm"];
    assert_has(&out, &[&format!("watch it with: runhost replay watch {}\n", files.join(" "))]);
    assert_eq!(runhost_in(&shop.folder, &[&["replay", "verify"], &files[..]].concat()).code, 0);
}

#[test]
fn a_test_says_how_the_games_ended_and_where_a_bot_was_stuck() {
    let shop = Workshop::built_from("hold-out");
    shop.edit("yard.blockout", "spawn at -3 0 0 repeat 4 step 2 0 0", &format!("spawn at 60 0 60\n{}", pen(2)));
    shop.edit("mission.toml", "default = 90", "default = 25");
    shop.edit("mission.toml", "default = 4", "default = 0");
    let out = shop.mission(&["test", "--seeds", "2", "--bots", "1"], 0).out;
    assert_has(
        &out,
        &["ok    bots: 2 × complete, in 25 s on average (seeds 1, 2)", "stuck a bot stood at ", "on `yard`"],
    );
    assert_has(&shop.mission(&["test", "--bots", "9"], 2).errors, &["--bots 9 doesn't suit it", "from 1 to 4 seats"]);
}

#[tokio::test]
async fn what_fails_its_check_is_published_only_by_force_and_publishing_again_makes_current() {
    let data = tempfile::TempDir::new().unwrap();
    let server = Process::start("api", data.path(), 0, &[]);
    let (api, shop) = (server.api(), Workshop::built_from("hold-out"));
    let publish = |more: &[&str], code| shop.mission(&[&["publish", "--api", &server.url], more].concat(), code);
    let current = async || {
        let missions = api.get("/missions").await["missions"].as_array().unwrap().clone();
        missions.into_iter().find(|mission| mission["id"] == "my-game").unwrap()["version"].clone()
    };
    publish(&[], 0);
    shop.edit("mission.toml", "0.1.0", "0.2.0");
    publish(&["--not-current"], 0);
    assert_eq!(current().await, "0.1.0");
    assert_has(&publish(&[], 0).out, &["already has my-game@0.2.0", "it is current now"]);

    shop.edit("mission.toml", "0.2.0", "0.3.0");
    shop.edit("yard.blockout", "zone post", "zone pots");
    assert_has(&publish(&[], 1).errors, &["has no zone \"post\"", "--force"]);
    assert_eq!(current().await, "0.2.0");
    assert_has(&publish(&["--force"], 0).errors, &["warning: ", "has no zone \"post\""]);
    assert_eq!(current().await, "0.3.0");
}

#[test]
fn a_file_that_cannot_be_used_gets_one_error_with_its_cause() {
    let shop = Workshop::built_from("hold-out");
    let (manifest, map) = (shop.read("mission.toml"), shop.read("yard.blockout"));
    let error_with = |name: &str, bytes: &[u8]| {
        shop.write("mission.toml", &manifest);
        shop.write("yard.blockout", &map);
        shop.write(name, bytes);
        shop.mission(&["build"], 1).errors.replace("./", "")
    };
    let errors = [
        error_with("yard.blockout", b"box at 0 0 0\n"),
        error_with("yard.blockout", b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"),
        error_with("yard.blockout", b"spawn at 0 0 0\n# caf\xe9\n"),
        error_with("mission.toml", manifest.replace("\"yard.blockout\"", r#""maps\new.blockout""#).as_bytes()),
    ];
    insta::assert_snapshot!(errors.concat(), @r#"
    error: yard.blockout:1:12: a box needs `size` and three numbers
    error: yard.blockout can't be read: it is only a Git LFS pointer to the file; install Git LFS and run `git lfs pull`
    error: yard.blockout:2: this line is not UTF-8 text; save the file as UTF-8
    error: "maps\new.blockout" can't be read: between double quotes a backslash starts an escape; write a path with / instead
    "#);
}

#[test]
fn names_in_any_script_reach_the_mission() {
    let shop = Workshop::probe("{ start = [['marker?', 'द्वार'], ['marker?', \"cafe\\u0301\"]] }");
    shop.add("flat.blockout", "marker द्वार at 1 0 1\nmarker cafe\u{301} at 2 0 2");
    assert_has(&shop.mission(&["check"], 0).errors, &["has its accents as separate characters"]);
}

#[test]
fn a_puzzle_that_bots_cannot_solve_passes_once_a_scenario_completes_it() {
    let shop = Workshop::probe("{}");
    shop.edit("mission.toml", "retries = 2", "timing = { maxRunS = 3 }");
    assert_has(&shop.mission(&["test", "--seeds", "1"], 1).out, &["never ended", "add a scenario that completes it"]);
    shop.write("scenarios/solved.toml", "seats = [{ account = 'a', bot = true }]\nparams.roundOver = 'complete'");
    let passed = shop.mission(&["test", "--seeds", "1"], 0);
    assert_has(&passed.out, &["bots: 1 × abandoned"]);
    assert_has(&passed.errors, &["bots completed none of their games"]);
}

#[test]
fn a_steady_overspend_that_the_bucket_hides_at_first_fails_the_check() {
    let shop = Workshop::probe("{ tick = [['spin', 1000]] }");
    let limits = runhost_protocol::Limits::default();
    let built = runhost_author::build(&shop.folder, None, &limits, true).unwrap();
    let package = std::sync::Arc::new(probe_package(built.file, &limits));
    let mut scenario = runhost_author::sim::Scenario::of_bots(&package.manifest.info, 4, 1);
    scenario.timing.max_run_s = Some(5.0);
    let spent = runhost_author::sim::simulate(&package, &scenario, &limits).unwrap().mean_fuel_per_tick();
    // The bucket makes up for half of it for 20 s.
    let [tick, bucket] = [spent / 2, spent * 600].map(|fuel| fuel.to_string());
    let errors = shop.mission(&["check", "--max-fuel-per-tick", &tick, "--max-fuel-bucket", &bucket], 1).errors;
    assert_has(&errors, &["tick after tick"]);
}
