//! How running rules fail, and how they pay for their work.

use std::sync::Arc;

use grundy_core::text::excerpt;
use grundy_core::{Budget, Diagnostic, Limit, Source, Span, Stop};

use crate::limits::{LENGTH, MAX_LENGTH};

pub(crate) type Run<T> = Result<T, Fault>;

/// How the message of a failed legality assert starts.
pub(crate) const ILLEGAL: &str = "the position is not legal";

/// A [`Stop`] in one word, which keeps the interpreter's results small.
#[derive(Debug)]
pub struct Fault(Box<Stop>);

/// A [`Fault`] with a formatted message.
macro_rules! fault {
    ($($message:tt)*) => { $crate::fault::Fault::new(format_args!($($message)*)) };
}
pub(crate) use fault;

impl Fault {
    #[cold]
    pub(crate) fn new(message: std::fmt::Arguments<'_>) -> Fault {
        Stop::error(message.to_string()).into()
    }

    #[cold]
    pub(crate) fn help(self, help: impl Into<String>) -> Fault {
        self.edit(|diagnostic| diagnostic.help = Some(help.into()))
    }

    #[cold]
    pub(crate) fn note(self, note: impl Into<String>) -> Fault {
        self.edit(|diagnostic| diagnostic.notes.push(note.into()))
    }

    /// Says that the fault is in `text`, which the user typed.
    #[cold]
    pub(crate) fn while_reading(self, text: &str) -> Fault {
        let context = format!("while reading `{}`", excerpt(text).replace('\n', " "));
        match *self.0 {
            Stop::Limit(limit, None) => Stop::Limit(limit, Some(Box::new(Diagnostic::new(context)))).into(),
            _ => self.note(context),
        }
    }

    /// Points at `span`, unless the fault already has a place.
    #[cold]
    pub(crate) fn at(self, source: &Arc<Source>, span: Span) -> Fault {
        self.edit(|diagnostic| {
            diagnostic.place.get_or_insert_with(|| (Arc::clone(source), span));
        })
    }

    fn edit(mut self, change: impl FnOnce(&mut Diagnostic)) -> Fault {
        match &mut *self.0 {
            Stop::Error(diagnostic) => change(diagnostic),
            Stop::Limit(_, place) => {
                change(place.get_or_insert_with(|| Box::new(Diagnostic::new("the rules had got this far"))));
            }
            _ => {}
        }
        self
    }
}

impl From<Stop> for Fault {
    #[cold]
    fn from(stop: Stop) -> Fault {
        Fault(Box::new(stop))
    }
}

impl From<Limit> for Fault {
    #[cold]
    fn from(limit: Limit) -> Fault {
        Stop::from(limit).into()
    }
}

impl From<Diagnostic> for Fault {
    #[cold]
    fn from(diagnostic: Diagnostic) -> Fault {
        Stop::from(diagnostic).into()
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        *fault.0
    }
}

/// Pays for making `count` values of type `T`, before they are allocated.
#[inline]
pub(crate) fn allot<T>(count: usize, budget: &Budget) -> Run<()> {
    if count > 256 {
        if count > MAX_LENGTH {
            return Err(LENGTH.into());
        }
        budget.reserve(count * size_of::<T>())?;
    }
    Ok(budget.spend((count * size_of::<T>() / 64) as u64)?)
}

/// Makes room for `more` items, paying for any growth.
#[inline]
pub(crate) fn make_room<T>(items: &mut Vec<T>, more: usize, budget: &Budget) -> Run<()> {
    if items.capacity() - items.len() < more {
        allot::<T>(items.len().saturating_add(more).max(MAX_LENGTH.min(items.capacity() * 2)), budget)?;
        items.reserve(more);
    }
    Ok(())
}

#[inline]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T, budget: &Budget) -> Run<()> {
    make_room(items, 1, budget)?;
    items.push(item);
    Ok(())
}

pub(crate) fn push_str(text: &mut String, more: &str, budget: &Budget) -> Run<()> {
    if text.capacity() - text.len() < more.len() {
        allot::<u8>((text.len() + more.len()).max(MAX_LENGTH.min(text.capacity() * 2)), budget)?;
    }
    text.push_str(more);
    Ok(())
}
