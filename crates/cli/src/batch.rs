//! `grundy solve --batch`: one position a line in, one answer a line out.

use std::collections::HashSet;
use std::io::{self, Write};

use grundy_core::{Diagnostic, Int, Stop, text};
use grundy_judge::{Answer, Judge, Question};
use grundy_rules::is_separator;

use crate::failure::{self, Failure, Status};
use crate::limits::Limits;
use crate::lines::Lines;
use crate::verdict;

pub fn run(
    judge: &mut Judge,
    question: Question,
    limits: &Limits,
    json: bool,
    out: &mut dyn Write,
) -> Result<Status, Failure> {
    let mut worst = Status::Answered;
    let mut warned = HashSet::new();
    let mut has_begun = false;
    for line in Lines::new(io::stdin().lock()) {
        let line = line.map_err(|error| Failure::unreadable("standard input".as_ref(), &error))?;
        let line = without_comment(&line);
        if line.chars().all(is_separator) {
            continue;
        }
        let is_first = !std::mem::replace(&mut has_begun, true);
        if is_first {
            refuse_reordered_columns(judge, line)?;
        }
        let mut result = solve(judge, line, question, limits);
        if matches!(result, Err(Stop::Error(_)))
            && let Some(plain) = as_integers(line)
        {
            result = solve(judge, &plain, question, limits);
        }
        if is_first && matches!(result, Err(Stop::Error(_))) && is_header(judge, line) {
            failure::note(&format!("the first line, `{}`, is taken as a header", text::excerpt(line)));
            continue;
        }
        let status = result.as_ref().map_or_else(failure::status_of, verdict::status);
        let answer = result.unwrap_or_else(|stop| Answer::unknown(line, stop));
        for warning in answer.warnings.iter().filter(|&warning| warned.insert(warning.clone())) {
            failure::warn(warning);
        }
        if json {
            verdict::print_json(answer, judge)?;
        } else {
            writeln!(out, "{}", verdict::line(&answer, judge))?;
        }
        out.flush()?;
        worst = worst.max(status);
    }
    Ok(worst)
}

fn solve(judge: &mut Judge, line: &str, question: Question, limits: &Limits) -> Result<Answer, Stop> {
    limits.run(|budget| {
        let typed = judge.rules().read(line, !judge.settings().no_start, budget)?;
        judge.solve(&typed, question, budget)
    })
}

/// `#` is a cell in pictures, so it starts a comment only before a space: at the start of a line, or
/// after nothing but numbers.
fn without_comment(line: &str) -> &str {
    let line = line.trim_start();
    let is_numeric =
        |text: &str| text.chars().all(|c| c.is_ascii_digit() || is_separator(c) || "+-*^_e".contains(c));
    match line.split_once('#') {
        Some(("", "")) => "",
        Some((before, after)) if after.starts_with([' ', '\t']) && is_numeric(before) => before,
        _ => line,
    }
    .trim_end()
}

/// The line as plain integers, if it is integers as a spreadsheet writes them: `"3"` or `3.0`.
fn as_integers(line: &str) -> Option<String> {
    fn integer(field: &str) -> Option<&str> {
        let number = field.trim_matches('"');
        let whole = number
            .split_once('.')
            .filter(|(_, zeros)| matches!(*zeros, "0" | "00"))
            .map_or(number, |(whole, _)| whole);
        whole.parse::<Int>().is_ok().then_some(whole)
    }
    let fields = line.split(is_separator).filter(|field| !field.is_empty());
    Some(fields.map(integer).collect::<Option<Vec<_>>>()?.join(" ")).filter(|_| line.contains(['"', '.']))
}

/// The words of a line that may be a header, in lower case, and the parameters that it might name.
fn names(judge: &Judge, line: &str) -> Option<[Vec<String>; 2]> {
    line.trim_start_matches('"').starts_with(char::is_alphabetic).then(|| {
        let signature = judge.rules().signature(!judge.settings().no_start);
        let words = line.split(is_separator).map(|word| word.trim_matches('"').to_lowercase());
        let parameters = signature.names.iter().chain(&signature.rest).map(|name| name.to_lowercase());
        [words.filter(|word| !word.is_empty()).collect(), parameters.collect()]
    })
}

/// Whether the first line, which is no position, names the columns.
fn is_header(judge: &Judge, line: &str) -> bool {
    const USUAL: [&str; 14] = [
        "position", "heap", "pile", "size", "stone", "row", "col", "column", "value", "number", "count", "n",
        "x", "a",
    ];
    names(judge, line).is_some_and(|[words, parameters]| {
        words.iter().any(|word| {
            let stem = word.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '_' | '#' | ':'));
            parameters.iter().any(|name| name == word || name == stem)
                || USUAL.contains(&stem.strip_suffix('s').unwrap_or(stem))
        })
    })
}

/// Columns are read by their place, so a header that puts them in another order would be misread.
fn refuse_reordered_columns(judge: &Judge, line: &str) -> Result<(), Diagnostic> {
    let takes_text = judge.rules().signature(!judge.settings().no_start).takes_text();
    match names(judge, line).filter(|_| !takes_text) {
        Some([words, parameters])
            if words != parameters
                && words.len() == parameters.len()
                && parameters.iter().all(|name| words.contains(name)) =>
        {
            let error = Diagnostic::new(format!(
                "the header `{line}` lists the arguments in another order than the rules"
            ));
            Err(error.help(format!("put the columns in the order {}", parameters.join(", "))))
        }
        _ => Ok(()),
    }
}
