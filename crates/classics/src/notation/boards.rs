//! Boards.

use grundy_core::Nat;
use grundy_rules::Value;

use super::Notation;

/// A row and a column.
pub(crate) type Cell = (i64, i64);

/// A string such as `..#|...`, in which `.` is a cell that is still in play.
pub(crate) struct Picture;

impl Picture {
    fn rows(value: &Value) -> Option<Vec<&str>> {
        let picture = value.as_str()?;
        picture.bytes().all(|mark| b".#|".contains(&mark)).then(|| picture.split('|').collect())
    }

    /// A picture of the same size as `before`, with the cells for which `is_in_play` holds.
    fn redrawn(before: &Value, is_in_play: impl Fn(usize, usize) -> bool) -> Value {
        let draw = |(r, row): (usize, &str)| {
            (0..row.len()).map(|c| if is_in_play(r, c) { '.' } else { '#' }).collect()
        };
        let rows: Vec<String> = Picture::rows(before).into_iter().flatten().enumerate().map(draw).collect();
        rows.join("|").as_str().into()
    }
}

/// The free cells of Cram.
impl Notation<Vec<Cell>> for Picture {
    fn read(&self, value: &Value) -> Option<Vec<Cell>> {
        let rows = Picture::rows(value).filter(|rows| rows.iter().all(|row| row.len() == rows[0].len()))?;
        let marks =
            (0..).zip(rows).flat_map(|(r, row)| (0..).zip(row.bytes()).map(move |(c, mark)| ((r, c), mark)));
        Some(marks.filter(|&(_, mark)| mark == b'.').map(|(cell, _)| cell).collect())
    }

    fn write(&self, before: &Value, after: &Vec<Cell>) -> Value {
        Picture::redrawn(before, |r, c| after.binary_search(&(r as i64, c as i64)).is_ok())
    }

    fn is_typed_as_board(&self) -> bool {
        true
    }
}

/// The rows of Chomp.
impl Notation<Vec<Nat>> for Picture {
    fn read(&self, value: &Value) -> Option<Vec<Nat>> {
        let length =
            |row: &str| Some(row.trim_end_matches('#')).filter(|left| !left.contains('#')).map(str::len);
        let lengths = Picture::rows(value)?.into_iter().map(|row| length(row).map(Nat::from));
        staircase(lengths.collect::<Option<_>>()?)
    }

    fn write(&self, before: &Value, after: &Vec<Nat>) -> Value {
        Picture::redrawn(before, |r, c| after.get(r).is_some_and(|length| Nat::from(c) < *length))
    }

    fn is_typed_as_board(&self) -> bool {
        true
    }
}

/// The rows that are not empty, if no row is longer than the one above it.
fn staircase(mut rows: Vec<Nat>) -> Option<Vec<Nat>> {
    rows.is_sorted_by(|above, below| above >= below).then_some(())?;
    rows.retain(|length| !length.is_zero());
    Some(rows)
}
