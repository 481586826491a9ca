//! `grundy new`.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use grundy_core::Diagnostic;

use crate::failure::{self, Failure, Status};

const TEMPLATE: &str = include_str!("template.py");

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy new mine.py && grundy table mine.py 0..40")]
pub struct Args {
    /// The file to create; an existing one is never replaced
    file: PathBuf,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Status, Failure> {
    let path = args.file.display();
    File::create_new(&args.file).and_then(|mut file| file.write_all(TEMPLATE.as_bytes())).map_err(
        |error| {
            if error.kind() == ErrorKind::AlreadyExists {
                Diagnostic::new(format!("`{path}` already exists")).help("choose another name")
            } else {
                Diagnostic::new(format!("cannot create `{path}`: {}", failure::plainly(&error)))
            }
        },
    )?;
    let word = shell_word(&path.to_string());
    writeln!(
        out,
        "Wrote {path}. Edit its rules, then try:\n\n  grundy solve {word} 100\n  grundy table {word} 0..39"
    )?;
    Ok(Status::Answered)
}

/// `text` as one word of a POSIX shell.
fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
