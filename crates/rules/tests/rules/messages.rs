//! The wording and the place of each error.

use std::fmt::Write;

use grundy_core::{Budget, Stop};

use crate::play;

/// Each mistake is a rules file, and perhaps a last line `> position`.
#[test]
fn each_mistake_is_explained() {
    let mut report = String::new();
    for mistake in include_str!("mistakes.txt").trim_end().split("\n\n") {
        let (text, line) = mistake.split_once("\n>").unwrap_or((mistake, "3"));
        writeln!(report, "{mistake}").unwrap();
        let diagnostic =
            match play(text, line, &Budget::unlimited().with_steps(1_000_000)).expect_err(mistake) {
                Stop::Limit(limit, Some(place)) => {
                    writeln!(report, "  = {limit}").unwrap();
                    place
                }
                Stop::Error(diagnostic) => diagnostic,
                other => panic!("{other}"),
            };
        writeln!(report, "  = {}", diagnostic.message).unwrap();
        if let Some((source, span)) = &diagnostic.place {
            writeln!(
                report,
                "  = at line {}: {:?}",
                source.line_of(span.start as usize),
                &source.text[span.range()]
            )
            .unwrap();
        }
        diagnostic.notes.iter().for_each(|note| writeln!(report, "  = note: {note}").unwrap());
        diagnostic.help.iter().for_each(|help| writeln!(report, "  = help: {help}").unwrap());
        report.push('\n');
    }
    insta::assert_snapshot!(report);
}
