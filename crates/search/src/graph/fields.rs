//! Splits one line of an edge list into its fields, however it is punctuated.

use std::borrow::Cow;

use smallvec::SmallVec;

pub(super) type Fields<'a> = SmallVec<[&'a str; 4]>;

const SEPARATORS: [&str; 9] = [",", ";", "\t", "-->", "->", "=>", "\u{2192}", ": ", "| "];
const COMMENTS: [&str; 3] = ["#", "//", "%"];
const QUOTES: [(char, char); 4] =
    [('"', '"'), ('\'', '\''), ('\u{201C}', '\u{201D}'), ('\u{2018}', '\u{2019}')];
const BRACKETS: [(char, char); 2] = [('(', ')'), ('[', ']')];

/// The fields of `line`, of which a blank line or a comment has none. The error says what is wrong.
pub(super) fn split(line: &str) -> Result<Fields<'_>, &'static str> {
    let line = line.trim_matches(is_blank);
    if line.bytes().any(|byte| byte < b' ' && byte != b'\t') {
        return Err("this is not text: the line holds a control character");
    }
    let is_frame =
        line == "}" || line.starts_with("```") || line.starts_with("digraph") && line.ends_with('{');
    if is_frame || line.len() <= 5 && line.starts_with("sep=") {
        return Ok(Fields::new());
    }
    let mut fields = scan(line, true)?;
    if let [only] = fields[..] {
        // A whole edge may stand in one pair of brackets, or in one cell of a spreadsheet.
        let inside = BRACKETS.iter().find_map(|&(open, close)| only.strip_prefix(open)?.strip_suffix(close));
        fields = scan(inside.unwrap_or(only), true)?;
    }
    if fields.len() > 2 {
        // Names may hold spaces where something else separates them, but `1 2,3` is three numbers.
        let wide = scan(line, false)?;
        let is_numbers =
            |field: &&str| field.contains(is_blank) && field.split(is_blank).all(is_number_or_empty);
        if wide.len() == 2 && !wide.iter().any(is_numbers) {
            return Ok(wide);
        }
    }
    Ok(fields)
}

fn scan(mut rest: &str, blanks_separate: bool) -> Result<Fields<'_>, &'static str> {
    let mut fields = Fields::new();
    while let Some(first) = rest.chars().next() {
        if let Some(separator) = separator_at(rest) {
            rest = &rest[separator.len()..];
        } else if is_blank(first) {
            rest = &rest[first.len_utf8()..];
        } else if is_comment(rest) {
            break;
        } else if let Some(&(_, close)) = QUOTES.iter().find(|(open, _)| *open == first) {
            let field;
            (field, rest) =
                rest[first.len_utf8()..].split_once(close).ok_or("a quotation mark is not closed")?;
            fields.extend(Some(field.trim_matches(is_blank)).filter(|field| !field.is_empty()));
        } else {
            let field;
            (field, rest) = rest.split_at(bare_length(rest, blanks_separate));
            fields.push(field.trim_end_matches(is_blank));
        }
    }
    Ok(fields)
}

/// The length of the unquoted field that starts `text`. Nothing within brackets ends it.
fn bare_length(text: &str, blanks_separate: bool) -> usize {
    let mut depth = 0usize;
    let ends = |&(at, c): &(usize, char)| {
        if c.is_ascii_alphanumeric() {
            return false;
        }
        depth += usize::from(BRACKETS.iter().any(|&(open, _)| c == open));
        depth = depth.saturating_sub(usize::from(BRACKETS.iter().any(|&(_, close)| c == close)));
        let is_gap = is_blank(c) && (blanks_separate || is_comment(&text[at + c.len_utf8()..]));
        depth == 0 && (is_gap || separator_at(&text[at..]).is_some())
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

fn separator_at(text: &str) -> Option<&'static str> {
    SEPARATORS.into_iter().find(|separator| text.starts_with(separator))
}

fn is_comment(text: &str) -> bool {
    COMMENTS.iter().any(|start| text.starts_with(start))
}

/// White space, and the invisible characters that editors leave behind.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}' | '\u{1A}')
}

fn is_number_or_empty(field: &str) -> bool {
    field.is_empty() || is_number(field)
}

/// Whether `field` spells a non-negative integer.
pub(super) fn is_number(field: &str) -> bool {
    digits(field).is_some()
}

/// One spelling for each number, so that `7`, `007`, `7.0` and `7e+00` are one node. A name stays as it is.
pub(super) fn canonical(field: &str) -> Cow<'_, str> {
    digits(field).unwrap_or(field.into())
}

fn digits(field: &str) -> Option<Cow<'_, str>> {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let field = field.strip_prefix('+').unwrap_or(field);
    if !field.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    if is_digits(field) {
        return Some(without_leading_zeros(field).into());
    }
    // Programs that write floats sign the exponent. Without the sign, `1e3` may be a name in hexadecimal.
    let (mantissa, exponent) = field.split_once("e+").or(field.split_once("E+")).unwrap_or((field, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (fraction, places) = (fraction.trim_end_matches('0'), usize::from(exponent.parse::<u8>().ok()?));
    let is_whole = is_digits(whole) && is_digits(fraction) && fraction.len() <= places;
    is_whole.then(|| without_leading_zeros(&format!("{whole}{fraction:0<places$}")).to_owned().into())
}

fn without_leading_zeros(digits: &str) -> &str {
    let zeros = digits.bytes().take_while(|&digit| digit == b'0').count();
    &digits[zeros.min(digits.len() - 1)..]
}
