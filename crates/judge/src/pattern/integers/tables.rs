//! Ever larger tables of exact values, for as long as they are affordable.

use std::ops::RangeInclusive;

use grundy_core::{Budget, Game, Int, Stop, Sum, Winner, lattice};
use grundy_native::Kind;
use grundy_pattern::Grid;

use super::subject::Subject;
use crate::example::Shape;
use crate::methods::unless_limited;
use crate::pattern::challenge::Goal;
use crate::study::Study;

/// The fewest cells in the first table.
const FIRST_CELLS: usize = 64;
/// The steps allowed to one position when looking for those that have no value.
const PROBE_STEPS: u64 = 100_000;

/// About what it costs to set up the first few tables, however easy the game.
const TRIFLING_STEPS: u64 = 250_000;

/// The state of a series of tables.
pub(super) struct Tables {
    goal: Goal,
    /// The extents of the next table, if there is to be one.
    extents: Option<Vec<usize>>,
    most_cells: usize,
    allowance: u64,
    /// The steps taken by all the tables so far, and by all but the latest.
    spent: [u64; 2],
    /// Why the tables ended, if it was at a position that has no value.
    pub trouble: Option<String>,
}

impl Tables {
    /// Tables of at most `most_cells`, which together take at most `allowance` steps.
    pub fn new(goal: Goal, arity: usize, most_cells: usize, allowance: u64) -> Tables {
        let side =
            (2..).map(|bits| 1 << bits).find(|&side| lattice::volume(&vec![side; arity]) >= FIRST_CELLS);
        Tables {
            goal,
            extents: side.map(|side| vec![side; arity]),
            most_cells,
            allowance,
            spent: [0; 2],
            trouble: None,
        }
    }

    /// Whether the table just given was the last.
    pub fn is_finished(&self) -> bool {
        self.extents.is_none()
    }

    /// Whether the tables so far have used only a small part of the allowance.
    pub fn is_cheap(&self) -> bool {
        self.spent[0] < TRIFLING_STEPS.max(self.allowance / 64)
    }

    /// The next table, or `None` if there are no more.
    pub fn next(
        &mut self,
        study: &mut Study,
        subject: &Subject,
        budget: &Budget,
    ) -> Result<Option<Grid>, Stop> {
        let Some(extents) = self.extents.take() else { return Ok(None) };
        let limited =
            crate::methods::share(budget, 3, None).with_steps(self.allowance.saturating_sub(self.spent[0]));
        let grid = match unless_limited(tabulate(study, subject, self.goal, &extents, &limited))? {
            Some(Ok(grid)) => grid,
            Some(Err(trouble)) => {
                self.trouble = Some(trouble);
                return Ok(None);
            }
            None => return Ok(None),
        };
        self.spent = [self.spent[0] + limited.steps() - budget.steps(), self.spent[0]];
        self.extents = self.grown(&grid);
        Ok(Some(grid))
    }

    /// Four times as many cells or more while that is cheap, and then twice as many.
    fn grown(&self, grid: &Grid) -> Option<Vec<usize>> {
        let longest = grid.extents().iter().copied().max()?;
        // An argument that the rules cap gets no more room, so that the table becomes a long thin strip.
        let cap = |axis| {
            grid.filled(axis).map(|(_, last)| last + 2).filter(|&cap| grid.arity() > 1 && 2 * cap <= longest)
        };
        let growing = (0..grid.arity()).filter(|&axis| cap(axis).is_none()).count();
        let eighths = match (growing, self.is_cheap()) {
            (0, _) => return None,
            (1, true) => 32,
            (1, false) | (_, true) => 16,
            (2, false) => 12,
            (_, false) => 11,
        };
        let extents: Vec<usize> =
            (0..grid.arity()).map(|axis| cap(axis).unwrap_or(longest * eighths / 8)).collect();
        let cells = lattice::volume(&extents);
        // The cost grows at least as fast as the number of cells.
        let least_cost = self.spent[0].saturating_mul((cells / grid.cells().len()) as u64);
        (cells <= self.most_cells && least_cost <= self.allowance).then_some(extents)
    }
}

/// Raises the least value of any argument at whose 0 or 1 the game has no value, as where it divides by 0.
pub(super) fn avoid_edges(study: &mut Study, subject: &mut Subject, goal: Goal, budget: &Budget) {
    const TYPICAL: i64 = 3;
    for axis in 0..subject.arity() {
        let mut fails = |edge: &i64| {
            let mut point = vec![Int::from(TYPICAL); subject.arity()];
            point[axis] = (*edge).into();
            !matches!(solve(study, subject, goal, &point, &budget.with_steps(PROBE_STEPS)), Ok(Some(_)))
        };
        if !fails(&TYPICAL)
            && let Some(edge) = (0..2).rfind(fails)
        {
            subject.bounds[axis].low = Some((edge + 1).into());
        }
    }
}

/// The table over a box, or a sentence about a position in it that has no value.
fn tabulate(
    study: &mut Study,
    subject: &Subject,
    goal: Goal,
    extents: &[usize],
    budget: &Budget,
) -> Result<Result<Grid, String>, Stop> {
    budget.reserve(lattice::volume(extents).saturating_mul(4 * size_of::<u32>()))?;
    let kind = if goal == Goal::Values { Kind::Grundy } else { Kind::Outcome };
    let mut cells = vec![Grid::BLANK; lattice::volume(extents)];
    let mut point = vec![0; extents.len()];
    if let Some(ranges) = ranges(subject, extents)
        && let Some(native) = study.exact.table(ranges.len(), kind)
    {
        native.cover(&ranges, budget)?;
        let mut position: Vec<i64> = ranges.iter().map(|range| *range.start()).collect();
        let free: Vec<usize> = (0..ranges.len()).filter(|&index| subject.fixed[index].is_none()).collect();
        for cell in &mut cells {
            free.iter().zip(&point).for_each(|(&index, &argument)| position[index] = argument);
            if position.iter().zip(&ranges).all(|(argument, range)| range.contains(argument)) {
                *cell = native.known(&position).unwrap_or(Grid::BLANK);
            }
            lattice::advance(&mut point, extents);
        }
    }
    let quiet = budget.unwatched();
    for cell in &mut cells {
        if *cell == Grid::BLANK {
            let point: Vec<Int> = point.iter().copied().map(Int::from).collect();
            let at = |study: &Study| study.quote(&subject.position(&point));
            *cell = match solve(study, subject, goal, &point, &quiet) {
                Ok(Some(value)) => value,
                Ok(None) => return Ok(Err(format!("play from {} can repeat", at(study)))),
                Err(Stop::Error(_)) => {
                    return Ok(Err(format!("play from {} meets an error in the rules", at(study))));
                }
                Err(limit) => return Err(limit),
            };
        }
        lattice::advance(&mut point, extents);
    }
    budget.spend(quiet.steps().saturating_sub(budget.steps()))?;
    Ok(Ok(Grid::new(extents.to_vec(), cells)))
}

/// The box as a range for each argument, if native code can take it.
fn ranges(subject: &Subject, extents: &[usize]) -> Option<Vec<RangeInclusive<i64>>> {
    let word = |number: &Int| i64::try_from(number).ok();
    let mut free = subject.bounds.iter().zip(extents).map(|(bounds, &extent)| {
        let high = bounds.high.as_ref().and_then(word).unwrap_or(i64::MAX).min(extent as i64 - 1);
        Some(word(bounds.low.as_ref()?)?..=high)
    });
    let range = |fixed: &Option<Int>| {
        fixed.as_ref().map_or_else(|| free.next()?, |value| word(value).map(|word| word..=word))
    };
    subject
        .fixed
        .iter()
        .map(range)
        .collect::<Option<_>>()
        .filter(|_| matches!(subject.shape, Shape::Integers(_)) && subject.top.is_none())
}

/// The cell of one point: blank if it is illegal, and `None` if it has no Grundy value.
fn solve(
    study: &mut Study,
    subject: &Subject,
    goal: Goal,
    point: &[Int],
    budget: &Budget,
) -> Result<Option<u32>, Stop> {
    budget.spend(4)?;
    let (rules, position) = (&subject.rules, subject.position(point));
    if !subject.contains(point)
        || rules.outcome(&position, budget)?.is_none()
            && rules.check_legal(rules.arguments(&position), false, budget)?.is_some()
    {
        return Ok(Some(Grid::BLANK));
    }
    if goal == Goal::Values {
        return study.exact.grundy(&position, budget);
    }
    let winner = study.exact.winner(&Sum::of(position), None, budget)?;
    Ok((0..)
        .zip([Winner::Second, Winner::First, Winner::Draw])
        .find(|(_, meaning)| *meaning == winner)
        .map(|(code, _)| code))
}
