//! Chooses how to go about a formula.

use grundy_core::Int;

use crate::operation::bit_length;
use crate::{Binary, Formula, FormulaKind, Numeration, Term, TermKind, Unary};

/// Coefficients and divisors with more bits than this make large automata.
const NARROW_BITS: usize = 8;

/// A table with more entries than this makes too many cases for inequalities.
const SHORT_TABLE: usize = 24;

/// What a formula asks of the decision procedure.
#[derive(Default)]
pub(crate) struct Needs {
    /// The numeration with the strongest claim, and that strength.
    claim: Option<(u8, Numeration)>,
    large_factor: bool,
    long_table: bool,
    bits: bool,
}

impl Needs {
    pub fn of(formula: &Formula) -> Needs {
        let mut needs = Needs::default();
        needs.note(formula);
        needs
    }

    pub fn note(&mut self, formula: &Formula) {
        formula.visit(&mut |part| self.note_formula(part));
        formula.visit_terms(&mut |term| self.note_term(term));
    }

    /// Whether the formula speaks of digits at all, if only through operations on bits.
    pub fn reads_digits(&self) -> bool {
        self.claim.is_some() || self.bits
    }

    /// Whether inequalities alone are unlikely to decide the formula.
    pub fn favours_automata(&self) -> bool {
        self.claim.is_some() || self.long_table
    }

    /// Whether a large coefficient or divisor makes inequalities the better hope.
    pub fn favours_inequalities(&self) -> bool {
        self.large_factor && !self.favours_automata()
    }

    pub fn numeration(&self) -> Numeration {
        self.claim.as_ref().map_or_else(Numeration::binary, |(_, numeration)| numeration.clone())
    }

    fn claim(&mut self, strength: u8, numeration: Option<Numeration>) {
        if let Some(numeration) = numeration
            && self.claim.as_ref().is_none_or(|(strongest, _)| *strongest < strength)
        {
            self.claim = Some((strength, numeration));
        }
    }

    fn note_formula(&mut self, formula: &Formula) {
        match formula.kind() {
            FormulaKind::Accepts(automaton, _) => self.claim(3, Some(automaton.numeration().clone())),
            FormulaKind::PowerOf(_, base) => self.claim(1, Numeration::base(root(*base).0)),
            FormulaKind::Residue(_, modulus, residues) => {
                self.long_table |= residues.chunk_by(|a, b| a + 1 == *b).count() > SHORT_TABLE;
                self.note_factor(&(*modulus).into())
            }
            _ => {}
        }
    }

    fn note_term(&mut self, term: &Term) {
        match term.kind() {
            TermKind::Output(automaton, _) => self.claim(3, Some(automaton.numeration().clone())),
            TermKind::FloorTimes(_, irrational) => self.claim(2, Numeration::for_irrational(*irrational)),
            TermKind::Binary(Binary::BitAnd | Binary::BitOr | Binary::BitXor, ..)
            | TermKind::Unary(Unary::BitLength | Unary::BitCount | Unary::TrailingZeros, _) => {
                self.bits = true
            }
            TermKind::Lookup(table, _) => self.long_table |= table.len() > SHORT_TABLE,
            TermKind::Sum(sum) => {
                sum.summands.iter().for_each(|(_, coefficient)| self.note_factor(coefficient))
            }
            TermKind::Binary(Binary::FloorDivide | Binary::Modulo, _, divisor) => {
                divisor.as_constant().into_iter().for_each(|divisor| self.note_factor(divisor));
            }
            _ => {}
        }
    }

    fn note_factor(&mut self, factor: &Int) {
        self.large_factor |= bit_length(factor) > NARROW_BITS;
    }
}

/// The least `root`, and the `exponent`, such that `root ** exponent == n`, for `n >= 2`.
pub(super) fn root(n: u32) -> (u32, u32) {
    let exact = |root: u32| (root.pow(n.ilog(root)) == n).then(|| (root, n.ilog(root)));
    (2..=n.isqrt()).find_map(exact).unwrap_or((n, 1))
}
