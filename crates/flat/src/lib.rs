//! Specialises rules to flat programs over integers.

pub mod program;
