//! Tuned solvers for games of one shape.

use std::ops::Range;

use crate::{Budget, Stop};

/// A fast, exact solver for the positions of one impartial game. It remembers what it has solved.
///
/// An *entry* is a Grundy value where Sprague–Grundy theory covers the game. Elsewhere it only tells the winner:
/// it is 0 exactly when the player to move loses. Each method gives `None` for what the kernel does not cover.
pub trait Kernel<P> {
    /// What it is, as a noun phrase.
    fn name(&self) -> String;

    /// Roughly the steps that [`entry`](Kernel::entry) would take.
    fn cost(&self, part: &P) -> Option<u64>;

    /// The entry of one part.
    fn entry(&mut self, part: &P, budget: &Budget) -> Result<Option<u32>, Stop>;

    /// Whether a part has this entry, which may be much quicker to find than which it has.
    fn has_entry(&mut self, part: &P, entry: u32, budget: &Budget) -> Result<Option<bool>, Stop> {
        Ok(self.entry(part, budget)?.map(|own| own == entry))
    }

    /// Whether its entries in misère play are the misère Grundy values.
    fn gives_misere_values(&self) -> bool {
        false
    }

    /// How many positions it has solved.
    fn positions(&self) -> usize;

    /// The entries over a box of integer positions, the last varying fastest. A table of winners holds 0 and 1.
    fn table(&mut self, _request: &TableRequest, _budget: &Budget) -> Result<Option<Vec<u32>>, Stop> {
        Ok(None)
    }

    /// Takes the entries of heaps 0, 1, 2, ... from an earlier [`table`](Kernel::table), and tells if it can.
    fn resume(&mut self, _entries: &[u32]) -> bool {
        false
    }
}

/// A box of positions to tabulate.
#[derive(Clone, Debug)]
pub struct TableRequest {
    /// One for each argument. None is empty.
    pub ranges: Vec<Range<usize>>,
    /// Whether the rest may be filled in once a period is proved.
    pub may_use_period: bool,
}
