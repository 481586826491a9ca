//! The look of the output. Styles are stripped off a terminal and under `NO_COLOR`.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use grundy_core::Certainty;
use grundy_judge::Step;

pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const LOSING: Style = AnsiColor::Red.on_default().bold();

const PAGE_WIDTH: usize = 80;
const LABEL_WIDTH: usize = 10;
/// A longer position would flood the screen.
const LONGEST_POSITION: usize = 4000;

/// A sentence, with its certainty at the right margin.
pub fn headline(sentence: &str, certainty: Option<Certainty>, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{BOLD}{sentence}{BOLD:#}")?;
    if let Some(certainty) = certainty {
        let colour = if certainty == Certainty::Conjectured { AnsiColor::Yellow } else { AnsiColor::Green }
            .on_default();
        let width = PAGE_WIDTH.saturating_sub(sentence.chars().count() + 1);
        write!(out, " {colour}{:>width$}{colour:#}", certainty.name())?;
    }
    writeln!(out)
}

/// Each step under its heading. A heading is not repeated for the steps that follow it.
pub fn steps(steps: &[Step], out: &mut dyn Write) -> io::Result<()> {
    let mut previous = None;
    for step in steps {
        let is_new = previous.replace(step.topic) != Some(step.topic);
        paragraph(if is_new { step.topic.name() } else { "" }, &step.text, out)?;
    }
    Ok(())
}

/// `text` beside `label`, wrapped to the page. A line that starts with a space is left as it is.
pub fn paragraph(label: &str, text: &str, out: &mut dyn Write) -> io::Result<()> {
    let lines = text.lines().flat_map(|line| wrap(line, PAGE_WIDTH - LABEL_WIDTH - 2));
    lines.enumerate().try_for_each(|(index, line)| row(if index == 0 { label } else { "" }, &line, out))
}

/// `text` beside `label` on one line, so that it can be copied.
pub fn row(label: &str, text: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "  {FAINT}{label:LABEL_WIDTH$}{FAINT:#}{}", printable(text))
}

/// A position, whole if it is at all reasonable to show it so.
pub fn position(text: &str) -> String {
    if text.len() <= LONGEST_POSITION {
        printable(text)
    } else {
        format!("{} (shortened)", printable(&grundy_core::text::excerpt(text)))
    }
}

/// `text` with its control characters spelled out, so that a user's text cannot drive the terminal.
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { printable.extend(c.escape_default()) } else { printable.push(c) }
    }
    printable
}

/// The lines into which `line` breaks at spaces.
pub fn wrap(line: &str, width: usize) -> Vec<String> {
    if line.starts_with(' ') {
        return vec![line.to_owned()];
    }
    let mut lines: Vec<String> = Vec::new();
    for word in line.split(' ') {
        match lines.last_mut() {
            Some(last) if last.chars().count() + 1 + word.chars().count() <= width => {
                last.extend([" ", word])
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
