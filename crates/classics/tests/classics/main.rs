//! Every theorem is held to plain search on a rules file, and to the corpus's large cases.

mod catalogue;
mod harness;
mod large;
mod recognition;
mod theorems;
