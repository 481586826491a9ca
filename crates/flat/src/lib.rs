//! Specialises rules to flat programs over integers.
