//! Tests a conjecture on shrunk copies of the very position that it is asked about.
//!
//! Random samples seldom have the structure of a position that somebody built on purpose, such as a word of
//! doubled letters. Its ends and its middle keep that structure, and are small enough to search.

use grundy_core::{Budget, Int, Outcome, Stop, Sum, Theory, Winner};
use grundy_rules::Value;

use crate::methods::unless_limited;
use crate::study::Study;

/// The lengths of the copies, before the parity of the original is added.
const LENGTHS: [usize; 5] = [2, 4, 6, 8, 10];
/// The steps for one copy, and for all.
const STEPS: [u64; 2] = [200_000, 2_000_000];
/// Numbers in a list are kept if none is above this.
const LARGEST_KEPT: u8 = 8;

/// How many items of a sequence are kept from its start, its middle and its end, in halves of a length.
const CUTS: [[usize; 3]; 4] = [[2, 0, 0], [0, 2, 0], [0, 0, 2], [1, 0, 1]];

/// The arguments of a shrunk copy of `typed` whose winner `theory` gets wrong.
pub(crate) fn counterexample(
    study: &mut Study,
    theory: &dyn Theory<Value>,
    typed: &[Value],
    budget: &Budget,
) -> Result<Option<Vec<Value>>, Stop> {
    let mut steps = 0;
    for copy in LENGTHS.into_iter().flat_map(|length| CUTS.map(|cut| shrunk(typed, length, cut))) {
        if steps > STEPS[1] {
            break;
        }
        if copy != typed {
            let attempt = budget.unwatched().with_steps(STEPS[0]);
            // Rules may well fail on a copy, which nobody asked about.
            if unless_limited(is_wrong(study, theory, &copy, &attempt)).is_ok_and(|wrong| wrong == Some(true))
            {
                return Ok(Some(copy));
            }
            steps += attempt.steps() - budget.steps();
            budget.check()?;
        }
    }
    Ok(None)
}

fn is_wrong(
    study: &mut Study,
    theory: &dyn Theory<Value>,
    typed: &[Value],
    budget: &Budget,
) -> Result<bool, Stop> {
    let Ok(position) = study.build_part(typed, budget)? else { return Ok(false) };
    let Some(claimed) = predict(study, theory, typed, &position, budget)? else { return Ok(false) };
    Ok(study.exact.winner(&position, None, budget)? != Winner::of(claimed, None))
}

fn predict(
    study: &Study,
    theory: &dyn Theory<Value>,
    typed: &[Value],
    position: &Sum<Value>,
    budget: &Budget,
) -> Result<Option<Outcome>, Stop> {
    let mut value = position.single().map_or(Ok(None), |part| theory.grundy(part, budget))?;
    let mut outcome = theory.outcome(position, budget)?;
    if study.uses_start() == study.rules.has_start() {
        value = value.or(theory.typed_grundy(typed, budget)?);
        outcome = outcome.or(theory.typed_outcome(typed, budget)?);
    }
    Ok(value.map(|value| Outcome::win_if(!value.is_zero())).or(outcome))
}

/// `typed` with every long word and list cut down. A long run of numbers is the list of a `*piles`.
fn shrunk(typed: &[Value], length: usize, cut: [usize; 3]) -> Vec<Value> {
    if typed.len() > 6 && typed.iter().all(|argument| argument.as_int().is_some()) {
        return lowered(kept(typed, length, cut));
    }
    let shrink = |argument: &Value| match argument {
        Value::Str(word) => {
            String::from_iter(kept(&word.chars().collect::<Vec<_>>(), length, cut)).as_str().into()
        }
        Value::Tuple(items) => Value::tuple(lowered(kept(items, length, cut))),
        other => other.clone(),
    };
    typed.iter().map(shrink).collect()
}

/// About `length` of `items`, and as many modulo 2.
fn kept<T: Clone>(items: &[T], length: usize, cut: [usize; 3]) -> Vec<T> {
    if items.len() <= length + 1 {
        return items.to_vec();
    }
    let mut counts = cut.map(|halves| halves * length / 2);
    counts[cut.iter().position(|&halves| halves > 0).unwrap_or(0)] += items.len() % 2;
    let [head, middle, tail] = counts;
    [&items[..head], &items[(items.len() - middle) / 2..][..middle], &items[items.len() - tail..]].concat()
}

/// Small numbers in the same order as `items`, and with the same parities.
fn lowered(items: Vec<Value>) -> Vec<Value> {
    let numbers: Option<Vec<Int>> = items.iter().map(Value::as_int).collect();
    let Some(numbers) = numbers.filter(|numbers| numbers.iter().any(|n| *n > LARGEST_KEPT.into())) else {
        return items;
    };
    let mut ascending = numbers.clone();
    ascending.sort_unstable();
    ascending.dedup();
    let mut small: Vec<Int> = Vec::new();
    for number in &ascending {
        let least = small.last().map_or(Int::ONE, |last| last + 1);
        let is_alike = ((number - &least) % 2i8) == 0;
        small.push(number.clone().min(least + u8::from(!is_alike)));
    }
    numbers
        .iter()
        .map(|number| small[ascending.partition_point(|other| other < number)].clone().into())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_keep_parity_and_order() {
        let word = [Value::from("abcdefghijk")];
        let copies = CUTS.map(|cut| shrunk(&word, 4, cut)[0].as_str().unwrap().to_owned());
        assert_eq!(copies, ["abcde", "defgh", "ghijk", "abcjk"]);
        let piles = |sizes: [i64; 4]| sizes.map(Value::Int).to_vec();
        assert_eq!(lowered(piles([1000, 7, 0, 1000])), piles([2, 1, 0, 2]));
    }
}
