//! What stands in for xor where Sprague–Grundy theory does not apply.

pub(crate) mod misere;
pub(crate) mod partizan;

use grundy_core::{Limit, Stop};

/// Valuing a part visits positions that play may never reach, so an error in the rules there is left for search to
/// meet or not.
fn unless_faulty<T>(attempt: Result<Option<T>, Stop>) -> Result<Option<T>, Stop> {
    match attempt {
        Err(Stop::Error(_)) => Ok(None),
        other => other,
    }
}

/// Forgets `memory` if `attempt` ran out of it, so that the next method has room.
fn forget_if_full<T>(memory: &mut impl Default, attempt: Result<T, Stop>) -> Result<T, Stop> {
    if matches!(attempt, Err(Stop::Limit(Limit::Memory(_), _))) {
        *memory = Default::default();
    }
    attempt
}
