//! The program to submit, in its plainest form.

use grundy_core::{Budget, Stop};
use grundy_export::{Language, Options, export};
use grundy_judge::Settings;
use serde_json::{Value as Json, json};

use super::input::{Input, judge_of};
use crate::form::parse_natural;

pub fn program(input: Input<'_>, budget: &Budget) -> Result<Json, Stop> {
    let language = match input.text("language")? {
        "cpp" => Language::Cpp,
        "python" => Language::Python,
        "rust" => Language::Rust,
        _ => return Err(Stop::error("`language` must be `cpp`, `python` or `rust`")),
    };
    let largest = Some(input.text("largest")?.trim()).filter(|word| !word.is_empty());
    let max = largest
        .map(parse_natural)
        .transpose()
        .map_err(|why| Stop::error(format!("the largest number: {why}")))?;
    let mut judge = judge_of(input.rules(budget)?, Settings::default(), budget)?;
    let example = input.example(judge.rules(), budget);
    let options = Options { language, max, ..Options::default() };
    let program = match export(&mut judge, &options, budget) {
        Err(Stop::Error(_)) if example.is_some() => {
            export(&mut judge, &Options { example, ..options }, budget)?
        }
        program => program?,
    };
    Ok(json!({ "program": program }))
}
