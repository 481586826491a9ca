//! `grundy export`: its programs are compiled and run.

mod forms;
mod laws;
mod pieces;
mod text;

use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::{Folder, Run};

pub const LANGUAGES: [&str; 3] = ["cpp", "rust", "python"];

/// An exported program, ready to run.
pub struct Exported<'a> {
    folder: &'a Folder,
    pub source: String,
    /// The words that run it.
    pub command: String,
}

/// Exports the game that `words` give, and compiles it.
pub fn export<'a>(folder: &'a Folder, words: &str, language: &str) -> Exported<'a> {
    let run = folder.run(&format!("export {words} --lang {language} --time-limit 0"));
    assert_eq!(run.status, 0, "{words}: {}", run.err);
    compile(folder, run.out, language)
}

/// Any warning fails, and so does any overflow when the program runs.
pub fn compile<'a>(folder: &'a Folder, source: String, language: &str) -> Exported<'a> {
    let (file, compiler, command) = match language {
        "cpp" => (
            "main.cpp",
            "g++ -std=c++17 -Wall -fsanitize=undefined -fsanitize-undefined-trap-on-error -o cpp",
            "./cpp",
        ),
        "rust" => ("main.rs", "rustc -Cstrip=debuginfo -o rust", "./rust"),
        _ => ("main.py", "", "python3 -S main.py"),
    };
    folder.write(file, &source);
    if !compiler.is_empty() {
        let run = execute(folder, &format!("{compiler} {file}"), "");
        assert!(run.status == 0 && run.err.is_empty(), "{}\n{source}", run.err);
    }
    Exported { folder, source, command: command.to_owned() }
}

fn execute(folder: &Folder, words: &str, input: &str) -> Run {
    let words: Vec<&str> = words.split(' ').collect();
    let program = if words[0].starts_with("./") { folder.path().join(words[0]) } else { words[0].into() };
    let mut command = Command::new(program);
    command
        .args(&words[1..])
        .current_dir(folder.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("the tests need {}: {error}", words[0]));
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
}

impl Exported<'_> {
    pub fn feed(&self, input: &str) -> Run {
        execute(self.folder, &self.command, input)
    }

    #[track_caller]
    pub fn answers(&self, input: &str) -> Vec<String> {
        let run = self.feed(input);
        assert_eq!(run.status, 0, "{}\n{}", run.err, self.source);
        run.out.lines().map(str::to_owned).collect()
    }

    /// The comment at the top, as one line.
    pub fn header(&self) -> String {
        let lines = self.source.lines().map_while(|line| line.strip_prefix("//").or(line.strip_prefix('#')));
        lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }
}
