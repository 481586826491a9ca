//! Short arguments that settle a position without its values: mirroring, parity and strategy stealing.
//!
//! As usually worded they hold for an impartial game that always ends, under normal play, with no
//! `outcome`. Each file says which of those conditions it relaxes, and why it may.

mod parity;
mod pass;
mod stealing;
mod symmetry;
mod twins;

use grundy_core::{Budget, Certainty, Game, Stop, Sum};
use grundy_rules::Value;

use super::unless_limited;
use crate::case::{Case, Finding};
use crate::study::Study;

/// The steps that each argument may take before search has had a turn, and after it has failed.
const BRIEF_STEPS: u64 = 100_000;
const FULL_STEPS: u64 = 40_000_000;

/// What an argument works on: a position of an impartial game with no `outcome`, in which no cycle is known.
struct Setting<'a> {
    position: &'a Sum<Value>,
    /// How sure it is that play from here ends. No argument is surer than this.
    ends: Certainty,
    /// Whether search has failed, so that evidence short of a proof is worth gathering.
    may_conjecture: bool,
}

type Argument = fn(&mut Study, &Setting<'_>, &Budget) -> Result<Option<Finding>, Stop>;

const ARGUMENTS: [Argument; 4] = [twins::argue, symmetry::argue, parity::argue, stealing::argue];

/// Tries each argument at little cost, so that a small position gets its reason too.
pub(super) fn briefly(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    try_each(study, case, false, BRIEF_STEPS, budget)
}

pub(crate) fn fully(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    let may_conjecture = !study.settings.certain && case.certainty().is_none();
    // A conjecture that is already in hand should not wait long for an argument, on every line of a batch.
    let steps = if case.certainty().is_some() { FULL_STEPS / 20 } else { FULL_STEPS };
    // Laws and search come later, and need most of the time.
    let part = |parts: u32| super::share(budget, 1, budget.time_left().map(|left| left / parts));
    unless_limited(try_each(study, case, may_conjecture, steps, &part(5)))?;
    if !case.is_certain() {
        // Numbers can have far too many moves to list, which a board seldom has.
        let has_numbers = case
            .typed
            .parts()
            .iter()
            .flat_map(|(arguments, _)| arguments)
            .any(|value| value.as_int().is_some());
        unless_limited(pass::argue(study, case, &part(if has_numbers { 16 } else { 2 }).with_steps(steps)))?;
    }
    Ok(())
}

/// Why none of the arguments can apply to this game, if that is so.
pub(crate) fn obstacle(study: &Study) -> Option<&'static str> {
    if study.rules.is_partizan() {
        Some("the players' moves differ")
    } else if study.rules.has_outcome() {
        Some("`outcome` can end the game")
    } else {
        None
    }
}

fn try_each(
    study: &mut Study,
    case: &mut Case<'_>,
    may_conjecture: bool,
    steps: u64,
    budget: &Budget,
) -> Result<(), Stop> {
    let (Some(position), None, false) = (case.position.clone(), obstacle(study), case.is_certain()) else {
        return Ok(());
    };
    let Some(ends) = study.ends_from(&position, budget) else { return Ok(()) };
    let setting = Setting { position: &position, ends, may_conjecture };
    for argument in ARGUMENTS {
        let finding = unless_limited(argument(study, &setting, &budget.with_steps(steps)))?.flatten();
        if let Some(mut finding) =
            finding.filter(|finding| may_conjecture || finding.certainty > Certainty::Conjectured)
        {
            finding.has_moves &= finding.moves.is_empty() || case.question.moves != grundy_search::Moves::All;
            case.record(finding)?;
        }
        if case.is_certain() {
            break;
        }
    }
    Ok(())
}

impl Setting<'_> {
    /// A finding that rests on `reason`, which is as sure as `certainty` if play ends.
    fn conclude(&self, study: &Study, result: Conclusion, certainty: Certainty, reason: String) -> Finding {
        let caveat =
            if self.ends == Certainty::Conjectured { "; that play ends was only observed" } else { "" };
        let certainty = certainty.min(self.ends);
        let mut finding = match result {
            Conclusion::Loses => Finding::loss(study, certainty),
            Conclusion::Wins(None) => Finding::new(grundy_core::Outcome::Win, certainty),
            Conclusion::Wins(Some(position)) => Finding::win_by(position, certainty),
        };
        finding.steps.push(crate::Step::claiming(crate::Topic::Argument, reason + caveat, certainty));
        finding
    }
}

/// The result for the player to move.
enum Conclusion {
    Loses,
    /// With the position after a winning move, if the argument names one.
    Wins(Option<Sum<Value>>),
}
