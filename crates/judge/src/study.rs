//! One game, and all that has been learned about it.

use std::fmt::Debug;
use std::rc::Rc;

use grundy_classics::Builtin;
use grundy_core::{Budget, Claim, Diagnostic, Game, Source, Stop, Sum, Theory, text};
use grundy_flat::Unsupported;
use grundy_logic::Relation;
use grundy_rules::{Program, Rules, Value};
use hashbrown::HashMap;

use crate::algebra::{misere, partizan};
use crate::exact::Exact;
use crate::example::Shape;
use crate::independence::Piles;
use crate::kernels::Tuned;
use crate::methods::unless_limited;
use crate::nature::Nature;
use crate::pattern::integers::IntegerLaw;
use crate::{Settings, Step, Topic, survey};

/// What the methods share from one position to the next.
pub(crate) struct Study {
    pub rules: Rules,
    /// The entry of the catalogue that the rules came from, unless the catalogue is not to be used.
    pub builtin: Option<Builtin>,
    pub has_catalogued_theory: bool,
    pub settings: Settings,
    /// Whether this is the game of one pile of a larger game, and so is not to be split again.
    pub is_one_pile: bool,
    pub exact: Exact,
    pub partizan: partizan::Values,
    pub misere: misere::Heaps,
    /// A position that an argument found to have a move to itself.
    pub pass: Option<Value>,
    /// The laws found so far, in the order in which they were found.
    pub laws: Vec<Law>,
    /// Those of the laws that were guessed from tables of integers, with their formulas and proofs.
    pub integer_laws: Vec<Rc<IntegerLaw>>,
    /// The tuned solvers that apply, in the order in which they were found.
    pub kernels: Vec<Tuned>,
    pub relations: HashMap<Shape, Result<Rc<Relation>, Unsupported>>,
    pub natures: HashMap<Shape, Rc<Nature>>,
    pub recognitions: HashMap<Shape, Option<Step>>,
    pub splits: HashMap<Shape, Option<Rc<Piles>>>,
    /// The answers to yes-or-no questions about the whole game, by their keys' debug text.
    verdicts: HashMap<String, bool>,
}

/// A theory of the game, and the step that found it.
#[derive(Clone)]
pub(crate) struct Law {
    pub topic: Topic,
    pub theory: Rc<dyn Theory<Value>>,
}

impl Study {
    pub fn new(
        rules: Rules,
        builtin: Option<Builtin>,
        settings: Settings,
        budget: &Budget,
    ) -> Result<Study, Stop> {
        let builtin = builtin.filter(|_| !settings.no_classics && !settings.search_only);
        let theory = builtin.as_ref().map_or(Ok(None), |builtin| builtin.theory(&rules, budget))?;
        Ok(Study {
            exact: Exact::new(rules.clone()),
            partizan: partizan::Values::default(),
            misere: misere::Heaps::default(),
            rules,
            builtin,
            has_catalogued_theory: theory.is_some(),
            settings,
            is_one_pile: false,
            pass: None,
            kernels: theory.as_deref().and_then(Tuned::of).into_iter().collect(),
            laws: theory
                .map(|theory| Law { topic: Topic::Classic, theory: theory.into() })
                .into_iter()
                .collect(),
            integer_laws: Vec::new(),
            relations: HashMap::new(),
            natures: HashMap::new(),
            recognitions: HashMap::new(),
            splits: HashMap::new(),
            verdicts: HashMap::new(),
        })
    }

    pub fn learn(&mut self, topic: Topic, theory: Rc<dyn Theory<Value>>) {
        self.kernels.extend(Tuned::of(&*theory));
        self.laws.push(Law { topic, theory });
    }

    /// Whether `decide` says yes. It is asked again under the same `key` only if it could not tell.
    pub fn remember(&mut self, key: impl Debug, decide: impl FnOnce(&mut Study) -> Option<bool>) -> bool {
        let key = format!("{key:?}");
        let verdict = self.verdicts.get(&key).copied().or_else(|| decide(self));
        self.verdicts.extend(verdict.map(|verdict| (key, verdict)));
        verdict == Some(true)
    }

    /// True the first time that it is given this `key`, and never again.
    pub fn is_first_try(&mut self, key: impl Debug) -> bool {
        self.verdicts.insert(format!("{key:?}"), false).is_none()
    }

    /// The quantity that the catalogue says every move lowers, if its theorem covers the game as it is played.
    pub fn catalogued_measure(&self) -> Option<String> {
        let builtin =
            self.builtin.as_ref().filter(|builtin| self.has_catalogued_theory || builtin.ruleset().is_some());
        builtin?.measure().map(str::to_owned)
    }

    /// What `law` says. A recognised classic speaks of the arguments of `moves`, which under a `start` are not
    /// those that the user types.
    pub fn claim(&self, law: &Law) -> Claim {
        let claim = law.theory.claim();
        if !self.is_about_moves(law) {
            return claim;
        }
        let statement = format!(
            "for a part ({}) as `moves` sees it, after `start`, {}",
            self.rules.signature(false),
            claim.statement
        );
        Claim { statement, period: None, outcome_period: None, ..claim }
    }

    /// Whether `law` is stated in other arguments than the typed ones.
    pub fn is_about_moves(&self, law: &Law) -> bool {
        law.topic == Topic::Classic && self.builtin.is_none() && self.uses_start()
    }

    /// A position, short enough for a sentence.
    pub fn quote(&self, position: &Value) -> String {
        text::excerpt(&self.rules.write_position(position))
    }

    /// Whether `outcome` has ended the game.
    pub fn has_ended(&self, position: &Sum<Value>, budget: &Budget) -> Result<bool, Stop> {
        position
            .parts()
            .iter()
            .try_fold(false, |ended, (part, _)| Ok(ended || self.rules.outcome(part, budget)?.is_some()))
    }

    /// Whether moves from positions like `part` can leave several parts.
    pub fn splits_parts(&mut self, part: &Value, budget: &Budget) -> Result<bool, Stop> {
        if let Ok(relation) = self.relation(part, budget) {
            return Ok(relation.splits());
        }
        let options =
            unless_limited(survey::options(&self.rules, part, None, &budget.with_steps(1_000_000)))?;
        Ok(options.iter().flatten().any(|option| option.single().is_none()))
    }

    /// Whether typed arguments go through `start`.
    pub fn uses_start(&self) -> bool {
        self.rules.has_start() && !self.settings.no_start
    }

    /// See [`is_normal_impartial`].
    pub fn is_normal_impartial(&self) -> bool {
        is_normal_impartial(&self.rules)
    }

    /// The position that `typed` stands for. It is an error if that is illegal.
    pub fn build(&self, typed: &Sum<Vec<Value>>, budget: &Budget) -> Result<Sum<Value>, Stop> {
        let mut position = Sum::new();
        for (arguments, copies) in typed.parts() {
            for (part, times) in self.build_part(arguments, budget)?? {
                position.push_copies(part, times * copies);
            }
        }
        Ok(position)
    }

    /// The position that one part's typed `arguments` stand for, or why it is illegal.
    pub fn build_part(
        &self,
        arguments: &[Value],
        budget: &Budget,
    ) -> Result<Result<Sum<Value>, Diagnostic>, Stop> {
        if self.uses_start()
            && let Some(objection) = self.rules.check_legal(arguments, true, budget)?
        {
            return Ok(Err(objection));
        }
        let position = self.rules.begin(arguments, self.uses_start(), budget)?;
        for (part, _) in position.parts() {
            // `outcome` is asked first, so the asserts in `moves` never see a position that it ends.
            if self.rules.outcome(part, budget)?.is_none()
                && let Some(objection) = self.rules.check_legal(self.rules.arguments(part), false, budget)?
            {
                return Ok(Err(objection));
            }
        }
        Ok(Ok(position))
    }
}

/// Whether Sprague–Grundy theory applies, provided that play always ends.
pub(crate) fn is_normal_impartial(rules: &Rules) -> bool {
    !rules.is_partizan() && !rules.is_misere() && !rules.has_outcome()
}

/// The rules with `text` appended on a new line, under the same settings. Spans in the old text still hold.
pub(crate) fn extend(rules: &Rules, text: &str, budget: &Budget) -> Result<Rules, Stop> {
    let source = rules.program().source();
    let program = Program::compile(Source::new(&source.name, format!("{}\n{text}", source.text)))?;
    Rules::load(&program, rules.setup(), budget)
}
