//! What is established, or only observed, about whether play ends and whether the two sides differ.

use std::rc::Rc;

use grundy_core::{Budget, Certainty, Game, Sum};
use grundy_rules::Value;

use crate::example::{self, Shape};
use crate::study::Study;
use crate::survey::{Survey, survey};

/// Small enough to be spent on every position, however easy.
const SURVEY_STEPS: u64 = 40_000;

/// The facts about the positions of one shape.
pub(crate) struct Nature {
    /// A quantity that every move is proved to lower, from every legal position with no negative argument.
    /// That proof also shows that such moves raise no error and lead to such positions.
    pub measure: Option<String>,
    /// A position that has a move to itself.
    pub self_move: Option<Value>,
    /// Whether Left and Right have the same moves, and how sure that is.
    pub same_sides: Option<Certainty>,
    /// What was seen, and from which position. It is gathered only where proofs leave something open.
    pub seen: Option<(Survey, Value)>,
}

impl Study {
    /// The facts about positions like `position`.
    pub fn nature(&mut self, position: &Value, budget: &Budget) -> Rc<Nature> {
        let shape = Shape::of(self.rules.arguments(position)).0;
        if let Some(nature) = self.natures.get(&shape) {
            return Rc::clone(nature);
        }
        let mut nature = self.establish(position, budget);
        if nature.measure.is_none() || self.rules.is_partizan() && nature.same_sides.is_none() {
            let (seen, start) = self.observe(position, budget);
            let self_move =
                seen.cycle.as_deref().filter(|cycle| cycle.len() == 1).map(|cycle| cycle[0].clone());
            nature.self_move = nature.self_move.or(self_move);
            let looks_impartial = self.rules.is_partizan() && seen.has_same_sides && seen.positions > 1;
            if looks_impartial && self.relation(position, budget).is_err() {
                nature.same_sides = Some(Certainty::Conjectured);
            }
            nature.seen = Some((seen, start));
        }
        Rc::clone(self.natures.entry(shape).or_insert(Rc::new(nature)))
    }

    /// How sure it is that every play from `position` ends, or `None` if there is no reason to think so.
    pub fn ends_from(&mut self, position: &Sum<Value>, budget: &Budget) -> Option<Certainty> {
        let mut weakest = Certainty::Proved;
        for (part, _) in position.parts() {
            let nature = self.nature(part, budget);
            if nature.measure.is_none() || !self.is_covered_by_proofs(part) {
                let (seen, _) = nature.seen.as_ref()?;
                let seems_to_end = seen.cycle.is_none() && (seen.falling.is_some() || seen.reached_an_end);
                weakest = (seems_to_end && nature.self_move.is_none()).then_some(Certainty::Conjectured)?;
            }
        }
        Some(weakest)
    }

    /// Surveys the game from `position`; or, if that is too large to get far, from a small one.
    fn observe(&self, position: &Value, budget: &Budget) -> (Survey, Value) {
        let from =
            |start: &Value| (survey(&self.rules, start, &budget.with_steps(SURVEY_STEPS)), start.clone());
        let own = from(position);
        if own.0.positions > 2 || own.0.cycle.is_some() {
            return own;
        }
        let small = example::invent(self, budget).ok().flatten().and_then(|example| example.position);
        small.map(|small| from(&small)).filter(|other| other.0.positions > own.0.positions).unwrap_or(own)
    }
}
