//! One position under judgement: what each method found, and the answer that those findings add up to.

use grundy_core::int::ops::{BitTest, UnsignedAbs};
use grundy_core::{Certainty, Nat, Outcome, Player, Stop, Sum, Winner};
use grundy_rules::Value;
use grundy_search::Moves;
use hashbrown::HashSet;

use crate::example::Example;
use crate::study::Study;
use crate::{Answer, Known, Question, Reply, Step, Topic, Valuation};

/// A single number of more than half this many bits, or a position of more, is plainly large.
const SEARCHABLE_BITS: usize = 54;

pub(crate) struct Case<'a> {
    pub typed: &'a Sum<Vec<Value>>,
    pub question: Question,
    /// What `start` made of the typed arguments. A board may be too large ever to be built.
    pub position: Option<Sum<Value>>,
    /// Whether a theory has said that search cannot finish.
    pub is_beyond_search: bool,
    pub cannot_lose: bool,
    /// Whether play is known to go round a cycle, so that there is no Grundy value to look for.
    pub has_cycle: bool,
    pub value: Option<Valuation>,
    /// Whether a partizan value was asked for, and is still to get its full turn.
    pub awaits_value: bool,
    /// How many of the study's laws have had their say.
    pub laws_tried: usize,
    /// Steps that are shown whichever finding is used.
    pub steps: Vec<Step>,
    pub warnings: Vec<String>,
    /// The last limit that stopped a search.
    pub stopped: Option<Stop>,
    findings: Vec<Finding>,
}

/// What one method found out.
pub(crate) struct Finding {
    pub winner: Winner,
    pub certainty: Certainty,
    pub grundy: Option<Nat>,
    pub moves: Vec<GoodMove>,
    /// Whether `moves` is all that the question asks for, even if it is empty.
    pub has_moves: bool,
    pub distance: Option<u32>,
    /// Shown only if the answer rests on this finding.
    pub steps: Vec<Step>,
}

/// A move that wins, or holds a draw.
pub(crate) struct GoodMove {
    pub player: Option<Player>,
    pub outcome: Outcome,
    /// The whole position after it.
    pub position: Sum<Value>,
}

impl Finding {
    /// The result of an impartial game, with no move named.
    pub fn new(outcome: Outcome, certainty: Certainty) -> Finding {
        Finding {
            winner: Winner::of(outcome, None),
            certainty,
            grundy: None,
            moves: Vec::new(),
            has_moves: outcome == Outcome::Loss,
            distance: None,
            steps: Vec::new(),
        }
    }

    /// A loss in a game that ends, which under Sprague–Grundy theory has the value 0.
    pub fn loss(study: &Study, certainty: Certainty) -> Finding {
        Finding {
            grundy: study.is_normal_impartial().then_some(Nat::ZERO),
            ..Finding::new(Outcome::Loss, certainty)
        }
    }

    /// A win, with the position after one winning move.
    pub fn win_by(position: Sum<Value>, certainty: Certainty) -> Finding {
        Finding {
            moves: vec![GoodMove::winning(position)],
            has_moves: true,
            ..Finding::new(Outcome::Win, certainty)
        }
    }

    fn is_certain(&self) -> bool {
        self.certainty > Certainty::Conjectured
    }

    fn contradicts(&self, other: &Finding) -> bool {
        self.winner != other.winner || matches!((&self.grundy, &other.grundy), (Some(a), Some(b)) if a != b)
    }
}

impl GoodMove {
    /// A winning move in an impartial game.
    pub fn winning(position: Sum<Value>) -> GoodMove {
        GoodMove { player: None, outcome: Outcome::Win, position }
    }
}

impl<'a> Case<'a> {
    pub fn new(typed: &'a Sum<Vec<Value>>, question: Question) -> Case<'a> {
        Case {
            typed,
            question,
            position: None,
            is_beyond_search: false,
            cannot_lose: false,
            has_cycle: false,
            value: None,
            awaits_value: false,
            laws_tried: 0,
            steps: Vec::new(),
            warnings: Vec::new(),
            stopped: None,
            findings: Vec::new(),
        }
    }

    /// What was typed, if it is what theories take typed arguments to be.
    pub fn typed_arguments(&self, study: &Study) -> Option<&'a Sum<Vec<Value>>> {
        (study.uses_start() == study.rules.has_start()).then_some(self.typed)
    }

    /// Each typed part, with the position that it became. There are several of those only if `start` gave a sum.
    pub fn examples(&self) -> impl Iterator<Item = Example> {
        let (typed, built) = (self.typed.parts(), self.position.as_ref().map_or(&[][..], Sum::parts));
        (0..typed.len().max(built.len())).filter_map(move |index| {
            let typed = typed.get(index).or(typed.last())?.0.clone();
            Some(Example {
                typed,
                position: built.get(index).map(|(part, _)| part.clone()),
                needs_value: built.len() > 1,
            })
        })
    }

    /// Keeps a finding. Two certain findings that disagree are a fault in this program, and neither is used.
    pub fn record(&mut self, finding: Finding) -> Result<(), Stop> {
        if finding.is_certain() && self.certain().any(|earlier| earlier.contradicts(&finding)) {
            return Err(Stop::error("two exact methods disagree on this position, which is a bug in grundy"));
        }
        self.findings.push(finding);
        Ok(())
    }

    /// Whether the position is so large that search can finish only if few positions are reachable.
    pub fn is_plainly_large(&self) -> bool {
        let Some(position) = &self.position else { return true };
        self.is_beyond_search || position.parts().iter().any(|(part, _)| magnitude(part) > SEARCHABLE_BITS)
    }

    /// Whether one argument alone makes the position plainly large. The size of a list or a set says much
    /// less about how many positions can be reached.
    pub fn has_huge_number(&self) -> bool {
        self.typed.parts().iter().any(|(arguments, _)| is_huge(arguments))
    }

    /// Whether a search for values finished, and so met every position and no cycle.
    pub fn was_searched_through(&self) -> bool {
        self.value.is_some()
            || self.findings.iter().any(|finding| {
                finding.grundy.is_some() && finding.steps.iter().any(|step| step.topic == Topic::Search)
            })
    }

    /// How surely the winner is known.
    pub fn certainty(&self) -> Option<Certainty> {
        self.best(|_| true).map(|finding| finding.certainty)
    }

    /// Whether the winner is proved or computed.
    pub fn is_certain(&self) -> bool {
        self.certain().next().is_some()
    }

    /// Whether a Grundy value is wanted, may exist, and is not yet certain.
    pub fn lacks_grundy(&self, study: &Study) -> bool {
        self.question.grundy
            && study.is_normal_impartial()
            && self.certain().all(|finding| finding.grundy.is_none())
    }

    /// The part of the question that no finding at least as sure as `certainty` answers, if there is any.
    pub fn open_question(&self, study: &Study, certainty: Certainty) -> Option<Question> {
        let sure = || self.findings.iter().filter(|finding| finding.certainty >= certainty);
        let grundy = self.question.grundy
            && study.is_normal_impartial()
            && sure().all(|finding| finding.grundy.is_none());
        let moves = if sure().any(|finding| finding.has_moves) { Moves::None } else { self.question.moves };
        (sure().next().is_none() || grundy || moves != Moves::None).then_some(Question { grundy, moves })
    }

    /// Whether nothing that was asked is still in doubt, or worth waiting for.
    pub fn is_settled(&self, study: &Study) -> bool {
        let has_moves = self.question.moves == Moves::None || self.certain().any(|finding| finding.has_moves);
        // A distance means that there are cycles, and so no Grundy value to look for.
        let is_loopy = self.has_cycle
            || self.certain().any(|finding| finding.distance.is_some() || finding.winner == Winner::Draw);
        self.is_certain()
            && !self.awaits_value
            && (self.is_beyond_search || has_moves && (is_loopy || !self.lacks_grundy(study)))
    }

    pub fn into_answer(self, study: &Study) -> Answer {
        let for_winner = self.best(|_| true);
        let for_grundy = self.best(|finding| finding.grundy.is_some());
        // A move is shown under the winner's certainty, so a certain winner takes no conjectured move.
        let is_sure_enough = |finding: &Finding| finding.is_certain() || !self.is_certain();
        let for_moves = self
            .best(|finding| finding.has_moves && is_sure_enough(finding))
            .or_else(|| self.best(|finding| !finding.moves.is_empty() && is_sure_enough(finding)));

        let mut steps = self.steps.clone();
        // A search that did not finish is worth telling of only if nothing else did.
        steps.retain(|step| step.topic != Topic::Search || for_winner.is_none());
        for step in
            [for_winner, for_grundy, for_moves].into_iter().flatten().flat_map(|finding| &finding.steps)
        {
            if !steps.contains(step) {
                steps.push(step.clone());
            }
        }
        steps.sort_by_key(|step| step.topic.place());

        let mut listed = HashSet::new();
        let moves = for_moves.iter().flat_map(|finding| &finding.moves);
        let moves = moves
            .filter(|good| self.question.moves != Moves::All || listed.insert((good.player, &good.position)));
        let reply = |good: &GoodMove| Reply {
            player: good.player,
            outcome: good.outcome,
            position: study.rules.write(&good.position),
        };
        Answer {
            position: study.rules.write_typed(self.typed, study.uses_start()),
            winner: for_winner.map(|finding| Known { value: finding.winner, certainty: finding.certainty }),
            grundy: for_grundy.and_then(|finding| {
                Some(Known { value: finding.grundy.clone()?, certainty: finding.certainty })
            }),
            value: self.value.clone(),
            moves: moves.map(reply).collect(),
            has_all_moves: self.question.moves == Moves::All
                && for_moves.is_some_and(|finding| finding.has_moves),
            distance: self.findings.iter().find_map(|finding| finding.distance),
            cannot_lose: self.cannot_lose && for_winner.is_none(),
            steps,
            warnings: self.warnings.clone(),
            stopped: self.stopped.clone().filter(|_| for_winner.is_none()),
        }
    }

    fn certain(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_certain())
    }

    /// The first of the surest findings that pass `test`. A conjecture that any finding contradicts is out.
    fn best(&self, test: impl Fn(&Finding) -> bool) -> Option<&Finding> {
        let stands = |finding: &&Finding| {
            let is_ruled_out = self.cannot_lose && finding.winner == Winner::Second;
            finding.is_certain()
                || !is_ruled_out && self.findings.iter().all(|other| !other.contradicts(finding))
        };
        self.findings
            .iter()
            .rev()
            .filter(stands)
            .filter(|finding| test(finding))
            .max_by_key(|finding| finding.certainty)
    }
}

pub(crate) fn is_huge(arguments: &[Value]) -> bool {
    arguments.iter().any(|argument| argument.as_int().is_some() && magnitude(argument) > SEARCHABLE_BITS)
}

/// Roughly the bits in a position, with the largest number counted twice: a chain of positions must be
/// walked in full, while the corners of a box are often out of reach.
fn magnitude(position: &Value) -> usize {
    let bits = |value: &Value| match value {
        // Rules seldom reach more than a tiny share of all the words of one length.
        Value::Str(text) => text.len() / 8,
        Value::Tuple(items) => items.iter().map(magnitude).sum::<usize>() / 2,
        Value::FrozenSet(members) => members.len(),
        other => other.as_int().map_or(0, |number| number.unsigned_abs().bit_len()),
    };
    match position {
        Value::Tuple(items) => {
            items.iter().map(bits).sum::<usize>()
                + items.iter().filter(|item| item.as_int().is_some()).map(bits).max().unwrap_or(0)
        }
        Value::Int(_) | Value::Big(_) => 2 * bits(position),
        other => bits(other),
    }
}
