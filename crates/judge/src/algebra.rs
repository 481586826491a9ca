//! What stands in for xor where Sprague–Grundy theory does not apply.

pub(crate) mod misere;
pub(crate) mod partizan;

use grundy_core::{Limit, Stop};

/// Forgets `memory` if `attempt` ran out of it, so that the next method has room.
fn forget_if_full<T>(memory: &mut impl Default, attempt: Result<T, Stop>) -> Result<T, Stop> {
    if matches!(attempt, Err(Stop::Limit(Limit::Memory(_), _))) {
        *memory = Default::default();
    }
    attempt
}
