//! Features of single numbers that terms cannot express: mostly their prime factors.

use std::rc::Rc;

use grundy_core::{Budget, Int, Limit, Stop, primes};
use grundy_logic::Unary;

use super::lists::{List, tally};
use super::{Feature, Item};

/// Python with `@` for the number, a cost, and the function of the number and its prime factors.
type OfFactors = (&'static str, u32, fn(&Int, &[Int]) -> Int);

const OF_FACTORS: [OfFactors; 6] = [
    ("len(prime_factors(@))", 5, |_, factors| factors.len().into()),
    ("least_factor(@)", 6, |_, factors| factors.first().cloned().unwrap_or(Int::ONE)),
    ("(@ // least_factor(@))", 6, |n, factors| n / factors.first().unwrap_or(&Int::ONE)),
    ("len(set(prime_factors(@)))", 6, |_, factors| tally(factors).len().into()),
    ("max(prime_factors(@), default=1)", 8, |_, factors| factors.last().cloned().unwrap_or(Int::ONE)),
    ("len(divisors(@))", 7, |n, factors| {
        tally(factors).into_iter().map(|times| times + Int::ONE).product::<Int>() * Int::from(*n > Int::ZERO)
    }),
];

pub(super) fn number(items: &[Item], slot: usize) -> Int {
    if let Item::Number(number) = &items[slot] { number.clone() } else { Int::ZERO }
}

/// The numbers themselves, first and in order. If they are the whole position, their other features follow.
pub(super) fn features(numbers: &[(usize, &str)], are_all: bool) -> Vec<Feature> {
    let plain =
        |&(slot, name): &(usize, &str)| Feature::new(name.into(), 2, move |items, _| Ok(number(items, slot)));
    let mut features: Vec<Feature> = numbers.iter().map(plain).collect();
    if !are_all {
        return features;
    }
    for &(slot, name) in numbers.iter().take(4) {
        features.extend(OF_FACTORS.map(|(text, cost, measure)| {
            Feature::new(text.replace('@', name), cost + 1, move |items, budget| {
                let n = number(items, slot);
                Ok(measure(&n, &primes::big_prime_factors(&n, budget)?))
            })
        }));
        features.push(Feature::new(format!("prime_rank(least_factor({name}))"), 10, move |items, budget| {
            let factors = primes::big_prime_factors(&number(items, slot), budget)?;
            factors.first().map_or(Ok(Int::ZERO), |least| prime_rank(least, budget))
        }));
        features.push(Feature::new(format!("is_fibonacci({name})"), 7, move |items, _| {
            let square = number(items, slot).pow(2) * Int::from(5);
            Ok([4, -4]
                .map(|gap| &square + Int::from(gap))
                .iter()
                .any(|n| Unary::Isqrt.apply(n).pow(2) == *n)
                .into())
        }));
        features.push(Feature::new(format!("sum(map(int, str({name})))"), 10, move |items, _| {
            Ok(number(items, slot)
                .to_string()
                .chars()
                .filter_map(|digit| digit.to_digit(10))
                .sum::<u32>()
                .into())
        }));
    }
    if numbers.len() >= 3 {
        let names: Vec<&str> = numbers.iter().map(|&(_, name)| name).collect();
        let read = Rc::new(|items: &[Item], _: &Budget| {
            Ok((0..items.len()).map(|slot| number(items, slot)).collect())
        });
        features.extend(List { text: format!("[{}]", names.join(", ")), cost: 3, read }.totals());
    }
    features
}

/// How many primes are at most `limit`, by Legendre's sieve on the distinct values of `limit // k`.
fn prime_rank(limit: &Int, budget: &Budget) -> Result<Int, Stop> {
    let limit = usize::try_from(limit).ok().filter(|&limit| limit as u64 <= 1 << 40);
    let limit = limit.ok_or(Limit::Capacity("counting primes"))?;
    let root = limit.isqrt();
    // The numbers from 2 up to k, and up to limit // k, that no smaller prime has struck out.
    let mut low: Vec<usize> = (0..=root).map(|k| k.saturating_sub(1)).collect();
    let mut high: Vec<usize> = (0..=root).map(|k| limit / k.max(1) - 1).collect();
    for p in 2..=root {
        let earlier = low[p - 1];
        if low[p] > earlier {
            let reach = root.min(limit / (p * p));
            budget.spend(1 + reach as u64 / 4)?;
            for k in 1..=reach {
                high[k] -= if k * p <= root { high[k * p] } else { low[limit / (k * p)] } - earlier;
            }
            (p * p..=root).rev().for_each(|k| low[k] -= low[k / p] - earlier);
        }
    }
    Ok(high[1].into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primes_are_counted() {
        let mut count = 0u32;
        for n in 2..2000u64 {
            count += u32::from(primes::is_prime(n));
            assert_eq!(prime_rank(&n.into(), &Budget::unlimited()).unwrap(), count.into());
        }
    }
}
