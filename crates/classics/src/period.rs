//! The table of a heap game, grown on demand until a theorem shows that it repeats for ever.

use std::cell::RefCell;
use std::iter;

use grundy_core::{Budget, Certainty, Claim, Limit, Mex, Nat, Period, Stop, text};

use crate::classic::{Known, Play, theorem};
use crate::misere;

/// The work that is always put into finding a period, however small the heap in question.
const FIRST_STEPS: u64 = 100_000;

/// How many reads of the table count as one step.
const READS_PER_STEP: usize = 16;

/// The memory that a hunt takes for each heap.
const BYTES: usize = size_of::<u32>() + size_of::<usize>();

/// A game whose values are periodic for ever once they have been so for long enough.
pub(crate) trait Recurrence {
    /// Adds the values of the options of the heap that follows `values`, and tells how many there were.
    fn add_options(&self, values: &[u32], mex: &mut Mex) -> usize;

    /// For how many heaps from `preperiod` on g(n + period) = g(n) must hold, to hold for ever.
    fn window(&self, preperiod: usize, period: usize) -> usize;
}

/// The values of a [`Recurrence`], found lazily.
#[derive(Default)]
pub(crate) struct Table(RefCell<Values>);

#[derive(Default)]
struct Values {
    values: Vec<u32>,
    /// The least preperiod and period, once they are proved.
    cycle: Option<(usize, usize)>,
    has_begun: bool,
}

impl Table {
    /// The value of `heap`, if a period can be proved.
    pub(crate) fn value(&self, game: &impl Recurrence, heap: &Nat, budget: &Budget) -> Known<u32> {
        let mut table = self.0.borrow_mut();
        table.begin(game);
        // Search can reach the heap itself, so a hunt that fails must cost much less than that.
        let reach = usize::try_from(heap).map_or(usize::MAX, |heap| heap / 4);
        let shortest = game.window(0, 1);
        if table.cycle.is_none() && shortest < reach && budget.reserve(shortest.saturating_mul(BYTES)).is_ok()
        {
            let share = budget.time_left().map_or_else(|| budget.clone(), |left| budget.with_time(left / 2));
            let result = table.hunt(game, reach, &share);
            budget.spend(share.steps() - budget.steps())?;
            if let Err(Stop::Limit(Limit::Cancelled, _)) = result {
                return result.map(|()| None);
            }
        }
        Ok(table.cycle.map(|(preperiod, period)| match usize::try_from(heap) {
            Ok(heap) if heap < preperiod => table.values[heap],
            _ => table.values[preperiod + (heap - preperiod) % period],
        }))
    }

    /// The preperiod plus the period: every value occurs below this heap. It is 0 until they are proved.
    pub(crate) fn span(&self) -> usize {
        self.0.borrow().cycle.map_or(0, |(preperiod, period)| preperiod + period)
    }

    /// The period as a claim about the heap `n`. `reason` is the theorem that makes it go on for ever.
    /// Misère play is covered only for a subtraction game.
    pub(crate) fn claim(&self, game: &impl Recurrence, play: Play, n: &str, reason: &str) -> Claim {
        let mut table = self.0.borrow_mut();
        table.begin(game);
        let Some((preperiod, period)) = table.cycle else {
            let heaps = text::counted(table.values.len(), "heap");
            let table = theorem(
                "the Grundy values come from a table",
                format!("no period shows in the first {heaps}"),
            );
            return Claim { certainty: Certainty::Computed, ..table };
        };
        let values = &table.values[..preperiod + period];
        let from = if preperiod == 0 { String::new() } else { format!(" from {n} = {preperiod}") };
        let mut statement = format!("the Grundy values have period {period}{from}");
        if period <= 40 {
            let cycle: Vec<String> = values[preperiod..].iter().map(u32::to_string).collect();
            statement += &format!(" ({})", cycle.join(" "));
        }
        let window = game.window(preperiod, period);
        let mut grounds =
            format!("{reason}; the table repeats for the {} needed", text::counted(window, "heap"));
        let losing = u32::from(play == Play::Misere);
        let losses: Vec<bool> = values.iter().map(|&value| value == losing).collect();
        let winners = least_cycle(&losses, preperiod);
        if play == Play::Misere {
            statement =
                format!("in normal play {statement}; in misère play {}", misere::rule("values", "value"));
            let reason = "a heap has value 1 exactly when the smallest take leaves value 0 (Ferguson)";
            grounds = format!("{grounds}; {}", misere::grounds(reason));
        }
        if let Some(losing) = losing_heaps(&losses, winners, n) {
            statement = format!("{statement}; {losing}");
        }
        let as_period = |(preperiod, period): (usize, usize)| Period {
            preperiod: preperiod.into(),
            period: period.into(),
            saltus: Nat::ZERO,
        };
        let period = (play == Play::Normal).then(|| as_period((preperiod, period)));
        Claim { period, outcome_period: Some(as_period(winners)), ..theorem(statement, grounds) }
    }
}

impl Values {
    /// Makes the first, small search. Running out of its steps only means that there is no period yet.
    fn begin(&mut self, game: &impl Recurrence) {
        if !std::mem::replace(&mut self.has_begun, true) {
            let _ = self.hunt(game, usize::MAX, &Budget::unlimited().with_steps(FIRST_STEPS));
        }
    }

    /// Grows the table until a period is proved or it holds `reach` heaps.
    fn hunt(&mut self, game: &impl Recurrence, reach: usize, budget: &Budget) -> Result<(), Stop> {
        let mut mex = Mex::default();
        while self.cycle.is_none() && self.values.len() < reach {
            let length = (self.values.len() * 3 / 2).max(64);
            budget.reserve(length * BYTES)?;
            self.values.reserve_exact(length - self.values.len());
            while self.values.len() < length {
                mex.clear();
                let reads = game.add_options(&self.values, &mut mex);
                self.values.push(mex.least_missing());
                budget.spend(1 + (reads / READS_PER_STEP) as u64)?;
            }
            self.cycle = proved_cycle(game, &self.values, budget)?;
        }
        Ok(())
    }
}

/// The least period that the end of `values` has kept for a whole window, with its least preperiod.
fn proved_cycle(game: &impl Recurrence, values: &[u32], budget: &Budget) -> Known<(usize, usize)> {
    // The Z algorithm, from the end: `kept[p]` counts the last values that equal the one p before.
    let length = values.len();
    let from_end = |index: usize| values[length - 1 - index];
    let mut kept = vec![0; length];
    let (mut start, mut end) = (0, 0);
    for period in 1..length {
        budget.tick()?;
        let mut run = if period < end { kept[period - start].min(end - period) } else { 0 };
        while period + run < length && from_end(run) == from_end(period + run) {
            run += 1;
        }
        kept[period] = run;
        if period + run > end {
            (start, end) = (period, period + run);
        }
        let preperiod = length - period - run;
        if run >= game.window(preperiod, period) {
            return Ok(Some((preperiod, period)));
        }
    }
    Ok(None)
}

/// The least preperiod and period of the sequence that repeats `items[preperiod..]` for ever.
fn least_cycle(items: &[bool], preperiod: usize) -> (usize, usize) {
    let cycle = &items[preperiod..];
    let repeats =
        |&step: &usize| cycle.len().is_multiple_of(step) && cycle[step..] == cycle[..cycle.len() - step];
    let period = (1..cycle.len()).find(repeats).unwrap_or(cycle.len());
    let last_exception = (0..preperiod).rfind(|&heap| items[heap] != items[heap + period]);
    (last_exception.map_or(0, |heap| heap + 1), period)
}

/// Which single heaps lose, if that is short to say.
fn losing_heaps(losses: &[bool], (preperiod, period): (usize, usize), n: &str) -> Option<String> {
    let losing = |start: usize, count: usize| (start..start + count).filter(|&heap| losses[heap]).take(13);
    let early: Vec<usize> = losing(0, preperiod).collect();
    let mut residues: Vec<usize> = losing(preperiod, period).map(|heap| heap % period).collect();
    residues.sort_unstable();
    if early.len() + residues.len() > 12 {
        return None;
    }
    let among = |numbers: &[usize]| match numbers {
        [] => None,
        [only] => Some(format!("= {only}")),
        [others @ .., last] => Some(format!(
            "is {} or {last}",
            others.iter().map(usize::to_string).collect::<Vec<_>>().join(", ")
        )),
    };
    let late = among(&residues).map(|residues| match (preperiod, period) {
        (_, 1) => format!("{n} >= {preperiod}"),
        (0, _) => format!("{n} % {period} {residues}"),
        _ => format!("{n} >= {preperiod} and {n} % {period} {residues}"),
    });
    let cases: Vec<String> = iter::chain(among(&early).map(|heaps| format!("{n} {heaps}")), late).collect();
    Some(match cases.as_slice() {
        [] => "no single heap loses".to_owned(),
        _ => format!("a single heap loses exactly when {}", cases.join(", or ")),
    })
}
