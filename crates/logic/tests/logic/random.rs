//! Random formulas, each with a meaning that does not go through the simplifying constructors.

use std::rc::Rc;

use fastrand::Rng;
use grundy_core::Int;
use grundy_logic::{Automaton, Binary, Formula, Numeration, Quadratic, Term, Unary, Var};

pub type Meaning<T> = Rc<dyn Fn(&[Int]) -> T>;

pub struct Generator {
    pub rng: Rng,
    /// Which operations on digits to use, if any.
    pub numeration: Option<Numeration>,
    pub irrational: Option<Quadratic>,
    /// Whether to use operations that cannot be decided.
    pub wild: bool,
}

impl Generator {
    pub fn linear(seed: u64) -> Generator {
        Generator { rng: Rng::with_seed(seed), numeration: None, irrational: None, wild: false }
    }

    fn constant(value: i64) -> (Term, Meaning<Int>) {
        (value.into(), Rc::new(move |_| value.into()))
    }

    fn apply(
        operation: Binary,
        (a, f): (Term, Meaning<Int>),
        (b, g): (Term, Meaning<Int>),
    ) -> (Term, Meaning<Int>) {
        (Term::binary(operation, a, b), Rc::new(move |v| operation.apply(&f(v), &g(v)).unwrap()))
    }

    fn apply_unary(operation: Unary, (a, f): (Term, Meaning<Int>)) -> (Term, Meaning<Int>) {
        (Term::unary(operation, a), Rc::new(move |v| operation.apply(&f(v))))
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn term(&mut self, variables: u32, depth: u32) -> (Term, Meaning<Int>) {
        if depth == 0 {
            let (index, large) = (self.rng.u32(..variables), self.rng.u8(..6) == 0);
            return match self.rng.u8(..4) {
                0 => Self::constant(if large { self.rng.i64(-60..60) } else { self.rng.i64(-4..8) }),
                _ => (Term::var(index), Rc::new(move |v| v[index as usize].clone())),
            };
        }
        let below = self.rng.u32(..depth);
        let (first, second) = (self.term(variables, depth - 1), self.term(variables, below));
        let small = Self::constant(self.rng.i64(-3..6));
        let is_binary = self.numeration == Some(Numeration::binary());
        let count = self.pick(&[Unary::BitLength, Unary::BitCount, Unary::TrailingZeros]);
        match self.rng.u8(..16) {
            0 => {
                Self::apply(self.pick(&[Binary::FloorDivide, Binary::Modulo, Binary::Multiply]), first, small)
            }
            1 => Self::apply(self.pick(&[Binary::Min, Binary::Max]), first, second),
            2 => Self::apply_unary(Unary::Abs, first),
            3 => {
                let ((test, holds), (a, f), (b, g)) = (self.formula(variables, 0), first, second);
                (Term::select(test, a, b), Rc::new(move |v| if holds(v) { f(v) } else { g(v) }))
            }
            4 => {
                let table: Vec<Int> = (0..self.rng.usize(..6)).map(|_| self.rng.i64(-2..4).into()).collect();
                let (index, f) =
                    if self.rng.bool() { first } else { Self::apply(Binary::Modulo, first, small) };
                let entry =
                    |table: &[Int], i: Int| usize::try_from(i).ok().and_then(|i| table.get(i).cloned());
                (
                    Term::lookup(table.clone(), index),
                    Rc::new(move |v| entry(&table, f(v)).unwrap_or_default()),
                )
            }
            5 => {
                use Binary::*;
                Self::apply(self.pick(&[BitAnd, BitOr, BitXor, ShiftRight, Gcd, Modulo]), first, small)
            }
            6 | 7 if is_binary || self.wild => {
                Self::apply(self.pick(&[Binary::BitAnd, Binary::BitOr, Binary::BitXor]), first, second)
            }
            8 if is_binary => Self::apply(Binary::Modulo, Self::apply_unary(count, first), small),
            9 if is_binary => Self::apply(Binary::Power, Self::constant(2), Self::apply_unary(count, first)),
            10 if is_binary || self.wild => Self::apply_unary(count, first),
            6..=8 if let Some(irrational) = self.irrational => {
                let (a, f) = first;
                (a.floor_times(irrational), Rc::new(move |v| irrational.floor_times(&f(v))))
            }
            11 if let Some(numeration) = self.numeration.clone() => {
                let next = (0..3 * numeration.radix()).map(|_| self.rng.u32(..3)).collect();
                let automaton = Automaton::new(numeration, 1, next, vec![1, 0, 2]).unwrap();
                let (a, f) = first;
                (Term::output(&automaton, vec![a]), Rc::new(move |v| automaton.run(&[f(v)]).into()))
            }
            8 | 9 | 11 if self.wild => {
                use Binary::*;
                Self::apply(self.pick(&[Multiply, FloorDivide, Modulo, Gcd, ShiftRight]), first, second)
            }
            12 if self.wild => Self::apply_unary(Unary::Isqrt, first),
            _ => {
                let ((a, f), (b, g), factor) = (first, second, self.pick(&[-2, -1, -1, 1, 1, 3]));
                (a + b * factor, Rc::new(move |v| f(v) + g(v) * Int::from(factor)))
            }
        }
    }

    pub fn formula(&mut self, variables: u32, depth: u32) -> (Formula, Meaning<bool>) {
        if depth == 0 {
            return self.atom(variables);
        }
        let kind = self.rng.u8(..6);
        if kind < 2 {
            // A quantifier whose range may reach below zero, and may depend on another variable.
            let (body, holds) = self.formula(variables + 1, depth - 1);
            let (low, (high, f)) = (self.rng.i64(-5..2), self.term(variables, 0));
            let (name, universal) = (Var(variables), kind == 0);
            let range = Term::from(name).between(low, high);
            let formula = if universal {
                Formula::for_all([name], range.implies(body))
            } else {
                Formula::exists([name], range & body)
            };
            let meaning = move |v: &[Int]| {
                let mut truths =
                    (low..=i64::try_from(f(v)).unwrap()).map(|x| holds(&[v, &[x.into()]].concat()));
                truths.any(|truth| truth != universal) != universal
            };
            return (formula, Rc::new(meaning));
        }
        let below = self.rng.u32(..depth);
        let ((a, f), (b, g)) = (self.formula(variables, depth - 1), self.formula(variables, below));
        match kind {
            2 | 3 => (a & b, Rc::new(move |v| f(v) && g(v))),
            4 => (a | b, Rc::new(move |v| f(v) || g(v))),
            _ => (a.iff(b), Rc::new(move |v| f(v) == g(v))),
        }
    }

    fn atom(&mut self, variables: u32) -> (Formula, Meaning<bool>) {
        let depths = [self.pick(&[0, 1, 1, 2]), self.pick(&[0, 0, 1])];
        let [(a, f), (b, g)] = depths.map(|depth| self.term(variables, depth));
        match self.rng.u8(..8) {
            0 => (a.equals(b), Rc::new(move |v| f(v) == g(v))),
            1 => (a.differs_from(b), Rc::new(move |v| f(v) != g(v))),
            2 => {
                let modulus = self.rng.u32(2..7);
                let residues = [0, 0].map(|_| self.rng.u32(..modulus));
                let remainder = move |n: Int| Binary::Modulo.apply(&n, &modulus.into()).unwrap();
                (
                    a.residue_in(modulus, residues),
                    Rc::new(move |v| residues.map(Int::from).contains(&remainder(f(v)))),
                )
            }
            3 if let Some(base) = self.numeration.as_ref().and_then(Numeration::as_base) => {
                let base = self.pick(&[base, base * base, if base == 4 { 8 } else { base }]);
                (a.is_power_of(base), Rc::new(move |v| (0..70).any(|e| Int::from(base).pow(e) == f(v))))
            }
            4 | 5 => (a.less_than(b), Rc::new(move |v| f(v) < g(v))),
            _ => (a.at_least(b), Rc::new(move |v| f(v) >= g(v))),
        }
    }
}
