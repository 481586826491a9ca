//! Exhaustive search as a method: how time is shared between Grundy values and the bare winner.

use std::time::Duration;

use grundy_core::{Budget, Certainty, Limit, Nat, Stop, Sum, text};
use grundy_rules::Value;
use grundy_search::{Method, Moves, Query};

use super::{laws, share, unless_limited};
use crate::case::{Case, Finding};
use crate::exact::Exact;
use crate::study::Study;
use crate::{Step, Topic, values};

/// What one turn of search goes after.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Grundy,
    /// The winner, with cut-offs, which often find it at once where Grundy values are out of reach.
    Winner,
    /// A win in a few moves, which a table misses if it first goes down an endless line of play.
    ShortWin,
}

/// The first turn of what was asked for, of the winner, and of a short win.
const FIRST_TURNS: [Duration; 3] =
    [Duration::from_millis(1500), Duration::from_millis(300), Duration::from_secs(2)];

/// The longest wait for a Grundy value or a move, once there is a winner.
const MODEST_WAIT: Duration = Duration::from_secs(5);

/// The steps of a first look, and of a glance at a position with a huge number.
const BRIEF_STEPS: u64 = 20_000_000;
const GLANCE_STEPS: u64 = 500_000;

/// Settles a position that is small, or from which few positions can be reached.
pub(super) fn briefly(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    if case.is_beyond_search {
        return Ok(());
    }
    let steps = if case.has_huge_number() { GLANCE_STEPS } else { BRIEF_STEPS };
    let budget = share(budget, 1, None);
    if case.lacks_grundy(study) {
        unless_limited(search(study, case, Aim::Grundy, &budget.with_steps(steps)))?;
        if !case.is_certain() {
            search(study, case, Aim::Winner, &budget.with_steps(GLANCE_STEPS))?;
        }
        return Ok(());
    }
    search(study, case, Aim::Winner, &budget.with_steps(steps))
}

/// Searches for as long as the budget allows, or for a modest time if there is already a winner.
pub(super) fn fully(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    if case.is_plainly_large() && case.certainty().is_some() || case.is_beyond_search && case.cannot_lose {
        return Ok(());
    }
    if case.position.is_none() {
        case.position = Some(study.build(case.typed, budget)?);
        case.laws_tried = 0;
        laws::apply(study, case, budget)?;
        return if case.is_settled(study) { Ok(()) } else { fully(study, case, budget) };
    }
    let aim = if case.lacks_grundy(study) { Aim::Grundy } else { Aim::Winner };
    if case.certainty().is_none() {
        for (aim, turn) in [aim, Aim::Winner, Aim::ShortWin].into_iter().zip(FIRST_TURNS) {
            if !case.is_certain() {
                unless_limited(search(study, case, aim, &share(budget, 1, Some(turn))))?;
            }
        }
    }
    if case.is_settled(study) {
        Ok(())
    } else if case.certainty().is_some() {
        search(study, case, aim, &share(budget, 2, Some(MODEST_WAIT)))
    } else if aim == Aim::Winner
        || unless_limited(search(study, case, Aim::Grundy, &share(budget, 3, None)))?.is_none()
    {
        search(study, case, Aim::Winner, budget)
    } else {
        Ok(())
    }
}

fn search(study: &mut Study, case: &mut Case<'_>, aim: Aim, budget: &Budget) -> Result<(), Stop> {
    let Some(position) = &case.position else { return Ok(()) };
    let query = Query { first: study.settings.first, grundy: aim == Aim::Grundy, moves: case.question.moves };
    let remembered = study.exact.positions();
    let solve = if aim == Aim::ShortWin { Exact::solve_without_tables } else { Exact::solve };
    let mut result = solve(&mut study.exact, position, &query, budget);
    if is_out_of_memory(&result) && remembered > 0 {
        // What earlier searches left behind must not cost this one its answer.
        study.exact.forget();
        result = solve(&mut study.exact, position, &query, budget);
    }
    let how = effort(study);
    if is_out_of_memory(&result) {
        study.exact.forget();
    }
    case.steps.retain(|step| step.topic != Topic::Search);
    let searched = match result {
        Ok(searched) => searched,
        Err(stop) => {
            case.steps.push(Step::new(Topic::Search, format!("unfinished; it had solved {how}")));
            return Err(stop);
        }
    };
    let mut steps = Vec::new();
    steps.extend(sum_step(study, position, searched.values.as_deref()));
    let method = match searched.method {
        Method::Grundy => "Grundy values by mex",
        Method::WinLose => "win/lose search with cut-offs",
        Method::Retrograde => "retrograde analysis",
    };
    steps.push(Step::claiming(Topic::Search, format!("{method}, over {how}"), Certainty::Computed));
    if searched.may_stall && study.ends_from(position, budget).is_none() {
        let caveat = "there were too many positions to rule out cycles, so the move keeps the win but may not bring it nearer";
        steps.push(Step::new(Topic::Search, caveat));
    }
    case.record(Finding {
        winner: searched.winner,
        certainty: Certainty::Computed,
        grundy: searched.values.map(|values| values::xor(position, &values)),
        moves: searched.moves,
        has_moves: query.moves != Moves::None,
        distance: searched.distance,
        steps,
    })
}

fn is_out_of_memory<T>(result: &Result<T, Stop>) -> bool {
    matches!(result, Err(Stop::Limit(Limit::Memory(_), _)))
}

fn effort(study: &Study) -> String {
    let engine = if study.exact.is_native() { "native code" } else { "interpreted" };
    format!("{} ({engine})", text::counted(study.exact.positions(), "position"))
}

fn sum_step(study: &Study, position: &Sum<Value>, values: Option<&[Nat]>) -> Option<Step> {
    let text = match values {
        _ if position.single().is_some() || position.parts().is_empty() => return None,
        Some(values) => values::describe(&study.rules, position, values),
        None => format!("{}, searched together", values::count_parts(position)),
    };
    Some(Step::new(Topic::Sum, text))
}
