//! Formulas, automata and the provers of grundy.

mod automata;
mod automaton;
mod decide;
mod dfa;
mod evaluate;
mod failure;
mod formula;
mod interval;
mod junction;
mod linear;
mod node;
mod numeration;
mod operation;
mod periodic;
mod python;
mod quadratic;
mod ranges;
mod relation;
mod substitute;
mod term;

pub use automaton::Automaton;
pub use decide::{Extreme, Solver};
pub use failure::GaveUp;
pub use formula::{Formula, FormulaKind};
pub use interval::Interval;
pub use linear::Linear;
pub use node::Var;
pub use numeration::Numeration;
pub use operation::{Binary, Unary};
pub use periodic::{Periodic, Repeat, Sector, Tile};
pub use quadratic::Quadratic;
pub use relation::{Moves, Part, Relation, Rule, Start};
pub use term::{Term, TermKind};
