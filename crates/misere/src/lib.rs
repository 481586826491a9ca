//! Genus and misère quotients of impartial games.
