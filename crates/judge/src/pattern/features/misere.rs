//! Misère sums that play like misère Nim on the Grundy values of normal play.
//!
//! That holds if no move splits a part, and every part of value 0 that has a move has one to value 1
//! (Ferguson's pairing property). Only that condition is conjectured.

use std::cell::RefCell;
use std::rc::Rc;

use grundy_core::{
    Budget, Certainty, Claim, Game, Gives, Int, Move, Nat, Outcome, Recipe, Stop, Sum, Theory, for_each_move,
};
use grundy_rules::{Rules, Value};

use super::challenge::Reach;
use super::lab::Lab;
use super::layout::{Layout, Level};
use crate::example::Example;
use crate::methods::pattern::Discovery;
use crate::methods::piles;
use crate::pattern::challenge::Goal;
use crate::study::Study;
use crate::{Settings, values};

const FEWEST_SAMPLES: usize = 200;
const STEPS: u64 = 1_000_000;
/// What it is taken to cost to judge one part afresh.
const JUDGING_STEPS: u64 = 10_000;

pub(crate) fn discover(study: &mut Study, example: &Example, budget: &Budget) -> Result<Discovery, Stop> {
    let rules = study.rules.clone();
    let applies = rules.is_misere() && !rules.has_outcome() && !study.settings.certain;
    let layout = Layout::around(&rules, example, Level::Position, &[]).into_iter().next();
    let Some((layout, _)) = layout.filter(|(layout, _)| applies && layout.is_all_numbers()) else {
        return Ok(Discovery::default());
    };
    let normal =
        study.is_first_try(("misère sums", &layout)).then(|| in_normal_play(study, budget)).flatten();
    let Some(mut normal) = normal else { return Ok(Discovery::default()) };
    let Some(checked) = check_pairing(&mut Lab::new(&mut normal, layout.clone(), &budget.unwatched()))?
    else {
        return Ok(Discovery::default());
    };
    let law = LikeNim { rules, normal: RefCell::new(normal), layout, checked };
    Ok(Discovery { laws: vec![Rc::new(law)], note: None })
}

fn in_normal_play(study: &Study, budget: &Budget) -> Option<Study> {
    let mut setup = study.rules.setup().clone();
    setup.misere = false;
    setup.settings.retain(|(name, _)| name != "MISERE");
    let module = study.rules.program().module();
    if module.globals.iter().any(|name| name == "MISERE") {
        setup.settings.push(("MISERE".into(), false.into()));
    }
    let rules = Rules::load(study.rules.program(), &setup, budget).ok()?;
    let settings = Settings { no_start: true, ..study.settings };
    (!rules.is_misere() && !module.reads_global("MISERE"))
        .then(|| Study::new(rules, None, settings, budget).ok())?
}

/// The positions on which the pairing property was seen to hold, if they go well past the rules' constants.
fn check_pairing(lab: &mut Lab<'_>) -> Result<Option<Reach>, Stop> {
    lab.gather(1, Goal::Values)?;
    let samples: Vec<_> =
        lab.results(0..=1, Goal::Values).into_iter().map(|(items, value)| (items.to_vec(), value)).collect();
    let reach = Reach::of(samples.iter().map(|(items, _)| &items[..]));
    let is_passed = |constant: &Int| constant * Int::from(8) <= reach.size;
    if samples.len() < FEWEST_SAMPLES || !lab.has_values() || !lab.constants().iter().all(is_passed) {
        return Ok(None);
    }
    for (items, value) in samples {
        let is_paired = lab.attempt(&items, STEPS, |study, layout, budget| {
            let rules = study.rules.clone();
            let (mut splits, mut is_stuck, mut reaches_one) = (false, true, false);
            for_each_move(&rules, &rules.position(&layout.write(&items)), None, budget, |option| {
                is_stuck = false;
                match option {
                    Move::Split(parts) => splits |= !parts.parts().is_empty(),
                    Move::To(option) if value == 0 => {
                        reaches_one |= study.exact.grundy(&option, budget)? == Some(1)
                    }
                    Move::To(_) => {}
                }
                Ok(())
            })?;
            Ok(Some(!splits && (value != 0 || is_stuck || reaches_one)))
        })?;
        if is_paired != Some(true) {
            return Ok(None);
        }
    }
    Ok(Some(reach))
}

struct LikeNim {
    rules: Rules,
    /// The same game, where the player who cannot move loses.
    normal: RefCell<Study>,
    layout: Layout,
    checked: Reach,
}

impl Theory<Value> for LikeNim {
    fn claim(&self) -> Claim {
        Claim {
            statement:
                "a sum plays like misère Nim on its parts' Grundy values under normal play: it loses exactly \
                        when they xor to 0 and one exceeds 1, or xor to 1 and none does"
                    .into(),
            grounds: format!(
                "that follows if every part of value 0 that has a move has one to value 1, which holds at {}",
                self.checked.describe()
            ),
            certainty: Certainty::Conjectured,
            period: None,
            outcome_period: None,
        }
    }

    fn outcome(&self, position: &Sum<Value>, budget: &Budget) -> Result<Option<Outcome>, Stop> {
        Ok(values::of_parts(position, &mut |part: &Value| self.value(part, budget))?.map(|values| {
            let are_small = values.iter().all(|value| *value <= Nat::ONE);
            Outcome::win_if(values::xor(position, &values) != Nat::from(are_small))
        }))
    }

    fn recipes(&self, budget: &Budget) -> Vec<Recipe> {
        let Some(covered) = self.layout.recipe() else { return Vec::new() };
        let mut normal = self.normal.borrow_mut();
        // Until a large part has been valued, the game has no laws of normal play. Without any, there is no recipe.
        if normal.laws.is_empty() {
            let _ = crate::recipes::seek_laws(&mut normal, None, true, budget);
        }
        let recipes = normal.laws.iter().flat_map(|law| law.theory.recipes(budget));
        let of_values =
            recipes.filter(|recipe| recipe.gives == Gives::Value && recipe.arguments == covered.arguments);
        let restricted = |recipe: Recipe| Recipe {
            gives: Gives::MisereHeap,
            conditions: [covered.conditions.clone(), recipe.conditions.clone()].concat(),
            is_signed: false,
            ..recipe
        };
        of_values.map(restricted).collect()
    }
}

impl LikeNim {
    /// The Grundy value of `part` under normal play.
    fn value(&self, part: &Value, budget: &Budget) -> Result<Option<Nat>, Stop> {
        if self.layout.read(self.rules.arguments(part), &[]).is_none() {
            return Ok(None);
        }
        let mut normal = self.normal.borrow_mut();
        for law in &normal.laws {
            if let Some(value) = law.theory.grundy(part, budget)? {
                return Ok(Some(value));
            }
        }
        budget.spend(JUDGING_STEPS)?;
        Ok(piles::value(&mut normal, part, &mut Vec::new(), budget)?.map(|(value, _)| value))
    }
}
