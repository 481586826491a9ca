//! A law over features, as a theory of the game.

use grundy_core::{Budget, Certainty, Claim, Gives, Int, Nat, Outcome, Recipe, Stop, Sum, Theory, text};
use grundy_pattern::{FeatureLaw, Item};
use grundy_rules::{Rules, Value};

use super::challenge::Evidence;
use super::lab::Lab;
use super::layout::{Layout, Level};
use crate::exact::outcome_of_code;
use crate::pattern::challenge::Goal;

pub(super) struct Conjecture {
    rules: Rules,
    pub layout: Layout,
    law: FeatureLaw,
    pub goal: Goal,
    /// Whether the law is a formula that holds at the losing positions.
    says_who_loses: bool,
    pub evidence: Evidence,
}

impl Conjecture {
    pub fn new(lab: &Lab<'_>, law: FeatureLaw, goal: Goal, says_who_loses: bool) -> Conjecture {
        let (rules, layout) = (lab.rules().clone(), lab.layout.clone());
        Conjecture { rules, layout, law, goal, says_who_loses, evidence: Evidence::default() }
    }

    /// What the law gives for its goal.
    pub fn predict(&self, items: &[Item], budget: &Budget) -> Result<Int, Stop> {
        let value = self.law.value(items, budget)?;
        Ok(if self.says_who_loses { Int::ONE - value } else { value })
    }

    fn recipe(&self) -> Option<Recipe> {
        let (mut recipe, (result, definitions)) = (self.layout.recipe()?, self.law.code()?);
        // The items after the slots are the parameters.
        let result = Recipe::substitute(&result, |name| {
            let item: usize = name.strip_prefix('_')?.parse().ok()?;
            Some(format!("_c{}", item.checked_sub(recipe.arguments.len())?))
        });
        recipe.conditions.extend(self.evidence.conditions(&recipe.arguments));
        let gives = match (self.goal, self.says_who_loses) {
            (Goal::Values, _) => Gives::Value,
            (_, true) => Gives::Loses,
            (_, false) => Gives::Code,
        };
        Some(Recipe { gives, result, definitions, ..recipe })
    }

    fn covered(&self, level: Level, arguments: &[Value]) -> Option<Vec<Item>> {
        let items =
            (level == self.layout.level).then(|| self.layout.read(arguments, &self.layout.setting()))??;
        self.evidence.extends_to(&items).then_some(items)
    }

    fn result(
        &self,
        level: Level,
        goal: Goal,
        arguments: &[Value],
        budget: &Budget,
    ) -> Result<Option<Nat>, Stop> {
        let items = (goal == self.goal).then(|| self.covered(level, arguments)).flatten();
        items.map_or(Ok(None), |items| Ok(Nat::try_from(self.predict(&items, budget)?).ok()))
    }

    fn winner(&self, level: Level, arguments: &[Value], budget: &Budget) -> Result<Option<Outcome>, Stop> {
        let code = self.result(level, Goal::Winners, arguments, budget)?;
        Ok(code.and_then(|code| u32::try_from(code).ok()).filter(|&code| code < 3).map(outcome_of_code))
    }
}

impl Theory<Value> for Conjecture {
    fn claim(&self) -> Claim {
        let law = match (self.goal, self.says_who_loses, self.law.python()) {
            (Goal::Values, _, term) => format!("the Grundy value is {term}"),
            (_, true, formula) if formula == "True" => "the player to move always loses".into(),
            (_, true, formula) if formula == "False" => "the player to move always wins".into(),
            (_, true, formula) => format!("the player to move loses exactly when {formula}"),
            (_, false, term) => {
                format!("with 0 for a loss, 1 for a win and 2 for a draw, the result is {term}")
            }
        };
        let assumptions = self.layout.assumptions().join(" and ");
        Claim {
            statement: if assumptions.is_empty() { law } else { format!("if {assumptions}, {law}") },
            grounds: self.evidence.describe(&self.layout),
            certainty: Certainty::Conjectured,
            period: None,
            outcome_period: None,
        }
    }

    fn grundy(&self, part: &Value, budget: &Budget) -> Result<Option<Nat>, Stop> {
        self.result(Level::Position, Goal::Values, self.rules.arguments(part), budget)
    }

    fn outcome(&self, position: &Sum<Value>, budget: &Budget) -> Result<Option<Outcome>, Stop> {
        position
            .single()
            .map_or(Ok(None), |part| self.winner(Level::Position, self.rules.arguments(part), budget))
    }

    fn typed_outcome(&self, arguments: &[Value], budget: &Budget) -> Result<Option<Outcome>, Stop> {
        self.winner(Level::Typed, arguments, budget)
    }

    fn typed_grundy(&self, arguments: &[Value], budget: &Budget) -> Result<Option<Nat>, Stop> {
        self.result(Level::Typed, Goal::Values, arguments, budget)
    }

    fn remark(&self, position: &Sum<Value>) -> Option<String> {
        let items = self.covered(Level::Position, self.rules.arguments(position.single()?))?;
        let readings = self.law.readings(&items, &Budget::unlimited().with_steps(1_000_000)).ok()?;
        let readings: Vec<String> = readings.iter().map(|reading| text::excerpt(reading)).collect();
        (!readings.is_empty() && !self.layout.is_all_numbers()).then(|| readings.join(", "))
    }

    fn recipes(&self, _: &Budget) -> Vec<Recipe> {
        self.recipe().into_iter().collect()
    }
}
