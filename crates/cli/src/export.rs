//! `grundy export`.

use std::io::Write;

use clap::ValueEnum;
use grundy_core::Nat;
use grundy_export::{Language, Options, export};
use grundy_rules::Value;

use crate::failure::{Failure, Status};
use crate::form::{self, FormArgs, parse_natural};
use crate::game::GameArgs;
use crate::limits::Limits;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  grundy export wythoff --lang cpp > main.cpp
  grundy export nim --tests --count --names Alice,Bob    T, then for each test n and the n piles
  grundy export bash --read M --lang python              n and M on each line
  grundy export mine.py --max 10^5                       a table, where there is no law")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,

    /// A small position, to show what positions look like where that is not plain
    #[arg(allow_negative_numbers = true, help_heading = None)]
    example: Vec<String>,

    #[command(flatten)]
    program: ProgramArgs,

    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
pub struct ProgramArgs {
    /// The language of the program
    #[arg(
        long,
        value_name = "LANGUAGE",
        default_value = "cpp",
        ignore_case = true,
        help_heading = "The program"
    )]
    lang: Lang,

    /// The largest number in the input; a game with no law needs it, for the size of its table
    #[arg(long, value_name = "N", value_parser = parse_natural, help_heading = "The program")]
    max: Option<Nat>,

    /// Write only the functions, with no input or output
    #[arg(long, help_heading = "The program")]
    function: bool,

    #[command(flatten)]
    form: FormArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Lang {
    #[value(alias = "c++")]
    Cpp,
    #[value(alias = "rs")]
    Rust,
    #[value(alias = "py")]
    Python,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Status, Failure> {
    let judge = args.game.load(&args.limits)?;
    let program = args.limits.run(|budget| {
        let example = form::example(&args.example, judge, budget)?;
        export(judge, &args.program.options(example), budget)
    })?;
    out.write_all(program.as_bytes())?;
    Ok(Status::Answered)
}

impl ProgramArgs {
    pub fn options(&self, example: Option<Vec<Value>>) -> Options {
        let language = match self.lang {
            Lang::Cpp => Language::Cpp,
            Lang::Rust => Language::Rust,
            Lang::Python => Language::Python,
        };
        Options { language, form: self.form.form(), max: self.max.clone(), function: self.function, example }
    }
}
