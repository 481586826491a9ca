//! Exact results over a box of positions.

use std::ops::RangeInclusive;

use grundy_core::{Budget, Int, Limit, Nat, Outcome, Player, Stop, Winner};
use grundy_native::Kind;
use grundy_rules::Value;

use crate::exact::outcome_of_code;
use crate::study::Study;
use crate::values;

/// The values that one argument takes.
#[derive(Clone, Debug)]
pub enum Axis {
    /// Every integer from the first to the second, inclusive.
    Range(Int, Int),
    /// One value of any type.
    Fixed(Value),
}

/// The result of every position in a box, the last argument varying fastest.
pub struct Table {
    axes: Vec<Axis>,
    first: Option<Player>,
    holds_grundy: bool,
    /// A Grundy value or an index into [`WINNERS`]; or [`ILLEGAL`].
    codes: Vec<u32>,
}

/// The result of one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// Who wins.
    pub winner: Winner,
    /// The Grundy value, if every position of the table has one.
    pub grundy: Option<u32>,
    /// Whether the player to move loses.
    pub is_losing: bool,
}

/// A table in four numbers. Illegal positions count for nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// How many positions there are.
    pub count: u64,
    /// How many of them the player to move loses.
    pub losing: u64,
    /// The largest Grundy value, if there are any.
    pub max: Option<u32>,
    /// `h = h * 31 + g` modulo 2^32. Without Grundy values, `g` is 0 for a loss, 1 for a win and 2 for a
    /// draw; and for the other partizan classes, 3 for Left, 4 for Right and 5 for "depends".
    pub checksum: u32,
}

const ILLEGAL: u32 = u32::MAX;
const WINNERS: [Winner; 6] =
    [Winner::Second, Winner::First, Winner::Draw, Winner::Left, Winner::Right, Winner::Depends];

impl Axis {
    /// How many values there are, or `usize::MAX` if there are more.
    pub fn length(&self) -> usize {
        match self {
            Axis::Range(low, high) => {
                usize::try_from((high - low + Int::ONE).max(Int::ZERO)).unwrap_or(usize::MAX)
            }
            Axis::Fixed(_) => 1,
        }
    }

    /// The value at `index`.
    pub fn value(&self, index: usize) -> Value {
        match self {
            Axis::Range(low, _) => Value::from(low + Int::from(index)),
            Axis::Fixed(value) => value.clone(),
        }
    }

    pub(crate) fn last(&self) -> Value {
        match self {
            Axis::Range(_, high) => high.clone().into(),
            Axis::Fixed(value) => value.clone(),
        }
    }

    fn words(&self) -> Option<RangeInclusive<i64>> {
        match self {
            Axis::Range(low, high) => Some(low.try_into().ok()?..=high.try_into().ok()?),
            Axis::Fixed(value) => value.as_i64().map(|word| word..=word),
        }
    }
}

impl Table {
    /// One axis for each argument.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// Whether the cells have Grundy values.
    pub fn holds_grundy(&self) -> bool {
        self.holds_grundy
    }

    /// Every cell in order. An illegal position has none.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Option<Cell>> {
        (0..self.codes.len()).map(|index| self.cell(index))
    }

    /// The cell at `index`, unless that position is illegal.
    pub fn cell(&self, index: usize) -> Option<Cell> {
        let code = Some(self.codes[index]).filter(|&code| code != ILLEGAL)?;
        let winner = match self.first {
            _ if self.holds_grundy => Winner::of(Outcome::win_if(code != 0), None),
            Some(first) => Winner::of(outcome_of_code(code), Some(first)),
            None => WINNERS[code as usize],
        };
        Some(Cell { winner, grundy: self.holds_grundy.then_some(code), is_losing: code == 0 })
    }

    /// The arguments of the cell at `index`.
    pub fn arguments(&self, index: usize) -> Vec<Value> {
        arguments(&self.axes, index)
    }

    /// The table in four numbers.
    pub fn summary(&self) -> Summary {
        let mut summary = Summary::default();
        for &code in self.codes.iter().filter(|&&code| code != ILLEGAL) {
            summary.count += 1;
            summary.losing += u64::from(code == 0);
            summary.max = summary.max.max(self.holds_grundy.then_some(code));
            summary.checksum = summary.checksum.wrapping_mul(31).wrapping_add(code);
        }
        summary
    }
}

/// How many positions a box has, or `usize::MAX` if it has more.
pub(crate) fn size(axes: &[Axis]) -> usize {
    axes.iter().fold(1, |size, axis| size.saturating_mul(axis.length()))
}

/// The position at `index` in a box, the last argument varying fastest.
pub(crate) fn arguments(axes: &[Axis], mut index: usize) -> Vec<Value> {
    let last_first = axes.iter().rev().map(|axis| {
        let value = axis.value(index % axis.length());
        index /= axis.length();
        value
    });
    let mut arguments: Vec<Value> = last_first.collect();
    arguments.reverse();
    arguments
}

pub(crate) fn tabulate(study: &mut Study, axes: Vec<Axis>, budget: &Budget) -> Result<Table, Stop> {
    let size = size(&axes);
    budget.reserve(size.saturating_mul(size_of::<u32>()))?;
    let mut codes = Vec::new();
    codes.try_reserve_exact(size).map_err(|_| Limit::Capacity("the size of a table"))?;
    let mut table =
        Table { axes, first: study.settings.first, holds_grundy: study.is_normal_impartial(), codes };
    if !fill(study, &mut table, size, budget)? {
        // Some position can repeat, so the table holds winners throughout.
        table.holds_grundy = false;
        table.codes.clear();
        fill(study, &mut table, size, budget)?;
    }
    Ok(table)
}

/// Fills the table, unless it is to hold Grundy values and some position has none.
fn fill(study: &mut Study, table: &mut Table, size: usize, budget: &Budget) -> Result<bool, Stop> {
    let kind = if table.holds_grundy { Kind::Grundy } else { Kind::Outcome };
    let ranges =
        table.axes.iter().map(Axis::words).collect::<Option<Vec<_>>>().filter(|_| !study.uses_start());
    if let Some(ranges) = &ranges
        && let Some(native) = study.exact.table(ranges.len(), kind)
    {
        native.cover(ranges, budget)?;
    }
    budget.begin("positions", Some(size as u64));
    while table.codes.len() < size {
        if let Some(ranges) = &ranges
            && let Some(native) = study.exact.table(ranges.len(), kind)
        {
            let mut point = point_at(ranges, table.codes.len());
            while table.codes.len() < size
                && let Some(code) = native.known(&point)
            {
                budget.tick()?;
                table.codes.push(code);
                advance(&mut point, ranges);
            }
        }
        if table.codes.len() < size {
            budget.tick()?;
            budget.report(table.codes.len() as u64);
            let arguments = table.arguments(table.codes.len());
            let quiet = budget.unwatched();
            let Some(code) = solve_cell(study, &arguments, table.holds_grundy, &quiet)? else {
                return Ok(false);
            };
            table.codes.push(code);
        }
    }
    Ok(true)
}

fn solve_cell(
    study: &mut Study,
    arguments: &[Value],
    grundy: bool,
    budget: &Budget,
) -> Result<Option<u32>, Stop> {
    let Ok(position) = study.build_part(arguments, budget)? else { return Ok(Some(ILLEGAL)) };
    if grundy {
        let values =
            values::of_parts(&position, &mut |part| Ok(study.exact.grundy(part, budget)?.map(Nat::from)))?;
        return Ok(values.and_then(|values| values::xor(&position, &values).try_into().ok()));
    }
    let first = study.settings.first;
    let winner = study.exact.winner(&position, first, budget)?;
    let means_winner = |&code: &u32| match first {
        Some(_) => Winner::of(outcome_of_code(code), first) == winner,
        None => WINNERS[code as usize] == winner,
    };
    Ok((0..).find(means_winner))
}

fn point_at(ranges: &[RangeInclusive<i64>], mut index: usize) -> Vec<i64> {
    let mut point = vec![0; ranges.len()];
    for (word, range) in point.iter_mut().zip(ranges).rev() {
        // The whole table fits in memory, so no length overflows.
        let length = range.end().abs_diff(*range.start()) as usize + 1;
        *word = range.start() + (index % length) as i64;
        index /= length;
    }
    point
}

fn advance(point: &mut [i64], ranges: &[RangeInclusive<i64>]) {
    for (word, range) in point.iter_mut().zip(ranges).rev() {
        if *word < *range.end() {
            *word += 1;
            return;
        }
        *word = *range.start();
    }
}
