//! The classic games: their rules, their theorems, and how to recognise them.
