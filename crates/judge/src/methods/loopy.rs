//! A sum of impartial games with cycles, from the generalised Grundy values of its parts.

use grundy_core::{Budget, Certainty, Outcome, Stop, text};
use grundy_search::{Moves, loopy};

use super::{has_many_parts, share, unless_faulty};
use crate::case::{Case, Finding, GoodMove};
use crate::study::Study;
use crate::{Step, Topic, values};

const BRIEF_STEPS: u64 = 20_000_000;

/// A sum of few parts is left to search first, which also finds how long the game lasts.
pub(super) fn briefly(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    let budget = share(budget, 1, None).with_steps(BRIEF_STEPS);
    if !has_many_parts(case) || !study.is_normal_impartial() || case.has_huge_number() {
        return Ok(());
    }
    let Some(position) = case.position.clone() else { return Ok(()) };
    for (part, _) in position.parts() {
        if study.measure(part, &budget).is_none() && study.exact.grundy(part, &budget)?.is_none() {
            return solve(study, case, &budget);
        }
    }
    Ok(())
}

pub(super) fn fully(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    let is_loopy = study.is_normal_impartial() && study.exact.cycle().is_some();
    if is_loopy && !case.has_huge_number() { solve(study, case, &share(budget, 1, None)) } else { Ok(()) }
}

fn solve(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    let Some(position) = case.position.as_ref().filter(|position| position.single().is_none()) else {
        return Ok(());
    };
    let verdict = unless_faulty(loopy::solve(&study.rules, position, case.question.moves, budget))?;
    let Some(verdict) = verdict.filter(|verdict| verdict.has_cycle) else { return Ok(()) };
    let shown = position.parts().iter().zip(&verdict.values);
    let shown = shown.map(|((part, copies), value)| {
        format!("g({}) = {value}{}", study.quote(part), values::times(copies))
    });
    let sum =
        format!("{}: {}; their sum is {}", values::count_parts(position), values::list(shown), verdict.total);
    let search = format!("generalised Grundy values, over {}", text::counted(verdict.positions, "position"));
    let outcome = verdict.outcome;
    case.has_cycle = true;
    case.record(Finding {
        moves: verdict
            .moves
            .into_iter()
            .map(|position| GoodMove { player: None, outcome, position })
            .collect(),
        has_moves: outcome == Outcome::Loss || case.question.moves != Moves::None,
        steps: vec![Step::new(Topic::Sum, sum), Step::claiming(Topic::Search, search, Certainty::Computed)],
        ..Finding::new(outcome, Certainty::Computed)
    })
}
