//! Tuned tables for take-and-break games.
