//! Running sets: from one heap to the next, each run of takes gains one option and loses one.

use grundy_core::{Budget, Stop};

use crate::Goal;

/// `runs` are the takes, in runs of consecutive numbers.
pub(crate) fn extend(
    runs: &[&[usize]],
    goal: Goal,
    entries: &mut Vec<u32>,
    end: usize,
    budget: &Budget,
) -> Result<(), Stop> {
    let mut options = Multiset::new(runs.iter().map(|run| run.len()).sum());
    for take in runs.iter().copied().flatten().take_while(|&&take| take < entries.len()) {
        options.insert(entries[entries.len() - 1 - take]);
    }
    let ends: Vec<(usize, usize)> = runs.iter().map(|run| (run[0], run[0] + run.len())).collect();
    for heap in entries.len()..end {
        budget.spend(1 + ends.len() as u64 / 8)?;
        for &(first, beyond) in ends.iter().take_while(|&&(first, _)| first <= heap) {
            options.insert(entries[heap - first]);
            if beyond <= heap {
                options.remove(entries[heap - beyond]);
            }
        }
        let has_move = ends.first().is_some_and(|&(first, _)| first <= heap);
        entries.push(goal.entry(options.least_missing(), has_move));
    }
    Ok(())
}

struct Multiset {
    counts: Vec<u32>,
    /// A bit for each value whose count is not 0.
    present: Vec<u64>,
    /// The words before this are full.
    full: usize,
}

impl Multiset {
    /// Room for the values of a game with this many takes, none of which exceeds that number.
    fn new(takes: usize) -> Multiset {
        Multiset { counts: vec![0; takes + 2], present: vec![0; takes / 64 + 2], full: 0 }
    }

    #[inline]
    fn insert(&mut self, value: u32) {
        self.counts[value as usize] += 1;
        self.present[value as usize / 64] |= 1 << (value % 64);
    }

    #[inline]
    fn remove(&mut self, value: u32) {
        self.counts[value as usize] -= 1;
        if self.counts[value as usize] == 0 {
            self.present[value as usize / 64] &= !(1 << (value % 64));
            self.full = self.full.min(value as usize / 64);
        }
    }

    #[inline]
    fn least_missing(&mut self) -> usize {
        while self.present[self.full] == u64::MAX {
            self.full += 1;
        }
        64 * self.full + self.present[self.full].trailing_ones() as usize
    }
}
