//! The compiler and interpreter for grundy's rules files.

pub mod builtin;
pub mod tree;
