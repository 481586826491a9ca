//! Laws of games whose rules change far beyond any table.
//!
//! The prover finds the first heap at which a law fails. The law is right below that, so it gives the true
//! values of the next few heaps, from which its next piece is guessed.

use grundy_core::{Budget, Int, Outcome};
use grundy_logic::{Formula, Periodic, Relation, Rule, Solver, Term, TermKind, Terminates, Theorem, Tile};
use grundy_pattern::{Grid, Guess, fit_period};

use super::prover::{self, Attempt};
use super::subject::Subject;
use crate::methods::share;
use crate::pattern::challenge::Goal;

/// The most pieces of a law.
const MOST_PIECES: usize = 40;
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
    // The pieces may never end. They are needed as far as the example, and should end soon after the constants.
    let needed = example.iter().chain(&subject.constants).max()? + WINDOWS[1];
    let (mut next, mut best) = (Some(guess.clone()), None::<(Guess, Int)>);
    for _ in 0..MOST_PIECES {
        let Some(guess) = next.take() else { break };
        let horizon = match prover::attempt(subject, ends, goal, &guess, &continuing) {
            Attempt::Proved(theorem) => return Some((subject.clone(), guess, theorem)),
            Attempt::Refuted(point) => point.into_iter().max()?,
            Attempt::Open(_) => break,
        };
        if best.as_ref().is_some_and(|(_, earlier)| *earlier >= horizon) {
            break;
        }
        if best.as_ref().is_none_or(|(_, earlier)| *earlier <= needed) {
            next = continued(ends.closed().relation(), goal, &guess, &horizon, &continuing).map(Guess::Term);
        }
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
    let earlier = guess.term()?;
    let (mut values, mut solver) = (Vec::new(), Solver::new(budget));
    for window in WINDOWS {
        while values.len() < window {
            let so_far = followed_by(&earlier, start, Term::lookup(&values[..], &n - start));
            values.push(value_at(relation, goal, &so_far, start + values.len(), &mut solver, budget)?);
        }
        // The first few values may be far from the rest, too far to share a table with them.
        for irregular in 0..window / 2 {
            if let Some(late) = repetition(&values[irregular..], &(start + irregular), budget) {
                let early = Term::lookup(&values[..irregular], &n - start);
                let early = if irregular == 1 { Term::from(&values[0]) } else { early };
                let tail = if irregular == 0 {
                    late
                } else {
                    Term::select(n.less_than(start + irregular), early, late)
                };
                return Some(followed_by(&earlier, start, tail));
            }
        }
    }
    None
}

/// `term` below `start` and `later` from there on, as one chain of cases in ascending order.
fn followed_by(term: &Term, start: &Int, later: Term) -> Term {
    let is_below = Term::var(0).less_than(start);
    match term.kind() {
        TermKind::If(test, then, otherwise) if (test & &is_below) == *test && otherwise.size() > 1 => {
            Term::select(test.clone(), then, followed_by(otherwise, start, later))
        }
        _ => Term::select(is_below, term, later),
    }
}

/// A term in `n % period` that takes these `values` from `start` on, if they repeat from the very first.
fn repetition(values: &[Int], start: &Int, budget: &Budget) -> Option<Term> {
    let least = values.iter().min()?;
    let cells = values.iter().map(|value| u32::try_from(value - least).ok()).collect::<Option<Vec<_>>>()?;
    let periodic = fit_period(&Grid::new(vec![cells.len()], cells.clone()), budget).ok()??;
    let (repeat, _) = periodic.as_sequence().filter(|(repeat, _)| repeat.preperiod == 0)?;
    let turns = (start + repeat.period - 1u8) / repeat.period;
    let first = usize::try_from(&turns * repeat.period - start).ok()?;
    let aligned = Periodic::Tile(Tile::new(vec![repeat], &cells[first..first + repeat.period]));
    Some(aligned.term() + (least - turns * repeat.saltus))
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
