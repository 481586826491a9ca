//! Laws that have been proved.

use std::sync::Arc;

use grundy_core::{Budget, Int, Player, Stop};

use super::induction;
use super::obligation::{Obligation, blame, discharge};
use super::window::Window;
use crate::decide::Needs;
use crate::{Closed, Failure, Flaw, Formula, GaveUp, Law, Numeration, Relation, Solver, Term, Terminates};

/// A linear law up to this size is written out at each use. Any other becomes an automaton first.
const SMALL_LAW: usize = 60;

/// A [`Law`] that holds at every position of a domain. Only this crate's provers make one.
#[derive(Clone, Debug)]
pub struct Theorem {
    terminates: Terminates,
    law: Law,
    basis: Basis,
}

#[derive(Clone, Debug)]
enum Basis {
    /// With this bound on the Grundy values, if they were taken one by one.
    Induction(Option<u32>),
    Window(Window),
    Restatement(Arc<Theorem>),
}

/// Proves `law` by induction.
///
/// A refutation is the least position at which the law contradicts what it says of that position's options.
/// The law is then wrong there or at one of those options.
///
/// ```
/// use grundy_core::Budget;
/// use grundy_logic::{Law, Relation, Rule, Term, Var, closed, prove, terminates};
/// let [n, take] = Term::variables();
/// let rule = Rule::to([Var(1)], take.between(1, n.lesser(4)), vec![&n - &take]);
/// let budget = Budget::unlimited();
/// let ends = terminates(&closed(&Relation::impartial(1, vec![rule]), &budget)?, &budget)?;
/// assert!(prove(&ends, &Law::Grundy(&n % 5), &budget).is_ok());
/// assert!(prove(&ends, &Law::Losing((&n % 4).equals(0)), &budget).is_err());
/// # Ok::<(), grundy_logic::Failure>(())
/// ```
pub fn prove(terminates: &Terminates, law: &Law, budget: &Budget) -> Result<Theorem, Failure> {
    let (closed, mut solver) = (terminates.closed(), Solver::new(budget));
    let relation = closed.relation();
    law.check(relation.arity)?;
    if law.gives_values() && solver.is_satisfiable(&(closed.domain() & relation.ended()))? {
        return Err(GaveUp::because("Grundy values do not decide a game that `outcome` can end").into());
    }
    let values = law.value_count(relation.arity, closed.domain(), relation.splits(), &mut solver)?;
    let numeration = numeration(closed, law);
    let obligations = induction::obligations(closed, law, values, &mut |formula, arity| {
        let needs = Needs::of(&formula);
        if numeration.is_none() && (needs.favours_inequalities() || formula.size() <= SMALL_LAW) {
            return Ok(formula);
        }
        match solver.automaton(&formula, arity, numeration.as_ref()) {
            Ok(automaton) if !automaton.outputs().contains(&1) => Ok(false.into()),
            Ok(automaton) => Ok(Formula::accepts(&automaton, Term::arguments(arity))),
            Err(obstacle) if obstacle.is_out_of_budget() => Err(obstacle),
            Err(_) => Ok(formula),
        }
    })?;
    discharge(&mut solver, relation.arity, &obligations)
        .map_err(|failure| blame(failure, relation, &mut solver))?;
    Ok(Theorem { terminates: terminates.clone(), law: law.clone(), basis: Basis::Induction(values) })
}

/// The numeration that the law or the rules call for, if they call for one.
fn numeration(closed: &Closed, law: &Law) -> Option<Numeration> {
    let relation = closed.relation();
    let laws = [Player::Left, Player::Right].map(|mover| law.losing(relation.arity, Some(mover)));
    let guards = relation.rules(None).map(|rule| rule.guard.clone());
    let mut needs = Needs::default();
    laws.into_iter()
        .flatten()
        .chain(guards)
        .chain([closed.in_play()])
        .for_each(|formula| needs.note(&formula));
    needs.reads_digits().then(|| needs.numeration())
}

impl Theorem {
    pub(super) fn by_window(terminates: &Terminates, law: Law, window: Window) -> Theorem {
        Theorem { terminates: terminates.clone(), law, basis: Basis::Window(window) }
    }

    /// What was proved. It says nothing of positions that the theorem does not [cover](Theorem::covers).
    pub fn law(&self) -> &Law {
        &self.law
    }

    /// The proof that play ends, and through it the game and the domain.
    pub fn terminates(&self) -> &Terminates {
        &self.terminates
    }

    /// The game.
    pub fn relation(&self) -> &Relation {
        self.terminates.closed().relation()
    }

    /// Whether the theorem speaks of `position`.
    pub fn covers(&self, position: &[Int], budget: &Budget) -> Result<bool, Stop> {
        self.terminates.closed().covers(position, budget)
    }

    /// The numeration whose digits the induction is about, if it is about digits.
    pub fn numeration(&self) -> Option<Numeration> {
        match &self.basis {
            Basis::Induction(_) => numeration(self.terminates.closed(), &self.law),
            Basis::Window(_) => None,
            Basis::Restatement(earlier) => earlier.numeration(),
        }
    }

    /// The finite check that the proof rests on, if it rests on one.
    pub fn window(&self) -> Option<Window> {
        match &self.basis {
            Basis::Induction(_) => None,
            Basis::Window(window) => Some(*window),
            Basis::Restatement(earlier) => earlier.window(),
        }
    }

    /// Proves another law from this one. A refutation is a position at which `law` is wrong.
    pub fn restate(&self, law: &Law, budget: &Budget) -> Result<Theorem, Failure> {
        let arity = self.relation().arity;
        law.check(arity)?;
        discharge(&mut Solver::new(budget), arity, &self.agreement(law)?)?;
        let basis = Basis::Restatement(Arc::new(self.clone()));
        Ok(Theorem { terminates: self.terminates.clone(), law: law.clone(), basis })
    }

    /// The number of legal positions at which `mover` loses, with each argument in a range that includes
    /// its ends. It gives up if the theorem does not cover them all.
    pub fn count_losing(
        &self,
        ranges: &[(Int, Int)],
        mover: Option<Player>,
        budget: &Budget,
    ) -> Result<Int, GaveUp> {
        let (relation, domain, mut solver) =
            (self.relation(), self.terminates.closed().domain(), Solver::new(budget));
        let losing = self.law.losing(relation.arity, mover).filter(|_| ranges.len() == relation.arity);
        let losing =
            losing.ok_or_else(|| GaveUp::because("a count needs a mover, and a range for each argument"))?;
        let in_ranges =
            ranges.iter().zip(Term::arguments(relation.arity)).map(|((low, high), x)| x.between(low, high));
        if ranges.iter().any(|(low, _)| *low < Int::ZERO)
            || solver.is_satisfiable(&(&relation.legal & !domain & Formula::all(in_ranges)))?
        {
            return Err(GaveUp::because("the theorem does not cover all of those positions"));
        }
        solver.count(&(domain & losing), ranges)
    }

    /// The whole proof as an SMT-LIB script, in which every `check-sat` must answer `unsat`. Steps that
    /// need digits or automata are only listed, in comments. Argument `i` is called `names[i]`.
    pub fn smt_lib(&self, names: &[impl AsRef<str>]) -> String {
        super::smt::script(self.relation().arity, names, &self.obligations())
    }

    fn obligations(&self) -> Vec<Obligation> {
        let closed = self.terminates.closed();
        let (mut earlier, own) = match &self.basis {
            // A window shows, by other means, just what an induction would have to.
            Basis::Induction(_) | Basis::Window(_) => {
                let values = if let Basis::Induction(values) = self.basis { values } else { None };
                let mut earlier = closed.obligations();
                earlier.extend(self.terminates.obligations());
                (earlier, induction::obligations(closed, &self.law, values, &mut |formula, _| Ok(formula)))
            }
            Basis::Restatement(earlier) => (earlier.obligations(), earlier.agreement(&self.law)),
        };
        earlier.extend(own.expect("these were built when the theorem was proved"));
        earlier
    }

    /// What must be shown for `law` to say the same as this theorem.
    fn agreement(&self, law: &Law) -> Result<Vec<Obligation>, GaveUp> {
        let (arity, domain) = (self.relation().arity, self.terminates.closed().domain());
        let (here, value) = (Term::arguments(arity), Term::var(arity as u32));
        let differences = match (&self.law, law) {
            (Law::Grundy(known), Law::Grundy(claimed)) => vec![Some(known.differs_from(claimed))],
            _ if law.gives_values() => {
                let graphs = self.law.has_value(&here, &value).zip(law.has_value(&here, &value));
                vec![graphs.map(|(known, claimed)| {
                    Formula::exists(value.as_variable(), value.at_least(0) & !known.iff(claimed))
                })]
            }
            _ => {
                let movers = if matches!(law, Law::Partizan { .. }) {
                    &[Some(Player::Left), Some(Player::Right)][..]
                } else {
                    &[None]
                };
                movers
                    .iter()
                    .map(|&mover| Some(!self.law.losing(arity, mover)?.iff(law.losing(arity, mover)?)))
                    .collect()
            }
        };
        let obligation = |difference: Option<Formula>| {
            let difference = difference
                .ok_or_else(|| GaveUp::because("the theorem does not settle a law of that kind"))?;
            Ok(Obligation::new("the two laws agree", domain & difference, Flaw::Differs))
        };
        differences.into_iter().map(obligation).collect()
    }
}
