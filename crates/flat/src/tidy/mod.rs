//! Removes from a routine whatever its meaning does not need.
//!
//! The passes rely on two habits of the specialiser. A variable that one statement sets is read only after
//! that statement, in the same round of any loop around both. A list's items never change once they are
//! there, except by the one statement that starts it afresh.

mod propagate;
mod prune;
mod structure;

use grundy_core::{Budget, Stop};

use crate::program::Routine;

/// Each round can give the next something to do, but few routines need more than three.
const ROUNDS: usize = 8;

pub(crate) fn tidy(routine: &mut Routine, budget: &Budget) -> Result<(), Stop> {
    for _ in 0..ROUNDS {
        let before = routine.body.clone();
        prune::remove_unused(routine);
        structure::simplify(&mut routine.body);
        propagate::propagate(routine, budget)?;
        if routine.body == before {
            break;
        }
    }
    prune::remove_unused(routine);
    prune::renumber(routine);
    Ok(())
}
