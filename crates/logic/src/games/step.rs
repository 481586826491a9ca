//! Formulas about the moves of a relation.

use grundy_core::{Ending, Player};

use super::obligation::check_scope;
use crate::substitute::numbered;
use crate::{Formula, GaveUp, Part, Relation, Rule, Term, Var};

/// The largest formula or term that a relation may hold, and the deepest.
const LARGEST: usize = 200_000;
const DEEPEST: usize = 300;

impl Relation {
    /// Fails unless every variable is in scope, every position has the right length, and nothing is too
    /// large to walk.
    pub(super) fn check(&self) -> Result<(), GaveUp> {
        let fits = |size: usize, depth: usize| match size <= LARGEST && depth <= DEEPEST {
            true => Ok(()),
            false => Err(GaveUp::because("the rules unfold into too large a formula")),
        };
        let tests = self.endings.iter().map(|(_, test)| test).chain(self.errors.iter().map(|(test, _)| test));
        for test in tests.chain([&self.legal]) {
            check_scope(test.free_variables(), self.arity, &[])?;
            fits(test.size(), test.depth())?;
        }
        for rule in self.rules(None) {
            if rule.bound.iter().any(|var| (var.0 as usize) < self.arity)
                || rule.parts.iter().any(|part| part.position.len() != self.arity)
            {
                return Err(
                    GaveUp::because("a move does not fit the arguments of the position").at(Some(rule.span))
                );
            }
            check_scope(rule.guard.free_variables(), self.arity, &rule.bound)?;
            fits(rule.guard.size(), rule.guard.depth()).map_err(|obstacle| obstacle.at(Some(rule.span)))?;
            for term in rule.results() {
                check_scope(term.free_variables(), self.arity, &rule.bound)?;
                fits(term.size(), term.depth()).map_err(|obstacle| obstacle.at(Some(rule.span)))?;
            }
        }
        Ok(())
    }

    /// Where `player`, or with `None` either player, has a move, unless the game has ended.
    pub fn has_move(&self, player: Option<Player>) -> Formula {
        Formula::any(self.rules(player).map(|rule| rule.some(true.into())))
    }

    /// Where `outcome` ends the game with a result that is `wanted`.
    pub fn ends_with(&self, wanted: impl Fn(Ending) -> bool) -> Formula {
        self.endings.iter().rev().fold(false.into(), |later, (ending, test)| match wanted(*ending) {
            true => test | later,
            false => !test & later,
        })
    }

    /// Where the rules raise an error.
    pub(super) fn raises(&self) -> Formula {
        Formula::any(self.errors.iter().map(|(test, _)| test.clone()))
    }

    /// The first variable that neither a position nor a rule uses.
    pub(super) fn unused(&self) -> Var {
        Var::after(self.rules(None).flat_map(|rule| &rule.bound).copied().chain(Var::first(self.arity)), 1)[0]
    }
}

impl Rule {
    /// For each part, its arguments and then its number of copies.
    pub(super) fn results(&self) -> impl Iterator<Item = &Term> {
        self.parts.iter().flat_map(|part| part.position.iter().chain([&part.copies]))
    }

    /// Some move by this rule meets `condition`, which may use the bound variables.
    pub fn some(&self, condition: Formula) -> Formula {
        Formula::exists(self.bound.iter().copied(), &self.guard & condition)
    }

    /// As [`some`](Rule::some), for a condition on the positions of the parts.
    ///
    /// Arguments that depend on bound variables get variables of their own, from `unused` on. The solver
    /// then eliminates the rule's variables in their favour, and the condition stays as simple as it was.
    pub(super) fn leaves(&self, unused: Var, condition: impl FnOnce(&[Part]) -> Formula) -> Formula {
        let (mut bound, mut facts, mut parts) =
            (self.bound.clone(), vec![self.guard.clone()], self.parts.clone());
        let varies = |term: &&mut Term| {
            term.as_variable().is_none() && term.free_variables().iter().any(|var| self.bound.contains(var))
        };
        for (term, name) in
            parts.iter_mut().flat_map(|part| &mut part.position).filter(varies).zip(unused.0..)
        {
            facts.push(std::mem::replace(term, Term::var(name)).equals(Var(name)));
            bound.push(Var(name));
        }
        Formula::exists(bound, Formula::all(facts) & condition(&parts))
    }

    /// This rule from `position`, with its bound variables renamed to `unused` and those after it.
    pub(super) fn from(&self, position: &[Term], unused: Var) -> Rule {
        let bound: Vec<Var> = (unused.0..).take(self.bound.len()).map(Var).collect();
        let mut values = numbered(position);
        values.extend(self.bound.iter().zip(&bound).map(|(&old, &new)| (old, new.into())));
        self.substituted(bound, &values)
    }

    fn substituted(&self, bound: Vec<Var>, values: &[(Var, Term)]) -> Rule {
        let part = |part: &Part| Part {
            position: part.position.iter().map(|term| term.substitute(values)).collect(),
            copies: part.copies.substitute(values),
        };
        Rule {
            bound,
            guard: self.guard.substitute(values),
            parts: self.parts.iter().map(part).collect(),
            span: self.span,
        }
    }
}

/// `position` has no negative argument, and satisfies `domain`.
pub(super) fn lies_in(position: &[Term], domain: &Formula) -> Formula {
    Formula::all(position.iter().map(|argument| argument.at_least(0))) & domain.at(position)
}

/// The two positions are the same.
pub(super) fn coincide(a: &[Term], b: &[Term]) -> Formula {
    Formula::all(a.iter().zip(b).filter(|(a, b)| a != b).map(|(a, b)| a.equals(b)))
}
