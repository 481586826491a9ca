//! Writes tests as numbered files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use grundy_core::Diagnostic;
use grundy_export::{Case, Examiner};

use crate::failure::{Failure, plainly};

/// Fails if `folder` has tests already, which would be overwritten or mixed with the new ones.
pub fn check_free(folder: &Path) -> Result<(), Failure> {
    let entries = match folder.read_dir() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        entries => entries.map_err(|error| unwritable(folder, &error))?,
    };
    let is_test =
        |path: &Path| path.extension().is_some_and(|extension| extension == "in" || extension == "ans");
    match entries.flatten().map(|entry| entry.path()).filter(|path| is_test(path)).min() {
        Some(test) => {
            let error =
                Diagnostic::new(format!("`{}` is already there, so no tests were written", test.display()));
            Err(error.help("name a new folder, or remove the old tests").into())
        }
        None => Ok(()),
    }
}

/// Writes a pair of files for each batch.
pub fn write(folder: &Path, batches: &[&[Case]], examiner: &Examiner) -> Result<(), Failure> {
    fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
    let digits = batches.len().to_string().len().max(2);
    for (number, cases) in (1..).zip(batches) {
        let answers: String = cases.iter().flat_map(|case| [&case.answer, "\n"]).collect();
        for (extension, text) in [("in", examiner.input(cases)), ("ans", answers)] {
            let path = folder.join(format!("{number:0digits$}.{extension}"));
            File::create_new(&path)
                .and_then(|mut file| file.write_all(text.as_bytes()))
                .map_err(|error| unwritable(&path, &error))?;
        }
    }
    Ok(())
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::message(format!("cannot write to `{}`: {}", path.display(), plainly(error)))
}
