//! What a table holds for one position.

use grundy_core::Outcome;

/// A value `v`, stored as `2v + 1`, or an even mark that says why there is none.
///
/// Fresh memory is therefore unknown, and the `and` of several cells is odd only if all are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell(pub u32);

impl Cell {
    pub const UNKNOWN: Cell = Cell(0);
    /// The search is working on this position, so a move to it closes a cycle.
    pub const OPEN: Cell = Cell(2);
    /// The position is illegal or leads to an error. Only work done on speculation trusts this mark.
    pub const FAILED: Cell = Cell(4);
    /// The position leads to something that needs a general solver.
    pub const ASIDE: Cell = Cell(6);

    pub const LOSS: Cell = Cell::of(0);
    pub const WIN: Cell = Cell::of(1);
    pub const DRAW: Cell = Cell::of(2);

    /// Every value is less than this.
    pub const VALUES: u32 = 1 << 30;

    pub const fn of(value: u32) -> Cell {
        Cell(2 * value + 1)
    }

    #[inline]
    pub fn value(self) -> Option<u32> {
        (self.0 & 1 == 1).then_some(self.0 >> 1)
    }
}

impl From<Outcome> for Cell {
    fn from(outcome: Outcome) -> Cell {
        match outcome {
            Outcome::Loss => Cell::LOSS,
            Outcome::Win => Cell::WIN,
            Outcome::Draw => Cell::DRAW,
        }
    }
}
