//! The canonical forms of a partizan game's positions.

use grundy_core::{Budget, Game, Nat, Outcome, Player, Stop, Sum, Winner};
use grundy_partizan::{Form, Forms, Ruleset, Thermograph, Valuer};
use grundy_rules::Value;
use grundy_search::fold::{Algebra, Fold, Parts};

use super::forget_if_full;
use crate::methods::unless_faulty;
use crate::study::Study;

/// The most characters of a canonical form that are written out.
const LONGEST_FORM: usize = 100_000;

/// The value of a partizan position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Valuation {
    /// The canonical form, unless it is too long to write.
    pub form: Option<String>,
    /// Its thermograph, with the temperature and the mean.
    pub thermograph: Thermograph,
}

#[derive(Default)]
pub(crate) struct Canonical {
    forms: Forms,
    ruleset: Option<Ruleset>,
    valuer: Valuer,
}

pub(crate) type Values = Fold<Value, Canonical>;

impl Algebra<Value> for Canonical {
    type Value = Form;

    fn at_once(&mut self, part: &Value, budget: &Budget) -> Result<Option<Form>, Stop> {
        let Some((ruleset, text)) = self.ruleset.zip(part.as_str()) else { return Ok(None) };
        self.valuer.value(ruleset, text, &mut self.forms, budget)
    }

    fn combine(
        &mut self,
        _: &Value,
        options: [Vec<Parts<Form>>; 2],
        budget: &Budget,
    ) -> Result<Option<Form>, Stop> {
        let mut sums = |options: &[Parts<Form>]| -> Result<Vec<Form>, Stop> {
            options.iter().map(|option| add(&mut self.forms, option, budget)).collect()
        };
        let (left, right) = (sums(&options[0])?, sums(&options[1])?);
        self.forms.game(&left, &right, budget).map(Some)
    }
}

/// The sum of some forms, each with its number of copies.
pub(crate) fn add(forms: &mut Forms, terms: &[(Form, Nat)], budget: &Budget) -> Result<Form, Stop> {
    if terms.len() <= 4 && terms.iter().all(|(_, copies)| copies.is_one()) {
        return terms.iter().try_fold(Form::ZERO, |sum, &(form, _)| forms.add(sum, form, budget));
    }
    forms.total(terms.iter().map(|(form, copies)| (*form, copies)), budget)
}

/// Whether `player` wins by moving first, in a position of the outcome class `class`.
pub(crate) fn wins_first(class: Winner, player: Player) -> bool {
    class == Winner::First || class == Winner::of(Outcome::Win, Some(player))
}

/// Who wins a position of the outcome class `class`, if `first` starts.
pub(crate) fn winner(class: Winner, first: Option<Player>) -> Winner {
    first.map_or(class, |first| Winner::of(Outcome::win_if(wins_first(class, first)), Some(first)))
}

impl Study {
    /// Whether positions have partizan values, provided that every run of moves ends.
    pub fn has_partizan_values(&self) -> bool {
        self.rules.is_partizan() && !self.rules.is_misere() && !self.rules.has_outcome()
    }

    pub fn forms(&mut self) -> &mut Forms {
        &mut self.partizan.algebra.forms
    }

    /// The value of each part with its copies, unless one has none.
    pub fn partizan_values(
        &mut self,
        position: &Sum<Value>,
        budget: &Budget,
    ) -> Result<Option<Parts<Form>>, Stop> {
        self.partizan.algebra.ruleset = self.builtin.as_ref().and_then(|builtin| builtin.ruleset());
        let values = position.parts().iter().map(|(part, copies)| {
            Ok(self.partizan.value(&self.rules, part, budget)?.map(|form| (form, copies.clone())))
        });
        unless_faulty(values.collect())
    }

    /// The value of a position of a partizan built-in, which comes sooner than search finds its winner.
    pub fn catalogued_form(&mut self, position: &Sum<Value>, budget: &Budget) -> Result<Option<Form>, Stop> {
        if !self.has_partizan_values()
            || self.builtin.as_ref().is_none_or(|builtin| builtin.ruleset().is_none())
        {
            return Ok(None);
        }
        self.partizan_values(position, budget)?.map(|parts| add(self.forms(), &parts, budget)).transpose()
    }

    /// Runs `work`, and drops every value if the memory ran out.
    pub fn with_partizan_values<T>(
        &mut self,
        work: impl FnOnce(&mut Study) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let result = work(self);
        forget_if_full(&mut self.partizan, result)
    }

    pub fn valued_positions(&self) -> usize {
        self.partizan.positions().max(self.partizan.algebra.valuer.positions())
    }

    pub fn valuation(&mut self, form: Form, budget: &Budget) -> Result<Valuation, Stop> {
        let thermograph = self.forms().thermograph(form, budget)?;
        Ok(Valuation { form: self.forms().write(form, LONGEST_FORM), thermograph })
    }

    /// A form, short enough for a sentence.
    pub fn quote_form(&mut self, form: Form) -> String {
        self.forms().write(form, 60).unwrap_or_else(|| "a long form".to_owned())
    }
}
