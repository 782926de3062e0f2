//! Having a test here also makes `cargo test` build the binary that the end-to-end tests run.

use std::process::Command;

fn printed(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_runhost")).args(arguments).output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn it_gives_its_version_and_completions() {
    assert_eq!(printed(&["--version"]), format!("runhost {}\n", env!("CARGO_PKG_VERSION")));
    assert!(printed(&["completions", "bash"]).contains("--open-lobby"));
}

#[test]
fn every_flag_of_the_servers_is_also_a_variable() {
    for server in ["serve", "host", "api"] {
        let help = printed(&[server, "--help"]);
        let flags = help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
        let variables: Vec<_> =
            flags.map(|flag| format!("RUNHOST_{}", flag.to_uppercase().replace('-', "_"))).collect();
        assert!(variables.len() > 20 && variables.iter().all(|variable| help.contains(variable)), "{help}");
    }
}
