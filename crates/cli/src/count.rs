//! `grundy count`.

use std::io::Write;

use grundy_core::text;
use serde_json::json;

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
        let count = count.as_ref().ok();
        let losing = count.map(|count| count.losing.value.to_string());
        let certainty = count.map(|count| count.losing.certainty.name());
        let steps = verdict::steps_json(count.map_or(&[], |count| &count.steps));
        writeln!(out, "{}", json!({ "losing": losing, "certainty": certainty, "steps": steps }))?;
    }
    let count = count?;
    if !args.json {
        style::headline(
            &format!("{}.", text::counted(&count.losing.value, "losing position")),
            Some(count.losing.certainty),
            out,
        )?;
        writeln!(out)?;
        style::steps(&count.steps, out)?;
    }
    Ok(Status::Answered)
}
