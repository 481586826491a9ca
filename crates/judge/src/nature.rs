//! What is established, or only observed, about whether play ends and whether the two sides differ.

use std::rc::Rc;

use grundy_core::{Budget, Certainty, Game, Sum, text};
use grundy_logic::{Closed, Failure, Flaw, Formula, Relation, Term, Terminates};
use grundy_rules::Value;

use crate::example::{self, Shape};
use crate::study::Study;
use crate::survey::{Survey, survey};

/// These are small enough to be spent on every position, however easy.
const SURVEY_STEPS: u64 = 40_000;
const PROVING_STEPS: u64 = 3_000_000;

/// The facts about the positions of one shape.
#[derive(Default)]
pub(crate) struct Nature {
    /// The proof that, within some domain, moves raise no error, stay there and lower a measure.
    pub terminates: Option<Terminates>,
    /// Positions, each with a move to the next, and the last with a move to the first.
    pub cycle: Option<Vec<Value>>,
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
        let mut nature = Nature::default();
        if self.catalogued_measure().is_none() {
            let relation = self.relation(position, budget).ok();
            if let Some(relation) = &relation {
                nature = self.establish(relation, position, &budget.with_steps(PROVING_STEPS));
            }
            if nature.terminates.is_none() {
                let (seen, start) = self.observe(position, budget);
                nature.cycle = nature.cycle.or(seen.cycle.clone());
                if self.rules.is_partizan() && relation.is_none() && seen.has_same_sides && seen.positions > 1
                {
                    nature.same_sides = Some(Certainty::Conjectured);
                }
                nature.seen = Some((seen, start));
            }
        }
        let nature = Rc::new(nature);
        if budget.check().is_ok() {
            self.natures.insert(shape, Rc::clone(&nature));
        }
        nature
    }

    /// The quantity that every move is proved to lower, in all play from `position`.
    pub fn measure(&mut self, position: &Value, budget: &Budget) -> Option<String> {
        self.catalogued_measure().or_else(|| {
            let nature = self.nature(position, budget);
            let proof = nature.terminates.as_ref()?;
            let names = self.argument_names(Shape::of(self.rules.arguments(position)).0);
            // With `*piles`, the proof is about one number of them.
            let scope = match self.rules.signature(false).rest {
                Some(_) => format!(", in a position of {}", text::counted(names.len(), "pile")),
                None => String::new(),
            };
            proof
                .closed()
                .covers(&self.naturals(position)?, budget)
                .ok()?
                .then(|| proof.measure().describe(&names) + &scope)
        })
    }

    /// How sure it is that every play from `position` ends, or `None` if there is no reason to think so.
    pub fn ends_from(&mut self, position: &Sum<Value>, budget: &Budget) -> Option<Certainty> {
        let mut weakest = Certainty::Proved;
        for (part, _) in position.parts() {
            budget.tick().ok()?;
            if self.measure(part, budget).is_none() {
                let nature = self.nature(part, budget);
                let (seen, _) = nature.seen.as_ref().filter(|_| nature.cycle.is_none())?;
                weakest =
                    (seen.falling.is_some() || seen.reached_an_end).then_some(Certainty::Conjectured)?;
            }
        }
        Some(weakest)
    }

    fn establish(&self, relation: &Relation, like: &Value, budget: &Budget) -> Nature {
        let Some(closed) = close(relation, budget) else {
            let standstill = grundy_logic::moves_to_itself(relation, budget).ok().flatten();
            let cycle = standstill.map(|found| vec![self.position_like(like, found.position)]);
            return Nature { cycle, ..Nature::default() };
        };
        let has_same_sides = self.rules.is_partizan() && grundy_logic::same_sides(&closed, budget).is_ok();
        let mut nature =
            Nature { same_sides: has_same_sides.then_some(Certainty::Proved), ..Nature::default() };
        match grundy_logic::terminates(&closed, budget) {
            Ok(proof) => nature.terminates = Some(proof),
            Err(Failure::Refuted(found)) => {
                let via = if let Flaw::Cycle(other) = found.flaw { Some(other) } else { None };
                let cycle = [found.position].into_iter().chain(via);
                nature.cycle = Some(cycle.map(|integers| self.position_like(like, integers)).collect());
            }
            Err(Failure::GaveUp(_)) => {}
        }
        nature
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

/// A domain that play never leaves: all legal positions or, since rules often take it for granted that a
/// divisor or a side is not 0, those with one or all of their arguments positive.
fn close(relation: &Relation, budget: &Budget) -> Option<Closed> {
    let found = match grundy_logic::closed(relation, budget) {
        Err(Failure::Refuted(found)) => found,
        other => return other.ok(),
    };
    let positive = |index: usize| Term::var(index as u32).at_least(1);
    let zeros = (0..relation.arity).filter(|&index| found.position[index].is_zero());
    let mut domains = zeros.map(positive).chain([Formula::all((0..relation.arity).map(positive))]);
    domains.find_map(|domain| grundy_logic::closed_on(relation, &domain, budget).ok())
}
