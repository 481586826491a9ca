//! Tame games, whose sums play like misère Nim (Conway).

use grundy_core::{Mex, Nat};

/// What matters of a tame position, or of a sum of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tame {
    value: u32,
    /// Whether its misère value is its normal one. If not, they are 0 and 1 in some order.
    is_firm: bool,
}

impl Tame {
    /// The sum of the two.
    pub fn plus(self, other: Tame) -> Tame {
        Tame { value: self.value ^ other.value, is_firm: self.is_firm || other.is_firm }
    }

    /// The sum of some copies of it.
    pub fn times(self, copies: &Nat) -> Tame {
        let value = if copies.trailing_zeros() == Some(0) { self.value } else { 0 };
        Tame { value, is_firm: self.is_firm && !copies.is_zero() }
    }

    /// Whether the player to move loses.
    pub fn is_lost(self) -> bool {
        self.misere_value() == 0
    }

    fn misere_value(self) -> u32 {
        self.value ^ u32::from(!self.is_firm)
    }
}

/// Heaps that are tame, as is all that follows from them.
#[derive(Default)]
pub struct TameHeaps {
    heaps: Vec<Tame>,
    mexes: [Mex; 2],
}

impl TameHeaps {
    /// Adds the next heap and returns true, unless it is wild.
    pub fn push<O: IntoIterator<Item = usize>>(&mut self, options: impl IntoIterator<Item = O>) -> bool {
        let ([normal, misere], mut is_stuck) = (&mut self.mexes, true);
        normal.clear();
        misere.clear();
        for option in options {
            let sum = option.into_iter().map(|heap| self.heaps[heap]).fold(Tame::default(), Tame::plus);
            normal.insert(sum.value);
            misere.insert(sum.misere_value());
            is_stuck = false;
        }
        let (value, misere) = (normal.least_missing(), if is_stuck { 1 } else { misere.least_missing() });
        let is_tame = value == misere || value + misere == 1;
        self.heaps.extend(is_tame.then_some(Tame { value, is_firm: value == misere }));
        is_tame
    }

    /// The heaps so far.
    pub fn heaps(&self) -> &[Tame] {
        &self.heaps
    }

    /// The order of their misère quotient, which is that of Nim with the same values.
    pub fn order(&self) -> u64 {
        match self.heaps.iter().map(|heap| heap.value).max().unwrap_or(0) {
            largest @ 0..2 => u64::from(largest) + 1,
            largest => (2 << largest.ilog2()) + 2,
        }
    }
}
