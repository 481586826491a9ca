//! The methods by which a position is judged, in the order in which they are tried.

pub(crate) mod arguments;
pub(crate) mod classic;
mod kernel;
pub(crate) mod kind;
pub(crate) mod laws;
mod loopy;
mod misere;
mod partizan;
pub(crate) mod pattern;
pub(crate) mod piles;
mod search;

use std::time::Duration;

use grundy_core::{Budget, Nat, Stop};

use crate::case::Case;
use crate::study::Study;

/// Records in the case what it found, or why it does not apply.
type Method = fn(&mut Study, &mut Case<'_>, &Budget) -> Result<(), Stop>;

/// Cheap before dear, so that a small position is answered at once, and still gets a reason if it has one.
const METHODS: &[Method] = &[
    build_briefly,
    classic,
    arguments::briefly,
    piles::split,
    kernel::briefly,
    partizan::briefly,
    misere::briefly,
    loopy::briefly,
    search::briefly,
    partizan::fully,
    misere::fully,
    loopy::fully,
    arguments::fully,
    pattern::guess,
    kernel::fully,
    search::fully,
];

const DEFINITION_ALONE: &[Method] = &[search::fully];

/// Tries methods until nothing is left in doubt. A limit ends only the method that reached it.
pub(crate) fn run(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    for method in if study.settings.search_only { DEFINITION_ALONE } else { METHODS } {
        if case.is_settled(study) {
            break;
        }
        if let Err(stop) = method(study, case, budget) {
            case.stopped = Some(limit_only(stop)?);
        }
    }
    Ok(())
}

/// A classic's kernel reaches far past plain search, so it runs even where the theorem says that is hopeless.
fn classic(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    classic::identify(study, case, budget)?;
    kernel::of_classic(study, case, budget)?;
    kernel::of_lookalike(study, case, budget)
}

/// Runs `start`, unless that is slow: a theorem may answer for a board that could never be built.
fn build_briefly(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    let size: usize = case.typed.parts().iter().map(|(arguments, _)| 1 + arguments.len()).sum();
    if case.position.is_none() {
        case.position =
            unless_limited(study.build(case.typed, &budget.with_steps(300_000 + 100 * size as u64)))?;
    }
    Ok(())
}

/// Whether the position has too many parts for a first look at all of them together.
fn has_many_parts(case: &Case<'_>) -> bool {
    let parts = case.position.iter().flat_map(|position| position.parts());
    parts.map(|(_, copies)| copies).sum::<Nat>() > Nat::from(3u8)
}

/// `shares` out of `shares + 1` of the time that is left, and no more than `most`.
pub(crate) fn share(budget: &Budget, shares: u32, most: Option<Duration>) -> Budget {
    let time = [budget.time_left().map(|left| left - left / (shares + 1)), most].into_iter().flatten().min();
    time.map_or_else(|| budget.clone(), |time| budget.with_time(time))
}

/// Passes an error on, and gives back a limit.
fn limit_only(stop: Stop) -> Result<Stop, Stop> {
    if matches!(stop, Stop::Limit(..)) { Ok(stop) } else { Err(stop) }
}

/// The result of an attempt, or `None` if it reached a limit.
pub(crate) fn unless_limited<T>(attempt: Result<T, Stop>) -> Result<Option<T>, Stop> {
    attempt.map(Some).or_else(|stop| limit_only(stop).map(|_| None))
}

/// The result of an attempt, or `None` if it met an error. A method may visit positions that play never reaches, or
/// run code that the user never wrote, so errors are left for search to meet or not.
pub(crate) fn unless_faulty<T>(attempt: Result<Option<T>, Stop>) -> Result<Option<T>, Stop> {
    match attempt {
        Err(Stop::Error(_)) => Ok(None),
        other => other,
    }
}
