//! Tuned solvers for Cram and Chomp.
