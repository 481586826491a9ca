//! Applies the theories found so far to a position: values of the parts, their xor, and a winning move.

use grundy_core::int::ops::BitTest;
use grundy_core::{Budget, Certainty, Claim, Nat, Outcome, Stop, Sum, Theory, for_each_move, text};
use grundy_rules::Value;
use grundy_search::Moves;
use hashbrown::HashMap;

use super::unless_limited;
use crate::case::{Case, Finding, GoodMove};
use crate::pattern::miniatures;
use crate::study::{Law, Study};
use crate::{Step, Topic, values};

/// The steps allowed for looking through a position's own moves when a theory can name one without that,
/// and for searching the parts of a sum that no theory covers.
const LOOKING_STEPS: u64 = 5_000_000;
/// The same, at a position that is beyond search.
const GLANCING_STEPS: u64 = 20_000;

/// Records what each law that has not yet been tried says about the case.
pub(super) fn apply(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    while case.laws_tried < study.laws.len() && !case.is_settled(study) {
        let law = study.laws[case.laws_tried].clone();
        case.laws_tried += 1;
        let arguments = case.typed_arguments(study);
        case.is_beyond_search |= arguments
            .is_some_and(|typed| typed.parts().iter().any(|(part, _)| law.theory.is_beyond_search(part)));
        if let Some(finding) = unless_limited(consult(study, case, &law, budget))?.flatten()
            && (finding.certainty > Certainty::Conjectured
                || !study.settings.certain && survives_miniatures(study, case, &law, budget)?)
        {
            case.record(finding)?;
        }
    }
    Ok(())
}

/// Whether a law is right on the shrunk copies of the first few parts. If not, a step says where it fails.
fn survives_miniatures(
    study: &mut Study,
    case: &mut Case<'_>,
    law: &Law,
    budget: &Budget,
) -> Result<bool, Stop> {
    for (typed, _) in case.typed.parts().iter().take(4) {
        if let Some(copy) = miniatures::counterexample(study, &*law.theory, typed, budget)? {
            let copy = text::excerpt(&study.rules.write_typed(&Sum::of(copy), study.uses_start()));
            let text = format!("a law that fits other positions fails at {copy}, a shrunk copy of this one");
            case.steps.push(Step::new(Topic::Pattern, text));
            return Ok(false);
        }
    }
    Ok(true)
}

/// The steps that state a law and its grounds.
pub(crate) fn explain(topic: Topic, claim: &Claim) -> [Step; 2] {
    let heading = if matches!(topic, Topic::Pattern | Topic::Argument) { topic } else { Topic::Theorem };
    let grounds = if claim.certainty == Certainty::Proved { Topic::Proof } else { Topic::Evidence };
    [Step::claiming(heading, &claim.statement, claim.certainty), Step::new(grounds, &claim.grounds)]
}

fn consult(study: &mut Study, case: &Case<'_>, law: &Law, budget: &Budget) -> Result<Option<Finding>, Stop> {
    let theory = &*law.theory;
    let looking = if case.is_beyond_search && case.question.moves != Moves::All {
        GLANCING_STEPS
    } else {
        LOOKING_STEPS
    };
    let mut finding = None;
    if let Some(position) = &case.position {
        finding = by_values(study, position, law, case.question.moves, budget)?;
        if finding.is_none() {
            finding = by_outcome(study, position, theory, (case.question.moves, looking), budget)?;
        }
    }
    if let (None, Some(typed)) = (&finding, case.typed_arguments(study)) {
        finding = by_typed_arguments(typed, theory, budget)?;
    }
    Ok(finding.map(|mut finding| {
        let claim = study.claim(law);
        finding.certainty = finding.certainty.min(claim.certainty);
        let remark = case.position.as_ref().and_then(|position| theory.remark(position));
        let steps =
            explain(law.topic, &claim).into_iter().chain(remark.map(|remark| Step::new(Topic::Here, remark)));
        finding.steps.extend(steps);
        finding
    }))
}

/// Sprague–Grundy theory, with the law's value for at least one part. Other laws and search fill the gaps.
fn by_values(
    study: &mut Study,
    position: &Sum<Value>,
    law: &Law,
    wanted: Moves,
    budget: &Budget,
) -> Result<Option<Finding>, Stop> {
    if !study.is_normal_impartial() {
        return Ok(None);
    }
    let own = position
        .parts()
        .iter()
        .map(|(part, _)| law.theory.grundy(part, budget))
        .collect::<Result<Vec<_>, _>>()?;
    if own.iter().all(Option::is_none) {
        return Ok(None);
    }
    let mut certainty = Certainty::Proved;
    let mut values = Vec::with_capacity(own.len());
    let searching = budget.with_steps(LOOKING_STEPS);
    for (value, (part, _)) in own.into_iter().zip(position.parts()) {
        let known = match value {
            Some(value) => Some((value, Certainty::Proved)),
            None => value_by_other_means(study, part, &searching)?,
        };
        let Some((value, how_sure)) = known else { return Ok(None) };
        certainty = certainty.min(how_sure);
        values.push(value);
    }
    let total = values::xor(position, &values);
    let mut finding = Finding::new(Outcome::win_if(!total.is_zero()), certainty);
    if position.single().is_none() {
        finding.steps.push(Step::new(Topic::Sum, values::describe(&study.rules, position, &values)));
    }
    if !total.is_zero() && wanted != Moves::None {
        let construct = |budget: &Budget| {
            for (index, ((part, _), value)) in position.parts().iter().zip(&values).enumerate() {
                let target = value ^ &total;
                if target < *value
                    && let Some(option) = law.theory.move_to(part, &target, budget)?
                {
                    return Ok(Some(position.after(index, &option)));
                }
            }
            Ok(None)
        };
        let look = |budget: &Budget| {
            let mut value_of = |part: &Value| match law.theory.grundy(part, budget)? {
                None if certainty < Certainty::Proved => Ok(study.exact.grundy(part, budget)?.map(Nat::from)),
                value => Ok(value),
            };
            values::moves_to_zero(&study.rules.clone(), position, &values, wanted, budget, &mut value_of)
        };
        find_moves(&mut finding, wanted, budget, construct, look)?;
    }
    finding.grundy = Some(total);
    Ok(Some(finding))
}

fn value_by_other_means(
    study: &mut Study,
    part: &Value,
    budget: &Budget,
) -> Result<Option<(Nat, Certainty)>, Stop> {
    let mut by_law = None;
    for law in &study.laws {
        if let Some(value) = law.theory.grundy(part, budget)? {
            by_law = by_law.max(Some((law.theory.claim().certainty, value)));
        }
    }
    if by_law.as_ref().is_none_or(|(certainty, _)| *certainty == Certainty::Conjectured)
        && let Some(value) = unless_limited(study.exact.grundy(part, budget))?.flatten()
    {
        return Ok(Some((value.into(), Certainty::Computed)));
    }
    Ok(by_law.map(|(certainty, value)| (value, certainty)))
}

fn by_outcome(
    study: &Study,
    position: &Sum<Value>,
    theory: &dyn Theory<Value>,
    (wanted, steps): (Moves, u64),
    budget: &Budget,
) -> Result<Option<Finding>, Stop> {
    let Some(outcome) = theory.outcome(position, budget)? else {
        return by_outcomes_of_parts(study, position, theory, (wanted, steps), budget);
    };
    let mut finding = if outcome == Outcome::Loss {
        Finding::loss(study, Certainty::Proved)
    } else {
        Finding::new(outcome, Certainty::Proved)
    };
    if outcome == Outcome::Win && wanted != Moves::None && !study.has_ended(position, budget)? {
        let look =
            |budget: &Budget| moves_to_losses(study, position, theory, wanted, &budget.with_steps(steps));
        find_moves(&mut finding, wanted, budget, |budget| theory.winning_move(position, budget), look)?;
    }
    Ok(Some(finding))
}

/// Lost parts have the value 0 and pairs of copies cancel, so a sum with at most one other part needs no values.
fn by_outcomes_of_parts(
    study: &Study,
    position: &Sum<Value>,
    theory: &dyn Theory<Value>,
    (wanted, steps): (Moves, u64),
    budget: &Budget,
) -> Result<Option<Finding>, Stop> {
    if !study.is_normal_impartial() || position.single().is_some() || position.parts().is_empty() {
        return Ok(None);
    }
    let mut won = HashMap::new();
    for (index, (part, copies)) in position.parts().iter().enumerate() {
        match theory.outcome(&Sum::of(part.clone()), budget)? {
            None | Some(Outcome::Draw) => return Ok(None),
            Some(Outcome::Win) if copies.bit(0) && won.remove(part).is_none() => won.extend([(part, index)]),
            Some(_) => {}
        }
    }
    let (mut finding, rest) = match won.into_iter().collect::<Vec<_>>()[..] {
        [] => (Finding::loss(study, Certainty::Proved), "nothing"),
        [(part, index)] => {
            let Some(mut finding) =
                by_outcome(study, &Sum::of(part.clone()), theory, (wanted, steps), budget)?
            else {
                return Ok(None);
            };
            finding.moves.iter_mut().for_each(|good| good.position = position.after(index, &good.position));
            finding.has_moves &= wanted != Moves::All;
            (finding, "one won part")
        }
        _ => return Ok(None),
    };
    let text = format!(
        "{}; lost parts and equal pairs have the value 0, which leaves {rest}",
        values::count_parts(position)
    );
    finding.steps.push(Step::new(Topic::Sum, text));
    Ok(Some(finding))
}

/// A move from `part` to the Grundy value `target`, by means at least as sure as `certainty`.
pub(super) fn move_to_value(
    study: &mut Study,
    part: &Value,
    target: &Nat,
    certainty: Certainty,
    budget: &Budget,
) -> Result<Option<Sum<Value>>, Stop> {
    let is_sure_enough = |how_sure: Certainty| how_sure >= certainty.min(Certainty::Computed);
    for law in study.laws.iter().filter(|law| is_sure_enough(law.theory.claim().certainty)) {
        if let Some(option) = law.theory.move_to(part, target, budget)? {
            return Ok(Some(option));
        }
    }
    let mut found = None;
    for_each_move(&study.rules.clone(), part, None, budget, |option| {
        let option = option.into();
        let mut value_of = |part: &Value| {
            Ok(value_by_other_means(study, part, budget)?
                .filter(|known| is_sure_enough(known.1))
                .map(|known| known.0))
        };
        let values = values::of_parts(&option, &mut value_of)?;
        found = values.filter(|values| values::xor(&option, values) == *target).map(|_| option);
        if found.is_some() { Err(Stop::Enough) } else { Ok(()) }
    })?;
    Ok(found)
}

fn by_typed_arguments(
    typed: &Sum<Vec<Value>>,
    theory: &dyn Theory<Value>,
    budget: &Budget,
) -> Result<Option<Finding>, Stop> {
    let values = typed.parts().iter().map(|(arguments, _)| theory.typed_grundy(arguments, budget));
    if let Some(values) = values.collect::<Result<Option<Vec<_>>, _>>()?.filter(|values| !values.is_empty()) {
        let total = values::xor(typed, &values);
        let finding = Finding::new(Outcome::win_if(!total.is_zero()), Certainty::Proved);
        return Ok(Some(Finding { grundy: Some(total), ..finding }));
    }
    let outcome = typed.single().map_or(Ok(None), |arguments| theory.typed_outcome(arguments, budget))?;
    Ok(outcome.map(|outcome| Finding::new(outcome, Certainty::Proved)))
}

/// Fills in a winning position's moves: the one that the theory constructs, or those found by looking.
fn find_moves(
    finding: &mut Finding,
    wanted: Moves,
    budget: &Budget,
    construct: impl FnOnce(&Budget) -> Result<Option<Sum<Value>>, Stop>,
    look: impl FnOnce(&Budget) -> Result<Option<Vec<GoodMove>>, Stop>,
) -> Result<(), Stop> {
    finding.moves.extend(unless_limited(construct(budget))?.flatten().map(GoodMove::winning));
    finding.has_moves = wanted == Moves::One && !finding.moves.is_empty();
    if !finding.has_moves
        && let Some(moves) = unless_limited(look(&budget.with_steps(LOOKING_STEPS)))?.flatten()
    {
        finding.moves = moves;
        finding.has_moves = true;
    }
    Ok(())
}

/// The rules' own moves to positions that the theory calls lost, or `None` if the list may be short.
fn moves_to_losses(
    study: &Study,
    position: &Sum<Value>,
    theory: &dyn Theory<Value>,
    wanted: Moves,
    budget: &Budget,
) -> Result<Option<Vec<GoodMove>>, Stop> {
    let mut moves = Vec::new();
    let mut is_covered = true;
    for (index, (part, _)) in position.parts().iter().enumerate() {
        for_each_move(&study.rules, part, None, budget, |option| {
            budget.spend(position.parts().len() as u64)?;
            let after = position.after(index, &option.into());
            match theory.outcome(&after, budget)? {
                Some(Outcome::Loss) => moves.push(GoodMove::winning(after)),
                Some(_) => {}
                None => is_covered = false,
            }
            let is_over = if wanted == Moves::One { !moves.is_empty() } else { !is_covered };
            if is_over { Err(Stop::Enough) } else { Ok(()) }
        })?;
        if wanted == Moves::One && !moves.is_empty() {
            return Ok(Some(moves));
        }
    }
    Ok(is_covered.then_some(moves))
}
