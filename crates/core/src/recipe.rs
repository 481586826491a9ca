//! A law as code, from which a program can be written.

use crate::Int;

/// How to compute what a [`Theory`](crate::Theory) says about one part.
///
/// Its texts are in the small typed Python that `grundy-export` translates. In them `_0`, `_1`, ... are the
/// arguments, and `_c0`, `_c1`, ... the constants. It covers no position that its theory does not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recipe {
    /// What each argument is. A tuple of a fixed length counts as that many numbers.
    pub arguments: Vec<Operand>,
    /// Whether they are the arguments of `start`, and not those of `moves`.
    pub is_typed: bool,
    /// Whether numbers may be negative.
    pub is_signed: bool,
    /// The numbers on which the law depends, each with the name of the parameter that it may be.
    pub constants: Vec<(String, Int)>,
    /// Tests that hold, each given those before it, exactly where the law applies.
    pub conditions: Vec<String>,
    /// What `result` means.
    pub gives: Gives,
    /// An expression.
    pub result: String,
    /// An expression for the numbers left by a move to the result `_target`, or `[-1]` if there is no such move.
    /// Where only winners are given, the move is to a loss. Of several, it is the first in the built-in's rules.
    pub first_move: Option<String>,
    /// The functions and tables that the expressions use. They mention no argument or constant.
    pub definitions: String,
}

/// A kind of argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// An integer.
    Number,
    /// Any number of integers, as a list.
    Piles,
    /// ASCII text, as a list of its codes.
    Word,
}

/// What a [`Recipe`] computes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gives {
    /// The Grundy value.
    #[default]
    Value,
    /// Whether the player to move loses.
    Loses,
    /// 0 if the player to move loses, 1 for a win and 2 for a draw.
    Code,
    /// The heap of misère Nim that the part plays like, in any sum of such parts.
    MisereHeap,
    /// The part's element of the misère quotient. The recipe defines `elements_lose`, of those of a whole sum.
    Element,
}

impl Gives {
    /// Whether the results of the parts settle a sum.
    pub fn covers_sums(self) -> bool {
        !matches!(self, Gives::Loses | Gives::Code)
    }
}

impl Recipe {
    /// A recipe that is one expression.
    pub fn new(gives: Gives, result: impl Into<String>) -> Recipe {
        Recipe { gives, result: result.into(), ..Recipe::default() }
    }

    /// The same, with these definitions too.
    pub fn using(self, definitions: &str) -> Recipe {
        Recipe { definitions: format!("{}\n{definitions}", self.definitions), ..self }
    }

    /// The same, with one more constant.
    pub fn with_constant(mut self, name: &str, value: impl Into<Int>) -> Recipe {
        self.constants.push((name.to_owned(), value.into()));
        self
    }

    /// The same, with a [`first_move`](Recipe::first_move).
    pub fn moving_by(self, first_move: impl Into<String>) -> Recipe {
        Recipe { first_move: Some(first_move.into()), ..self }
    }

    /// The names of the first `count` arguments.
    pub fn placeholders(count: usize) -> Vec<String> {
        (0..count).map(|index| format!("_{index}")).collect()
    }

    /// `code` with each name replaced by what `replacement` gives for it, if anything.
    pub fn substitute(code: &str, mut replacement: impl FnMut(&str) -> Option<String>) -> String {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        let mut result = String::with_capacity(code.len());
        for piece in code.split_inclusive(|c| !is_in_name(c)) {
            let name = piece.trim_end_matches(|c| !is_in_name(c));
            result.extend([replacement(name).as_deref().unwrap_or(name), &piece[name.len()..]]);
        }
        result
    }

    /// The definition of a constant table.
    pub fn table(name: &str, entries: impl IntoIterator<Item = impl ToString>) -> String {
        let entries: Vec<String> = entries.into_iter().map(|entry| entry.to_string()).collect();
        format!("{name} = [{}]\n", entries.join(", "))
    }
}
