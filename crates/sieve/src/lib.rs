//! Tuned tables for games whose moves are the same everywhere.
