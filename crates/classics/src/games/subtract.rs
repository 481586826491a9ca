//! Subtraction games with a finite set of takes.

use grundy_core::{Budget, Claim, Mex, Nat, Stop, Sum, text};

use crate::catalogue::{Entry, Family, parameter};
use crate::classic::{Classic, Known, Misere, Play, Terms};
use crate::notation::{Heap, naturals};
use crate::period::{Recurrence, Table};
use crate::picture;
use crate::stated::stated;

pub(crate) const ENTRY: Entry = Entry {
    name: "subtract:1,3,4",
    title: "a subtraction game",
    summary: "take an amount from any finite set",
    example: "100",
    measure: Some("the number of stones"),
    rules: include_str!("../../rules/subtract.py"),
    theory: |rules| stated(Subtraction::new(naturals(&parameter(rules, "A")?)?)?, Heap::plain(), rules),
    picture: picture::heaps,
};

pub(crate) const FAMILY: Family = Family { entry: &ENTRY, parameter: "A", read: read_takes };

fn read_takes(list: &str) -> Result<Vec<Nat>, Stop> {
    let words = list.trim_matches(['[', ']', '{', '}', '(', ')']).split(',').map(str::trim);
    let take = |word: &str| match word.parse::<Nat>() {
        Ok(take) if !take.is_zero() => Ok(take),
        _ => {
            let fault = match word {
                "" => "a take is missing".to_owned(),
                _ => format!("`{}` is not a positive integer", text::excerpt(word)),
            };
            Err(Stop::error(format!("{fault}: list the takes as in `{}`", ENTRY.name)))
        }
    };
    words.map(take).collect()
}

pub(crate) struct Subtraction {
    /// Positive and ascending.
    takes: Vec<usize>,
    table: Table,
}

impl Subtraction {
    /// The game with these takes, unless one is 0, which is no move, or is too large for any table.
    pub(crate) fn new(takes: Vec<Nat>) -> Option<Subtraction> {
        let mut takes: Vec<usize> =
            takes.into_iter().map(|take| take.try_into().ok()).collect::<Option<_>>()?;
        takes.sort_unstable();
        takes.dedup();
        (takes.first() != Some(&0)).then(|| Subtraction { takes, table: Table::default() })
    }

    fn largest(&self) -> usize {
        self.takes.last().copied().unwrap_or(0)
    }

    fn heaps_after(&self, n: &Nat) -> impl Iterator<Item = Nat> {
        self.takes
            .iter()
            .map(|&take| Nat::from(take))
            .take_while(move |take| take <= n)
            .map(move |take| n - take)
    }
}

impl Recurrence for Subtraction {
    fn add_options(&self, values: &[u32], mex: &mut Mex) -> usize {
        let takes = &self.takes[..self.takes.partition_point(|&take| take <= values.len())];
        takes.iter().for_each(|take| mex.insert(values[values.len() - take]));
        takes.len()
    }

    fn window(&self, _: usize, _: usize) -> usize {
        self.largest()
    }
}

impl Classic for Subtraction {
    type Position = Nat;
    const MISERE: Misere = Misere::LikeNim;

    fn claim(&self, play: Play, [n, _]: &Terms) -> Claim {
        let reason = format!(
            "a value depends only on the {} before it, so once so long a window comes again, all that follows \
             does",
            self.largest()
        );
        self.table.claim(self, play, n, &reason)
    }

    fn options(&self, n: &Nat) -> impl Iterator<Item = Sum<Nat>> {
        self.heaps_after(n).map(Sum::of)
    }

    fn grundy(&self, n: &Nat, budget: &Budget) -> Known<Nat> {
        Ok(self.table.value(self, n, budget)?.map(Nat::from))
    }

    fn move_to(&self, n: &Nat, target: &Nat, budget: &Budget) -> Known<Sum<Nat>> {
        for after in self.heaps_after(n) {
            match self.grundy(&after, budget)? {
                Some(value) if value == *target => return Ok(Some(Sum::of(after))),
                Some(_) => budget.tick()?,
                None => break,
            }
        }
        Ok(None)
    }
}
