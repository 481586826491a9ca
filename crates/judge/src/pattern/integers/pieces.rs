//! Laws of games whose rules change far beyond any table.
//!
//! The prover finds the first heap at which a law fails. The law is right below that, so it gives the true
//! values of the next few heaps, from which its next piece is guessed.

use grundy_core::{Budget, Int, Outcome};
use grundy_logic::{Formula, Relation, Rule, Solver, Term, Terminates, Theorem};
use grundy_pattern::{Grid, Guess, fit_period};

use super::prover::{self, Attempt};
use super::subject::Subject;
use crate::methods::share;
use crate::pattern::challenge::Goal;

/// The most pieces of a law, and the most of those that lie beyond the position asked.
const MOST_PIECES: usize = 24;
const MOST_UNASKED: usize = 4;
/// How many values are worked out to guess a piece from, at the first try and at the last.
const WINDOWS: [usize; 2] = [16, 96];

/// A theorem that continues `guess`; or, failing that, one that covers the positions up to where it ends.
pub(super) fn prove_in_pieces(
    subject: &Subject,
    ends: &Terminates,
    goal: Goal,
    guess: &Guess,
    example: &[Int],
    budget: &Budget,
) -> Option<(Subject, Guess, Box<Theorem>)> {
    let continuing = share(budget, 3, None);
    let (mut next, mut best, mut unasked) = (Some(guess.clone()), None::<(Guess, Int)>, 0);
    for _ in 0..MOST_PIECES {
        let Some(guess) = next.take().filter(|_| unasked < MOST_UNASKED) else { break };
        let horizon = match prover::attempt(subject, ends, goal, &guess, &continuing) {
            Attempt::Proved(theorem) => return Some((subject.clone(), guess, theorem)),
            Attempt::Refuted(point) => point.into_iter().max()?,
            Attempt::Open(_) => break,
        };
        if best.as_ref().is_some_and(|(_, earlier)| *earlier >= horizon) {
            break;
        }
        next = continued(ends.closed().relation(), goal, &guess, &horizon, &continuing).map(Guess::Term);
        let is_needed =
            best.as_ref().is_none_or(|(_, earlier)| example.iter().any(|argument| argument >= earlier));
        unasked += usize::from(!is_needed);
        best = Some((guess, horizon));
    }
    let (guess, horizon) = best?;
    let subject = subject.below(&horizon);
    match prover::attempt(&subject, &prover::prove_ending(&subject, budget).ok()?, goal, &guess, budget) {
        Attempt::Proved(theorem) => Some((subject, guess, theorem)),
        _ => None,
    }
}

/// A term that is `guess` below `start`, and repeats the pattern of the true values from there on.
fn continued(relation: &Relation, goal: Goal, guess: &Guess, start: &Int, budget: &Budget) -> Option<Term> {
    if relation.arity != 1 || relation.splits() {
        return None;
    }
    let [n] = Term::variables();
    let earlier = if goal == Goal::Winners { Term::from(!guess.zeros()?) } else { guess.term()? };
    let with_table =
        |values: &[Int]| Term::select(n.less_than(start), &earlier, Term::lookup(values, &n - start));
    let (mut values, mut solver) = (Vec::new(), Solver::new(budget));
    for window in WINDOWS {
        while values.len() < window {
            values.push(value_at(
                relation,
                goal,
                &with_table(&values),
                start + values.len(),
                &mut solver,
                budget,
            )?);
        }
        // The first few values may be far from the rest, too far to share a table with them.
        for irregular in 0..window / 4 {
            let least = values[irregular..].iter().min()?;
            let cells: Option<Vec<u32>> =
                values[irregular..].iter().map(|value| u32::try_from(value - least).ok()).collect();
            let Some(cells) = cells else { continue };
            if let Some(periodic) = fit_period(&Grid::new(vec![cells.len()], cells), budget).ok()? {
                let from = start + irregular;
                let early = if irregular == 0 { earlier.clone() } else { with_table(&values[..irregular]) };
                return Some(Term::select(
                    n.less_than(&from),
                    early,
                    periodic.term().at(&[&n - &from]) + least,
                ));
            }
        }
    }
    None
}

/// The value that the rules give to `heap`, if `law` is right about its options.
fn value_at(
    relation: &Relation,
    goal: Goal,
    law: &Term,
    heap: Int,
    solver: &mut Solver<'_>,
    budget: &Budget,
) -> Option<Int> {
    let (here, value) = ([Term::from(&heap)], Term::var(0));
    let reaches = |value: &Term| {
        let by = |rule: &Rule| {
            let reached = law.at(rule.target().unwrap_or_default()).at(&here);
            Formula::exists(rule.bound.clone(), rule.guard.at(&here) & reached.equals(value))
        };
        Formula::any(relation.rules(None).map(by))
    };
    if goal == Goal::Values {
        return solver.least(&!reaches(&value), 1).ok()??.pop();
    }
    let ends_in_win = relation.ends_with(|ending| ending.for_mover(None) == Some(Outcome::Win));
    let wins_by_default = Formula::from(relation.misere) & !relation.has_move(None);
    let wins = match relation.ended().evaluate(&[heap], budget).ok()? {
        true => ends_in_win.at(&here),
        false => reaches(&0.into()) | wins_by_default.at(&here),
    };
    solver.is_satisfiable(&wins).ok().map(|wins| u8::from(wins).into())
}
