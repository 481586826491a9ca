//! Guesses the law behind a table of game values.
