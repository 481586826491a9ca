//! The kernel for rules whose moves are the same everywhere. The far corner of a box shows all that fit in it.

use grundy_core::{Budget, Game, Kernel, Move, Simd, Stop, TableRequest, for_each_move};
use grundy_logic::Invariant;
use grundy_rules::{Rules, Value};
use grundy_sieve::{Goal, Rays, extend_heaps};

/// With more moves than this that lie on no ray, compiled rules are as quick.
const MOST_STEPS: usize = 64;

pub(super) struct Shifts {
    rules: Rules,
    /// The box from the origin that `entries` fill. A heap table may be longer.
    sides: Vec<usize>,
    entries: Vec<u32>,
    /// Set once the moves prove not to suit it.
    has_declined: bool,
}

impl Shifts {
    pub fn new(rules: Rules, arity: usize, _proof: Invariant) -> Shifts {
        Shifts { rules, sides: vec![0; arity], entries: Vec::new(), has_declined: false }
    }

    /// The sides of the least box that holds `part`.
    fn sides_to(&self, part: &Value) -> Option<Vec<usize>> {
        let arguments = self.rules.arguments(part);
        let side = |argument: &Value| match argument {
            Value::Int(number) => Some(u32::try_from(*number).ok()? as usize + 1),
            _ => None,
        };
        arguments.iter().map(side).collect::<Option<_>>().filter(|_| arguments.len() == self.sides.len())
    }

    /// Makes the table hold the box with these sides, and tells whether it does.
    fn cover(&mut self, sides: &[usize], budget: &Budget) -> Result<bool, Stop> {
        if sides.iter().zip(&self.sides).all(|(wanted, held)| wanted <= held) {
            return Ok(true);
        }
        let growth = |held: usize| if sides.len() == 1 { held / 64 } else { held / 4 };
        let grown =
            |(&wanted, &held)| if wanted <= held { held } else { usize::max(wanted, held + growth(held)) };
        let mut larger: Vec<usize> = sides.iter().zip(&self.sides).map(grown).collect();
        if cells(&larger) / 4 > cells(sides).max(cells(&self.sides)) {
            larger = sides.to_vec();
        }
        budget.reserve(
            cells(&larger).saturating_mul(size_of::<u32>()).saturating_sub(4 * self.entries.len()),
        )?;
        let Some(takes) = self.takes(&larger, budget)? else { return Ok(false) };
        let goal = if self.rules.is_misere() { Goal::MisereWinners } else { Goal::Values };
        budget.begin("positions", Some(cells(&larger) as u64));
        if let [length] = larger[..] {
            let mut takes = takes;
            takes.sort_unstable();
            takes.dedup();
            extend_heaps(&takes, goal, &mut self.entries, length, Simd::best(), budget)?;
        } else {
            let rays = Rays::new(takes.chunks(larger.len()).map(<[usize]>::to_vec), &larger);
            self.has_declined = rays.counts().1 > MOST_STEPS;
            if self.has_declined {
                return Ok(false);
            }
            self.entries = rays.table(goal, budget)?;
        }
        self.sides = larger;
        Ok(true)
    }

    /// What the moves from the far corner take, end to end, if each takes something and adds nothing.
    fn takes(&mut self, sides: &[usize], budget: &Budget) -> Result<Option<Vec<usize>>, Stop> {
        let corner: Vec<Value> = sides.iter().map(|&side| Value::Int(side as i64 - 1)).collect();
        let (mut takes, mut is_suited) = (Vec::new(), !self.has_declined);
        for_each_move(&self.rules, &self.rules.position(&corner), None, budget, |option| {
            let left = match option {
                Move::To(after) => self.sides_to(&after),
                Move::Split(sum) => sum.single().and_then(|after| self.sides_to(after)),
            };
            let taken = left
                .and_then(|left| sides.iter().zip(left).map(|(all, left)| all.checked_sub(left)).collect());
            let taken = taken.filter(|taken: &Vec<usize>| taken.iter().any(|&amount| amount > 0));
            is_suited &= taken.is_some() && (sides.len() == 1 || takes.len() < 1 << 22);
            takes.extend(taken.into_iter().flatten());
            if is_suited { Ok(()) } else { Err(Stop::Enough) }
        })?;
        self.has_declined = !is_suited;
        Ok(is_suited.then_some(takes))
    }

    fn index(&self, point: impl Iterator<Item = usize>) -> usize {
        point.zip(&self.sides).fold(0, |index, (at, side)| index * side + at)
    }
}

fn cells(sides: &[usize]) -> usize {
    sides.iter().fold(1, |cells, &side| cells.saturating_mul(side))
}

impl Kernel<Value> for Shifts {
    fn name(&self) -> String {
        "the kernel for moves that are the same everywhere".to_owned()
    }

    fn cost(&self, part: &Value) -> Option<u64> {
        Some(cells(&self.sides_to(part).filter(|_| !self.has_declined)?) as u64)
    }

    fn entry(&mut self, part: &Value, budget: &Budget) -> Result<Option<u32>, Stop> {
        let Some(sides) = self.sides_to(part) else { return Ok(None) };
        Ok(self.cover(&sides, budget)?.then(|| self.entries[self.index(sides.iter().map(|side| side - 1))]))
    }

    fn positions(&self) -> usize {
        self.entries.len()
    }

    fn table(&mut self, request: &TableRequest, budget: &Budget) -> Result<Option<Vec<u32>>, Stop> {
        let sides: Vec<usize> = request.ranges.iter().map(|range| range.end).collect();
        let Some((last, others)) = request.ranges.split_last().filter(|_| sides.len() == self.sides.len())
        else {
            return Ok(None);
        };
        if !self.cover(&sides, budget)? {
            return Ok(None);
        }
        let size: usize = request.ranges.iter().map(|range| range.len()).product();
        budget.reserve(size * size_of::<u32>())?;
        let mut entries = Vec::with_capacity(size);
        let mut point: Vec<usize> = request.ranges.iter().map(|range| range.start).collect();
        while entries.len() < size {
            entries.extend(&self.entries[self.index(point.iter().copied())..][..last.len()]);
            for (at, range) in point.iter_mut().zip(others).rev() {
                *at = if *at + 1 == range.end { range.start } else { *at + 1 };
                if *at != range.start {
                    break;
                }
            }
        }
        Ok(Some(entries))
    }

    fn resume(&mut self, entries: &[u32]) -> bool {
        if self.sides.len() == 1 && entries.len() > self.entries.len() {
            (self.sides, self.entries) = (vec![entries.len()], entries.to_vec());
        }
        self.sides.len() == 1
    }
}
