//! The tuned solvers that apply to a game: those of its classic, and those that its rules are proved to suit.

mod shifts;

use grundy_core::{Budget, Certainty, Kernel, Stop, Theory};
use grundy_logic::invariant;
use grundy_rules::Value;

use self::shifts::Shifts;
use crate::example::Shape;
use crate::study::Study;

/// The steps for proving that moves are the same everywhere.
const PROOF_STEPS: u64 = 1_000_000;

/// A kernel, and how sure it is that the game is the one that it solves.
pub(crate) struct Tuned {
    pub kernel: Box<dyn Kernel<Value>>,
    pub certainty: Certainty,
}

impl Tuned {
    pub fn of(theory: &dyn Theory<Value>) -> Option<Tuned> {
        Some(Tuned { kernel: theory.kernel()?, certainty: theory.claim().certainty.min(Certainty::Computed) })
    }
}

/// Adds a kernel if the rules are proved to have the same moves everywhere, at positions like `sample`.
pub(crate) fn look_for_shifts(study: &mut Study, sample: &Value, budget: &Budget) -> Result<(), Stop> {
    let Shape::Integers(arity @ 1..) = Shape::of(study.rules.arguments(sample)).0 else { return Ok(()) };
    if study.settings.search_only || !study.is_first_try(("shifts", arity)) {
        return Ok(());
    }
    if let Ok(relation) = study.relation(sample, budget)
        && let Ok(proof) = invariant(&relation, &budget.with_steps(PROOF_STEPS))
    {
        let kernel = Box::new(Shifts::new(study.rules.clone(), arity, proof));
        study.kernels.push(Tuned { kernel, certainty: Certainty::Computed });
    }
    budget.check()
}
