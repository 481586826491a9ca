//! The rules compiler against CPython, and against bad input.

mod corpus;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use grundy_core::{Budget, Player, Source, Stop, Sum, for_each_move};
use grundy_rules::{Program, Rules, Setup, Value};

fn load_with(text: &str, setup: &Setup, budget: &Budget) -> Result<Rules, Stop> {
    Rules::load(&Program::compile(Source::new("game.py", text))?, setup, budget)
}

fn moves(
    rules: &Rules,
    position: &Value,
    player: Option<Player>,
    budget: &Budget,
) -> Result<Vec<Sum<Value>>, Stop> {
    let mut moves = Vec::new();
    for_each_move(rules, position, player, budget, |option| {
        moves.push(option.into());
        Ok(())
    })?;
    Ok(moves)
}

fn repository(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../..", path].iter().collect()
}

/// Gives `requests` to one run of cpython.py, and returns its answers.
fn ask_cpython(command: &str, requests: &serde_json::Value) -> Vec<String> {
    let mut child = Command::new("python3")
        .args(["-B", "-W", "ignore"])
        .arg(repository("crates/rules/tests/rules/cpython.py"))
        .arg(command)
        .env("PYTHONPATH", repository("tests/oracle"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("these tests need python3");
    child.stdin.take().unwrap().write_all(requests.to_string().as_bytes()).unwrap();
    let answers: Vec<String> = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(answers.len(), requests.as_array().unwrap().len());
    answers
}
