//! Says who wins a game, how, why and how surely.
