//! Laws in the parameters, found from small settings: `n % (M + 1)` answers `--set M=10^9`.

use grundy_core::{Budget, Int, Stop};
use grundy_rules::Rules;

use super::features::conjecture;
use super::features::layout::{Level, Parameter};
use crate::example::Example;
use crate::methods::pattern::Discovery;
use crate::study::Study;

/// A parameter up to this keeps its value, since small positions already show what it does.
const SMALL: u32 = 12;
/// No table of the game's own positions gets well past a parameter this large.
const HUGE: u32 = 10_000;
const MOST_VARIED: usize = 3;

/// [`discover`], where a table under the game's own setting would only waste time.
pub(crate) fn discover_if_huge(
    study: &mut Study,
    example: &Example,
    budget: &Budget,
) -> Result<Discovery, Stop> {
    let is_huge = large_parameters(&study.rules).last().is_some_and(|largest| largest.value >= HUGE.into());
    if is_huge { discover(study, example, budget) } else { Ok(Discovery::default()) }
}

pub(crate) fn discover(study: &mut Study, example: &Example, budget: &Budget) -> Result<Discovery, Stop> {
    let parameters = large_parameters(&study.rules);
    if !(1..=MOST_VARIED).contains(&parameters.len()) {
        return Ok(Discovery::default());
    }
    let discovery = conjecture(study, example, Level::Position, &parameters, budget)?;
    if discovery.laws.is_empty() && study.uses_start() {
        return conjecture(study, example, Level::Typed, &parameters, budget);
    }
    Ok(discovery)
}

/// The large integer parameters that the rules read, least first.
fn large_parameters(rules: &Rules) -> Vec<Parameter> {
    let read = rules.parameters().into_iter().filter(|(name, _)| rules.program().module().reads_global(name));
    let mut parameters: Vec<Parameter> =
        read.filter_map(|(name, value)| Some(Parameter { name, value: value.as_int()? })).collect();
    parameters.retain(|parameter| parameter.value > Int::from(SMALL));
    parameters.sort_by(|a, b| a.value.cmp(&b.value));
    parameters
}
