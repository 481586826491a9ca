//! Runs the commands that the manual shows.
//!
//! A `python` block whose first line is `# NAME.py` is saved under that name. In a `console` block, each
//! `$ command` is run in a shell, and must print the lines that follow it, where `...` stands for any
//! lines. With `BLESS=1`, output that differs is written into the page instead.

use std::path::Path;
use std::process::Command;

use crate::support::{BINARY, Folder, game, repository};

#[test]
fn the_commands_in_the_manual_print_what_it_shows() {
    let pages = std::fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    let stale: Vec<String> =
        pages.chain([repository().join("README.md")]).flat_map(|page| check_page(&page)).collect();
    assert!(stale.is_empty() || std::env::var_os("BLESS").is_some(), "{}", stale.join("\n"));
}

fn check_page(page: &Path) -> Vec<String> {
    let folder = game("");
    let text = std::fs::read_to_string(page).unwrap();
    let mut stale = Vec::new();
    let mut pieces: Vec<String> = text.split("```").map(str::to_owned).collect();
    for block in pieces.iter_mut().skip(1).step_by(2) {
        if let Some((name, _)) = block.strip_prefix("python\n# ").and_then(|rest| rest.split_once(".py\n")) {
            folder.write(&format!("{name}.py"), &block["python\n".len()..]);
        } else if let Some(session) = block.strip_prefix("console\n$ ") {
            let mut fresh = "console\n".to_owned();
            for exchange in session.trim_end().split("\n$ ") {
                let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                let mut printed = run(command, &folder);
                if matches(
                    &shown.trim_end().lines().collect::<Vec<_>>(),
                    &printed.lines().collect::<Vec<_>>(),
                ) {
                    printed = shown.to_owned();
                } else {
                    stale.push(format!("{}: `{command}` printed:\n{printed}", page.display()));
                }
                fresh += &format!("$ {command}\n{printed}{}", if printed.is_empty() { "" } else { "\n" });
            }
            *block = fresh;
        }
    }
    if !stale.is_empty() && std::env::var_os("BLESS").is_some() {
        std::fs::write(page, pieces.join("```")).unwrap();
    }
    stale
}

fn run(command: &str, folder: &Folder) -> String {
    let path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &format!("exec 2>&1; {command}")])
        .current_dir(folder.path())
        .env("PATH", path)
        .env("NO_COLOR", "1");
    let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
    printed.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        [gap, rest @ ..] if gap.trim() == "..." => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}
