//! Runs the very commands of the manual, in an empty folder outside the checkout.

use std::process::{Command, Stdio};

use crate::harness::*;

fn follow(page: &str, edit: impl Fn(String) -> String) {
    follow_until(page, "\"outcome\": \"complete\"", edit);
}

fn follow_until(page: &str, expected: &str, edit: impl Fn(String) -> String) {
    if ["bash", "curl", "jq"].iter().any(|tool| Command::new(tool).arg("--version").output().is_err()) {
        return skip("bash, curl and jq");
    }
    let text = std::fs::read_to_string(repository().join("docs").join(page)).unwrap();
    let blocks: String = text.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap()).collect();
    // A command that fails must not leave the manual's server running.
    let script = format!("trap 'kill -INT $(jobs -p) 2>/dev/null || true' EXIT\n{}", edit(blocks));
    let folder = tempfile::TempDir::new().unwrap();
    let (work, log) = (folder.path().join("empty"), folder.path().join("output"));
    std::fs::create_dir(&work).unwrap();
    let path = std::env::join_paths(
        [binary().parent().unwrap().to_owned()]
            .into_iter()
            .chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
    )
    .unwrap();
    let output = std::fs::File::create(&log).unwrap();
    let mut bash = Command::new("bash");
    bash.args(["-euo", "pipefail", "-c", &script])
        .current_dir(&work)
        .env("PATH", path)
        .env("RUNHOST_PORT", lasting_port().to_string());
    let status = bash
        .envs(ON_A_BUSY_MACHINE)
        .stdin(Stdio::null())
        .stdout(output.try_clone().unwrap())
        .stderr(output)
        .status()
        .unwrap();
    let printed = std::fs::read_to_string(log).unwrap();
    let served = std::fs::read_to_string(work.join("serve.log")).unwrap_or_default();
    assert!(status.success() && printed.contains(expected), "{printed}\n{served}");
}

#[test]
fn a_backend_gets_from_nothing_to_a_result_with_curl() {
    follow("backend.md", |script| script);
}

#[test]
fn an_author_gets_from_nothing_to_a_published_mission_in_rust() {
    if has_wasm_target() {
        follow("tutorial.md", |script| script)
    } else {
        skip("`rustup target add wasm32-unknown-unknown`")
    }
}

#[test]
fn an_author_gets_from_nothing_to_a_published_mission_in_typescript() {
    follow("tutorial.md", |script| script.replace("--lang rust", "--lang ts"));
}

#[test]
fn an_operator_gets_from_a_strangers_upload_to_a_live_version() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let wins = |manifest: &mut runhost_artifact::Manifest| {
        manifest.params.get_mut("roundOver").unwrap().default = "complete".into();
    };
    std::fs::write(&file, probe_artifact(wins)).unwrap();
    follow("platform.md", |script| script.replace("dist/heist.artifact.wasm", file.path().to_str().unwrap()));
}

#[test]
fn a_backend_gets_from_a_ticket_to_a_run() {
    follow_until("queues.md", "\"joinUrl\": \"ws://", |script| script);
}

#[test]
fn each_recipe_is_part_of_the_file_that_it_names() {
    let read = |path: &str| std::fs::read_to_string(repository().join(path)).unwrap();
    let unindented = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let page = read("docs/recipes.md");
    let pieces: Vec<_> = page.split("```").collect();
    for pair in pieces.chunks_exact(2) {
        let link = pair[0].rsplit_once("](../").expect("a link to its file comes before each block").1;
        let (path, code) = (link.split_once(')').unwrap().0, pair[1].split_once('\n').unwrap().1);
        assert!(unindented(&read(path)).contains(&unindented(code)), "{path} doesn't have\n{code}");
    }
    assert!(pieces.len() > 20);
}
