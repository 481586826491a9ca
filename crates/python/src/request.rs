//! A game with its options, as Python sends it.

use std::sync::Arc;

use clap::Parser;
use grundy_cli::embed::{self, GameArgs, Limits};
use grundy_core::{Budget, Diagnostic, Source, Span, Stop};
use grundy_judge::{Judge, Step};
use pyo3::prelude::*;

use crate::callback::Callback;
use crate::errors::{self, exception, stop_of};
use crate::worker;

/// `grundy._request.Request`.
#[derive(FromPyObject)]
pub struct Request {
    name: String,
    /// The rules file. A built-in has none.
    text: Option<String>,
    /// If the text was written from functions, the file and line that each of its lines came from.
    origins: Option<Vec<Option<(String, usize)>>>,
    callbacks: Vec<Callback>,
    flags: Vec<String>,
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Flags {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    limits: Limits,
}

/// What a command works with.
pub struct Job<'a> {
    pub judge: Judge,
    /// The game's name, with whatever makes it a variant.
    pub title: String,
    pub is_builtin: bool,
    pub budget: &'a Budget,
    origins: &'a Origins,
}

impl Request {
    /// Loads the game on a worker, and runs `work` there.
    pub fn run<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&mut Job<'_>) -> Result<T, Stop> + Send + 'static,
    ) -> PyResult<T> {
        let Request { name, text, origins, callbacks, flags } = self;
        let Flags { game, limits } = Flags::read(py, &flags, &name)?;
        let origins = Arc::new(Origins { name, lines: origins });
        let shared = Arc::clone(&origins);
        let load_and_work = move |gate: &_, budget: &Budget| {
            let (source, builtin) = match text {
                Some(text) => (Source::new(&shared.name, text), None),
                None => embed::find_game(shared.name.as_ref()).map_err(stop_of)?,
            };
            let hosts =
                callbacks.into_iter().map(|each| (each.parameter.clone(), each.into_value(gate, budget)));
            let is_builtin = builtin.is_some();
            let judge = game.judge(source, builtin, hosts.collect(), budget).map_err(stop_of)?;
            work(&mut Job { judge, title: game.title(), is_builtin, budget, origins: &shared })
        };
        worker::run(py, |monitor| limits.budget(monitor), load_and_work, |stop| origins.exception(py, stop))
    }
}

/// Fails if the command would refuse `flags`, whatever the game.
#[pyfunction]
pub fn check_flags(py: Python<'_>, flags: Vec<String>) -> PyResult<()> {
    Flags::read(py, &flags, "game").map(drop)
}

/// Runs `work` on a worker, within the limits that `flags` set.
pub fn run_without_game<T: Send + 'static>(
    py: Python<'_>,
    flags: &[String],
    work: impl FnOnce(&Budget) -> Result<T, Stop> + Send + 'static,
) -> PyResult<T> {
    let limits = Flags::read(py, flags, "game")?.limits;
    worker::run(
        py,
        |monitor| limits.budget(monitor),
        move |_, budget| work(budget),
        |stop| exception(py, stop),
    )
}

impl Flags {
    fn read(py: Python<'_>, flags: &[String], game: &str) -> PyResult<Flags> {
        parse(py, flags.iter().map(String::as_str).chain(["--", game]))
    }
}

/// Reads options as the command does.
pub fn parse<'a, P: Parser>(py: Python<'_>, words: impl IntoIterator<Item = &'a str>) -> PyResult<P> {
    P::try_parse_from(words).map_err(|error| {
        let text = errors::plain(&error.to_string());
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        exception(py, &Stop::error(cause.replace("\n ", "")))
    })
}

impl Job<'_> {
    /// Makes each "(line N)" in `steps` name the user's own line.
    pub fn renumber(&self, steps: &mut [Step]) {
        const MARK: &str = " (line ";
        for step in steps.iter_mut().filter(|_| self.origins.lines.is_some()) {
            let mut pieces = step.text.split(MARK);
            let first = pieces.next().unwrap_or_default().to_owned();
            step.text = pieces.fold(first, |text, piece| {
                let numbered =
                    piece.split_once(')').and_then(|(line, rest)| Some((line.parse().ok()?, rest)));
                match numbered.map(|(line, rest)| (self.origins.of(line), rest)) {
                    Some((Some((_, line)), rest)) => format!("{text}{MARK}{line}){rest}"),
                    Some((None, rest)) => text + rest,
                    None => text + MARK + piece,
                }
            });
        }
    }

    /// `stop`, pointing at the user's own line.
    pub fn relocate(&self, stop: &Stop) -> Stop {
        self.origins.relocate(stop)
    }
}

struct Origins {
    name: String,
    lines: Option<Vec<Option<(String, usize)>>>,
}

impl Origins {
    fn of(&self, line: usize) -> Option<&(String, usize)> {
        self.lines.as_ref()?.get(line.checked_sub(1)?)?.as_ref()
    }

    /// Its `_is_in_rules` says whether an error is in text that was written from functions.
    fn exception(&self, py: Python<'_>, stop: &Stop) -> PyErr {
        let is_in_rules = matches!(stop, Stop::Error(diagnostic) if self.place(diagnostic).is_some());
        let error = exception(py, &self.relocate(stop));
        error.value(py).setattr("_is_in_rules", is_in_rules).err().unwrap_or(error)
    }

    fn place<'a>(&self, diagnostic: &'a Diagnostic) -> Option<&'a (Arc<Source>, Span)> {
        diagnostic.place.as_ref().filter(|(source, _)| self.lines.is_some() && source.name == self.name)
    }

    fn relocate(&self, stop: &Stop) -> Stop {
        let mut stop = stop.clone();
        if let Stop::Error(diagnostic) | Stop::Limit(_, Some(diagnostic)) = &mut stop
            && let Some((source, span)) = self.place(diagnostic)
        {
            diagnostic.place = self.original(source, *span);
        }
        stop
    }

    /// The line on which `span` starts, under its original name and number.
    fn original(&self, source: &Source, span: Span) -> Option<(Arc<Source>, Span)> {
        let (name, first_line) = self.of(source.line_of(span.start as usize))?.clone();
        let start = source.text.get(..span.start as usize)?.rfind('\n').map_or(0, |newline| newline + 1);
        let text = source.text[start..].lines().next()?.to_owned();
        let [start, end] = [span.start, span.end].map(|at| (at - start as u32).min(text.len() as u32));
        Some((Arc::new(Source { name, text, first_line }), Span { start, end }))
    }
}
