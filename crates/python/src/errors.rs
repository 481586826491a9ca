//! The exceptions, which carry the command's messages.

use grundy_cli::embed::{self, Failure, Status};
use grundy_core::Stop;
use pyo3::create_exception;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

create_exception!(grundy, Error, PyException, "The base of grundy's exceptions.");
create_exception!(grundy, InputError, Error, "The rules, the position or an option is at fault.");
create_exception!(grundy, LimitError, Error, "A limit was reached before there was an answer.");

/// The exception for `stop`. Its `_brief` is the same on one line.
pub fn exception(py: Python<'_>, stop: &Stop) -> PyErr {
    let text = plain(&embed::render(stop));
    let message = text.strip_prefix("error: ").unwrap_or(&text).trim_end();
    // Without a source line, the margin that leads up to the notes is only noise.
    let message = message.replacen("\n |\n = ", "\n = ", 1);
    let error = match embed::status_of(stop) {
        Status::Undecided => LimitError::new_err(message),
        _ => InputError::new_err(message),
    };
    error.value(py).setattr("_brief", stop.to_string()).err().unwrap_or(error)
}

/// The cause of `failure`. Output goes only to memory here, so that cause is all but always a [`Stop`].
pub fn stop_of(failure: impl Into<Failure>) -> Stop {
    match failure.into() {
        Failure::Stopped(stop) => stop,
        Failure::Output(error) => Stop::error(error.to_string()),
    }
}

/// `styled` without its styles.
pub fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}
