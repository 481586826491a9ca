//! The linear normal form of a term.

use grundy_core::Int;

use crate::{Term, TermKind, Var};

/// `constant + coefficient * atom + ...`, where an atom is a term that is neither a constant nor a sum.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Linear {
    /// Ascending by atom, without repeats or zero coefficients.
    pub(crate) summands: Vec<(Term, Int)>,
    pub(crate) constant: Int,
}

impl Linear {
    /// Each atom with its coefficient, which is not zero. Variables come first, in order.
    pub fn summands(&self) -> &[(Term, Int)] {
        &self.summands
    }

    /// The constant part.
    pub fn constant(&self) -> &Int {
        &self.constant
    }

    /// The coefficient of `var`, not counting where it occurs inside other atoms.
    pub fn coefficient(&self, var: Var) -> Int {
        let found = self.summands.iter().find(|(atom, _)| atom.as_variable() == Some(var));
        found.map_or(Int::ZERO, |(_, coefficient)| coefficient.clone())
    }

    /// Whether every atom is a variable.
    pub fn is_affine(&self) -> bool {
        self.summands.iter().all(|(atom, _)| atom.as_variable().is_some())
    }

    /// Adds `factor * term`.
    pub(crate) fn add(&mut self, term: &Term, factor: &Int) {
        match term.kind() {
            _ if factor.is_zero() => {}
            TermKind::Constant(value) => self.constant += value * factor,
            TermKind::Sum(sum) => {
                self.constant += &sum.constant * factor;
                sum.summands.iter().for_each(|(atom, coefficient)| self.add(atom, &(coefficient * factor)));
            }
            _ => match self.summands.binary_search_by(|(atom, _)| atom.cmp(term)) {
                Ok(place) => {
                    self.summands[place].1 += factor;
                    if self.summands[place].1.is_zero() {
                        self.summands.remove(place);
                    }
                }
                Err(place) => self.summands.insert(place, (term.clone(), factor.clone())),
            },
        }
    }
}

impl From<Linear> for Term {
    fn from(sum: Linear) -> Term {
        match &sum.summands[..] {
            [] => sum.constant.into(),
            [(atom, coefficient)] if coefficient.is_one() && sum.constant.is_zero() => atom.clone(),
            _ => Term::new(TermKind::Sum(sum)),
        }
    }
}
