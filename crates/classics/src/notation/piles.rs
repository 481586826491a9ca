//! Positions of any number of piles or coins.

use grundy_core::{Nat, Operand};
use grundy_rules::Value;

use super::{Notation, Spelling, marks, naturals, number, sequence};

/// Where a move puts the piles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    InPlace,
    Ascending,
    Descending,
    /// The first pile that changed goes to the end.
    ChangedLast,
    /// The first pile that changed goes to the front.
    ChangedFirst,
}

impl Order {
    pub(crate) const ALL: [Order; 5] =
        [Order::InPlace, Order::Ascending, Order::Descending, Order::ChangedLast, Order::ChangedFirst];

    /// Whether the piles are as a move could have left them.
    pub(super) fn holds(self, piles: &[Nat]) -> bool {
        match self {
            Order::Ascending => piles.is_sorted(),
            Order::Descending => piles.iter().rev().is_sorted(),
            _ => true,
        }
    }

    pub(super) fn arrange(self, after: &[Nat], before: impl Fn() -> Option<Vec<Nat>>) -> Vec<Nat> {
        let changed = || before()?.iter().zip(after).position(|(before, after)| before != after);
        let mut piles = after.to_vec();
        match self {
            Order::InPlace => {}
            Order::Ascending => piles.sort_unstable(),
            Order::Descending => piles.sort_unstable_by(|a, b| b.cmp(a)),
            Order::ChangedLast => changed().into_iter().for_each(|index| piles[index..].rotate_left(1)),
            Order::ChangedFirst => changed().into_iter().for_each(|index| piles[..=index].rotate_right(1)),
        }
        piles
    }

    /// [`holds`](Order::holds) as code, unless it always does.
    pub(super) fn test(self, list: &str) -> Option<String> {
        let arranged = self.arrangement().filter(|_| self != Order::InPlace)?;
        Some(format!("{list} == {}", arranged.replace('@', list)))
    }

    /// [`arrange`](Order::arrange) as code for the list `@`, where that does not depend on the move.
    pub(super) fn arrangement(self) -> Option<&'static str> {
        match self {
            Order::InPlace => Some("@"),
            Order::Ascending => Some("sorted(@)"),
            Order::Descending => Some("sorted@[::-1]"),
            Order::ChangedLast | Order::ChangedFirst => None,
        }
    }
}

/// A tuple or a set of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piles {
    pub(crate) order: Order,
    pub(crate) drops_empty: bool,
    /// Whether only piles that a move could have left are covered: in order, and without any that are dropped.
    pub(crate) is_strict: bool,
    /// Whether the rules list the piles from the classic's last to its first.
    pub(crate) is_reversed: bool,
    pub(crate) is_set: bool,
    /// For coins that show heads, the number of the first coin in the row.
    pub(crate) first_coin: Option<u8>,
}

impl Piles {
    pub(crate) const IN_PLACE: Piles = Piles {
        order: Order::InPlace,
        drops_empty: false,
        is_strict: false,
        is_reversed: false,
        is_set: false,
        first_coin: None,
    };
    pub(crate) const ASCENDING: Piles = Piles { order: Order::Ascending, ..Piles::IN_PLACE };

    pub(crate) fn heads(first_coin: u8) -> Piles {
        Piles { first_coin: Some(first_coin), ..Piles::ASCENDING }
    }

    /// These numbers, just as they are.
    pub(crate) fn position(&self, numbers: &[Nat]) -> Value {
        let numbers = numbers.iter().map(|pile| number(&(pile + self.first_coin.unwrap_or(0))));
        if self.is_set { Value::frozenset(numbers) } else { Value::tuple(numbers) }
    }
}

impl Notation<Vec<Nat>> for Piles {
    fn read(&self, value: &Value) -> Option<Vec<Nat>> {
        let mut piles = naturals(value).filter(|_| matches!(value, Value::FrozenSet(_)) == self.is_set)?;
        if self.is_strict && (!self.order.holds(&piles) || self.drops_empty && piles.contains(&Nat::ZERO)) {
            return None;
        }
        if self.is_reversed {
            piles.reverse();
        }
        let Some(first) = self.first_coin else { return Some(piles) };
        piles.sort_unstable();
        let is_row =
            piles.first().is_none_or(|head| *head >= first.into()) && piles.is_sorted_by(|a, b| a < b);
        is_row.then(|| piles.into_iter().map(|head| head - first).collect())
    }

    fn write(&self, before: &Value, after: &Vec<Nat>) -> Value {
        if *self == Piles::IN_PLACE {
            return Value::tuple(after.iter().map(number));
        }
        let mut piles = self.order.arrange(after, || self.read(before));
        if self.drops_empty {
            piles.retain(|pile| !pile.is_zero());
        }
        if self.is_reversed {
            piles.reverse();
        }
        self.position(&piles)
    }

    fn spelling(&self, list: &str) -> Option<Spelling> {
        let mut conditions = Vec::new();
        if self.is_strict {
            conditions.extend(self.order.test(list));
            conditions.extend(self.drops_empty.then(|| format!("{list}.count(0) == 0")));
        }
        let mut piles = if self.is_reversed { format!("{list}[::-1]") } else { list.to_owned() };
        if let Some(first) = self.first_coin {
            conditions.push(format!("len(set({list})) == len({list})"));
            if first > 0 {
                conditions.push(format!("len({list}) == 0 or min({list}) >= {first}"));
                piles = format!("[_x - {first} for _x in {list}]");
            }
        }
        let written = match (self.order, self.drops_empty, self.is_reversed) {
            (order, false, false) => order.arrangement(),
            (Order::InPlace, false, true) => Some("(@)[::-1]"),
            (Order::InPlace, true, false) => Some("[_x for _x in @ if _x != 0]"),
            (Order::Ascending, true, false) => Some("[_x for _x in sorted(@) if _x != 0]"),
            _ => None,
        };
        Some(Spelling { arguments: vec![Operand::Piles], terms: [piles, String::new()], conditions, written })
    }
}

/// A whole row of coins, as a string such as `HTTH` or a tuple such as `(1, 0, 0, 1)`.
#[derive(Clone)]
pub(crate) struct Faces {
    pub(crate) heads: Value,
    pub(crate) tails: Value,
    pub(crate) is_text: bool,
}

impl Faces {
    pub(crate) fn position(&self, heads: &[Nat], length: usize) -> Value {
        let face =
            |coin: usize| if heads.binary_search(&coin.into()).is_ok() { &self.heads } else { &self.tails };
        sequence((0..length).map(face), self.is_text)
    }
}

impl Notation<Vec<Nat>> for Faces {
    fn read(&self, value: &Value) -> Option<Vec<Nat>> {
        let shown = marks(value, self.is_text, &self.heads, &self.tails)?;
        Some((0..shown.len()).filter(|&coin| shown[coin]).map(Nat::from).collect())
    }

    fn write(&self, before: &Value, after: &Vec<Nat>) -> Value {
        self.position(after, before.items().map_or(0, |coins| coins.len()))
    }

    fn spelling(&self, list: &str) -> Option<Spelling> {
        let code = |face: &Value| match face.as_str().map(str::as_bytes) {
            Some(&[letter]) if letter.is_ascii_graphic() => Some(format!("{:?}", char::from(letter))),
            _ => face.as_int().map(|number| number.to_string()),
        };
        let (heads, tails) = (code(&self.heads)?, code(&self.tails)?);
        let (argument, row) = if self.is_text { (Operand::Word, "_0") } else { (Operand::Piles, list) };
        Some(Spelling {
            arguments: vec![argument],
            terms: [format!("[_x - 1 for _x in places({row}, {heads})]"), String::new()],
            conditions: vec![format!("{row}.count({heads}) + {row}.count({tails}) == len({row})")],
            written: None,
        })
    }
}
