//! Running the binary in a scratch folder.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value as Json;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_grundy");

pub const TAKE: &str = "TAKES = [1, 3, 4]\ndef moves(n):\n    return [n - k for k in TAKES if k <= n]\n";

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A folder that holds one rules file, `game.py`.
pub struct Folder(TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn game(rules: impl AsRef<[u8]>) -> Folder {
    let folder = Folder(TempDir::new().unwrap());
    folder.write("game.py", rules);
    folder
}

/// A game of the corpus, such as `classics/wythoff`.
pub fn corpus_game(name: &str) -> Folder {
    game(std::fs::read(repository().join(format!("tests/corpus/{name}.py"))).unwrap())
}

impl Folder {
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path().join(name), contents).unwrap();
    }

    /// `grundy` with the space-separated `words`, and all three streams piped.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(words.split_whitespace())
            .current_dir(self.path())
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, words: &str) -> Run {
        self.feed(words, "")
    }

    pub fn feed(&self, words: &str, input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(words).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        let output = std::thread::scope(|scope| {
            // The command may rightly exit before it has read everything.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().expect("killed by a signal"),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// The JSON answer of `grundy solve game.py`.
    pub fn solve(&self, words: &str) -> Json {
        self.run(&format!("solve game.py --json {words}")).json()
    }
}

impl Run {
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {}{}", self.out, self.err))
    }

    pub fn json_lines(&self) -> Vec<Json> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn assert_fails(&self, status: i32, mentions: &[&str]) {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        for text in mentions {
            assert!(self.err.contains(text), "no `{text}` in:\n{}", self.err);
        }
    }
}

/// The texts of the steps that have this heading, joined.
pub fn step(answer: &Json, heading: &str) -> String {
    let steps = answer["steps"].as_array().unwrap().iter().filter(|step| step["step"] == heading);
    steps.map(|step| step["text"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

/// The winner and its certainty.
pub fn verdict(answer: &Json) -> (&str, &str) {
    (answer["winner"].as_str().unwrap(), answer["certainty"].as_str().unwrap_or("none"))
}
