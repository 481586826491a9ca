//! The compiler and interpreter for grundy's rules files.
#![allow(dead_code, unused_variables)]

mod api;
pub mod builtin;
mod fault;
mod limits;
mod mentions;
mod signature;
pub mod tree;
pub mod value;

pub use api::{Program, Rules, Setup, read_integer, read_word};
pub use limits::MAX_SOURCE_BYTES;
pub use signature::Signature;
pub use value::Value;
