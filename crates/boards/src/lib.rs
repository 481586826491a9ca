//! Tuned solvers for Cram and Chomp.

pub mod chomp;
pub mod cram;
