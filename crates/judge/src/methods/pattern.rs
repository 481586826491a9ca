//! Step 4: tabulate, guess the law, try to break it, prove it.

use std::rc::Rc;
use std::time::Duration;

use grundy_core::{Budget, Game, Stop, Theory};
use grundy_rules::Value;

use super::{laws, share, unless_limited};
use crate::case::Case;
use crate::example::Example;
use crate::pattern::{features, integers, parameters, typed};
use crate::study::Study;
use crate::{Step, Topic};

/// Looks for laws that cover positions like the example. It is called for every position that is still
/// in doubt, so it uses [`Study::is_first_try`] to avoid repeating itself.
type Discoverer = fn(&mut Study, &Example, &Budget) -> Result<Discovery, Stop>;

pub(crate) const DISCOVERERS: &[Discoverer] = &[
    parameters::discover_if_huge,
    integers::discover,
    parameters::discover,
    features::misere::discover,
    features::discover,
    typed::discover,
];

/// The most time that one discoverer takes, however high the limit.
const LONGEST: Duration = Duration::from_secs(12);
/// The parts of a sum that each get a discovery of their own.
const MOST_PARTS: usize = 16;

/// What one discoverer found.
#[derive(Default)]
pub(crate) struct Discovery {
    /// The surest first.
    pub laws: Vec<Rc<dyn Theory<Value>>>,
    /// What was tried, if that came to nothing.
    pub note: Option<String>,
}

pub(super) fn guess(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    // A position with a move to itself is too unlike any sample for a guess about it to be worth much.
    if study.rules.is_partizan() || case.cannot_lose {
        return Ok(());
    }
    // Search gets what is left, so guessing as a whole stops well short of the limit.
    let budget = share(budget, if case.is_plainly_large() { 7 } else { 1 }, None);
    let examples: Vec<Example> = case.examples().take(MOST_PARTS).collect();
    let mut notes = Vec::new();
    for discoverer in DISCOVERERS {
        for example in &examples {
            if case.is_settled(study) {
                return Ok(());
            }
            notes.extend(discover(study, *discoverer, example, &budget)?);
            laws::apply(study, case, &budget)?;
        }
    }
    notes.dedup();
    if case.certainty().is_none() {
        case.steps.extend(notes);
    }
    Ok(())
}

/// Adds what `discoverer` finds to the study's laws, and gives its note.
pub(crate) fn discover(
    study: &mut Study,
    discoverer: Discoverer,
    example: &Example,
    budget: &Budget,
) -> Result<Option<Step>, Stop> {
    let discovery =
        unless_limited(discoverer(study, example, &share(budget, 2, Some(LONGEST))))?.unwrap_or_default();
    for law in discovery.laws {
        study.learn(Topic::Pattern, law);
    }
    Ok(discovery.note.map(|note| Step::new(Topic::Pattern, note)))
}
