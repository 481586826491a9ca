//! The ways in which a proof fails.

use std::fmt;

use grundy_core::{Limit, Span, Stop};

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
