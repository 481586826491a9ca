//! Step 2: is this a known game, by name or in disguise?

use grundy_classics::recognise;
use grundy_core::{Budget, Certainty, Stop};
use grundy_rules::Value;

use super::{laws, unless_limited};
use crate::case::Case;
use crate::example::{self, Shape};
use crate::study::Study;
use crate::{Step, Topic};

/// Recognition meets a different shape for each number of piles, so a sum has only its first few tried.
const MOST_SHAPES: usize = 4;

pub(super) fn identify(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    let mut samples: Vec<Value> = Vec::new();
    let shape = |position: &Value| Shape::of(study.rules.arguments(position)).0;
    for (part, _) in case.position.iter().flat_map(|position| position.parts()) {
        if samples.len() < MOST_SHAPES && samples.iter().all(|sample| shape(sample) != shape(part)) {
            samples.push(part.clone());
        }
    }
    if case.position.is_none() {
        samples.extend(example::invent(study, budget)?.and_then(|example| example.position));
    }
    for sample in &samples {
        let step = step(study, sample, budget)?;
        case.steps.extend(step.filter(|step| !case.steps.contains(step)));
    }
    laws::apply(study, case, budget)
}

/// Names the classic that the game is at positions like `sample`, and adds its theorem to the study's laws.
pub(crate) fn step(study: &mut Study, sample: &Value, budget: &Budget) -> Result<Option<Step>, Stop> {
    if study.settings.no_classics {
        return Ok(None);
    }
    if let Some(builtin) = &study.builtin {
        let lack = if study.has_catalogued_theory || builtin.ruleset().is_some() {
            ""
        } else {
            ", for which, played this way, the catalogue has no theorem"
        };
        return Ok(Some(Step::claiming(
            Topic::Classic,
            format!("{}{lack}", builtin.title()),
            Certainty::Proved,
        )));
    }
    let shape = Shape::of(study.rules.arguments(sample)).0;
    if let Some(step) = study.recognitions.get(&shape) {
        return Ok(step.clone());
    }
    let relation = study.relation(sample, budget).ok();
    let recognition =
        unless_limited(recognise(&study.rules, sample, relation.as_deref(), &super::share(budget, 1, None)))?;
    let step = recognition.flatten().map(|recognition| {
        let certainty = recognition.theory.claim().certainty;
        study.learn(Topic::Classic, recognition.theory.into());
        match certainty {
            Certainty::Conjectured => {
                Step::claiming(Topic::Classic, format!("seems to be {}", recognition.description), certainty)
            }
            _ => Step::claiming(Topic::Classic, recognition.description, Certainty::Proved),
        }
    });
    study.recognitions.insert(shape, step.clone());
    Ok(step)
}
