//! All that is known of a game, in the form from which programs are written.

use std::rc::Rc;

use grundy_core::{Budget, Certainty, Claim, Game, Gives, Recipe, Stop};
use grundy_rules::{Rules, Value};

use crate::example::{self, Example};
use crate::independence::OBSERVING_STEPS;
use crate::methods::{pattern, unless_limited};
use crate::study::Study;
use crate::{Judge, judgement};

/// The laws of a game that can be written as code.
#[non_exhaustive]
pub struct Findings {
    /// The game.
    pub rules: Rules,
    /// The arguments of the example, as they are typed.
    pub typed: Vec<Value>,
    /// A position that they stand for.
    pub position: Value,
    /// Each law, with one way to compute it.
    pub laws: Vec<(Claim, Recipe)>,
    /// The surest statement about the game, whether or not it has a recipe.
    pub theorem: Option<Claim>,
    /// How positions like the example fall into independent games, if they do and no proved law gives their values.
    pub split: Option<Split>,
    /// Whether play was seen to go round in a cycle.
    pub has_cycle: bool,
}

/// A sum that the rules do not declare.
#[non_exhaustive]
pub struct Split {
    /// Why the games are independent.
    pub description: String,
    /// How sure that is.
    pub certainty: Certainty,
    /// The different games.
    pub games: Vec<Findings>,
    /// Each group of arguments, with the index of its game. With none, every pile is a heap of the first game.
    pub groups: Vec<(Vec<usize>, usize)>,
}

impl Judge {
    /// A small position of the game, as the arguments that are typed.
    pub fn example(&self, budget: &Budget) -> Result<Vec<Value>, Stop> {
        let catalogued = self.study.builtin.as_ref().filter(|_| !self.study.settings.no_start);
        let typed =
            catalogued.map(|builtin| self.study.rules.read(builtin.example(), true, budget)).transpose()?;
        let typed = typed.and_then(|typed| typed.into_iter().next()).map(|(arguments, _)| arguments);
        Ok(example::choose(&self.study, typed, budget)?.0.typed)
    }

    /// Judges the whole game, and gives its laws as code. `needs_values` makes it work hard for those that
    /// settle sums.
    pub fn findings(
        &mut self,
        example: Option<Vec<Value>>,
        needs_values: bool,
        budget: &Budget,
    ) -> Result<Findings, Stop> {
        findings(&mut self.study, example, needs_values, budget)
    }
}

fn findings(
    study: &mut Study,
    typed: Option<Vec<Value>>,
    needs_values: bool,
    budget: &Budget,
) -> Result<Findings, Stop> {
    let is_any_length = typed.is_none() && study.rules.signature(study.uses_start()).rest.is_some();
    let typed = if is_any_length { Some(many_piles(study, budget)?) } else { typed };
    let (example, position, theorem) = seek_laws(study, typed, needs_values, budget)?;
    let laws = laws(study, budget);
    let is_settled = laws
        .iter()
        .any(|(claim, recipe)| claim.certainty == Certainty::Proved && recipe.gives == Gives::Value);
    let split = if is_settled {
        None
    } else {
        unless_limited(split(study, (!is_any_length).then_some(&position), budget))?.flatten()
    };
    let has_cycle = study.nature(&position, budget).cycle.is_some();
    Ok(Findings {
        rules: study.rules.clone(),
        typed: example.typed,
        position,
        laws,
        theorem,
        split,
        has_cycle,
    })
}

/// An example with too many piles for a law of that many numbers, which would hide the laws of any number.
fn many_piles(study: &Study, budget: &Budget) -> Result<Vec<Value>, Stop> {
    let few = example::choose(study, None, budget)?.0.typed;
    let many = [&few[..], &[7.into(), 9.into()]].concat();
    Ok(if matches!(study.build_part(&many, &budget.with_steps(100_000)), Ok(Ok(_))) { many } else { few })
}

/// Judges the game, and goes on guessing while no law has the recipe that is needed.
pub(crate) fn seek_laws(
    study: &mut Study,
    typed: Option<Vec<Value>>,
    needs_values: bool,
    budget: &Budget,
) -> Result<(Example, Value, Option<Claim>), Stop> {
    let (example, position) = example::choose(study, typed, budget)?;
    let needs_values = needs_values || study.build_part(&example.typed, budget)??.single().is_none();
    let theorem = judgement::judge(study, Some(example.typed.clone()), budget)?.theorem;

    let example = Example { needs_value: example.needs_value || needs_values, ..example };
    let has_sums = study.is_normal_impartial() || study.rules.is_misere() && !study.rules.has_outcome();
    let is_enough = |(_, recipe): &(Claim, Recipe)| !(needs_values && has_sums) || recipe.gives.covers_sums();
    for discoverer in pattern::DISCOVERERS {
        if !study.settings.search_only && !laws(study, budget).iter().any(is_enough) {
            pattern::discover(study, *discoverer, &example, budget)?;
        }
    }
    Ok((example, position, theorem))
}

fn laws(study: &Study, budget: &Budget) -> Vec<(Claim, Recipe)> {
    let mut laws = Vec::new();
    for law in &study.laws {
        let claim = study.claim(law);
        if claim.certainty > Certainty::Conjectured || !study.settings.certain {
            let recipes = law
                .theory
                .recipes(budget)
                .into_iter()
                .filter(|recipe| study.uses_start() || !recipe.is_typed);
            laws.extend(recipes.map(|recipe| (claim.clone(), recipe)));
        }
    }
    laws
}

/// The split of positions like `position`, or else of any number of piles.
fn split(study: &mut Study, position: Option<&Value>, budget: &Budget) -> Result<Option<Split>, Stop> {
    let may_split = study.is_normal_impartial() && !study.settings.search_only;
    let piles = match position {
        _ if !may_split => None,
        Some(position) => study.piles(position, budget)?,
        None => study.observe_piles(&budget.with_steps(OBSERVING_STEPS)).map(Rc::new),
    };
    let Some(piles) =
        piles.filter(|piles| piles.certainty > Certainty::Conjectured || !study.settings.certain)
    else {
        return Ok(None);
    };
    let (mut distinct, mut games, mut groups) = (Vec::new(), Vec::new(), Vec::new());
    for (members, game) in piles.games() {
        let index = distinct.iter().position(|known| Rc::ptr_eq(known, &game)).unwrap_or(distinct.len());
        if index == distinct.len() {
            games.push(findings(&mut game.borrow_mut(), None, true, budget)?);
            distinct.push(game);
        }
        groups.extend(members.map(|members| (members, index)));
    }
    Ok(Some(Split { description: piles.description.clone(), certainty: piles.certainty, games, groups }))
}
