//! The front door: one game, and the questions that can be asked of it.

use grundy_classics::Builtin;
use grundy_core::{Budget, Diagnostic, Game, Player, Stop, Sum, text};
use grundy_rules::{Rules, Value};
use grundy_search::Moves;

use crate::case::Case;
use crate::methods::{self, kind};
use crate::study::Study;
use crate::{Answer, Axis, Check, Count, Judgement, Subject, Table, claims, judgement, table};

/// Answers questions about one game, sharing work between them.
pub struct Judge {
    pub(crate) study: Study,
}

/// How a game is to be read and judged.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// Take positions as `moves` sees them, without running `start`.
    pub no_start: bool,
    /// Who starts a partizan game. Without it, answers are outcome classes.
    pub first: Option<Player>,
    /// Give no conjectures.
    pub certain: bool,
    /// Use nothing from the catalogue of classics.
    pub no_classics: bool,
    /// Use the definition alone: no theorem, pattern or special kernel.
    pub search_only: bool,
    /// Compute every entry of a table, even after its period is proved.
    pub no_period: bool,
}

/// What is wanted besides the winner.
#[derive(Clone, Copy, Debug)]
pub struct Question {
    /// Whether to work for the Grundy value when the winner comes more cheaply.
    pub grundy: bool,
    /// How many winning moves to find.
    pub moves: Moves,
}

impl Judge {
    /// A judge for `rules`. `builtin` names the entry of the catalogue that they were loaded from, if any.
    pub fn new(
        rules: Rules,
        builtin: Option<Builtin>,
        settings: Settings,
        budget: &Budget,
    ) -> Result<Judge, Stop> {
        if settings.first.is_some() && !rules.is_partizan() {
            let error = Diagnostic::new("this game has no Left and Right, so neither can be told to start");
            return Err(error.help("leave out `--first`, or define `left_moves` and `right_moves`").into());
        }
        Ok(Judge { study: Study::new(rules, builtin, settings, budget)? })
    }

    /// The game.
    pub fn rules(&self) -> &Rules {
        &self.study.rules
    }

    /// The entry of the catalogue that the game is, if the catalogue is in use.
    pub fn builtin(&self) -> Option<&Builtin> {
        self.study.builtin.as_ref()
    }

    /// The settings that this judge was given.
    pub fn settings(&self) -> Settings {
        self.study.settings
    }

    /// Judges the position whose parts were typed as `typed`.
    ///
    /// Reaching a limit is not an error: the answer then has no winner, and says what was learned.
    pub fn solve(
        &mut self,
        typed: &Sum<Vec<Value>>,
        question: Question,
        budget: &Budget,
    ) -> Result<Answer, Stop> {
        let study = &mut self.study;
        let mut case = Case::new(typed, question);
        methods::run(study, &mut case, budget).map_err(|stop| note_mistyped_number(stop, study, typed))?;
        // The kind is worth telling even when the time has run out, and finding it is bounded by steps.
        let part = case.position.as_ref().and_then(|position| position.parts().first()).map(|(part, _)| part);
        let kind = kind::classify(study, part, case.was_searched_through(), &Budget::unlimited());
        case.steps.extend(kind.in_brief());
        case.warnings = kind.warnings;
        Ok(case.into_answer(study))
    }

    /// Whether the rules refuse the position typed as `typed`, as far as `budget` can tell.
    pub fn refuses(&self, typed: &Sum<Vec<Value>>, budget: &Budget) -> bool {
        matches!(self.study.build(typed, budget), Err(Stop::Error(_)))
    }

    /// Judges the whole game. `example`, one typed part, shows what its positions look like.
    pub fn judge(&mut self, example: Option<Vec<Value>>, budget: &Budget) -> Result<Judgement, Stop> {
        judgement::judge(&mut self.study, example, budget)
    }

    /// Proves or refutes `claim`, a Python expression over the typed arguments.
    pub fn check(&mut self, subject: Subject, claim: &str, budget: &Budget) -> Result<Check, Stop> {
        claims::check(&mut self.study, subject, claim, budget)
    }

    /// How many positions of a box are losing.
    pub fn count(&mut self, axes: &[Axis], budget: &Budget) -> Result<Count, Stop> {
        claims::count(&mut self.study, axes, budget)
    }

    /// The exact results over a box of positions, with one axis for each typed argument.
    pub fn table(&mut self, axes: Vec<Axis>, budget: &Budget) -> Result<Table, Stop> {
        table::tabulate(&mut self.study, axes, budget)
    }

    /// Takes the first entries of a one-heap table, as [`Table::entries`] gave them for the same rules, so that
    /// later tables go on from there. It is an error if the game has no such table.
    pub fn resume(&mut self, entries: &[u32], holds_grundy: bool, budget: &Budget) -> Result<(), Stop> {
        table::resume(&mut self.study, entries, holds_grundy, budget)
    }
}

/// A word that is no number is text, so a mistyped number shows up as an error in the rules.
fn note_mistyped_number(stop: Stop, study: &Study, typed: &Sum<Vec<Value>>) -> Stop {
    let mut words = typed.parts().iter().flat_map(|(arguments, _)| arguments).filter_map(Value::as_str);
    let word =
        words.find(|word| word.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit()));
    match (stop, word) {
        (Stop::Error(error), Some(word)) if !study.rules.signature(study.uses_start()).takes_text() => {
            error.note(format!("`{}` was read as text, not as an integer", text::excerpt(word))).into()
        }
        (stop, _) => stop,
    }
}
