//! Exact solvers for any game, and for explicit graphs.
