//! The independent members of a position, as in games of turning coins.

use grundy_core::Int;

use super::Item;

/// How to read a list of numbers off one item.
#[derive(Clone, Copy, Debug)]
pub enum Members {
    /// Each pile.
    Piles,
    /// Where `head` stands in a word of `head` and `tail`, counting from 1.
    Places { head: char, tail: char, backwards: bool },
}

impl Members {
    /// The members of `item`. It has none if it is of another kind.
    pub fn of(self, item: &Item) -> Vec<Int> {
        match (self, item) {
            (Members::Piles, Item::Piles(piles)) => piles.clone(),
            (Members::Places { head, backwards, .. }, Item::Word(word)) => places(word, head, backwards),
            _ => Vec::new(),
        }
    }

    /// The least item whose one member is `member`.
    pub fn alone(self, member: usize) -> Item {
        let Members::Places { head, tail, backwards } = self else { return Item::Piles(vec![member.into()]) };
        let at = if backwards { 1 } else { member };
        Item::Word((1..=member).map(|place| if place == at { head } else { tail }).collect())
    }

    /// Python for the members of the item called `name`.
    pub(super) fn python(self, name: &str) -> String {
        match self {
            Members::Piles => name.into(),
            Members::Places { head, backwards, .. } => {
                format!("places({name}{}, {head:?})", if backwards { "[::-1]" } else { "" })
            }
        }
    }
}

pub(super) fn places(word: &[char], letter: char, backwards: bool) -> Vec<Int> {
    let holds = |&place: &usize| word[if backwards { word.len() - place } else { place - 1 }] == letter;
    (1..=word.len()).filter(holds).map(Int::from).collect()
}
