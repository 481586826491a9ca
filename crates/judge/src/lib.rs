//! Says who wins a game, how, why and how surely.
//!
//! A [`Judge`] holds one game and all that has been learned about it. It answers a position by trying
//! an ordered list of methods, each of which either settles something or says why it does not apply.

mod algebra;
mod answer;
mod case;
mod claims;
mod exact;
mod example;
mod independence;
mod judge;
mod judgement;
mod kernels;
mod methods;
mod nature;
mod pattern;
mod play;
mod recipes;
mod relation;
mod study;
mod survey;
mod table;
mod values;

pub use algebra::partizan::Valuation;
pub use answer::{Answer, Known, Reply, Step, Topic};
pub use claims::{Check, Checked, Count, Subject};
pub use grundy_search::Moves;
pub use judge::{Judge, Question, Settings};
pub use judgement::{Judgement, MisereReport};
pub use play::{Advice, Match};
pub use recipes::{Findings, Split};
pub use table::{Axis, Cell, Summary, Table};
