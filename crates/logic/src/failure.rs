//! The ways in which a proof fails.

use std::fmt;

use grundy_core::{Int, Limit, Span, Stop};

/// Why there is no proof.
#[derive(Clone, Debug)]
pub enum Failure {
    /// The statement is false.
    Refuted(Counterexample),
    /// The statement may be true or false.
    GaveUp(GaveUp),
}

/// A position at which a statement fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    pub position: Vec<Int>,
    pub flaw: Flaw,
    /// The part of the rules that is involved, if one is.
    pub span: Option<Span>,
    /// Whether the statement was shown to fail at no lesser position.
    pub is_least: bool,
}

/// What goes wrong at a [`Counterexample`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    Raises,
    LeavesDomain,
    MovesToItself,
    /// There is a move to this position, and a move back.
    Cycle(Vec<Int>),
    WrongEnding,
    HasWinningMove,
    NoWinningMove,
    NoValue,
    KeepsValue,
    MissesValue,
    ExtraMove,
    MissingMove,
    Differs,
}

/// Writes what follows "at this position, ".
impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Flaw::Raises => "the rules raise an error",
            Flaw::LeavesDomain => "play leaves the legal positions that have no negative argument",
            Flaw::MovesToItself => "a move changes nothing",
            Flaw::Cycle(_) => "a move can be undone",
            Flaw::WrongEnding => "the game ends otherwise than was claimed",
            Flaw::HasWinningMove => "the law says that the mover loses, and that a move wins",
            Flaw::NoWinningMove => "the law says that the mover wins, and that no move does",
            Flaw::NoValue => "the law gives no Grundy value",
            Flaw::KeepsValue => "the law gives the same value after a move",
            Flaw::MissesValue => "the law gives a value although no move leads to some smaller one",
            Flaw::ExtraMove => "there is a move too many",
            Flaw::MissingMove => "a move is missing",
            Flaw::Differs => "the two claims differ",
        })
    }
}

impl From<GaveUp> for Failure {
    fn from(gave_up: GaveUp) -> Failure {
        Failure::GaveUp(gave_up)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Refuted(Counterexample { position, flaw, .. }) => {
                write!(f, "at {}, {flaw}", position.iter().map(Int::to_string).collect::<Vec<_>>().join(" "))
            }
            Failure::GaveUp(gave_up) => gave_up.fmt(f),
        }
    }
}

impl std::error::Error for Failure {}

/// Why a question was left undecided.
#[derive(Clone, Debug)]
pub struct GaveUp {
    cause: Cause,
    span: Option<Span>,
}

#[derive(Clone, Debug)]
enum Cause {
    Unsupported(String),
    Stopped(Stop),
}

impl GaveUp {
    /// `reason` starts in lower case and ends without a full stop.
    pub fn because(reason: impl Into<String>) -> GaveUp {
        GaveUp { cause: Cause::Unsupported(reason.into()), span: None }
    }

    pub(crate) fn at(self, span: Option<Span>) -> GaveUp {
        GaveUp { span, ..self }
    }

    /// The part of the rules that is the cause, if one is.
    pub fn span(&self) -> Option<Span> {
        self.span
    }

    /// The limit or the error that ended the work, unless the question is beyond the method.
    pub fn stop(&self) -> Option<&Stop> {
        if let Cause::Stopped(stop) = &self.cause { Some(stop) } else { None }
    }

    /// Whether the budget has run out, so that trying another way is pointless.
    pub fn is_out_of_budget(&self) -> bool {
        matches!(self.stop(), Some(Stop::Limit(limit, _)) if !matches!(limit, Limit::Capacity(_)))
    }
}

impl From<Stop> for GaveUp {
    fn from(stop: Stop) -> GaveUp {
        GaveUp { cause: Cause::Stopped(stop), span: None }
    }
}

impl From<Limit> for GaveUp {
    fn from(limit: Limit) -> GaveUp {
        Stop::from(limit).into()
    }
}

impl fmt::Display for GaveUp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Unsupported(reason) => f.write_str(reason),
            Cause::Stopped(stop) => stop.fmt(f),
        }
    }
}

impl std::error::Error for GaveUp {}
