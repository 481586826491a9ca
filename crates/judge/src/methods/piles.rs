//! Step 3, for sums that the user did not declare: each pile is judged as a game of its own.

use grundy_core::int::ops::BitTest;
use grundy_core::{Budget, Certainty, Nat, Outcome, Stop, Sum};
use grundy_rules::Value;
use grundy_search::Moves;

use super::{laws, unless_faulty, unless_limited};
use crate::case::{Case, Finding, GoodMove};
use crate::independence::PileGame;
use crate::study::Study;
use crate::{Question, Step, Topic, values};

pub(super) fn split(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    match unless_faulty(by_piles(study, case, budget))? {
        Some(finding) => case.record(finding),
        None => Ok(()),
    }
}

fn by_piles(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<Option<Finding>, Stop> {
    let Some(position) = case.position.clone().filter(|_| study.is_normal_impartial()) else {
        return Ok(None);
    };
    let budget = super::share(budget, 3, None);
    let mut split = Vec::new();
    for (part, _) in position.parts() {
        let Some(piles) = study.piles(part, &budget)? else { return Ok(None) };
        split.push(piles);
    }
    let Some(mut certainty) = split.iter().map(|piles| piles.certainty).min() else { return Ok(None) };
    if certainty == Certainty::Conjectured
        && (study.settings.certain || case.certainty().is_some() || !case.is_plainly_large())
    {
        return Ok(None);
    }
    case.steps.push(Step::claiming(Topic::Sum, &split[0].description, certainty));

    let rules = study.rules.clone();
    let mut steps = Vec::new();
    let mut valued = Vec::new();
    let mut total = Nat::ZERO;
    for (index, ((part, copies), piles)) in position.parts().iter().zip(&split).enumerate() {
        for (slot, (game, pile)) in piles.of(rules.arguments(part)).into_iter().enumerate() {
            let Some((value, how_sure)) = value(&mut game.borrow_mut(), &pile, &mut steps, &budget)? else {
                return Ok(None);
            };
            certainty = certainty.min(how_sure);
            if copies.bit(0) {
                total ^= &value;
            }
            valued.push(Valued { index, slot, game, pile, value });
        }
    }
    let mut finding = Finding::new(Outcome::win_if(!total.is_zero()), certainty);
    let shown = valued.iter().map(|it| format!("g({}) = {}", it.game.borrow().quote(&it.pile), it.value));
    finding.steps.push(Step::new(Topic::Sum, format!("{}; their xor is {total}", values::list(shown))));
    finding.steps.extend(steps);

    let to_lower =
        valued.iter().find(|it| &it.value ^ &total < it.value && case.question.moves != Moves::None);
    if let Some(Valued { index, slot, game, pile, value }) = to_lower
        && let Some(option) = unless_limited(laws::move_to_value(
            &mut game.borrow_mut(),
            pile,
            &(value ^ &total),
            certainty,
            &budget,
        ))?
        .flatten()
    {
        let after = split[*index].replace(rules.arguments(&position.parts()[*index].0), *slot, &option);
        finding.moves.push(GoodMove::winning(position.after(*index, &Sum::of(rules.position(&after)))));
        finding.has_moves = case.question.moves == Moves::One;
    }
    Ok(Some(Finding { grundy: Some(total), ..finding }))
}

/// The pile at `slot` in the part at `index`, with its Grundy value.
struct Valued {
    index: usize,
    slot: usize,
    game: PileGame,
    pile: Value,
    value: Nat,
}

/// The Grundy value of one pile in its own game. The theorems that it rests on are added to `steps`.
pub(crate) fn value(
    game: &mut Study,
    pile: &Value,
    steps: &mut Vec<Step>,
    budget: &Budget,
) -> Result<Option<(Nat, Certainty)>, Stop> {
    budget.tick()?;
    let typed = Sum::of(game.rules.arguments(pile).to_vec());
    let mut case = Case::new(&typed, Question { grundy: true, moves: Moves::None });
    super::run(game, &mut case, budget)?;
    let answer = case.into_answer(game);
    for step in answer
        .steps
        .into_iter()
        .filter(|step| !matches!(step.topic, Topic::Search | Topic::Here | Topic::Argument))
    {
        let is_a_claim = matches!(step.topic, Topic::Classic | Topic::Pattern | Topic::Theorem);
        let step =
            Step { text: format!("{}{}", if is_a_claim { "for a pile: " } else { "" }, step.text), ..step };
        if !steps.contains(&step) {
            steps.push(step);
        }
    }
    Ok(answer.grundy.map(|grundy| (grundy.value, grundy.certainty)))
}
