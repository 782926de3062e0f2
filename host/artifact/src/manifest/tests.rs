use runhost_model::TeamIndex;
use serde_json::json;

use super::*;

const VERSUS: &str = r#"id = "duel"
version = "1.0.0"
title = "Café"
mode = "versus"
joinInProgress = "untilCheckpoint"
retries = 2
teams = [{ min = 2, max = 3 }, { max = 1 }]
timing = { graceS = 20 }
maps = { zoo = "z.blockout", alley = "a b.glb" }
params.laps = { type = "integer", default = 3, min = 1, max = 9 }
"#;

fn manifest(text: &str) -> Manifest {
    read_toml(text.as_bytes()).unwrap().manifest
}

fn settings(teams: &[u32], params: Value) -> Result<Settings, Problems> {
    let roster: Vec<_> =
        teams.iter().enumerate().map(|(i, &team)| SeatSpec::new(i.to_string(), TeamIndex(team))).collect();
    let params = serde_json::from_value(params).unwrap();
    manifest(VERSUS).settings(Some(&roster), &params, &TimingOverrides::default(), &Limits::default())
}

#[test]
fn a_manifest_reads_the_same_however_it_was_saved() {
    let plain = manifest(VERSUS);
    assert_eq!((plain.maps[0].as_str(), plain.info.retries), ("zoo", 2));
    let windows = format!("\u{feff}{}", VERSUS.replace('\n', "\r\n"));
    let restyled = VERSUS.replace("joinInProgress", "join_in_progress").replace("untilCheckpoint", "until-checkpoint");
    for variant in [windows, restyled, VERSUS.replace("s = 2", "s = 2.0").replace("= 3", "= 3.0")] {
        assert_eq!(manifest(&variant), plain);
    }
}

#[test]
fn every_mistake_is_reported_with_its_place_and_the_nearest_name() {
    let text = VERSUS.replace("retries = 2", "retrys = 2").replace("\"versus\"", "\"versis\"").replace("= 20", "= -1")
        + "[people.guard]\nweapon = \"rifel\"\nspeed = \"fast\"\nhealth = 0\n";
    insta::assert_snapshot!(read_toml(text.as_bytes()).unwrap_err(), @r#"
    mission.toml:4:8: `mode` can't be "versis"; did you mean `versus`?
    mission.toml:6:1: unknown key `retrys`; did you mean `retries`?
    mission.toml:8:21: timing.graceS is -1; it must be from 0 to 3600
    mission.toml:12:10: `people.guard.weapon` is no weapon; did you mean `rifle`?
    mission.toml:13:9: `people.guard.speed` must be a number, not "fast"
    mission.toml:14:10: `people.guard.health` must be from 1 to 1000000
    "#);
}

#[test]
fn abilities_and_properties_read_the_same_however_they_are_written() {
    let plain =
        "[people.player]\nsightAngle = 1\nignores = [1, 3]\n[abilities.dash]\nkey = 'Q'\ngamepad = 'leftBumper'\n";
    let restyled = plain
        .replace("sightAngle = 1", "sight_angle = 1.0")
        .replace("[1, 3]", "[3, 1, 3]")
        .replace("'Q'", "'q'")
        .replace("leftBumper", "left-bumper");
    let [plain, restyled] = [plain, &restyled].map(|tables| manifest(&(VERSUS.to_owned() + tables)));
    assert_eq!(plain, restyled);
    assert_eq!(json!(plain.kinds.people["player"].properties), json!({"ignores": 10.0, "sightAngle": 1.0}));
    let dash = &plain.kinds.abilities[0];
    assert_eq!([&dash.key, &dash.label, &dash.touch], ["KeyQ", "dash", "dash"]);
}

#[test]
fn mistakes_in_bodies_weapons_and_abilities_are_named() {
    let cases = [
        ("props.a = { shape = 'sphere' }", "`props.a.shape` can't be \"sphere\""),
        ("props.a = { shape = 'ball', size = [1, 2, 1] }", "three equal sides"),
        ("props.a = { shape = 'cylinder', size = [1, 2, 3] }", "as wide as long"),
        ("props.a = { shape = 'hull' }", "needs a `model`"),
        ("props.a = { bounce = 2 }", "`props.a.bounce` must be from 0 to 1"),
        ("props.a = { launch = 9 }", "needs a solid prop with `mass = 0`"),
        ("props.a = { ignores = [16] }", "from 0 to 15"),
        ("props.a = { sprint = 2 }", "unknown key `props.a.sprint`"),
        ("props.a = { health = 5, explodes = 'rifle' }", "a weapon that has a `blast`"),
        ("people.a = { weapon = 'rifle', weapons = ['pistol'] }", "together with `weapon`"),
        ("people.a = { weapons = ['rifle', 'rifle'] }", "each once"),
        ("weapons.a = { ammo = 9 }", "needs a `magazine`"),
        ("weapons.a = { projectile = 'crat' }", "did you mean `crate`?"),
        ("weapons.a = { arc = 1 }", "at most 10, with an `arc`"),
        ("abilities.a = { label = 'A' }", "key"),
        ("abilities.a = { key = 'W' }", "other than W, A, S and D"),
        ("abilities = { a = { key = 'q' }, b = { key = 'Q' } }", "another ability's too"),
        ("abilities.a = { key = 'Q', holding = { speed = 99 } }", "`abilities.a.holding.speed` must be from 0 to 12"),
    ];
    for (line, complaint) in cases {
        let problems = read_toml(format!("{VERSUS}{line}").as_bytes()).unwrap_err().to_string();
        assert!(problems.starts_with("mission.toml:11:") && problems.contains(complaint), "{line}: {problems}");
    }
}

#[test]
fn only_a_manifest_with_a_new_key_needs_a_new_release() {
    let needs = |line: &str| manifest(&format!("{VERSUS}{line}")).release_needed();
    for line in ["friendlyFire = true", "people.a = { speed = 3, weapons = ['rifle'] }", "props.a = { shape = 'box' }"]
    {
        assert_eq!(needs(line), ReleaseLine::FIRST, "{line}");
    }
    for line in [
        "friendlyFire = false",
        "visibility = 'sight'",
        "people.a.sight = 3",
        "cars.a.jumpSpeed = 3",
        "props.a.shape = 'ball'",
        "weapons.a.magazine = 3",
        "abilities.a.key = 'Q'",
    ] {
        assert_eq!(needs(line), ReleaseLine(0, 2), "{line}");
    }
}

#[test]
fn a_run_gets_the_manifests_defaults() {
    let filled = settings(&[0, 0, 1], json!({})).unwrap();
    assert_eq!((json!(filled.params), filled.timing.grace.0), (json!({"laps": 3}), 20_000));
    assert_eq!(settings(&[0, 0, 1], json!({"laps": 9.0})).unwrap().params["laps"], json!(9));
}

#[test]
fn a_roster_or_params_that_the_manifest_does_not_allow_are_refused() {
    insta::assert_snapshot!(settings(&[0, 5], json!({"laps": 2.5, "lap": 1})).unwrap_err(), @r#"
    seat 1: the mission has no team 5
    team 0 takes from 2 to 3 seats, not 1
    a versus run needs seats on at least two teams
    unknown param "lap"; did you mean `laps`?
    param `laps` must be a whole number from 1 to 9
    "#);
}

#[test]
fn params_are_bounded_in_size() {
    let with = |bytes: usize| settings(&[0, 0, 1], json!({"laps": "x".repeat(bytes - 11)})).unwrap_err().to_string();
    assert!(with(65_536).contains("must be a whole number"));
    assert!(with(65_537).contains("over the limit of 65536"));
}
