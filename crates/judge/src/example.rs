//! Examples: positions that show the methods what the game's positions look like.

use std::collections::BTreeSet;

use grundy_core::{Budget, Diagnostic, Game, Player, Stop, for_each_move};
use grundy_rules::{Value, read_word};

use crate::study::Study;

/// The longest tuple of integers for which the rules are read as a relation.
const MAX_ARITY: usize = 64;

/// One part of what was typed.
#[derive(Clone)]
pub(crate) struct Example {
    /// The arguments of `start` if the study uses it, and otherwise those of `moves`.
    pub typed: Vec<Value>,
    /// A position that they stand for, unless that is too large to build.
    pub position: Option<Value>,
    /// Whether its Grundy value is worth as much work as its winner, as it is for a part of a sum.
    pub needs_value: bool,
}

/// What a position is made of. What is established from the rules holds for one shape at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    /// This many integer arguments.
    Integers(usize),
    /// One argument, which is a tuple of this many integers.
    Packed(usize),
    Other,
}

impl Shape {
    /// The shape of a position with these arguments, and its integers.
    pub fn of(arguments: &[Value]) -> (Shape, &[Value]) {
        let are_integers = |values: &[Value]| {
            values.len() <= MAX_ARITY && values.iter().all(|value| value.as_int().is_some())
        };
        match arguments {
            _ if are_integers(arguments) => (Shape::Integers(arguments.len()), arguments),
            [Value::Tuple(items)] if are_integers(items) => (Shape::Packed(items.len()), items),
            _ => (Shape::Other, &[]),
        }
    }
}

/// The example that was `typed`, or else an invented one, with its position.
pub(crate) fn choose(
    study: &Study,
    typed: Option<Vec<Value>>,
    budget: &Budget,
) -> Result<(Example, Value), Stop> {
    // The pictures of the partizan built-ins are not among the candidates below.
    let catalogued =
        study.builtin.as_ref().filter(|builtin| builtin.ruleset().is_some() && !study.settings.no_start);
    let words = |example: &str| example.split(' ').map(|word| read_word(word).ok()).collect();
    let example = match typed.or_else(|| words(catalogued?.example())) {
        None => invent(study, budget)?,
        Some(typed) => {
            let position = study.build_part(&typed, budget)??;
            let position = position.parts().first().map(|(part, _)| part.clone());
            Some(Example { typed, position, needs_value: false })
        }
    };
    let Some((position, example)) = example.and_then(|example| Some((example.position.clone()?, example)))
    else {
        let error = Diagnostic::new("cannot tell what this game's positions look like");
        return Err(error.help("type a small position after the game, as an example").into());
    };
    // The theorem of a game on one heap includes the period of its values.
    Ok((Example { needs_value: study.rules.arguments(&position).len() == 1, ..example }, position))
}

/// A small position that has moves, for judging a game when no position was typed.
pub(crate) fn invent(study: &Study, budget: &Budget) -> Result<Option<Example>, Stop> {
    let signature = study.rules.signature(study.uses_start());
    let count = signature.required + if signature.rest.is_some() { 3 } else { 0 };
    let mut without_moves = None;
    for typed in candidates(study, count) {
        budget.check()?;
        let attempt = budget.with_steps(100_000);
        let Ok(Ok(position)) = study.build_part(&typed, &attempt) else { continue };
        let Some((part, _)) = position.parts().first() else { continue };
        let example = Example { typed, position: Some(part.clone()), needs_value: false };
        match can_move(study, part, &attempt) {
            Ok(true) => return Ok(Some(example)),
            Ok(false) => without_moves = without_moves.or(Some(example)),
            Err(_) => {}
        }
    }
    Ok(without_moves)
}

fn can_move(study: &Study, position: &Value, budget: &Budget) -> Result<bool, Stop> {
    let mut can_move = false;
    if study.rules.outcome(position, budget)?.is_none() {
        for_each_move(
            &study.rules,
            position,
            study.rules.is_partizan().then_some(Player::Left),
            budget,
            |_| {
                can_move = true;
                Ok(())
            },
        )?;
    }
    Ok(can_move)
}

/// Typed arguments to try: numbers in several arrangements, then words, then lists of numbers.
fn candidates(study: &Study, count: usize) -> Vec<Vec<Value>> {
    let numbers = |number: fn(i64) -> i64| (0..count as i64).map(number).map(Value::from).collect::<Vec<_>>();
    let arrangements: [fn(i64) -> i64; 7] =
        [|i| 4 + i, |i| (6 - i).max(1), |_| 4, |i| 2 + 20 * i, |i| i + 1, |_| 100, |_| 0];
    let mut candidates = Vec::new();
    if !study.rules.signature(study.uses_start()).takes_text() {
        candidates.extend(arrangements.map(numbers));
    }
    let letters = letters(study, "");
    let words = letters.iter().take(8).map(|letter| letter.to_string().repeat(9));
    let mixed = [letters.iter().cycle().take(9).collect(), "abcab".to_owned(), "12121".to_owned()];
    candidates.extend(words.chain(mixed).map(|word| vec![Value::from(word.as_str()); count]));
    let pair = |a: i64, b: i64| Value::tuple([a.into(), b.into()]);
    let lists =
        [Value::tuple([3, 2, 2].map(Value::from)), pair(1, 3), Value::tuple([pair(1, 2), pair(2, 3)])];
    candidates.extend(lists.map(|list| vec![list; count]));
    candidates
}

/// The letters of `word`, and of the short strings in the rules.
pub(crate) fn letters(study: &Study, word: &str) -> Vec<char> {
    let strings = study.rules.program().module().strings().filter(|text| text.len() <= 3);
    BTreeSet::from_iter(strings.chain([word]).flat_map(str::chars)).into_iter().collect()
}
