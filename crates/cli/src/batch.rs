//! `grundy solve --batch`: one position a line in, one answer a line out.

use std::collections::HashSet;
use std::io::{self, Write};

use grundy_core::{Stop, text};
use grundy_judge::{Answer, Judge, Question};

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
    let mut is_first = true;
    for line in Lines::new(io::stdin().lock()) {
        let line = line.map_err(|error| Failure::unreadable("standard input".as_ref(), &error))?;
        let line = without_comment(&line);
        if line.chars().all(is_separator) {
            continue;
        }
        let result = solve(judge, line, question, limits);
        if std::mem::take(&mut is_first) && is_header(judge, line, result.is_ok()) {
            failure::note(&format!("the first line, `{}`, is taken as a header", text::excerpt(line)));
            continue;
        }
        let status = result.as_ref().map_or_else(failure::status_of, verdict::status);
        let answer = result.unwrap_or_else(|stop| Answer::unknown(line, stop));
        for warning in answer.warnings.iter().filter(|&warning| warned.insert(warning.clone())) {
            failure::warn(warning);
        }
        if json {
            writeln!(out, "{}", verdict::json(&answer, judge))?;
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

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';')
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

/// Whether the first line names the columns. In a game whose positions may be words, it must not solve.
fn is_header(judge: &Judge, line: &str, solves: bool) -> bool {
    const USUAL: [&str; 14] = [
        "position", "heap", "pile", "size", "stone", "row", "col", "column", "value", "number", "count", "n",
        "x", "a",
    ];
    let signature = judge.rules().signature(!judge.settings().no_start);
    let words = line.split(is_separator).map(|word| word.trim_matches('"').to_lowercase());
    let words: Vec<String> = words.filter(|word| !word.is_empty()).collect();
    let parameters = || signature.names.iter().chain(&signature.rest).map(|name| name.to_lowercase());
    if !signature.takes_text() && words.iter().cloned().eq(parameters()) {
        return true;
    }
    let is_a_name = |word: &String| {
        let stem = word.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '_' | '#' | ':'));
        parameters().any(|name| name == stem) || USUAL.contains(&stem.strip_suffix('s').unwrap_or(stem))
    };
    !solves && line.trim_start_matches('"').starts_with(char::is_alphabetic) && words.iter().any(is_a_name)
}
