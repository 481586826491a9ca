//! Takes guesses to the provers.

use grundy_core::{Budget, Game, Int, Outcome, Stop, for_each_move, lattice};
use grundy_logic::{
    Failure, Flaw, Formula, Law, Relation, Term, Terminates, Theorem, closed_on, prove,
    prove_periodic_values, prove_periodic_winners, terminates,
};
use grundy_pattern::Guess;

use super::subject::{Subject, at_line};
use crate::methods::share;
use crate::pattern::challenge::Goal;

/// The steps allowed for showing that play ends within one choice of bounds.
const ENDING_STEPS: u64 = 6_000_000;
/// A periodic law with more values than this is too large for induction.
const MOST_TILED: usize = 4096;

/// How an attempt at a proof ended.
pub(super) enum Attempt {
    Proved(Box<Theorem>),
    /// The guess contradicts itself at this point.
    Refuted(Vec<Int>),
    /// What stopped the proof.
    Open(String),
}

/// Proves that play from `subject` stays there and ends, or says what stopped that.
pub(super) fn prove_ending(subject: &Subject, budget: &Budget) -> Result<Terminates, String> {
    let budget = share(budget, 1, None).with_steps(ENDING_STEPS);
    let closed = closed_on(subject.relation()?, &subject.domain(), &budget);
    closed.and_then(|closed| terminates(&closed, &budget)).map_err(|failure| obstacle(subject, &failure))
}

/// As [`prove_ending`]; but if the whole of `subject` will not do, narrows it to positions like `example`:
/// those in which heaps are not empty, or in which an argument that looks like a flag is 0 or 1.
pub(super) fn narrow_until_ending(
    subject: &mut Subject,
    example: &[Int],
    budget: &Budget,
) -> Result<Terminates, String> {
    let obstacle = match prove_ending(subject, budget) {
        Err(obstacle) if subject.relation().is_ok() => obstacle,
        result => return result,
    };
    let (axes, budget) = (0..subject.arity(), share(budget, 1, None));
    let narrowed = |positive: &[usize], flags: &[usize]| {
        let mut narrow = subject.clone();
        positive
            .iter()
            .for_each(|&axis| narrow.bounds[axis].low = narrow.bounds[axis].low.clone().max(Some(Int::ONE)));
        flags.iter().for_each(|&axis| narrow.bounds[axis].high = Some(Int::ONE));
        narrow
    };
    let flags = axes.clone().filter(|_| subject.arity() > 1).map(|axis| narrowed(&[], &[axis]));
    let positive = axes
        .clone()
        .map(|axis| narrowed(&[axis], &[]))
        .chain([narrowed(&axes.clone().collect::<Vec<_>>(), &[])]);
    let mut candidates: Vec<Subject> =
        positive.chain(flags).filter(|narrow| narrow.contains(example)).collect();
    candidates.dedup_by(|a, b| a.bounds == b.bounds);
    let (narrow, ends) = candidates
        .into_iter()
        .find_map(|narrow| prove_ending(&narrow, &budget).ok().map(|ends| (narrow, ends)))
        .ok_or(obstacle)?;
    *subject = narrow;
    Ok(ends)
}

/// Tries the window argument on a periodic guess, and induction on any.
pub(super) fn attempt(
    subject: &Subject,
    ends: &Terminates,
    goal: Goal,
    guess: &Guess,
    budget: &Budget,
) -> Attempt {
    let by_window = match (guess, goal) {
        (Guess::Periodic(periodic), Goal::Winners) => Some(prove_periodic_winners(ends, periodic, budget)),
        (Guess::Periodic(periodic), Goal::Values) => Some(prove_periodic_values(ends, periodic, budget)),
        _ => None,
    };
    let result = match (by_window, as_law(goal, guess)) {
        (Some(result @ (Ok(_) | Err(Failure::Refuted(_)))), _) => result,
        (Some(failure), _) if tiled(guess) > MOST_TILED => failure,
        (_, Some(law)) => prove(ends, &law, budget),
        (_, None) => {
            return Attempt::Open("a law of this form is beyond linear arithmetic and automata".to_owned());
        }
    };
    match result {
        Ok(theorem) => Attempt::Proved(Box::new(theorem)),
        Err(Failure::Refuted(found))
            if goal == Goal::Winners && is_drawn(ends, guess, &found.position, budget) =>
        {
            Attempt::Open("the provers know only wins and losses, and this game has draws".to_owned())
        }
        Err(Failure::Refuted(counterexample)) => Attempt::Refuted(counterexample.position),
        Err(failure) => Attempt::Open(obstacle(subject, &failure)),
    }
}

/// Whether the rules have draws, and a guess of the winners says that `point` is one.
fn is_drawn(ends: &Terminates, guess: &Guess, point: &[Int], budget: &Budget) -> bool {
    let mut endings = ends.closed().relation().endings.iter();
    endings.any(|(ending, _)| ending.for_mover(None) == Some(Outcome::Draw))
        && guess.value(point, budget).is_ok_and(|code| code == Some(Int::from(2)))
}

/// How many values a periodic guess lists.
fn tiled(guess: &Guess) -> usize {
    let Guess::Periodic(periodic) = guess else { return 0 };
    periodic.sectors().iter().map(|(_, tile)| lattice::volume(&tile.extents())).sum()
}

/// `guess` in the provers' terms, if it can be put in them.
pub(super) fn as_law(goal: Goal, guess: &Guess) -> Option<Law> {
    match (goal, guess) {
        (Goal::Winners, _) => guess.zeros().map(Law::Losing),
        (Goal::Values, Guess::Graph(graph)) => {
            Some(Law::GrundyGraph(Formula::accepts(graph, Term::arguments(graph.tracks()))))
        }
        (Goal::Values, _) => guess.term().map(Law::Grundy),
    }
}

/// Whether a law of the winners alone can be proved of a game, in which no move may leave a sum.
pub(super) fn has_single_options(relation: &Relation) -> bool {
    relation.rules(None).all(|rule| rule.parts.is_empty() || rule.target().is_some())
}

fn obstacle(subject: &Subject, failure: &Failure) -> String {
    match failure {
        Failure::Refuted(found) if found.flaw == Flaw::Raises && !raises(subject, &found.position) => {
            at_line(&subject.rules, "part of the rules cannot be read as a formula", found.span)
        }
        Failure::Refuted(counterexample) => {
            at_line(&subject.rules, &failure.to_string(), counterexample.span)
        }
        Failure::GaveUp(gave_up) if gave_up.is_out_of_budget() => {
            "the proof needs more time or memory than it was given".to_owned()
        }
        Failure::GaveUp(gave_up) => at_line(&subject.rules, &gave_up.to_string(), gave_up.span()),
    }
}

/// Whether the rules really fail at `point`. A relation also counts as errors the places that it cannot follow.
fn raises(subject: &Subject, point: &[Int]) -> bool {
    let (rules, position, budget) =
        (&subject.rules, subject.position(point), Budget::unlimited().with_steps(100_000));
    let result = rules
        .outcome(&position, &budget)
        .and_then(|_| for_each_move(rules, &position, None, &budget, |_| Ok(())));
    matches!(result, Err(Stop::Error(_)))
}
