//! A tuned kernel as a method: when it is worth running, and how it finds moves.

use std::time::Duration;

use grundy_core::{Budget, Certainty, Game, Kernel, Nat, Outcome, Stop, Sum, Winner, for_each_move, text};
use grundy_rules::{Rules, Value};
use grundy_search::Moves;

use super::{share, unless_limited};
use crate::case::{Case, Finding, GoodMove};
use crate::kernels::{Tuned, look_for_shifts};
use crate::study::Study;
use crate::{Step, Topic, values};

/// Below this cost, plain search is as quick as looking for a kernel.
const TRIVIAL_STEPS: u64 = 4000;
/// Above this, a theorem is looked for first, unless the game is a classic.
const QUICK_STEPS: u64 = 1 << 25;
/// The steps that are reckoned to fit in a second, and the time that stands in for no limit.
const STEPS_PER_SECOND: u64 = 50_000_000;
const LONG_TIME: Duration = Duration::from_secs(3600);
/// The steps for each option in a first pass, which finds a winning move that the kernel has already met.
const GLANCE_STEPS: u64 = 2000;

/// Runs a classic's kernel for whatever its theorem left open, if that should take under half of the time.
pub(super) fn of_classic(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    run(study, case, Certainty::Computed, affordable(budget) / 2, &share(budget, 5, None))
}

/// Runs a kernel that the rules suit, if the box below the position is of moderate size.
pub(super) fn briefly(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    find_shifts(study, case, QUICK_STEPS, budget)?;
    run(study, case, Certainty::Computed, QUICK_STEPS, &share(budget, 1, None).with_steps(8 * QUICK_STEPS))
}

/// Runs any kernel that has a chance, even that of a classic which the rules only seem to be.
pub(super) fn fully(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    let has_winner = case.certainty().is_some();
    let most = if has_winner { affordable(budget) / 4 } else { affordable(budget).saturating_mul(8) };
    find_shifts(study, case, most, budget)?;
    let certainty = if study.settings.certain { Certainty::Computed } else { Certainty::Conjectured };
    run(study, case, certainty, most, &share(budget, 5, None))
}

/// Runs the kernel of a classic that the rules seem to be, at a position that search cannot reach.
pub(super) fn of_lookalike(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    if !case.is_beyond_search || study.settings.certain {
        return Ok(());
    }
    run(study, case, Certainty::Conjectured, affordable(budget) / 2, &share(budget, 5, None))
}

fn affordable(budget: &Budget) -> u64 {
    budget.time_left().unwrap_or(LONG_TIME).min(LONG_TIME).as_millis() as u64 * (STEPS_PER_SECOND / 1000)
}

fn find_shifts(study: &mut Study, case: &Case<'_>, most: u64, budget: &Budget) -> Result<(), Stop> {
    let cells = |part: &Value| {
        let side = |argument: &Value| u64::try_from(argument.as_i64()?).ok()?.checked_add(1);
        study
            .rules
            .arguments(part)
            .iter()
            .try_fold(1u64, |cells, argument| cells.checked_mul(side(argument)?))
    };
    let parts = case.position.iter().flat_map(Sum::parts).map(|(part, _)| part);
    match parts.max_by_key(|part| cells(part).unwrap_or(u64::MAX)) {
        Some(part) if cells(part).is_some_and(|cells| (TRIVIAL_STEPS..=most).contains(&cells)) => {
            look_for_shifts(study, part, budget)
        }
        _ => Ok(()),
    }
}

/// Uses the first kernel that is sure enough, covers the position, and should take at most `most` steps.
fn run(
    study: &mut Study,
    case: &mut Case<'_>,
    least: Certainty,
    most: u64,
    budget: &Budget,
) -> Result<(), Stop> {
    let has_values = study.is_normal_impartial();
    let Some(position) = case.position.clone().filter(|position| has_values || position.single().is_some())
    else {
        return Ok(());
    };
    for index in 0..study.kernels.len() {
        let Tuned { kernel, certainty } = &study.kernels[index];
        let (certainty, mut costs) = (*certainty, position.parts().iter().map(|(part, _)| kernel.cost(part)));
        let cost = costs.try_fold(0, |most, cost| Some(cost?.max(most)));
        let Some(mut question) = case.open_question(study, certainty).filter(|_| certainty >= least) else {
            continue;
        };
        // The misère value is of interest, but is no reason to run a kernel.
        question.grundy |= case.question.grundy && !has_values && kernel.gives_misere_values();
        let is_trivial = |cost: u64| cost < TRIVIAL_STEPS && (has_values || !kernel.gives_misere_values());
        if cost.is_none_or(|cost| is_trivial(cost) || cost > most) {
            continue;
        }
        let (rules, kernel) = (study.rules.clone(), &mut *study.kernels[index].kernel);
        let mut solver = Solver { rules: &rules, kernel, position: &position, has_values };
        let Some((mut finding, values)) = solver.judge(question.grundy, certainty, budget)? else { continue };
        if finding.winner == Winner::First
            && let Some(moves) =
                unless_limited(solver.moves(values.as_deref(), question.moves, budget))?.flatten()
        {
            (finding.moves, finding.has_moves) = (moves, question.moves != Moves::None);
        }
        let how = format!("{}, over {}", kernel.name(), text::counted(kernel.positions(), "position"));
        finding.steps.push(Step::claiming(Topic::Search, how, certainty));
        case.record(finding)?;
    }
    Ok(())
}

struct Solver<'a> {
    rules: &'a Rules,
    kernel: &'a mut dyn Kernel<Value>,
    position: &'a Sum<Value>,
    has_values: bool,
}

/// A finding without moves, and the Grundy values of the parts if it has those.
type Judged = Option<(Finding, Option<Vec<Nat>>)>;

impl Solver<'_> {
    fn judge(&mut self, wants_value: bool, certainty: Certainty, budget: &Budget) -> Result<Judged, Stop> {
        if let Some(part) = self.position.single().filter(|_| !wants_value) {
            let Some(is_lost) = self.kernel.has_entry(part, 0, budget)? else { return Ok(None) };
            let grundy = (is_lost && self.has_values).then_some(Nat::ZERO);
            return Ok(Some((
                Finding { grundy, ..Finding::new(Outcome::win_if(!is_lost), certainty) },
                None,
            )));
        }
        let Some(values) = self.entries(self.position, budget)? else { return Ok(None) };
        let total = values::xor(self.position, &values);
        let mut finding = Finding::new(Outcome::win_if(!total.is_zero()), certainty);
        if !self.has_values {
            finding.steps.push(Step::new(Topic::Search, format!("the misère Grundy value is {total}")));
            return Ok(Some((finding, None)));
        }
        if self.position.single().is_none() {
            finding.steps.push(Step::new(Topic::Sum, values::describe(self.rules, self.position, &values)));
        }
        Ok(Some((Finding { grundy: Some(total), ..finding }, Some(values))))
    }

    fn entries(&mut self, sum: &Sum<Value>, budget: &Budget) -> Result<Option<Vec<Nat>>, Stop> {
        values::of_parts(sum, &mut |part| Ok(self.kernel.entry(part, budget)?.map(Nat::from)))
    }

    /// The winning moves from a won position, which is one part unless it has `values`.
    fn moves(
        &mut self,
        values: Option<&[Nat]>,
        wanted: Moves,
        budget: &Budget,
    ) -> Result<Option<Vec<GoodMove>>, Stop> {
        let total = values.map(|values| values::xor(self.position, values));
        let passes: &[bool] = match wanted {
            Moves::None => &[],
            Moves::One => &[true, false],
            _ => &[false],
        };
        let (mut moves, mut is_covered) = (Vec::new(), true);
        for (&is_glance, index) in
            passes.iter().flat_map(|pass| (0..self.position.parts().len()).map(move |i| (pass, i)))
        {
            let (rules, position) = (self.rules, self.position);
            let (part, value) = (&position.parts()[index].0, values.map(|values| &values[index]));
            let target = value.zip(total.as_ref()).map_or(Nat::ZERO, |(value, total)| value ^ total);
            // A lower value is sure to be among the options.
            let is_needless =
                wanted == Moves::One && (!moves.is_empty() || value.is_some_and(|value| target > *value));
            if is_needless || rules.outcome(part, budget)?.is_some() {
                continue;
            }
            for_each_move(rules, part, None, budget, |option| {
                let option = option.into();
                let reaches = match is_glance {
                    true => unless_limited(self.reaches(&option, &target, &budget.with_steps(GLANCE_STEPS)))?,
                    false => Some(self.reaches(&option, &target, budget)?),
                };
                is_covered &= reaches != Some(None);
                if reaches == Some(Some(true)) {
                    budget.spend(position.parts().len() as u64)?;
                    moves.push(GoodMove::winning(position.after(index, &option)));
                }
                if !is_covered || wanted == Moves::One && !moves.is_empty() {
                    Err(Stop::Enough)
                } else {
                    Ok(())
                }
            })?;
        }
        Ok(is_covered.then_some(moves))
    }

    fn reaches(&mut self, option: &Sum<Value>, target: &Nat, budget: &Budget) -> Result<Option<bool>, Stop> {
        match (option.single(), u32::try_from(target)) {
            (Some(part), Ok(target)) => self.kernel.has_entry(part, target, budget),
            _ if !self.has_values => Ok(None),
            _ => Ok(self.entries(option, budget)?.map(|values| values::xor(option, &values) == *target)),
        }
    }
}
