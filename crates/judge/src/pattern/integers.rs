//! Laws of games whose positions are a fixed number of integers: guessed from tables, and proved from the rules.

mod claim;
pub(crate) mod guessers;
mod hunt;
mod law;
mod pieces;
mod prover;
pub(crate) mod subject;
mod tables;
mod trial;
mod words;

use std::rc::Rc;

use grundy_core::{Budget, Certainty, Int, Stop, Theory};
use grundy_rules::Value;

use self::hunt::{Found, Hunt, Stakes};
pub(crate) use self::law::IntegerLaw;
use self::subject::Subject;
use super::challenge::Goal;
use crate::example::{Example, Shape};
use crate::methods::pattern::Discovery;
use crate::methods::share;
use crate::study::Study;

/// With more arguments than this, a table holds too few values of each.
const MOST_ARGUMENTS: usize = 4;
/// Arguments are held fixed only for a position that has one as large as this.
const LARGE: u32 = 1000;

/// Looks for a law of all positions like the example, and then of those that share its unchanging arguments.
pub(crate) fn discover(study: &mut Study, example: &Example, budget: &Budget) -> Result<Discovery, Stop> {
    let mut discovery = Discovery::default();
    let Some(position) = &example.position else { return Ok(discovery) };
    let arguments: Vec<Int> =
        Shape::of(study.rules.arguments(position)).1.iter().filter_map(Value::as_int).collect();
    if arguments.is_empty() || arguments.iter().any(|argument| *argument < Int::ZERO) {
        return Ok(discovery);
    }
    let mut choices = vec![vec![None; arguments.len()]];
    if arguments.len() > 1 && arguments.iter().any(|argument| *argument >= LARGE.into()) {
        choices.push(subject::unchanged_arguments(&study.rules, position, budget));
    }
    choices.dedup();
    choices
        .retain(|fixed| (1..=MOST_ARGUMENTS).contains(&fixed.iter().filter(|value| value.is_none()).count()));
    let shape = Shape::of(study.rules.arguments(position)).0;
    let needs_value = example.needs_value && study.is_normal_impartial();
    while !choices.is_empty() {
        let fixed = choices.remove(0);
        let budget = if choices.is_empty() { budget.clone() } else { share(budget, 1, None) };
        let [winner, value] = known(study, position, &budget);
        // Fixing arguments may turn a conjecture into a theorem, but is too slow to do for every part of a sum.
        let is_whole = fixed.iter().all(Option::is_none);
        let may_prove = is_whole || !needs_value && study.relation(position, &budget).is_ok();
        let enough = if may_prove { Certainty::Proved } else { Certainty::Conjectured };
        if (if needs_value { value } else { winner }) >= Some(enough) {
            break;
        }
        // A theorem that ends short of this position is worth another try, for as long as each gets further.
        let reached = all_found(study)
            .filter(|found| found.theorem().is_some())
            .flat_map(|found| &found.subject.bounds);
        let key = (shape, fixed.clone(), reached.filter_map(|bounds| bounds.high.clone()).max());
        let is_new = study.is_first_try(("integers", &key));
        if needs_value && study.is_first_try(("integer values", &key)) || is_new {
            let subject = Subject::new(study, position, fixed, &budget);
            let subject = subject.counted_down(position, &budget).unwrap_or(subject);
            let is_in_own_terms = subject.top.is_none();
            let (laws, note) = investigate(study, subject, example, winner.is_some(), &budget)?;
            discovery.laws.extend(laws.iter().map(|law| Rc::clone(law) as Rc<dyn Theory<Value>>));
            discovery.note = discovery.note.or(note);
            study.integer_laws.extend(laws.into_iter().filter(|_| is_in_own_terms));
        }
    }
    Ok(discovery)
}

fn all_found(study: &Study) -> impl Iterator<Item = &Found> {
    study.integer_laws.iter().flat_map(|law| law.winners.iter().chain(&law.values))
}

/// How surely the laws found so far give the winner of `position`, and its Grundy value.
fn known(study: &Study, position: &Value, budget: &Budget) -> [Option<Certainty>; 2] {
    let covering =
        || all_found(study).filter(|found| found.value(position, budget).is_ok_and(|value| value.is_some()));
    [
        covering().map(Found::certainty).max(),
        covering().filter(|found| found.goal == Goal::Values).map(Found::certainty).max(),
    ]
}

/// The laws of `subject`, the surest first, or a note of what was tried.
fn investigate(
    study: &mut Study,
    mut subject: Subject,
    example: &Example,
    knows_winner: bool,
    budget: &Budget,
) -> Result<(Vec<Rc<IntegerLaw>>, Option<String>), Stop> {
    let point = example.position.as_ref().and_then(|position| subject.point(position)).unwrap_or_default();
    let has_values = study.is_normal_impartial();
    tables::avoid_edges(study, &mut subject, if has_values { Goal::Values } else { Goal::Winners }, budget);
    let ends = prover::narrow_until_ending(&mut subject, &point, budget);
    // Where moves leave sums, the winners come only from the values.
    let splits = subject.relation().is_ok_and(|relation| !prover::has_single_options(relation));
    let low = Stakes::low(subject.arity());
    let mut note = None;
    let mut hunt = |goal, stakes, budget: &Budget| {
        let result =
            Hunt { subject: &subject, ends: &ends, goal, stakes, example: &point }.run(study, budget)?;
        note = note.take().or_else(|| result.as_ref().err().cloned());
        Ok::<_, Stop>(result.ok())
    };
    let (mut winners, mut values) = (None, None);
    if has_values && (example.needs_value || splits) {
        values = hunt(
            Goal::Values,
            Stakes::HIGH,
            &share(budget, if splits || knows_winner { 6 } else { 2 }, None),
        )?;
        if !knows_winner && values.as_ref().is_none_or(|values| !values.states_winners()) {
            winners = hunt(Goal::Winners, if splits { low } else { Stakes::HIGH }, budget)?;
        }
    } else {
        winners = hunt(Goal::Winners, if splits { low } else { Stakes::HIGH }, &share(budget, 4, None))?;
        if has_values {
            values = hunt(Goal::Values, low, &share(budget, 3, None))?;
        }
    }
    let start =
        study.uses_start().then(|| claim::Typed::new(study, &subject, example.typed.len(), budget)).flatten();
    let laws = claim::laws(winners, values, start.as_ref(), budget);
    let note = note.filter(|_| laws.is_empty());
    Ok((laws.into_iter().map(Rc::new).collect(), note))
}
