//! What is left of strategy stealing in a game with cycles.
//!
//! Every move from a lost position leads to a won one, so an unfinished position with a move to itself is
//! not lost. That holds under either convention and with any `outcome`, but does not tell a win from a draw.

use grundy_core::{Budget, Certainty, Game, Move, Stop, for_each_move};

use crate::case::Case;
use crate::study::Study;
use crate::{Step, Topic};

pub(super) fn argue(study: &mut Study, case: &mut Case<'_>, budget: &Budget) -> Result<(), Stop> {
    let Some(position) = &case.position else { return Ok(()) };
    if study.rules.is_partizan() || study.has_ended(position, budget)? {
        return Ok(());
    }
    for (part, _) in position.parts() {
        let mut can_pass = false;
        for_each_move(&study.rules, part, None, budget, |option| {
            can_pass = matches!(&option, Move::To(after) if after == part);
            if can_pass { Err(Stop::Enough) } else { Ok(()) }
        })?;
        if can_pass {
            let witness = study.laws.iter().find_map(|law| law.theory.remark(position));
            let reason = format!(
                "the first player cannot lose: there is a move from {} to itself{}, so any winning strategy of the second \
                 player could be stolen; play can repeat, so this does not tell a win from a draw",
                study.quote(part),
                witness.map_or(String::new(), |witness| format!(" ({witness})")),
            );
            case.steps.push(Step::claiming(Topic::Argument, reason, Certainty::Proved));
            case.cannot_lose = true;
            study.pass = Some(part.clone());
            break;
        }
    }
    Ok(())
}
