//! A position that falls into independent games: the xor of the value of each.

use grundy_core::{Budget, Gives, Operand, Recipe};
use grundy_judge::{Findings, Split};

use super::{Engine, laws, table};
use crate::Request;

/// The engine for `split`, if each of its games has one.
pub(super) fn engine(
    split: &Split,
    whole: &Findings,
    request: &Request<'_>,
    budget: &Budget,
) -> Option<Engine> {
    // The split was found under one setting of the parameters.
    if !request.reading.parameters.is_empty() {
        return None;
    }
    let about = vec![("Sum", format!("{}; their Grundy values combine by xor", split.description))];
    let mut sum = Engine {
        recipe: Recipe::default(),
        store: None,
        proves_one_part: false,
        certainty: split.certainty,
        about,
        is_stretched: false,
    };
    let mut calls = Vec::new();
    for (index, game) in split.games.iter().enumerate() {
        let tabled = || table::engine(game, request, budget).ok().filter(|_| sum.store.is_none());
        let is_plain = |engine: &Engine| engine.recipe.arguments.iter().all(|kind| *kind == Operand::Number);
        let own = laws(game, true, request, budget).into_iter().find(is_plain).or_else(tabled)?;
        let store = own.store.map_or(String::new(), |store| format!("_table: {store}, "));
        let conditions: String = own
            .recipe
            .conditions
            .iter()
            .map(|test| format!("    assert {test}, 'the law does not cover this pile'\n"))
            .collect();
        let arguments: Vec<String> =
            (0..own.recipe.arguments.len()).map(|index| format!("_n__{index}")).collect();
        let function = format!(
            "def pile_value({store}{}):\n{conditions}    return {}\n",
            arguments.join(", "),
            own.recipe.result
        );
        let function = Recipe::substitute(&function, |name| {
            arguments.get(name.strip_prefix('_')?.parse::<usize>().ok()?).cloned()
        });
        let suffix = if index == 0 { String::new() } else { format!("_0{}", index + 1) };
        let definitions = format!("{}\n{function}", own.recipe.definitions);
        sum.recipe.definitions += &renamed(&definitions, &definitions, &suffix);
        calls.push(format!("pile_value{suffix}({}", if own.store.is_some() { "_table, " } else { "" }));
        sum.about
            .extend(own.about.into_iter().map(|(heading, text)| (heading, format!("for a pile, {text}"))));
        sum.certainty = sum.certainty.min(own.certainty);
        sum.store = sum.store.or(own.store);
    }
    let of_group = |(members, game): &(Vec<usize>, usize)| {
        format!(
            "{}{})",
            calls[*game],
            members.iter().map(|member| format!("_{member}")).collect::<Vec<_>>().join(", ")
        )
    };
    let (arguments, result) = match &split.groups[..] {
        [] => (vec![Operand::Piles], format!("xor({}_pile) for _pile in _0)", calls[0])),
        groups => {
            let arity = whole.rules.arguments(&whole.position).len();
            (vec![Operand::Number; arity], groups.iter().map(of_group).collect::<Vec<_>>().join(" ^ "))
        }
    };
    sum.recipe = Recipe { arguments, ..Recipe::new(Gives::Value, result).using(&sum.recipe.definitions) };
    Some(sum)
}

/// `code`, with `suffix` after every name that `definitions` define.
pub(super) fn renamed(code: &str, definitions: &str, suffix: &str) -> String {
    let headings = definitions.lines().filter(|line| !line.starts_with(' '));
    let defined: Vec<&str> = headings
        .filter_map(|line| line.trim_start_matches("def ").split([' ', '(']).next())
        .filter(|name| !name.is_empty())
        .collect();
    Recipe::substitute(code, |name| defined.contains(&name).then(|| format!("{name}{suffix}")))
}
