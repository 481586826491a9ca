//! Laws over the features of a position, for any number of piles, for sets and for words.
//!
//! Small positions like the example are drawn and solved, a law is fitted to them, and it is then tested on
//! fresh ones and challenged far beyond them. Laws over typed arguments and parameters are found the same way.

mod additive;
mod challenge;
mod conjecture;
mod draw;
mod lab;
pub(super) mod layout;
pub(crate) mod misere;

use std::rc::Rc;

use grundy_core::{Budget, Stop, Sum, text};
use grundy_pattern::{Effort, FeatureLaw, Features, Grammar, Item};

use crate::example::Example;
use crate::methods::pattern::Discovery;
use crate::methods::unless_limited;
use crate::pattern::challenge::Goal;
use crate::study::Study;
use conjecture::Conjecture;
use lab::Lab;
use layout::{Layout, Level};

/// A law must predict at least this many positions that it was not fitted to.
const FEWEST_FRESH: usize = 12;
/// The steps spent on Grundy values once the winners have a law, unless a sum needs them.
const MODEST_STEPS: u64 = 40_000_000;

pub(crate) fn discover(study: &mut Study, example: &Example, budget: &Budget) -> Result<Discovery, Stop> {
    conjecture(study, example, Level::Position, &[], budget)
}

/// Looks for a law over the example's arguments at `level`, and over `parameters`.
pub(super) fn conjecture(
    study: &mut Study,
    example: &Example,
    level: Level,
    parameters: &[layout::Parameter],
    budget: &Budget,
) -> Result<Discovery, Stop> {
    let mut discovery = Discovery::default();
    if study.settings.certain || is_answered(study, example, budget)? {
        return Ok(discovery);
    }
    let mut suspects = Vec::new();
    for (layout, items) in Layout::around(&study.rules.clone(), example, level, parameters) {
        if !study.is_first_try((&layout, example.needs_value)) {
            continue;
        }
        let mut lab = Lab::new(study, layout, &budget.unwatched());
        lab.suspects = suspects;
        if let Some(conjecture) = investigate(&mut lab, &items, example.needs_value)? {
            return Ok(Discovery { laws: vec![Rc::new(conjecture)], note: None });
        }
        let tried = Some(lab.samples.len())
            .filter(|&count| count > 0)
            .map(|count| text::counted(count, "small position"));
        discovery.note =
            tried.map(|tried| format!("no law over {} held on {tried} and beyond", lab.layout.subject()));
        suspects = lab.suspects;
    }
    Ok(discovery)
}

/// Whether some law already gives what is needed of the example.
fn is_answered(study: &Study, example: &Example, budget: &Budget) -> Result<bool, Stop> {
    for law in study.laws.iter().map(|law| &law.theory) {
        let mut has_value = study.uses_start() && law.typed_grundy(&example.typed, budget)?.is_some();
        let mut has_winner = study.uses_start() && law.typed_outcome(&example.typed, budget)?.is_some();
        if let Some(part) = &example.position {
            has_value |= law.grundy(part, budget)?.is_some();
            has_winner |= law.outcome(&Sum::of(part.clone()), budget)?.is_some();
        }
        if has_value || has_winner && !(example.needs_value && study.is_normal_impartial()) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A law of the Grundy values if one is found, and otherwise one of the winners.
fn investigate(lab: &mut Lab<'_>, example: &[Item], needs_value: bool) -> Result<Option<Conjecture>, Stop> {
    let winners = fit(lab, Goal::Winners, example)?;
    if !lab.has_values() {
        return Ok(winners);
    }
    if winners.is_some() && !needs_value {
        lab.budget = lab.budget.with_steps(MODEST_STEPS);
    }
    // The zeros of a law over many features are a law too. With few, the values may be the easier to see.
    let is_promising = winners.is_some() || lab.layout.is_all_numbers();
    let mut values = || match additive::fit(lab, example)? {
        None if is_promising => fit(lab, Goal::Values, example),
        found => Ok(found),
    };
    Ok(unless_limited(values())?.flatten().or(winners))
}

/// Fits a law to each round of samples in turn, until one predicts the next round.
fn fit(lab: &mut Lab<'_>, goal: Goal, example: &[Item]) -> Result<Option<Conjecture>, Stop> {
    let constants = lab.small_constants();
    let features = Features::new(example, &lab.layout.names(), &lab.layout.telling_letters(), &constants);
    for round in 0..lab::ROUNDS.len() - 1 {
        lab.gather(round, goal)?;
        let samples = lab.results(0..=round, goal);
        let is_test = goal == Goal::Winners && samples.iter().all(|&(_, code)| code < 2);
        let samples: Vec<_> =
            samples.into_iter().map(|(items, code)| (items, if is_test { 1 - code } else { code })).collect();
        let effort = if round == 0 { Effort::Quick } else { Effort::Normal };
        let grammar = Grammar { constants: constants.clone(), decidable: false, effort };
        match features.fit(&samples, is_test, &grammar, &lab.budget)? {
            Some(law) => {
                if let Some(conjecture) = test(lab, law, goal, is_test, round + 1, example)? {
                    return Ok(Some(conjecture));
                }
            }
            None if round > 0 => break,
            None => {}
        }
        if lab.is_out_of_reach {
            break;
        }
    }
    Ok(None)
}

/// The conjecture that `law` makes, if it predicts the samples of `round` and survives every challenge.
fn test(
    lab: &mut Lab<'_>,
    law: FeatureLaw,
    goal: Goal,
    says_who_loses: bool,
    round: usize,
    example: &[Item],
) -> Result<Option<Conjecture>, Stop> {
    let mut conjecture = Conjecture::new(lab, law, goal, says_who_loses);
    lab.gather(round, goal)?;
    if lab.results(round..=round, goal).len() < FEWEST_FRESH {
        return Ok(None);
    }
    let solved = lab.results(0..=lab::ROUNDS.len(), goal);
    for &(items, result) in &solved {
        if conjecture.predict(items, &lab.budget)? != result.into() {
            let miss = items.to_vec();
            lab.suspects.push(miss);
            return Ok(None);
        }
    }
    let reach = challenge::Reach::of(solved.iter().map(|&(items, _)| items));
    let Some(evidence) = challenge::challenge(lab, &conjecture, reach, example)? else { return Ok(None) };
    conjecture.evidence = evidence;
    Ok(Some(conjecture))
}
