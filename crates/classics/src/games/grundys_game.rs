//! Grundy's game. Whether its values ever repeat is an open problem, so it has no theorem.

use crate::catalogue::Entry;
use crate::picture;

pub(crate) const ENTRY: Entry = Entry {
    name: "grundys-game",
    title: "Grundy's game",
    summary: "split a heap into two of different sizes",
    example: "13",
    measure: Some("the size of the heap"),
    rules: include_str!("../../rules/grundys_game.py"),
    theory: |_| None,
    picture: picture::heaps,
};
