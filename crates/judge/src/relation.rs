//! The study's use of logic: reading the rules as a relation, and deciding statements about it.

use std::rc::Rc;

use grundy_core::{Budget, Int, Nat, Span, Sum};
use grundy_flat::{FlatGame, Unsupported};
use grundy_logic::{Formula, Relation, Rule, Solver, Term, Var};
use grundy_rules::Value;

use crate::example::Shape;
use crate::study::Study;

/// Ample for rules of any ordinary length, and little enough to spend on every position.
const READING_STEPS: u64 = 3_000_000;

impl Study {
    /// The rules at positions like `position` as a relation, or what stops that.
    pub fn relation(&mut self, position: &Value, budget: &Budget) -> Result<Rc<Relation>, Unsupported> {
        let shape = Shape::of(self.rules.arguments(position)).0;
        if let Some(known) = self.relations.get(&shape) {
            return known.clone();
        }
        let reading = budget.with_steps(READING_STEPS);
        let refusal = |reason: &str| Err(Unsupported::new(reason, Span::default()));
        let flat = match shape {
            _ if self.settings.search_only => refusal("only search was asked for"),
            Shape::Integers(arity) => FlatGame::new(&self.rules, arity, &reading),
            Shape::Packed(length) => FlatGame::packed(&self.rules, length, &reading),
            Shape::Other => refusal("its positions are not short tuples of integers"),
        };
        let relation = flat.and_then(|flat| flat.relation(&reading)).map(Rc::new);
        // A failure for want of the caller's own budget says nothing about the rules.
        if budget.check().is_ok() {
            self.relations.insert(shape, relation.clone());
        }
        relation
    }

    /// The integers of `position`, if it is one of those at which the relation is exact.
    pub fn naturals(&self, position: &Value) -> Option<Vec<Int>> {
        let (shape, integers) = Shape::of(self.rules.arguments(position));
        let natural = |value: &Value| value.as_int().filter(|value| *value >= Int::ZERO);
        integers.iter().map(natural).collect::<Option<_>>().filter(|_| shape != Shape::Other)
    }

    /// The position of the same shape as `like` that has these integers.
    pub fn position_like(&self, like: &Value, integers: impl IntoIterator<Item = Int>) -> Value {
        let values: Vec<Value> = integers.into_iter().map(Value::from).collect();
        match Shape::of(self.rules.arguments(like)).0 {
            Shape::Packed(_) => self.rules.position(&[Value::tuple(values)]),
            _ => self.rules.position(&values),
        }
    }

    /// Whether `claim` holds for all natural values of its variables, if that can be decided.
    pub fn is_valid(&self, claim: &Formula, budget: &Budget) -> Option<bool> {
        Solver::new(budget).is_valid(claim).ok()
    }

    /// A move from `position` that meets `condition`, without trying them all. `None` if that cannot be decided.
    /// The position is one at which the game goes on.
    pub fn find_move(
        &mut self,
        position: &Value,
        condition: &dyn Fn(&Rule) -> Formula,
        budget: &Budget,
    ) -> Option<Option<Sum<Value>>> {
        let relation = self.relation(position, budget).ok()?;
        let here = self.terms(position)?;
        let mut solver = Solver::new(budget);
        if solver
            .is_satisfiable(&Formula::any(relation.errors.iter().map(|(raises, _)| raises.at(&here))))
            .ok()?
        {
            return None;
        }
        for rule in relation.rules(None) {
            // The solver finds natural numbers, so each bound variable is written as a difference of two.
            let differences = rule
                .bound
                .iter()
                .zip(0..)
                .map(|(&var, index)| (var, Term::var(2 * index) - Term::var(2 * index + 1)));
            let values: Vec<(Var, Term)> =
                (0..).map(Var).zip(here.iter().cloned()).chain(differences).collect();
            let wanted = (&rule.guard & condition(rule)).substitute(&values);
            let Some(witness) = solver.witness(&wanted, 2 * rule.bound.len()).ok()? else { continue };
            let evaluate = |term: &Term| term.substitute(&values).evaluate(&witness, budget).ok();
            let mut option = Sum::new();
            for part in &rule.parts {
                let after = self
                    .position_like(position, part.position.iter().map(evaluate).collect::<Option<Vec<_>>>()?);
                option.push_copies(after, Nat::try_from(evaluate(&part.copies)?).ok()?);
            }
            return Some(Some(option));
        }
        Some(None)
    }

    /// The [`naturals`](Study::naturals) of a position, as constants.
    pub fn terms(&self, position: &Value) -> Option<Vec<Term>> {
        Some(self.naturals(position)?.into_iter().map(Term::from).collect())
    }

    /// What the user calls each integer of a position of this shape.
    pub fn argument_names(&self, shape: Shape) -> Vec<String> {
        let signature = self.rules.signature(false);
        match shape {
            Shape::Integers(arity) => (0..arity).map(|index| signature.argument_name(index)).collect(),
            Shape::Packed(length) => {
                (0..length).map(|index| format!("{}[{index}]", signature.argument_name(0))).collect()
            }
            Shape::Other => Vec::new(),
        }
    }
}
