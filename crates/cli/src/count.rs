//! `grundy count`.

use std::io::{self, Write};

use grundy_core::text;
use grundy_judge::Count;
use serde_json::{Value as Json, json};

use crate::failure::{Failure, Status};
use crate::game::GameArgs;
use crate::limits::Limits;
use crate::{style, table, verdict};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  grundy count take.py 1..10^18
  grundy count wythoff 0..10^9 0..10^9")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,

    /// For each argument, an inclusive range such as 0..40, or one value
    #[arg(value_name = "RANGE", allow_negative_numbers = true, help_heading = None)]
    ranges: Vec<String>,

    /// Print the count as one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Status, Failure> {
    let judge = args.game.load(&args.limits)?;
    let count =
        args.limits.run(|budget| judge.count(&table::read_axes(judge, &args.ranges, budget)?, budget));
    if args.json && !matches!(count, Err(grundy_core::Stop::Error(_))) {
        writeln!(out, "{}", json(count.as_ref().ok()))?;
    }
    let count = count?;
    if !args.json {
        write_page(&count, out)?;
    }
    Ok(Status::Answered)
}

pub fn json(count: Option<&Count>) -> Json {
    let losing = count.map(|count| count.losing.value.to_string());
    let certainty = count.map(|count| count.losing.certainty.name());
    let steps = verdict::steps_json(count.map_or(&[], |count| &count.steps));
    json!({ "losing": losing, "certainty": certainty, "steps": steps })
}

pub fn write_page(count: &Count, out: &mut dyn Write) -> io::Result<()> {
    let sentence = format!("{}.", text::counted(&count.losing.value, "losing position"));
    style::headline(&sentence, Some(count.losing.certainty), out)?;
    writeln!(out)?;
    style::steps(&count.steps, out)
}
