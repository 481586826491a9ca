//! Tries to break a law: at the asked position, near each constant in the rules, and far beyond the samples.

use std::cell::RefCell;

use fastrand::Rng;
use grundy_core::int::ops::Abs;
use grundy_core::{Budget, Game, Int, Operand, Stop, Sum, for_each_move, text};
use grundy_pattern::Item;
use grundy_rules::Value;
use grundy_search::Moves;

use super::conjecture::Conjecture;
use super::draw;
use super::lab::{self, Lab};
use super::layout::{Layout, Level, length, numbers};
use crate::pattern::challenge::{Verdict, examine};
use crate::study::Study;

/// Every sample comes near constants up to this.
const SMALL: u32 = 4;
/// With more constants than this, the positions that they single out cannot all be tried.
const MOST_CONSTANTS: usize = 12;
/// How many positions at or past a constant must be settled.
const WITNESSES: usize = 6;
/// A law extends to longer lists and larger numbers than it was checked on only if it was checked on these.
const TELLING: (usize, u32) = (6, 7);
const LONGEST_LIST: usize = 300;
const FAR_STEPS: u64 = 4_000_000;
/// The steps for one check: of a position far out, of one near a constant, and of a move that leaves the layout.
const STEPS: [u64; 3] = [60_000, 400_000, 5_000];

/// How many positions were checked, and how large they were.
#[derive(Clone, Default)]
pub(super) struct Reach {
    count: usize,
    length: usize,
    pub size: Int,
}

impl Reach {
    pub fn of<'a>(positions: impl IntoIterator<Item = &'a [Item]>) -> Reach {
        let mut reach = Reach::default();
        positions.into_iter().for_each(|items| reach.add(items));
        reach
    }

    fn add(&mut self, items: &[Item]) {
        self.count += 1;
        self.length = items.iter().map(length).fold(self.length, usize::max);
        self.size = items.iter().flat_map(numbers).map(Abs::abs).fold(self.size.clone(), Int::max);
    }

    pub fn describe(&self) -> String {
        let length = (self.length > 0).then(|| format!("lengths up to {}", self.length));
        let size = (!self.size.is_zero()).then(|| format!("numbers up to {}", text::thousands(&self.size)));
        let extents: Vec<String> = length.into_iter().chain(size).collect();
        format!("{} with {}", text::counted(self.count, "position"), extents.join(" and "))
    }
}

/// Where a law was checked, and how far it is trusted.
#[derive(Default)]
pub(super) struct Evidence {
    searched: Reach,
    challenged: Reach,
    longest: Option<usize>,
    largest: Option<Int>,
}

impl Evidence {
    pub fn extends_to(&self, items: &[Item]) -> bool {
        let reach = Reach::of([items]);
        self.longest.is_none_or(|longest| reach.length <= longest)
            && self.largest.as_ref().is_none_or(|largest| reach.size <= *largest)
    }

    /// [`extends_to`](Evidence::extends_to) as code over these arguments.
    pub fn conditions(&self, arguments: &[Operand]) -> Vec<String> {
        let of_argument = |(index, argument): (usize, &Operand)| {
            let size = match argument {
                Operand::Number => Some(format!("abs(_{index})")),
                Operand::Piles => Some(format!("max(max(_{index}), -min(_{index}))")),
                Operand::Word => None,
            };
            let longest = self.longest.filter(|_| *argument != Operand::Number);
            let length = longest.map(|longest| format!("len(_{index}) <= {longest}"));
            length
                .into_iter()
                .chain(size.zip(self.largest.as_ref()).map(|(size, largest)| format!("{size} <= {largest}")))
        };
        arguments.iter().enumerate().flat_map(of_argument).collect()
    }

    pub fn describe(&self, layout: &Layout) -> String {
        let mut text = format!("it agrees with search on {}", self.searched.describe());
        if !layout.parameters.is_empty() {
            let names: Vec<&str> =
                layout.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
            text += &format!(", under small settings of {}", names.join(" and "));
        }
        if self.challenged.count > 0 {
            text += &format!(", and with the rules at {}", self.challenged.describe());
        }
        let obstacle = match layout.level {
            Level::Typed => {
                "a law of what is typed says nothing of the positions that a proof would pass through"
            }
            Level::Position if !layout.is_all_numbers() => "a proof covers only a fixed number of integers",
            Level::Position => "laws of this kind are not put to the prover",
        };
        format!("{text}; {obstacle}")
    }
}

/// The evidence for `conjecture`, unless it is broken or cannot be checked where the rules call for it.
pub(super) fn challenge(
    lab: &mut Lab<'_>,
    conjecture: &Conjecture,
    searched: Reach,
    example: &[Item],
) -> Result<Option<Evidence>, Stop> {
    let mut trial =
        Trial { lab, conjecture, evidence: Evidence { searched, ..Evidence::default() }, is_broken: false };
    for items in trial.lab.suspects.clone().into_iter().chain([example.to_vec()]) {
        if conjecture.layout.admits(&items) {
            trial.check(items, STEPS[1])?;
        }
    }
    if !trial.near_constants()? {
        trial.lab.is_out_of_reach = !trial.is_broken;
        return Ok(None);
    }
    if conjecture.layout.level == Level::Position {
        trial.far_out()?;
    }
    let Trial { mut evidence, is_broken, .. } = trial;
    let length = evidence.searched.length.max(evidence.challenged.length);
    if length < TELLING.0 {
        evidence.longest = Some(length.min(evidence.longest.unwrap_or(length)));
    }
    let size = evidence.searched.size.clone().max(evidence.challenged.size.clone());
    evidence.largest = (size < TELLING.1.into()).then_some(size);
    Ok((!is_broken).then_some(evidence))
}

struct Trial<'a, 'b> {
    lab: &'a mut Lab<'b>,
    conjecture: &'a Conjecture,
    evidence: Evidence,
    is_broken: bool,
}

impl Trial<'_, '_> {
    /// Whether the law was settled around every constant, and held.
    fn near_constants(&mut self) -> Result<bool, Stop> {
        let mut constants = self.lab.constants();
        constants.retain(|constant| *constant > SMALL.into());
        if constants.len() > MOST_CONSTANTS {
            return Ok(false);
        }
        let layout = &self.conjecture.layout;
        let has_numbers = layout.is_all_numbers() || layout.has_piles();
        for constant in &constants {
            let near = |dice: &mut Rng| match dice.u8(..8) {
                0..=1 => constant.clone(),
                2..=3 => constants[dice.usize(..constants.len())].clone(),
                4..=5 => constant * Int::from(dice.u8(1..=2)) + Int::from(dice.i8(-2..=3)),
                _ => dice.u8(..8).into(),
            };
            let reaches = |items: &[Item]| Reach::of([items]).size >= *constant;
            if has_numbers
                && !self.witness(24 + 8 * constants.len(), reaches, |dice| {
                    let setting = draw::setting(layout, 8, dice);
                    let setting = if layout.slots.is_empty() {
                        setting.iter().map(|_| Item::Number(near(dice))).collect()
                    } else {
                        setting
                    };
                    draw::items(layout, dice.usize(1..=3), setting, dice, near)
                })?
            {
                return Ok(false);
            }
            let count = usize::try_from(constant).unwrap_or(usize::MAX);
            let is_settled = layout.is_all_numbers()
                || count <= LONGEST_LIST
                    && self.witness(
                        16,
                        |_| true,
                        |dice| {
                            let (setting, top) = (draw::setting(layout, 8, dice), dice.u8(1..=3));
                            draw::items(layout, count + dice.usize(..=3), setting, dice, |dice| {
                                dice.u8(1..=top).into()
                            })
                        },
                    )?;
            if !is_settled {
                self.evidence.longest.get_or_insert(count - 1);
            }
        }
        Ok(!self.is_broken)
    }

    /// Checks up to `tries` positions. It is true if enough of those that `count` were settled.
    fn witness(
        &mut self,
        tries: usize,
        counts: impl Fn(&[Item]) -> bool,
        mut draw: impl FnMut(&mut Rng) -> Vec<Item>,
    ) -> Result<bool, Stop> {
        let (mut settled, mut end) = (0, self.lab.budget.steps() + 4 * STEPS[1]);
        for _ in 0..tries {
            let items = draw(&mut self.lab.dice);
            let counts = counts(&items);
            if self.can_list_moves(&items)? && self.check(items, STEPS[1])? && counts {
                (settled, end) = (settled + 1, end + STEPS[1]);
            }
            if self.lab.budget.steps() > end {
                break;
            }
        }
        Ok(settled >= WITNESSES)
    }

    /// One good move settles a winning position, but only all of its moves show what a constant does.
    fn can_list_moves(&mut self, items: &[Item]) -> Result<bool, Stop> {
        let listed = self.lab.attempt(items, STEPS[1], |study, layout, budget| {
            if layout.level == Level::Position {
                let position = study.rules.position(&layout.write(items));
                if study.rules.outcome(&position, budget)?.is_none() {
                    for_each_move(&study.rules, &position, None, budget, |_| Ok(()))?;
                }
            }
            Ok(Some(()))
        });
        Ok(listed?.is_some())
    }

    /// Checks ever larger positions, under the game's own setting and under others.
    fn far_out(&mut self) -> Result<(), Stop> {
        let layout = &self.conjecture.layout;
        let stage = self.lab.stage(FAR_STEPS);
        for turn in 0..400u32 {
            if self.is_broken || stage.is_over(&self.lab.budget) {
                break;
            }
            let dice = &mut self.lab.dice;
            let top = 2 + draw::scattered(16 << (turn / 10), dice);
            let length = 1 + draw::scattered(u64::from(8 + turn / 4), dice) as usize;
            let setting = if turn % 3 == 0 { layout.setting() } else { draw::setting(layout, top, dice) };
            let items = draw::items(layout, length, setting.clone(), dice, |dice| match dice.u8(..8) {
                0 => {
                    (Int::ONE << draw::scattered(top, dice).max(1).ilog2() as usize)
                        + Int::from(dice.i8(-1..=1))
                }
                1 => draw::scattered(top, dice).into(),
                2..=4 if let Some(Item::Number(parameter)) = dice.choice(&setting) => {
                    (parameter + Int::from(dice.u8(..2))) * Int::from(dice.u8(1..=3))
                        + Int::from(dice.i8(-2..=2))
                }
                _ => dice.u64(..=top).into(),
            });
            self.check(items, STEPS[0])?;
        }
        Ok(())
    }

    /// Checks `items`, and the position after a winning move. It is true if `items` were settled.
    fn check(&mut self, items: Vec<Item>, steps: u64) -> Result<bool, Stop> {
        if self.is_broken {
            return Ok(false);
        }
        let conjecture = self.conjecture;
        let verdict = self.lab.attempt(&items, steps, |study, layout, budget| {
            let Some(position) = lab::build(study, layout, &items, budget)? else { return Ok(None) };
            if let (Level::Position, Some(part)) = (layout.level, position.single()) {
                return Ok(Some(across_moves(study, conjecture, part, &items[layout.slots.len()..], budget)));
            }
            let claimed = conjecture.predict(&items, budget)?;
            let searched = lab::search(study, &position, conjecture.goal, Moves::None, budget)?;
            Ok(searched.map(
                |(result, _)| if claimed == result.into() { Verdict::Holds(None) } else { Verdict::Broken },
            ))
        })?;
        self.is_broken = verdict == Some(Verdict::Broken);
        let holds = matches!(verdict, Some(Verdict::Holds(_)));
        if holds {
            self.evidence.challenged.add(&items);
        } else if self.is_broken {
            self.lab.suspects.push(items);
        }
        Ok(holds)
    }
}

/// Examines `position`, and then the losing position that the law would move to, since those are rare.
fn across_moves(
    study: &mut Study,
    conjecture: &Conjecture,
    position: &Value,
    setting: &[Item],
    budget: &Budget,
) -> Verdict {
    let rules = study.rules.clone();
    // Where a move leaves the layout, a short search stands in for the law until one fails.
    let searcher = RefCell::new(Some(study));
    let law = |part: &Value, budget: &Budget| {
        if let Some(items) = conjecture.layout.read(rules.arguments(part), setting) {
            budget.spend(4 + items.iter().map(length).sum::<usize>() as u64)?;
            return conjecture.predict(&items, budget).map(Some);
        }
        let Some(study) = searcher.take() else { return Ok(None) };
        let short = budget.with_steps(STEPS[2]);
        let searched =
            lab::search(study, &Sum::of(part.clone()), conjecture.goal, Moves::None, &short).ok().flatten();
        searcher.replace(searched.is_some().then_some(study));
        budget.spend(short.steps() - budget.steps())?;
        Ok(searched.map(|(result, _)| result.into()))
    };
    match examine(&rules, conjecture.goal, &law, position, budget) {
        Verdict::Holds(Some(reply))
            if examine(&rules, conjecture.goal, &law, &reply, budget) == Verdict::Broken =>
        {
            Verdict::Broken
        }
        // Rules often fail on positions that nobody would ask about.
        Verdict::Broken
            if matches!(for_each_move(&rules, position, None, budget, |_| Ok(())), Err(Stop::Error(_))) =>
        {
            Verdict::Unclear
        }
        verdict => verdict,
    }
}
