//! Drawings of positions. Each is `None` for a position that would not fit on a screen.

use grundy_rules::Value;

use crate::notation::{natural, naturals};

/// The most stones, pins or coins in a drawn row, and the most rows and columns of a board.
const LARGEST: usize = 40;

fn small_numbers(value: &Value) -> Option<Vec<usize>> {
    let numbers = naturals(value).or_else(|| Some(vec![natural(value)?]))?;
    let numbers: Vec<usize> = numbers.iter().map(|n| n.try_into().ok()).collect::<Option<_>>()?;
    (!numbers.is_empty() && numbers.len() <= LARGEST && numbers.iter().all(|&n| n <= LARGEST))
        .then_some(numbers)
}

/// A line for each number, with so many marks in groups of five.
fn tallies(value: &Value, mark: &str) -> Option<String> {
    let line = |count: usize| {
        let groups: Vec<String> =
            (0..count).step_by(5).map(|done| mark.repeat((count - done).min(5))).collect();
        format!("{count:>2}  {}", groups.join(" ")).trim_end().to_owned()
    };
    Some(small_numbers(value)?.into_iter().map(line).collect::<Vec<_>>().join("\n"))
}

pub(crate) fn heaps(value: &Value) -> Option<String> {
    tallies(value, "o")
}

pub(crate) fn heap_with_limit(value: &Value) -> Option<String> {
    let [heap, limit] = <[Value; 2]>::try_from(value.items()?).ok()?;
    Some(format!("{}   take at most {}", heaps(&heap)?, natural(&limit)?.min(natural(&heap)?)))
}

pub(crate) fn pins(value: &Value) -> Option<String> {
    let [count] = small_numbers(value)?[..] else { return None };
    Some(format!("{count:>2} {}", " i".repeat(count)).trim_end().to_owned())
}

/// A row of coins numbered from `first`, up to the last of `heads`.
pub(crate) fn coins(heads: &Value, first: usize) -> Option<String> {
    let heads = small_numbers(heads)?;
    let row = first..=*heads.iter().max()?;
    let faces: String = row.clone().map(|coin| if heads.contains(&coin) { "  H" } else { "  t" }).collect();
    Some(format!("{faces}\n{}", row.map(|coin| format!("{coin:>3}")).collect::<String>()))
}

/// A picture such as `..#|...`, a row to a line.
pub(crate) fn board(value: &Value) -> Option<String> {
    let rows: Vec<Vec<char>> = value.as_str()?.split('|').map(|row| row.chars().collect()).collect();
    (rows.len() <= LARGEST && rows.iter().all(|row| (1..=LARGEST).contains(&row.len()))).then(|| grid(&rows))
}

pub(crate) fn chessboard(value: &Value) -> Option<String> {
    let squares: Vec<char> = value.as_str()?.chars().collect();
    (squares.len() == 64).then(|| grid(&squares.chunks(8).map(<[char]>::to_vec).collect::<Vec<_>>()))
}

fn grid(rows: &[Vec<char>]) -> String {
    let line = |row: &Vec<char>| row.iter().map(char::to_string).collect::<Vec<_>>().join(" ");
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_positions_are_drawn() {
        let numbers = |numbers: &[i64]| Value::tuple(numbers.iter().map(|&n| n.into()));
        assert_eq!(heaps(&numbers(&[7, 0, 2])).unwrap(), " 7  ooooo oo\n 0\n 2  oo");
        assert_eq!(heap_with_limit(&numbers(&[3, 8])).unwrap(), " 3  ooo   take at most 3");
        assert_eq!(pins(&3.into()).unwrap(), " 3  i i i");
        assert_eq!(coins(&numbers(&[1, 3]), 1).unwrap(), "  H  t  H\n  1  2  3");
        assert_eq!(board(&"..#|...".into()).unwrap(), ". . #\n. . .");
        assert_eq!(heaps(&1000.into()), None);
    }
}
