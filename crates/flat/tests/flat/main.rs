//! Holds flat programs and relations to the interpreter.

mod relation;
mod shapes;
mod specialiser;
mod support;
