//! `runhost load`. Whether rooms keep their pace depends on the machine, so that is not asked here.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

fn load(serve: &Process, flags: &str) -> (Value, i32, String) {
    let arguments: Vec<_> =
        ["load", "--json", "--warm-up", "0", "--api", &serve.url].into_iter().chain(flags.split(' ')).collect();
    let finished = runhost(&arguments);
    (serde_json::from_str(&finished.out).unwrap_or_default(), finished.code, finished.errors)
}

#[tokio::test]
async fn bots_play_drop_and_come_back_and_every_run_has_its_result() {
    let data = TempDir::new().unwrap();
    let serve = Process::start("serve", data.path(), 0, &[]);
    let (report, _, said) = load(&serve, "--rooms 2 --players 2 --seconds 6 --drop-every 2 --param seconds=3");
    assert!(said.starts_with("opening\nwarming up\nmeasuring\nmeasured\n"), "{said}");
    assert_eq!(
        (&report["errors"], &report["players"], &report["runsEnded"]),
        (&json!({}), &json!(4), &report["runsOpened"])
    );
    for figure in ["/drops", "/bytesPerPlayerS", "/sentBytesPerPlayerS", "/statesPerS/mean", "/inputToStateMs/p50"] {
        assert!(report.pointer(figure).unwrap().as_f64().unwrap() > 0.0, "{figure} in {report}");
    }
    let ended = serve.api().get("/runs?status=ended").await;
    assert_eq!(report["runsOpened"], ended["runs"].as_array().unwrap().len());

    let (report, ..) = load(&serve, "--mission city --rooms 1 --players 3 --seconds 2 --play circles");
    assert!(report["errors"] == json!({}) && report["statesPerS"]["mean"].as_f64() > Some(0.0), "{report}");
}

#[tokio::test]
async fn refusals_and_failing_missions_are_counted_and_a_wrong_plan_is_named() {
    let data = TempDir::new().unwrap();
    let serve = Process::start("serve", data.path(), 0, &["--max-runs", "0"]);
    let (report, code, _) = load(&serve, "--rooms 1 --seconds 0");
    assert!(code == 1 && report["roomsKeepingPace"] == 0 && report["errors"]["CITY_BUSY"].is_u64(), "{report}");
    for (flags, cause) in
        [("--mission holdout", "no mission \"holdout\"; it has"), ("--players 5", "at most 4 players")]
    {
        let (_, code, said) = load(&serve, flags);
        assert!(code == 2 && said.contains(cause), "{said}");
    }

    let serve = Process::start("serve", &data.path().join("other"), 0, &[]);
    serve.api().publish(PROBE.into(), "").await;
    let (report, ..) = load(&serve, r#"--mission probe --rooms 1 --seconds 2 --param on={"tick":[["panic",3]]}"#);
    assert!(report["causes"]["MISSION_ERROR"].as_str().unwrap().contains("index out of bounds"), "{report}");
}
