//! What the coin-turning games share. A position lists the heads, in ascending order.

use std::collections::BTreeSet;

use grundy_core::{Nat, Sum};

/// Why a row of coins is the sum of its heads.
pub(super) const GROUNDS: &str = "each head acts as a game of its own, because two equal games cancel just as two \
                                  turns of one coin do";

/// The heads after `coins`, which are all different, are turned over.
pub(super) fn turn(heads: &[Nat], coins: impl IntoIterator<Item = Nat>) -> Sum<Vec<Nat>> {
    let heads: BTreeSet<Nat> = heads.iter().cloned().collect();
    Sum::of(heads.symmetric_difference(&coins.into_iter().collect()).cloned().collect())
}
