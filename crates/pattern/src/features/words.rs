//! Features of a word: its length and end letters, and the lists of its runs, letter counts and places.

use std::rc::Rc;

use grundy_core::{Budget, Int};

use super::lists::{List, tally};
use super::members::places;
use super::{Feature, Item};

/// Python with `@` for the word and `#` for a letter, a cost, and the function of the two.
type OfWord = (&'static str, u32, fn(&[char], char) -> usize);

const OF_WORD: [OfWord; 6] = [
    ("len(@)", 2, |word, _| word.len()),
    ("(@[0] == @[-1])", 3, |word, _| (word.first() == word.last()).into()),
    ("(@ == @[::-1])", 5, |word, _| word.iter().eq(word.iter().rev()).into()),
    ("sum(a != b for a, b in zip(@, @[::-1]))", 6, |word, _| {
        word.iter().zip(word.iter().rev()).filter(|(a, b)| a != b).count()
    }),
    ("sum(@.count(c) % 2 for c in set(@))", 4, |word, _| {
        tally(word).into_iter().filter(|count| count % 2u8 == 1).count()
    }),
    ("leading(@, @[0])", 6, |word, _| word.iter().take_while(|&letter| *letter == word[0]).count()),
];

const OF_LETTER: [OfWord; 7] = [
    ("@.count(#)", 3, |word, letter| word.iter().filter(|&&other| other == letter).count()),
    ("(@[0] == #)", 4, |word, letter| (word.first() == Some(&letter)).into()),
    ("(@[-1] == #)", 4, |word, letter| (word.last() == Some(&letter)).into()),
    ("(@[len(@) // 2] == #)", 6, |word, letter| (word.get(word.len() / 2) == Some(&letter)).into()),
    ("@[::2].count(#)", 6, |word, letter| word.iter().step_by(2).filter(|&&other| other == letter).count()),
    ("leading(@, #)", 6, |word, letter| word.iter().take_while(|&&other| other == letter).count()),
    ("leading(@[::-1], #)", 6, |word, letter| {
        word.iter().rev().take_while(|&&other| other == letter).count()
    }),
];

/// Every feature of the word at `slot`, among them those of each of `letters`.
pub(super) fn features(slot: usize, name: &str, letters: &[char]) -> Vec<Feature> {
    let spell = |text: &str, letter: char| {
        text.split('@').map(|piece| piece.replace('#', &format!("{letter:?}"))).collect::<Vec<_>>().join(name)
    };
    let feature = |(text, cost, measure): OfWord, letter: char| {
        Feature::new(spell(text, letter), cost, move |items, budget| {
            budget.spend(1 + word(items, slot).len() as u64 / 4)?;
            Ok(measure(word(items, slot), letter).into())
        })
    };
    let list = |text: &str, cost: u32, letter: char, read: fn(&[char], char) -> Vec<Int>| {
        let read = Rc::new(move |items: &[Item], _: &Budget| Ok(read(word(items, slot), letter)));
        List { text: spell(text, letter), cost, read }
    };
    let mut features = Vec::from(OF_WORD.map(|entry| feature(entry, ' ')));
    features.extend(list("runs(@)", 2, ' ', |word, _| runs(word, None)).totals());
    features.extend(list("[@.count(c) for c in set(@)]", 3, ' ', |word, _| tally(word)).totals());
    for &letter in letters {
        features.extend(OF_LETTER.map(|entry| feature(entry, letter)));
        features.extend(list("runs(@, #)", 3, letter, |word, letter| runs(word, Some(letter))).totals());
        features
            .extend(list("places(@, #)", 3, letter, |word, letter| places(word, letter, false)).commonest());
        let from_the_end = list("places(@[::-1], #)", 4, letter, |word, letter| places(word, letter, true));
        features.extend(from_the_end.commonest());
    }
    features
}

fn word(items: &[Item], slot: usize) -> &[char] {
    if let Item::Word(word) = &items[slot] { word } else { &[] }
}

fn runs(word: &[char], of: Option<char>) -> Vec<Int> {
    let runs = word.chunk_by(char::eq).filter(|run| of.is_none_or(|letter| run[0] == letter));
    runs.map(|run| run.len().into()).collect()
}
