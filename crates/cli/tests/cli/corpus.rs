//! The corpus of games with known answers, scored by `tests/check-corpus`.

use std::process::Command;

use crate::support::{BINARY, repository};

fn check(arguments: &[&str]) {
    let mut command = Command::new("python3");
    command.arg("tests/check-corpus").args(arguments).args(["--grundy", BINARY, "--seconds", "60"]);
    let output = command.current_dir(repository()).output().expect("the tests need python3");
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
}

const ALL: [&str; 4] = ["small", "tests/corpus/classics", "tests/corpus/numbers", "tests/corpus/structures"];

#[test]
fn every_small_case_is_right() {
    check(&ALL);
}

#[test]
fn every_small_case_is_right_by_search_alone() {
    check(&[&ALL[..], &["--pass-on=--method search"]].concat());
}
