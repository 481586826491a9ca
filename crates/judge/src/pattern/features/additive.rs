//! Games like turning coins, where the value of a position is the xor of the values of its members alone.

use grundy_core::{Int, Mex, Stop, Sum, for_each_move};
use grundy_pattern::{FeatureLaw, Grammar, Item, Members, Rows, fit_term};
use grundy_rules::Value;

use super::conjecture::Conjecture;
use super::lab::{self, Lab};
use super::layout::{Kind, Level};
use crate::pattern::challenge::Goal;

/// How many members are tabulated, and the steps for that.
const TABLE: (usize, u64) = (200, 4_000_000);

/// The law `xor(f(x) for x in members)`, if there is a term for `f`.
pub(super) fn fit(lab: &mut Lab<'_>, example: &[Item]) -> Result<Option<Conjecture>, Stop> {
    let ([slot], [_], Level::Position) = (&lab.layout.slots[..], example, lab.layout.level) else {
        return Ok(None);
    };
    let readings: Vec<(Members, u8)> = match (&slot.kind, slot.least) {
        (Kind::Word { letters, .. }, _) if let [a, b] = letters[..] => [(a, b), (b, a)]
            .into_iter()
            .flat_map(|(head, tail)| {
                [false, true].map(|backwards| (Members::Places { head, tail, backwards }, 1))
            })
            .collect(),
        (_, Some(least)) if slot.holds_piles() => vec![(Members::Piles, least)],
        _ => Vec::new(),
    };
    for (members, least) in readings {
        let Some(rows) = (Table { members, least: least.into(), values: Vec::new() }).fill(lab)? else {
            continue;
        };
        let grammar = Grammar { constants: lab.small_constants(), ..Grammar::default() };
        if let Some(each) = fit_term(&rows, &grammar, &lab.budget)? {
            let law = FeatureLaw::xor_over(members, each, &lab.layout.names()[0]);
            return super::test(lab, law, Goal::Values, false, 1, example);
        }
    }
    Ok(None)
}

/// The value of each member alone, from `least` up, supposing that values do add.
struct Table {
    members: Members,
    least: usize,
    values: Vec<u32>,
}

impl Table {
    /// As much of the table as is cheap, unless the samples show that values do not add.
    fn fill(mut self, lab: &mut Lab<'_>) -> Result<Option<Rows>, Stop> {
        lab.gather(0, Goal::Values)?;
        let end = lab.budget.steps() + TABLE.1;
        while self.values.len() < TABLE.0 && self.extend(lab, end.saturating_sub(lab.budget.steps()))? {
            let is_wrong = |&(items, value): &(&[Item], i64)| {
                self.xor(&items[0]).is_some_and(|xor| i64::from(xor) != value)
            };
            if self.values.len().is_power_of_two() && lab.results(0..=0, Goal::Values).iter().any(is_wrong) {
                return Ok(None);
            }
        }
        let mut rows = Rows::new(1);
        (self.least as i64..).zip(self.values).for_each(|(member, value)| rows.push(&[member], value.into()));
        Ok(Some(rows))
    }

    fn xor(&self, item: &Item) -> Option<u32> {
        let value = |member: &Int| self.values.get(usize::try_from(member).ok()?.checked_sub(self.least)?);
        self.members.of(item).iter().try_fold(0, |xor, member| Some(xor ^ value(member)?))
    }

    /// Adds the next member, if `steps` are enough and its moves leave only smaller ones.
    fn extend(&mut self, lab: &mut Lab<'_>, steps: u64) -> Result<bool, Stop> {
        let alone = [self.members.alone(self.least + self.values.len())];
        let value = lab.attempt(&alone, steps, |study, layout, budget| {
            let Some(position) = lab::build(study, layout, &alone, budget)? else { return Ok(None) };
            let mut loose = layout.clone();
            (loose.slots[0].shortest, loose.slots[0].descends) = (0, None);
            let value_of = |part: &Value| self.xor(&loose.read(study.rules.arguments(part), &[])?[0]);
            let (mut mex, mut is_known) = (Mex::default(), true);
            for_each_move(&study.rules, &position.parts()[0].0, None, budget, |option| {
                let values = Sum::from(option).try_map(value_of);
                is_known = values.is_some();
                let values = values.ok_or(Stop::Enough)?;
                let unpaired = values.parts().iter().filter(|(_, copies)| copies % 2u8 == 1);
                mex.insert(unpaired.fold(0, |xor, (value, _)| xor ^ value));
                Ok(())
            })?;
            Ok(is_known.then(|| mex.least_missing()))
        })?;
        self.values.extend(value);
        Ok(value.is_some())
    }
}
