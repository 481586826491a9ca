//! Draws small positions and solves them, growing them for as long as that stays cheap.

use std::ops::RangeInclusive;
use std::time::Duration;

use fastrand::Rng;
use grundy_core::int::ops::Abs;
use grundy_core::{Budget, Game, Int, Stop, Sum, Winner};
use grundy_pattern::Item;
use grundy_rules::{Rules, Value};
use grundy_search::{Moves, Query};
use hashbrown::{HashMap, HashSet};

use super::draw;
use super::layout::{Kind, Layout, Level};
use crate::exact::Exact;
use crate::pattern::challenge::Goal;
use crate::study::Study;
use crate::values;

/// How many samples each round adds, and the steps that it may take.
pub(super) const ROUNDS: [(usize, u64); 4] =
    [(300, 2_000_000), (700, 6_000_000), (1200, 12_000_000), (1200, 12_000_000)];
/// The lengths of lists of piles. Each has its own limit on the size of a pile.
const LENGTHS: [usize; 10] = [1, 2, 3, 3, 4, 5, 6, 7, 9, 12];
const LOADING_STEPS: u64 = 200_000;

pub(super) struct Sample {
    items: Vec<Item>,
    round: usize,
    winner: i64,
    value: Option<i64>,
}

/// The samples of one layout.
pub(super) struct Lab<'a> {
    study: &'a mut Study,
    pub layout: Layout,
    pub budget: Budget,
    pub dice: Rng,
    pub samples: Vec<Sample>,
    /// Set when the rules mention something that no law could be checked against.
    pub is_out_of_reach: bool,
    /// Positions at which some law failed. Every later law must face them.
    pub suspects: Vec<Vec<Item>>,
    /// The game under each small setting of the parameters, where it loads.
    variants: HashMap<Vec<Item>, Option<Study>>,
    drawn: HashSet<Vec<Item>>,
    /// For each of [`LENGTHS`], sixteen times the size that can be solved cheaply.
    sizes: [u64; LENGTHS.len()],
    /// How many rounds have their winners, and how many their Grundy values.
    rounds: [usize; 2],
}

/// The result at one position, and the position after a winning move.
pub(super) struct Solved {
    pub result: i64,
    reply: Option<Vec<Item>>,
}

/// Where a stage of the work ends.
pub(super) struct Stage {
    steps: u64,
    time_left: Option<Duration>,
}

impl Stage {
    pub fn is_over(&self, budget: &Budget) -> bool {
        budget.steps() >= self.steps || budget.time_left() < self.time_left
    }
}

impl<'a> Lab<'a> {
    pub fn new(study: &'a mut Study, layout: Layout, budget: &Budget) -> Lab<'a> {
        Lab {
            study,
            layout,
            budget: budget.clone(),
            dice: Rng::with_seed(1),
            samples: Vec::new(),
            is_out_of_reach: false,
            suspects: Vec::new(),
            variants: HashMap::new(),
            drawn: HashSet::new(),
            sizes: [32; LENGTHS.len()],
            rounds: [0; 2],
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.study.rules
    }

    /// A stage that takes `steps`, but leaves most of the time to those that follow.
    pub fn stage(&self, steps: u64) -> Stage {
        Stage {
            steps: self.budget.steps() + steps,
            time_left: self.budget.time_left().map(|left| left - left / 4),
        }
    }

    /// Whether the game seems to have Grundy values.
    pub fn has_values(&self) -> bool {
        self.study.is_normal_impartial() && self.samples.iter().all(|sample| sample.winner < 2)
    }

    /// The samples of these rounds whose `goal` is known.
    pub fn results(&self, rounds: RangeInclusive<usize>, goal: Goal) -> Vec<(&[Item], i64)> {
        let result = |sample: &Sample| if goal == Goal::Winners { Some(sample.winner) } else { sample.value };
        let samples = self.samples.iter().filter(|sample| rounds.contains(&sample.round));
        samples.filter_map(|sample| Some((&sample.items[..], result(sample)?))).collect()
    }

    /// Works out `goal` for the samples of every round up to `round`.
    pub fn gather(&mut self, round: usize, goal: Goal) -> Result<(), Stop> {
        while self.rounds[0] <= round {
            self.draw_round(self.rounds[0])?;
            self.rounds[0] += 1;
        }
        while goal == Goal::Values && self.rounds[1] <= round {
            self.evaluate_round(self.rounds[1])?;
            self.rounds[1] += 1;
        }
        Ok(())
    }

    fn draw_round(&mut self, round: usize) -> Result<(), Stop> {
        let (count, steps) = ROUNDS[round];
        let (wanted, stage, fair) = (self.samples.len() + count, self.stage(steps), steps / count as u64);
        for turn in 0..8 * count {
            if self.samples.len() >= wanted || stage.is_over(&self.budget) {
                break;
            }
            let stream = if self.layout.has_piles() { turn % LENGTHS.len() } else { 0 };
            let (before, items) = (self.budget.steps(), self.propose(stream));
            let mut next = Some(items);
            while let Some(items) = next.take().filter(|items| self.drawn.insert(items.clone())) {
                if let Some(solved) = self.solve(&items, Goal::Winners, steps / 16)? {
                    self.samples.push(Sample { items, round, winner: solved.result, value: None });
                    next = solved.reply;
                }
            }
            let (spent, size) = (self.budget.steps() - before, &mut self.sizes[stream]);
            if spent < fair {
                *size =
                    (*size + *size / 24 + 1).min(16 * if self.layout.is_all_numbers() { 2000 } else { 48 });
            } else if spent > 4 * fair {
                *size = (*size - *size / 8).max(16);
            }
        }
        Ok(())
    }

    /// A position to solve: the next number, the neighbour of a sample with a rare result, or any.
    fn propose(&mut self, stream: usize) -> Vec<Item> {
        let (layout, dice) = (&self.layout, &mut self.dice);
        match (&layout.slots[..], layout.parameters.len()) {
            ([], 1) => return vec![Item::Number((self.drawn.len() + 2).into())],
            ([slot], 0)
                if slot.kind == Kind::Number
                    && let Some(least) = slot.least =>
            {
                return vec![Item::Number((self.drawn.len() + usize::from(least)).into())];
            }
            _ => {}
        }
        if dice.u8(..4) == 0 {
            let losses = self.samples.iter().filter(|sample| sample.winner == 0).count();
            let is_rare = |sample: &&Sample| (sample.winner == 0) == (2 * losses < self.samples.len());
            let rare: Vec<&Sample> = self.samples.iter().filter(is_rare).collect();
            if let Some(items) =
                dice.choice(rare).and_then(|sample| draw::neighbour(layout, &sample.items, dice))
            {
                return items;
            }
        }
        let size = self.sizes[stream] / 16;
        let length = if layout.has_piles() { LENGTHS[stream] } else { dice.usize(1..=size as usize + 1) };
        let setting = draw::setting(layout, if layout.slots.is_empty() { size } else { size.min(32) }, dice);
        let top = if dice.bool() { size } else { draw::scattered(size, dice).max(1) };
        let is_uneven = layout.is_all_numbers() && dice.bool();
        draw::items(layout, length, setting, dice, |dice| {
            if is_uneven { draw::scattered(size, dice) } else { dice.u64(..=top) }.into()
        })
    }

    fn evaluate_round(&mut self, round: usize) -> Result<(), Stop> {
        let steps = ROUNDS[round].1;
        let stage = self.stage(steps);
        let mut pending: Vec<usize> =
            (0..self.samples.len()).filter(|&i| self.samples[i].round == round).collect();
        let total = |sample: &Sample| -> Int {
            let size = |item| {
                super::layout::numbers(item).iter().map(Abs::abs).sum::<Int>() + super::layout::length(item)
            };
            sample.items.iter().map(size).sum()
        };
        pending.sort_by_cached_key(|&index| total(&self.samples[index]));
        for index in pending {
            if !stage.is_over(&self.budget) {
                let solved = self.solve(&self.samples[index].items.clone(), Goal::Values, steps / 16)?;
                self.samples[index].value = solved.map(|solved| solved.result);
            }
        }
        Ok(())
    }

    /// Searches `items`. It gives `None` if they are illegal, the rules fail on them, or `steps` are too few.
    pub fn solve(&mut self, items: &[Item], goal: Goal, steps: u64) -> Result<Option<Solved>, Stop> {
        self.attempt(items, steps, |study, layout, budget| {
            let Some(position) = build(study, layout, items, budget)? else { return Ok(None) };
            let wants_reply = layout.level == Level::Position && goal == Goal::Winners;
            let moves = if wants_reply { Moves::One } else { Moves::None };
            let Some((result, after)) = search(study, &position, goal, moves, budget)? else {
                return Ok(None);
            };
            let read = |part: &Value| layout.read(study.rules.arguments(part), &items[layout.slots.len()..]);
            Ok(Some(Solved { result, reply: after.as_ref().and_then(Sum::single).and_then(read) }))
        })
    }

    /// Runs `work` on the game under the setting in `items`. Only the end of the lab's own budget is an error.
    pub fn attempt<T>(
        &mut self,
        items: &[Item],
        steps: u64,
        work: impl FnOnce(&mut Study, &Layout, &Budget) -> Result<Option<T>, Stop>,
    ) -> Result<Option<T>, Stop> {
        let setting = &items[self.layout.slots.len()..];
        let budget = self.budget.with_steps(steps);
        // Piles are interpreted, since each number of them would be compiled apart.
        let study = if setting == self.layout.setting() && !self.layout.has_piles() {
            Some(&mut *self.study)
        } else {
            let load = || variant(self.study, &self.layout, setting, &self.budget);
            self.variants.entry(setting.to_vec()).or_insert_with(load).as_mut()
        };
        let result = study.and_then(|study| work(study, &self.layout, &budget).ok().flatten());
        self.budget.spend(1 + (budget.steps() - self.budget.steps()).min(steps))?;
        self.budget.check().map(|()| result)
    }

    /// The sizes of the integers that the rules mention, apart from those that follow the varied parameters.
    pub fn constants(&self) -> Vec<Int> {
        let mut constants = self.study.rules.constants();
        if !self.layout.parameters.is_empty() {
            let small: Vec<Item> =
                (0..self.layout.parameters.len()).map(|i| Item::Number((3 + i).into())).collect();
            if let Some(other) = variant(self.study, &self.layout, &small, &self.budget) {
                let shared = other.rules.constants();
                constants.retain(|constant| shared.binary_search(constant).is_ok());
            }
            // The file's own value for a parameter is in the text, though no longer in use.
            let budget = self.budget.with_steps(LOADING_STEPS);
            let written = Rules::load(self.study.rules.program(), &Default::default(), &budget);
            for (name, value) in written.iter().flat_map(Rules::parameters) {
                if self.layout.parameters.iter().any(|parameter| parameter.name == name) {
                    constants.retain(|constant| Some(constant) != value.as_int().as_ref());
                }
            }
        }
        let sizes: std::collections::BTreeSet<Int> = constants.into_iter().map(Abs::abs).collect();
        sizes.into_iter().collect()
    }

    /// The constants that could appear in a law that small samples show.
    pub fn small_constants(&self) -> Vec<i64> {
        self.constants()
            .iter()
            .filter_map(|constant| i64::try_from(constant).ok().filter(|&c| c <= 1000))
            .collect()
    }
}

/// The game under another setting of the layout's parameters.
fn variant(study: &Study, layout: &Layout, setting: &[Item], budget: &Budget) -> Option<Study> {
    let mut setup = study.rules.setup().clone();
    for (parameter, value) in layout.parameters.iter().zip(setting.iter().flat_map(super::layout::numbers)) {
        setup.settings.retain(|(name, _)| *name != parameter.name);
        setup.settings.push((parameter.name.clone(), value.clone().into()));
    }
    let budget = budget.with_steps(LOADING_STEPS);
    let is_same = setting == layout.setting();
    let rules = if is_same {
        study.rules.clone()
    } else {
        Rules::load(study.rules.program(), &setup, &budget).ok()?
    };
    let mut variant = Study::new(rules.clone(), None, study.settings, &budget).ok()?;
    variant.exact = Exact::interpreting(rules);
    Some(variant)
}

/// The position that `items` stand for, if it is legal.
pub(super) fn build(
    study: &Study,
    layout: &Layout,
    items: &[Item],
    budget: &Budget,
) -> Result<Option<Sum<Value>>, Stop> {
    let arguments = layout.write(items);
    if layout.level == Level::Typed {
        return Ok(study.build_part(&arguments, budget)?.ok());
    }
    let position = study.rules.position(&arguments);
    let is_legal = study.rules.outcome(&position, budget)?.is_some()
        || study.rules.check_legal(&arguments, false, budget)?.is_none();
    Ok(is_legal.then(|| Sum::of(position)))
}

/// A position's `goal`, if it has one, and what a winning move leaves.
type Searched = Option<(i64, Option<Sum<Value>>)>;

pub(super) fn search(
    study: &mut Study,
    position: &Sum<Value>,
    goal: Goal,
    moves: Moves,
    budget: &Budget,
) -> Result<Searched, Stop> {
    let searched =
        study.exact.solve(position, &Query { first: None, grundy: goal == Goal::Values, moves }, budget)?;
    let result = match (goal, searched.winner) {
        (Goal::Values, _) => {
            searched.values.and_then(|values| i64::try_from(values::xor(position, &values)).ok())
        }
        (_, Winner::Second) => Some(0),
        (_, Winner::First) => Some(1),
        _ => Some(2),
    };
    let after = searched.moves.into_iter().next().filter(|_| result == Some(1)).map(|good| good.position);
    Ok(result.map(|result| (result, after)))
}
