//! Keeps users' text as text: in strings and in comments.

use crate::Language;

/// The most columns that a comment or a table takes.
pub(super) const WIDTH: usize = 100;

/// `text` as a string literal.
pub(super) fn literal(text: &str, language: Language) -> String {
    let escaped = |c: char| match language {
        _ if c == '"' || c == '\\' => format!("\\{c}"),
        // Two question marks can start a trigraph.
        Language::Cpp if c == '?' => "\\?".to_owned(),
        _ if c == ' ' || c.is_ascii_graphic() || c.is_alphanumeric() => c.to_string(),
        Language::Cpp => c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
        Language::Rust => c.escape_unicode().to_string(),
        Language::Python => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// `text` as lines of comment that start with `indent`. A line that starts with a space is not broken.
pub(crate) fn comment(text: &str, indent: &str, language: Language) -> String {
    let mark = if language == Language::Python { "#" } else { "//" };
    let mut comment = String::new();
    for line in text.split('\n') {
        let line: String = line.chars().map(|c| if is_hazard(c) { ' ' } else { c }).collect();
        let pieces =
            if line.starts_with(' ') { vec![line] } else { wrap(line.split(' '), WIDTH - indent.len() - 3) };
        for piece in pieces {
            // In C++, either ending would join the next line to this one.
            let joins = piece.trim_end().ends_with('\\') || piece.trim_end().ends_with("??/");
            comment += format!("{indent}{mark} {piece}{}", if joins { " ." } else { "" }).trim_end();
            comment.push('\n');
        }
    }
    comment
}

/// The words, with spaces between them, in lines that are not wider than `width` unless one word is.
pub(super) fn wrap<'a>(words: impl Iterator<Item = &'a str>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut().filter(|line| line.chars().count() + 1 + word.chars().count() <= width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

/// Whether `c` could end a line, or change the order in which code is shown.
fn is_hazard(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
