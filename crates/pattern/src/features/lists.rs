//! Features of a list of numbers: a fold, such as xor, of a view, such as every other pile.

use std::rc::Rc;

use grundy_core::int::ops::{BitTest, UnsignedAbs};
use grundy_core::{Budget, Int, Stop, primes};
use grundy_logic::{Binary, Unary};

use super::{Feature, Item, Reader, numbers};

/// A list that can be read off a position.
pub(super) struct List {
    pub text: String,
    pub cost: u32,
    pub read: Reader<Vec<Int>>,
}

/// Python with `@` for the list, a cost, and the function itself.
type Entry<F> = (&'static str, u32, F);
type Fold = Entry<fn(&[Int]) -> Int>;
type View = Entry<fn(Vec<Int>) -> Vec<Int>>;
type Map = Entry<fn(&Int) -> Int>;

const COUNT: Fold = ("len(@)", 2, |list| list.len().into());
const SUM: Fold = ("sum(@)", 2, |list| list.iter().sum());
const XOR: Fold = ("xor(@)", 2, |list| list.iter().fold(Int::ZERO, |xor, x| xor ^ x));
const MAX: Fold = ("max(@)", 2, |list| list.iter().max().cloned().unwrap_or_default());
const MIN: Fold = ("min(@)", 2, |list| list.iter().min().cloned().unwrap_or_default());

/// What is asked of a whole list alone.
const FOLDS: [Fold; 16] = [
    ("@[0]", 3, |list| list.first().cloned().unwrap_or_default()),
    ("@[-1]", 4, |list| list.last().cloned().unwrap_or_default()),
    ("gcd(*@)", 4, |list| {
        list.iter().fold(Int::ZERO, |gcd, x| Binary::Gcd.apply(&gcd, x).unwrap_or_default())
    }),
    ("@.count(max(@))", 4, |list| copies(list, &MAX.2(list))),
    ("@.count(min(@))", 4, |list| copies(list, &MIN.2(list))),
    ("@.count(0)", 5, |list| copies(list, &Int::ZERO)),
    ("@.count(1)", 5, |list| copies(list, &Int::ONE)),
    ("len(set(@))", 5, |list| tally(list).len().into()),
    ("sum(@.count(x) % 2 for x in set(@))", 6, |list| tally(list).iter().filter(|n| n.bit(0)).count().into()),
    ("leading(@, 1)", 5, |list| list.iter().take_while(|x| x.is_one()).count().into()),
    ("leading(@[::-1], 1)", 7, |list| list.iter().rev().take_while(|x| x.is_one()).count().into()),
    ("@.index(min(@))", 6, |list| (0..list.len()).min_by_key(|&i| &list[i]).unwrap_or(0).into()),
    ("sorted(@)[len(@) // 2]", 6, |list| {
        sorted(list.to_vec()).get(list.len() / 2).cloned().unwrap_or_default()
    }),
    ("inversions(@)", 6, inversions),
    ("least_missing(@)", 5, |list| {
        sorted(list.to_vec())
            .into_iter()
            .fold(Int::ONE, |next, x| if x == next { x + Int::ONE } else { next })
    }),
    ("sum(i * x for i, x in enumerate(@))", 6, |list| {
        list.iter().enumerate().map(|(i, x)| x * Int::from(i)).sum()
    }),
];

/// Lists of which the sum and the xor are taken.
const ALTERNATIONS: [View; 9] = [
    ("@[::2]", 2, |list| list.into_iter().step_by(2).collect()),
    ("@[1::2]", 2, |list| list.into_iter().skip(1).step_by(2).collect()),
    ("@[::-2]", 3, from_the_top),
    ("@[-2::-2]", 3, |list| list.into_iter().rev().skip(1).step_by(2).collect()),
    ("sorted(@)[::-2]", 5, |list| from_the_top(sorted(list))),
    ("gaps(sorted(@), 0)[::-2]", 3, |list| from_the_top(gaps(list, 0, 0))),
    ("[x - 1 for x in gaps(sorted(@), 0)[::-2]]", 3, |list| from_the_top(gaps(list, 0, 1))),
    ("[x - 1 for x in gaps(sorted(@), -1)[::-2]]", 4, |list| from_the_top(gaps(list, -1, 1))),
    ("[x - 1 for x in gaps(sorted(@), 0)[-2::-2]]", 6, |list| {
        gaps(list, 0, 1).into_iter().rev().skip(1).step_by(2).collect()
    }),
];

/// Lists of which the extremes are taken too.
const REMAINDERS: [View; 6] = [
    ("@[1:]", 4, |list| list.into_iter().skip(1).collect()),
    ("@[:-1]", 5, |list| list[..list.len().saturating_sub(1)].to_vec()),
    ("sorted(@)[:-1]", 4, |list| sorted(list).into_iter().rev().skip(1).collect()),
    ("sorted(@)[1:]", 5, |list| sorted(list).into_iter().skip(1).collect()),
    ("[x for x in @ if x]", 5, |list| list.into_iter().filter(|x| !x.is_zero()).collect()),
    ("set(@)", 6, |list| sorted(list).chunk_by(Int::eq).map(|equal| equal[0].clone()).collect()),
];

/// Functions of one pile, which are summed. All but the tests are xored too.
const TESTS: [Map; 7] = [
    ("x % 2", 2, |x| x.bit(0).into()),
    ("x % 2 == 0", 3, |x| (!x.bit(0)).into()),
    ("x > 0", 3, |x| (*x > Int::ZERO).into()),
    ("x > 1", 3, |x| (*x > Int::ONE).into()),
    ("x % 3 == 0", 4, |x| remainder(x, &3.into()).is_zero().into()),
    ("x % 3 == 1", 4, |x| remainder(x, &3.into()).is_one().into()),
    ("x % 3 == 2", 4, |x| (remainder(x, &3.into()) == 2.into()).into()),
];
const MAPS: [Map; 6] = [
    ("x - 1", 5, |x| x - Int::ONE),
    ("x // 2", 5, |x| x >> 1),
    ("x % 3", 5, |x| remainder(x, &3.into())),
    ("x.bit_count()", 5, |x| Unary::BitCount.apply(x)),
    ("x.bit_length()", 6, |x| Unary::BitLength.apply(x)),
    ("(x & -x).bit_length()", 6, |x| Unary::TrailingZeros.apply(x) + Int::ONE),
];

fn piles(items: &[Item], slot: usize) -> &[Int] {
    if let Item::Piles(piles) = &items[slot] { piles } else { &[] }
}

/// Every feature of the piles at `slot`. The position's `numbers` and the rules' `constants` give moduli.
pub(super) fn of_piles(
    slot: usize,
    name: &str,
    numbers: &[(usize, &str)],
    constants: &[i64],
) -> Vec<Feature> {
    let list =
        List { text: name.into(), cost: 0, read: Rc::new(move |items, _| Ok(piles(items, slot).to_vec())) };
    let mut features = list.commonest();
    features.extend(FOLDS.map(|fold| list.fold(fold)));
    features.extend(ALTERNATIONS.map(|view| list.view(view).fold((SUM.0, 4, SUM.2))));
    features.extend(
        REMAINDERS.iter().flat_map(|&view| [SUM, XOR, MAX, MIN].map(|fold| list.view(view).fold(fold))),
    );
    features
        .extend(TESTS.map(|(text, cost, test)| list.map(text, cost, move |x, _, _| Ok(test(x))).fold(SUM)));
    let mut mapped = Vec::from(MAPS.map(|(text, cost, map)| list.map(text, cost, move |x, _, _| Ok(map(x)))));
    mapped.push(list.map("len(prime_factors(x))", 5, |x, _, budget| {
        Ok(primes::big_prime_factors(x, budget)?.len().into())
    }));

    let mut moduli: Vec<(String, Reader<Int>)> = Vec::new();
    let suggested = constants.iter().filter(|&&c| (4..1000).contains(&c)).take(3).flat_map(|&c| [c, c + 1]);
    for modulus in [3, 4].into_iter().chain(suggested) {
        moduli.push((modulus.to_string(), Rc::new(move |_, _| Ok(modulus.into()))));
    }
    for &(slot, name) in numbers {
        moduli.push((name.into(), Rc::new(move |items, _| Ok(numbers::number(items, slot)))));
        moduli.push((
            format!("({name} + 1)"),
            Rc::new(move |items, _| Ok(numbers::number(items, slot) + Int::ONE)),
        ));
    }
    for (text, modulus) in moduli {
        let call = format!("uneven_bits({name}, {})", text.trim_matches(['(', ')']));
        let [for_bits, for_remainder, for_quotient] = [(); 3].map(|()| Rc::clone(&modulus));
        features.push(Feature::new(call, 5, move |items, budget| {
            uneven_bits(piles(items, slot), &for_bits(items, budget)?, budget)
        }));
        mapped.push(list.map(&format!("x % {text}"), 5, move |x, items, budget| {
            Ok(remainder(x, &for_remainder(items, budget)?))
        }));
        mapped.push(list.map(&format!("x // {text}"), 6, move |x, items, budget| {
            Ok(Binary::FloorDivide.apply(x, &for_quotient(items, budget)?).unwrap_or_default())
        }));
    }
    features.extend(mapped.iter().flat_map(|list| [SUM, XOR].map(|fold| list.fold(fold))));
    features
}

impl List {
    /// The length, the sum, the xor and the extremes.
    pub fn totals(&self) -> Vec<Feature> {
        [COUNT, SUM, XOR, MAX, MIN].map(|fold| self.fold(fold)).into()
    }

    /// The totals, and the xors of staircase games.
    pub fn commonest(&self) -> Vec<Feature> {
        self.totals().into_iter().chain(ALTERNATIONS.map(|view| self.view(view).fold(XOR))).collect()
    }

    fn fold(&self, (text, cost, fold): Fold) -> Feature {
        let read = Rc::clone(&self.read);
        Feature::new(text.replace('@', &self.text), self.cost + cost, move |items, budget| {
            let list = read(items, budget)?;
            budget.spend(2 + list.len() as u64)?;
            Ok(fold(&list))
        })
    }

    fn view(&self, (text, cost, view): View) -> List {
        let read = Rc::clone(&self.read);
        let read: Reader<Vec<Int>> = Rc::new(move |items, budget| Ok(view(read(items, budget)?)));
        List { text: text.replace('@', &self.text), cost: self.cost + cost, read }
    }

    fn map(
        &self,
        text: &str,
        cost: u32,
        map: impl Fn(&Int, &[Item], &Budget) -> Result<Int, Stop> + 'static,
    ) -> List {
        let read = Rc::clone(&self.read);
        let read: Reader<Vec<Int>> = Rc::new(move |items, budget| {
            read(items, budget)?.iter().map(|x| map(x, items, budget)).collect()
        });
        List { text: format!("{text} for x in {}", self.text), cost: self.cost + cost, read }
    }
}

/// How often each distinct member occurs.
pub(super) fn tally<T: Ord + Clone>(list: &[T]) -> Vec<Int> {
    sorted(list.to_vec()).chunk_by(T::eq).map(|equal| equal.len().into()).collect()
}

fn copies(list: &[Int], of: &Int) -> Int {
    list.iter().filter(|&x| x == of).count().into()
}

fn sorted<T: Ord>(mut list: Vec<T>) -> Vec<T> {
    list.sort_unstable();
    list
}

fn from_the_top(list: Vec<Int>) -> Vec<Int> {
    list.into_iter().rev().step_by(2).collect()
}

/// The differences of the sorted numbers, the first from `start`, each lowered by `less`.
fn gaps(list: Vec<Int>, start: i32, less: i32) -> Vec<Int> {
    let mut previous = Int::from(start);
    sorted(list)
        .into_iter()
        .map(|x| &x - std::mem::replace(&mut previous, x.clone()) - Int::from(less))
        .collect()
}

fn remainder(x: &Int, modulus: &Int) -> Int {
    Binary::Modulo.apply(x, modulus).unwrap_or_default()
}

fn inversions(list: &[Int]) -> Int {
    if list.len() < 2 {
        return Int::ZERO;
    }
    let (front, back) = list.split_at(list.len() / 2);
    let ascending = sorted(back.to_vec());
    let across: usize = front.iter().map(|x| ascending.partition_point(|y| y < x)).sum();
    inversions(front) + inversions(back) + Int::from(across)
}

fn uneven_bits(list: &[Int], modulus: &Int, budget: &Budget) -> Result<Int, Stop> {
    let mut counts: Vec<usize> = Vec::new();
    for x in list.iter().map(UnsignedAbs::unsigned_abs) {
        budget.spend(1 + x.bit_len() as u64 / 8)?;
        counts.resize(counts.len().max(x.bit_len()), 0);
        (0..x.bit_len()).for_each(|bit| counts[bit] += usize::from(x.bit(bit)));
    }
    Ok(counts.into_iter().filter(|&count| !remainder(&count.into(), modulus).is_zero()).count().into())
}
