//! Positions of any number of piles or coins.

use grundy_core::Nat;
use grundy_rules::Value;

use super::{Notation, naturals, number};

/// A tuple of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piles {
    /// Whether a move sorts them.
    pub(crate) is_sorted: bool,
    /// For coins that show heads, the number of the first coin in the row.
    pub(crate) first_coin: Option<u8>,
}

impl Piles {
    pub(crate) const IN_PLACE: Piles = Piles { is_sorted: false, first_coin: None };
    pub(crate) const ASCENDING: Piles = Piles { is_sorted: true, ..Piles::IN_PLACE };

    pub(crate) fn heads(first_coin: u8) -> Piles {
        Piles { first_coin: Some(first_coin), ..Piles::ASCENDING }
    }
}

impl Notation<Vec<Nat>> for Piles {
    fn read(&self, value: &Value) -> Option<Vec<Nat>> {
        let mut piles = naturals(value)?;
        let Some(first) = self.first_coin else { return Some(piles) };
        piles.sort_unstable();
        let is_row =
            piles.first().is_none_or(|head| *head >= first.into()) && piles.is_sorted_by(|a, b| a < b);
        is_row.then(|| piles.into_iter().map(|head| head - first).collect())
    }

    fn write(&self, _: &Value, after: &Vec<Nat>) -> Value {
        let mut piles: Vec<&Nat> = after.iter().collect();
        if self.is_sorted {
            piles.sort_unstable();
        }
        Value::tuple(piles.into_iter().map(|pile| number(&(pile + self.first_coin.unwrap_or(0)))))
    }
}
