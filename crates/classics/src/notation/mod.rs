//! The ways in which a rules file writes the positions of a classic.

mod boards;
mod edges;
mod numbers;
mod piles;

use grundy_core::{Claim, Int, Nat, Sum};
use grundy_rules::Value;

pub(crate) use self::boards::{Cell, Picture};
pub(crate) use self::edges::{Edge, Edges};
pub(crate) use self::numbers::{Heap, Pair, Parts};
pub(crate) use self::piles::Piles;
use crate::classic::Terms;

/// How a rules file writes positions of type `P`.
pub(crate) trait Notation<P> {
    /// The position that `value` stands for, or `None` if the theorem must not be applied to it.
    fn read(&self, value: &Value) -> Option<P>;

    /// How the rules would write `after`, which is one move from `before`.
    fn write(&self, before: &Value, after: &P) -> Value;

    /// How the rules would write a move that may leave several parts.
    fn write_option(&self, before: &Value, option: &Sum<P>) -> Sum<Value> {
        option.map(|part| self.write(before, part))
    }

    /// The numbers of a position, in the names of the rules' arguments.
    fn terms(&self) -> Terms {
        Terms::default()
    }

    /// A claim about the classic, as a claim about the rules' own arguments.
    fn restate(&self, claim: Claim) -> Claim {
        claim
    }

    /// Whether typing two numbers gives a whole board with so many rows and columns.
    fn is_typed_as_board(&self) -> bool {
        false
    }
}

/// A string.
pub(crate) struct Word;

impl Notation<Vec<char>> for Word {
    fn read(&self, value: &Value) -> Option<Vec<char>> {
        Some(value.as_str()?.chars().collect())
    }

    fn write(&self, _: &Value, after: &Vec<char>) -> Value {
        after.iter().collect::<String>().as_str().into()
    }
}

/// The integer, if `value` is one and is not negative.
pub(crate) fn natural(value: &Value) -> Option<Nat> {
    match *value {
        Value::Int(small) => u64::try_from(small).ok().map(Nat::from),
        _ => value.as_int()?.try_into().ok(),
    }
}

/// The items of a container, if all are [`natural`].
pub(crate) fn naturals(value: &Value) -> Option<Vec<Nat>> {
    match value {
        Value::Tuple(items) => items.iter().map(natural).collect(),
        Value::Str(_) => None,
        _ => value.items()?.iter().map(natural).collect(),
    }
}

pub(crate) fn number(n: &Nat) -> Value {
    i64::try_from(n).map_or_else(|_| Int::from(n.clone()).into(), Value::Int)
}
