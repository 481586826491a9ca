//! The parts of the command that the Python package shares, so that both read and say the same things.

pub use crate::check::{json as check_json, write_page as write_check};
pub use crate::count::{json as count_json, write_page as write_count};
pub use crate::export::ProgramArgs;
pub use crate::failure::{Failure, Status, render, status_of};
pub use crate::game::{GameArgs, find as find_game};
pub use crate::judge::{json as judgement_json, write_page as write_judgement};
pub use crate::limits::Limits;
pub use crate::table::{read_axes, write_grid};
pub use crate::value::Calculation;
pub use crate::verdict::{json as answer_json, write_page as write_answer};
