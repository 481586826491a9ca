//! Holds the judge to plain search, and to known theorems.

mod features;
mod integers;
mod kernels;
