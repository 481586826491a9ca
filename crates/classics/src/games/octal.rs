//! Octal games: taking from a heap, and perhaps breaking the rest in two.

use grundy_core::{Budget, Claim, Mex, Nat, Stop, Sum, text};

use crate::catalogue::{Entry, Family, parameter};
use crate::classic::{Classic, Known, Play, Terms, range, sorted_heaps};
use crate::notation::{Heap, naturals};
use crate::period::{Recurrence, Table};
use crate::picture;
use crate::stated::stated;

pub(crate) const ENTRY: Entry = Entry {
    name: "octal:0.137",
    title: "an octal game",
    summary: "take from a heap and perhaps split it, as any octal code says",
    example: "100",
    measure: Some("the size of the heap"),
    rules: include_str!("../../rules/octal.py"),
    theory: |rules| stated(Octal::new(&naturals(&parameter(rules, "DIGITS")?)?)?, Heap::plain(), rules),
    picture: picture::heaps,
};

pub(crate) const FAMILY: Family = Family { entry: &ENTRY, parameter: "DIGITS", read: read_code };

/// The bits of a digit: what a move may leave.
pub(crate) const NOTHING: u8 = 1;
pub(crate) const ONE_HEAP: u8 = 2;
pub(crate) const TWO_HEAPS: u8 = 4;

fn read_code(code: &str) -> Result<Vec<Nat>, Stop> {
    let refuse = |fault: &str| {
        Stop::error(format!("`{}` is not an octal code such as 0.137 or 4.07: {fault}", text::excerpt(code)))
    };
    let (first, rest) = match code.split_once('.') {
        Some(("" | "0", "")) => return Err(refuse("it has no digit after the point")),
        Some(("" | "0", rest)) => ('0', rest),
        Some(("4", rest)) => ('4', rest),
        Some(_) => return Err(refuse("the digit before the point must be 0 or 4")),
        None => return Err(refuse("it has no point")),
    };
    let digit =
        |digit: char| digit.to_digit(8).map(Nat::from).ok_or_else(|| refuse("its digits go from 0 to 7"));
    [first].into_iter().chain(rest.chars()).map(digit).collect()
}

pub(crate) struct Octal {
    /// What may be left after taking as many stones as the index.
    digits: Vec<u8>,
    table: Table,
}

impl Octal {
    /// The game with these digits, if they are an octal code.
    pub(crate) fn new(digits: &[Nat]) -> Option<Octal> {
        let digit = |digit| u8::try_from(digit).ok().filter(|&digit| digit < 8);
        let digits: Vec<u8> = digits.iter().map(digit).collect::<Option<_>>()?;
        matches!(digits.first(), Some(&(0 | TWO_HEAPS))).then(|| Octal { digits, table: Table::default() })
    }

    /// The moves from `n` whose smaller heap is at most `smallest`.
    fn moves(&self, n: &Nat, smallest: Nat) -> impl Iterator<Item = Sum<Nat>> {
        let takes = self.digits.iter().enumerate().take_while(move |&(take, _)| Nat::from(take) <= *n);
        takes.flat_map(move |(take, &digit)| {
            let rest = n - take;
            let whole = digit & if rest.is_zero() { NOTHING } else { ONE_HEAP } != 0;
            let splits = if digit & TWO_HEAPS == 0 { Nat::ZERO } else { smallest.clone().min(&rest >> 1) };
            let whole = whole.then(|| Sum::of(rest.clone()));
            whole
                .into_iter()
                .chain(range(1u8, splits + 1u8).map(move |left| Sum::from([left.clone(), &rest - left])))
        })
    }
}

impl Recurrence for Octal {
    fn add_options(&self, values: &[u32], mex: &mut Mex) -> usize {
        let mut reads = self.digits.len();
        for (rest, digit) in (0..=values.len()).rev().zip(&self.digits) {
            if digit & if rest == 0 { NOTHING } else { ONE_HEAP } != 0 {
                mex.insert(values[rest]);
            }
            if digit & TWO_HEAPS != 0 && rest >= 2 {
                let pairs = values[1..=rest / 2].iter().zip(values[..rest].iter().rev());
                pairs.for_each(|(left, right)| mex.insert(left ^ right));
                reads += rest / 2;
            }
        }
        reads
    }

    fn window(&self, preperiod: usize, period: usize) -> usize {
        // The argument shrinks the larger heap of a split by a period, and needs that not to be empty.
        let start = preperiod.max(1);
        2 * start + period + (self.digits.len() - 1) - preperiod
    }
}

impl Classic for Octal {
    type Position = Nat;

    fn claim(&self, play: Play, [n, _]: &Terms) -> Claim {
        let reason = "by the theorem of Guy and Smith, a period that has held long enough holds for ever, because \
                      the larger heap left by any later move can be shortened by a period";
        self.table.claim(self, play, n, reason)
    }

    fn options(&self, n: &Nat) -> impl Iterator<Item = Sum<Nat>> {
        self.moves(n, n.clone())
    }

    fn essence(&self, parts: Vec<Nat>) -> Vec<Nat> {
        sorted_heaps(parts)
    }

    fn grundy(&self, n: &Nat, budget: &Budget) -> Known<Nat> {
        Ok(self.table.value(self, n, budget)?.map(Nat::from))
    }

    fn move_to(&self, n: &Nat, target: &Nat, budget: &Budget) -> Known<Sum<Nat>> {
        if self.grundy(n, budget)?.is_none() {
            return Ok(None);
        }
        // Moving a period from the smaller heap to the larger changes neither value.
        for option in self.moves(n, self.table.span().into()) {
            budget.tick()?;
            let mut value = Nat::ZERO;
            for (heap, _) in option.parts() {
                value ^= self.grundy(heap, budget)?.unwrap_or_default();
            }
            if value == *target {
                return Ok(Some(option));
            }
        }
        Ok(None)
    }
}
