//! Positions of one or two numbers.

use grundy_core::{Claim, Int, Nat, Sum};
use grundy_rules::Value;

use super::Notation;
use crate::classic::Terms;

/// How an argument stands for the size of a heap.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub(crate) name: String,
    /// The argument at which the heap is empty.
    pub(crate) origin: Int,
    /// Whether the argument rises towards the origin as the heap shrinks.
    pub(crate) counts_up: bool,
}

impl Axis {
    pub(crate) fn plain(name: &str) -> Axis {
        Axis { name: name.to_owned(), origin: Int::ZERO, counts_up: false }
    }

    fn size(&self, argument: &Value) -> Option<Nat> {
        let beyond = argument.as_int()? - &self.origin;
        (if self.counts_up { -beyond } else { beyond }).try_into().ok()
    }

    pub(crate) fn argument(&self, size: &Nat) -> Value {
        (if self.counts_up { &self.origin - size } else { &self.origin + size }).into()
    }

    fn term(&self) -> String {
        let Axis { name, origin, counts_up } = self;
        match origin {
            _ if *counts_up => format!("({origin} - {name})"),
            _ if origin.is_zero() => name.clone(),
            _ if *origin < Int::ZERO => format!("({name} + {})", -origin),
            _ => format!("({name} - {origin})"),
        }
    }
}

/// One heap.
#[derive(Clone, Debug)]
pub(crate) struct Heap {
    pub(crate) axis: Axis,
    pub(crate) parts: Parts,
}

/// How a move that leaves fewer than two heaps is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parts {
    /// As one heap, which may be empty.
    AtLeastOne,
    /// As two heaps, the first of them empty.
    AlwaysTwo,
}

impl Heap {
    pub(crate) fn plain() -> Heap {
        Heap { axis: Axis::plain("n"), parts: Parts::AtLeastOne }
    }
}

impl Notation<Nat> for Heap {
    fn read(&self, value: &Value) -> Option<Nat> {
        self.axis.size(value)
    }

    fn write(&self, _: &Value, after: &Nat) -> Value {
        self.axis.argument(after)
    }

    fn write_option(&self, _: &Value, option: &Sum<Nat>) -> Sum<Value> {
        match (self.parts, option.single()) {
            (Parts::AlwaysTwo, Some(heap)) => {
                Sum::from([&Nat::ZERO, heap].map(|heap| self.axis.argument(heap)))
            }
            _ => option.map(|heap| self.axis.argument(heap)),
        }
    }

    fn terms(&self) -> Terms {
        [self.axis.term(), String::new()]
    }

    fn restate(&self, claim: Claim) -> Claim {
        if self.axis.origin.is_zero() && !self.axis.counts_up {
            return claim;
        }
        // The least preperiod of a shifted game depends on what the rules do outside the classic.
        Claim { period: None, outcome_period: None, ..claim }
    }
}

/// Two numbers.
#[derive(Clone, Debug)]
pub(crate) struct Pair {
    /// The classic's first number and its second.
    pub(crate) axes: [Axis; 2],
    /// Whether the rules write the second before the first.
    pub(crate) is_swapped: bool,
}

impl Pair {
    pub(crate) fn named(first: &str, second: &str) -> Pair {
        Pair { axes: [first, second].map(Axis::plain), is_swapped: false }
    }
}

impl Notation<[Nat; 2]> for Pair {
    fn read(&self, value: &Value) -> Option<[Nat; 2]> {
        let Value::Tuple(items) = value else { return None };
        let [first, second] = &items[..] else { return None };
        let (first, second) = if self.is_swapped { (second, first) } else { (first, second) };
        Some([self.axes[0].size(first)?, self.axes[1].size(second)?])
    }

    fn write(&self, _: &Value, after: &[Nat; 2]) -> Value {
        let order = if self.is_swapped { [1, 0] } else { [0, 1] };
        Value::tuple(order.map(|index| self.axes[index].argument(&after[index])))
    }

    fn terms(&self) -> Terms {
        self.axes.each_ref().map(Axis::term)
    }
}
