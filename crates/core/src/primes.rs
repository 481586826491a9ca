//! Primes, factors and divisors. Every answer is exact: nothing here is probabilistic.

use crate::int::ops::{BitTest, DivRem, UnsignedAbs};
use crate::{Budget, Int, Nat, Stop};

/// As Miller-Rabin bases, these expose every composite below 2^64 (Sorenson and Webster, 2015).
const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// Trial division is quicker than Pollard's rho for factors below this.
const TRIAL_LIMIT: u64 = 256;

/// Whether `n` is prime. It takes a few microseconds at most.
pub fn is_prime(n: u64) -> bool {
    if let Some(&prime) = SMALL_PRIMES.iter().find(|&&prime| n.is_multiple_of(prime)) {
        return n == prime;
    }
    match n {
        ..1681 => n > 1,
        // These three bases are enough in this range (Jaeschke, 1993).
        1681..4_759_123_141 => [2, 7, 61].iter().all(|&base| is_strong_probable_prime(n, base)),
        _ => SMALL_PRIMES.iter().all(|&base| is_strong_probable_prime(n, base)),
    }
}

/// The prime factors of `n`, ascending, with repeats. 0 and 1 have none. It takes a few milliseconds at most.
pub fn prime_factors(n: u64) -> Vec<u64> {
    let mut factors = Vec::new();
    prime_factors_into(n, &mut factors);
    factors
}

/// Replaces the contents of `factors` with [`prime_factors`] of `n`.
pub fn prime_factors_into(n: u64, factors: &mut Vec<u64>) {
    factors.clear();
    for_each_prime_factor(n, &mut |prime| factors.push(prime));
    factors.sort_unstable();
}

/// The divisors of `n`, ascending, with 1 and `n`. 0 has none, and no `u64` has more than 184,320.
pub fn divisors(n: u64) -> Vec<u64> {
    let mut divisors = Vec::new();
    divisors_into(n, &mut divisors);
    divisors
}

/// Replaces the contents of `divisors` with the [`divisors`] of `n`.
pub fn divisors_into(n: u64, divisors: &mut Vec<u64>) {
    divisors.clear();
    if n == 0 {
        return;
    }
    let mut factors = smallvec::SmallVec::<[u64; 64]>::new();
    for_each_prime_factor(n, &mut |prime| factors.push(prime));
    factors.sort_unstable();
    divisors.push(1);
    for run in factors.chunk_by(u64::eq) {
        for index in 0..divisors.len() * run.len() {
            divisors.push(divisors[index] * run[0]);
        }
    }
    divisors.sort_unstable();
}

/// [`is_prime`] for any integer. Past 2^64 a composite is found out at once, but a prime is proved by
/// trial division, which the budget may not allow.
pub fn is_big_prime(n: &Int, budget: &Budget) -> Result<bool, Stop> {
    if *n < Int::ZERO {
        return Ok(false);
    }
    if let Ok(n) = u64::try_from(n) {
        budget.spend(1 + u64::from(n.checked_ilog2().unwrap_or(0)))?;
        return Ok(is_prime(n));
    }
    let n = n.unsigned_abs();
    if SMALL_PRIMES.iter().any(|&prime| &n % prime == 0) {
        return Ok(false);
    }
    for base in SMALL_PRIMES {
        if is_witness(&n, base, budget)? {
            return Ok(false);
        }
    }
    Ok(least_factor(&n, 2, budget)?.is_none())
}

/// [`prime_factors`] for any integer. It uses trial division until what is left is below 2^64.
pub fn big_prime_factors(n: &Int, budget: &Budget) -> Result<Vec<Int>, Stop> {
    let mut factors = Vec::new();
    let mut rest = if *n < Int::ZERO { Nat::ZERO } else { n.unsigned_abs() };
    let mut from = 2;
    loop {
        if let Ok(rest) = u64::try_from(&rest) {
            let small = prime_factors(rest);
            // Rho takes about the square root of the second largest factor.
            budget.spend(8 + small.iter().rev().nth(1).map_or(0, |factor| factor.isqrt()))?;
            factors.extend(small.into_iter().map(Int::from));
            return Ok(factors);
        }
        let Some(factor) = least_factor(&rest, from, budget)? else {
            factors.push(rest.into());
            return Ok(factors);
        };
        factors.push(factor.into());
        rest /= factor;
        from = factor;
    }
}

/// [`divisors`] for any integer. A negative number has none.
pub fn big_divisors(n: &Int, budget: &Budget) -> Result<Vec<Int>, Stop> {
    if *n <= Int::ZERO {
        return Ok(Vec::new());
    }
    let words = n.bit_len() / 64 + 1;
    let mut divisors = vec![Int::ONE];
    for run in big_prime_factors(n, budget)?.chunk_by(Int::eq) {
        let more = divisors.len().saturating_mul(run.len());
        budget.reserve(more.saturating_mul(2 * size_of::<Int>() + 8 * words))?;
        for index in 0..more {
            budget.spend(words as u64)?;
            divisors.push(&divisors[index] * &run[0]);
        }
        // Each power of the prime added one ascending run, which a stable sort merges.
        divisors.sort();
    }
    Ok(divisors)
}

/// The least factor of `n` from `from` up to its square root. `from` is 2 or odd.
fn least_factor(n: &Nat, from: u64, budget: &Budget) -> Result<Option<u64>, Stop> {
    let mut trial = from;
    while Nat::from(u128::from(trial) * u128::from(trial)) <= *n {
        budget.spend(1 + n.bit_len() as u64 / 512)?;
        if n % trial == 0 {
            return Ok(Some(trial));
        }
        trial += 1 + trial % 2;
    }
    Ok(None)
}

/// Whether `base` proves that the odd number `n` is composite.
fn is_witness(n: &Nat, base: u64, budget: &Budget) -> Result<bool, Stop> {
    let minus_one = n - Nat::ONE;
    let twos = minus_one.trailing_zeros().unwrap_or(0);
    let cost = (n.bit_len() as u64 / 256 + 2).pow(2);
    let mut power = Nat::ONE;
    for bit in (1..minus_one.bit_len()).rev() {
        budget.spend(cost)?;
        let factor = if minus_one.bit(bit) { base } else { 1 };
        power = (power.sqr() * factor).div_rem(n).1;
        if (bit == twos && power.is_one()) || (bit <= twos && power == minus_one) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn for_each_prime_factor(mut n: u64, visit: &mut impl FnMut(u64)) {
    let mut trial = 2;
    while trial < TRIAL_LIMIT && trial * trial <= n {
        while n.is_multiple_of(trial) {
            visit(trial);
            n /= trial;
        }
        trial += 1 + trial % 2;
    }
    if n > 1 {
        split(n, visit);
    }
}

/// Visits the prime factors of `n`, which is prime or has no factor below [`TRIAL_LIMIT`].
fn split(n: u64, visit: &mut impl FnMut(u64)) {
    if n < TRIAL_LIMIT * TRIAL_LIMIT || is_prime(n) {
        return visit(n);
    }
    let mut increment = 1;
    let factor = loop {
        match rho(n, increment) {
            Some(factor) => break factor,
            None => increment += 1,
        }
    };
    split(factor, visit);
    split(n / factor, visit);
}

/// One try of Pollard's rho at a proper factor of the composite `n`, with Brent's cycle finding.
fn rho(n: u64, increment: u64) -> Option<u64> {
    const BATCH: u64 = 64;
    let step = |x: u64| ((u128::from(x) * u128::from(x) + u128::from(increment)) % u128::from(n)) as u64;
    let (mut hare, mut lap) = (2, BATCH);
    loop {
        let tortoise = hare;
        for _ in 0..lap / BATCH {
            let (mut retraced, mut product) = (hare, 1);
            for _ in 0..BATCH {
                hare = step(hare);
                product = multiply(product, hare.abs_diff(tortoise), n);
            }
            if gcd(product, n) > 1 {
                // The batch may have met every factor, so take the first step that met any.
                let common = (0..BATCH).map(|_| {
                    retraced = step(retraced);
                    gcd(retraced.abs_diff(tortoise), n)
                });
                return { common }.find(|&factor| factor > 1).filter(|&factor| factor < n);
            }
        }
        lap *= 2;
    }
}

fn is_strong_probable_prime(n: u64, base: u64) -> bool {
    let twos = (n - 1).trailing_zeros();
    let (mut power, mut square, mut exponent) = (1, base, (n - 1) >> twos);
    while exponent > 0 {
        if exponent & 1 == 1 {
            power = multiply(power, square, n);
        }
        square = multiply(square, square, n);
        exponent >>= 1;
    }
    let squares = std::iter::successors(Some(power), |&x| Some(multiply(x, x, n)));
    power == 1 || squares.take(twos as usize).any(|x| x == n - 1)
}

fn multiply(a: u64, b: u64, modulus: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64
}

/// The greatest common divisor. It is 0 only if both numbers are.
pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_numbers_agree_with_the_definitions() {
        for n in (0..3000).chain(66_000..66_100) {
            let expected: Vec<u64> = (1..=n).filter(|d| n % d == 0).collect();
            assert_eq!(is_prime(n), expected.len() == 2, "{n}");
            assert_eq!(divisors(n), expected);
            let big = big_divisors(&n.into(), &Budget::unlimited()).unwrap();
            assert!(big.into_iter().eq(expected.into_iter().map(Int::from)));
        }
    }

    #[test]
    fn factors_are_prime_and_multiply_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let hard = [u64::MAX, 4_294_967_291 * 4_294_967_279, 4_294_967_291u64.pow(2), 257u64.pow(7)];
        for n in (0..2000).map(|i| random.u64(2..=u64::MAX >> (i % 60))).chain(hard) {
            let factors = prime_factors(n);
            assert!(factors.is_sorted() && factors.iter().all(|&factor| is_prime(factor)), "{n}");
            assert_eq!(factors.iter().product::<u64>(), n);
        }
    }

    #[test]
    fn strong_pseudoprimes_are_composite() {
        assert!([3_215_031_751, 4_759_123_141, 3_825_123_056_546_413_051].iter().all(|&n| !is_prime(n)));
        assert!(is_prime((1 << 61) - 1) && is_prime(u64::MAX - 58));
    }

    #[test]
    fn large_numbers_are_exact_or_stop() {
        let budget = || Budget::unlimited().with_steps(100_000);
        let mersenne = |bits: usize| (Int::ONE << bits) - Int::ONE;
        assert_eq!(big_divisors(&Int::from(10).pow(30), &budget()).unwrap().len(), 31 * 31);
        assert!(!is_big_prime(&(mersenne(61) * mersenne(89)), &budget()).unwrap());
        assert!(matches!(is_big_prime(&mersenne(89), &budget()), Err(Stop::Limit(..))));
        assert!(matches!(big_prime_factors(&(mersenne(61) * mersenne(89)), &budget()), Err(Stop::Limit(..))));
    }
}
