//! Writes a module as C++, Rust or Python, with only the definitions that it uses.

mod expression;
mod idioms;
mod quoting;
mod statement;

use std::cell::RefCell;
use std::collections::HashSet;

pub(crate) use self::idioms::names_in;
pub(crate) use self::quoting::comment;
use self::statement::Body;
use crate::Language;
use crate::code::{Cares, Expression, Function, Kind, Module, Type};

/// What to write of a module, and how.
pub(crate) struct Target<'a> {
    pub language: Language,
    /// The width of an integer, in a language that has one.
    pub bits: usize,
    pub cares: &'a Cares,
    /// The functions that are wanted.
    pub roots: &'a [&'a str],
    /// Whether the input may have a `+` between the parts of a sum.
    pub skips_plus: bool,
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    language: Language,
    module: &'a Module,
    cares: &'a Cares,
    function: Option<&'a Function>,
    /// The functions and constants that what has been written needs.
    used: &'a RefCell<HashSet<String>>,
}

/// The text of a file that has the roots.
pub(crate) fn write(module: &Module, target: &Target<'_>) -> String {
    let Target { language, cares, roots, .. } = *target;
    let used = RefCell::new(roots.iter().map(|&root| root.to_owned()).collect());
    let writer = Writer { language, module, cares, function: None, used: &used };
    let mut functions = Vec::new();
    for function in module.functions.iter().rev().filter(|function| !function.body.is_empty()) {
        if used.borrow().contains(&function.name) {
            functions.insert(0, Body::write(Writer { function: Some(function), ..writer }, function));
        }
    }
    let constants = module.constants.iter().filter(|(name, _)| used.borrow().contains(name));
    let constants =
        constants.map(|(name, value)| writer.constant(name, value)).collect::<Vec<_>>().join("\n");
    let runtime =
        idioms::runtime(&format!("{constants}\n{}", functions.join("\n")), language, target.skips_plus);
    let (aliases, helpers): (Vec<String>, _) =
        runtime.into_iter().partition(|it| it.starts_with("using ") || it.starts_with("type "));
    // Helpers for input and output go last, next to their one user.
    let is_for_main = |helper: &String| {
        roots == ["main"]
            && ["word", "input", "std::cin", "WORDS", "decimal", "Sum()"].iter().any(|it| helper.contains(it))
    };
    let (for_main, helpers): (Vec<String>, _) = helpers.into_iter().partition(is_for_main);
    let main = functions.pop_if(|_| roots == ["main"]);
    let call = main.as_ref().filter(|_| language == Language::Python).map(|_| "main()".to_owned());
    let code = [helpers, functions, for_main, main.into_iter().chain(call).collect()].concat();
    let code = code.join(if language == Language::Python { "\n\n\n" } else { "\n\n" });

    let types = integer_type(target, names_in(&code).contains("LARGEST"))
        .into_iter()
        .chain(aliases)
        .collect::<Vec<_>>()
        .join("\n");
    let imports = idioms::imports(&format!("{types}\n{code}"), language);
    let mut top = vec![imports, types, constants];
    top.retain(|section| !section.is_empty());
    let gap = if language == Language::Python { "\n\n\n" } else { "\n\n" };
    format!("{}{gap}{code}\n", top.join("\n\n")).trim_start().to_owned()
}

fn integer_type(target: &Target<'_>, needs_largest: bool) -> Vec<String> {
    match target.language {
        Language::Cpp => {
            let alias = format!("using Int = {};", if target.bits == 64 { "long long" } else { "__int128" });
            let largest = format!("constexpr Int LARGEST = ((Int(1) << {}) - 1) * 2 + 1;", target.bits - 2);
            [alias].into_iter().chain(needs_largest.then_some(largest)).collect()
        }
        Language::Rust => vec![format!("type Int = i{};", target.bits)],
        Language::Python => Vec::new(),
    }
}

impl Writer<'_> {
    fn type_name(&self, of: Type) -> &'static str {
        match of {
            Type::Bool => "bool",
            Type::List | Type::Table if self.language == Language::Cpp => "List",
            Type::List | Type::Table => "Vec<Int>",
            Type::Memo => "Memo",
            _ => "Int",
        }
    }

    fn constant(&self, name: &str, value: &Expression) -> String {
        let Kind::List(items) = &value.kind else {
            let value = self.expression(value);
            return match self.language {
                Language::Cpp => format!("constexpr Int {name} = {value};"),
                Language::Rust => format!("const {name}: Int = {value};"),
                Language::Python => format!("{name} = {value}"),
            };
        };
        let items = match &quoting::wrap(self.listed(items).split(' '), quoting::WIDTH - 4)[..] {
            [only] if only.len() < quoting::WIDTH * 2 / 3 => only.clone(),
            lines => format!("\n    {},\n", lines.join("\n    ")),
        };
        match self.language {
            Language::Cpp => format!("const List {name} = {{{items}}};"),
            Language::Rust => format!("const {name}: &[Int] = &[{items}];"),
            Language::Python => format!("{name} = [{items}]"),
        }
    }
}
