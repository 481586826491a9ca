//! Guesses the law behind a table of game values.

mod expression;

pub use expression::{Effort, Grammar, Rows, fit_formula, fit_term};
