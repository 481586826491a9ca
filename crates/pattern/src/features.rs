//! Laws for any number of piles, for sets and for words: expressions over features such as the xor of the
//! piles, how many are largest, or whether the end letters are equal.

mod lists;
mod members;
mod numbers;
mod words;

use std::rc::Rc;

use grundy_core::{Budget, Int, Recipe, Stop};
use grundy_logic::{Formula, Term, Var};

use crate::{Coder, Grammar, Rows, fit_formula, fit_term};
pub use members::Members;

/// One argument of a position, or one parameter of a game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Number(Int),
    /// Any number of integers. Those of a set ascend.
    Piles(Vec<Int>),
    Word(Vec<char>),
}

/// Every feature of positions of one shape.
pub struct Features {
    features: Vec<Feature>,
    /// How many of the first features determine a position, or 0.
    key: usize,
}

/// A number that can be read off a position.
#[derive(Clone)]
struct Feature {
    /// Python that needs no brackets.
    text: String,
    /// The same in the code of a recipe, whose arguments are the items.
    code: Option<String>,
    /// Roughly the bits that it takes to pick this feature.
    cost: u32,
    measure: Reader<Int>,
}

type Reader<T> = Rc<dyn Fn(&[Item], &Budget) -> Result<T, Stop>>;

impl Feature {
    fn new(
        text: String,
        cost: u32,
        measure: impl Fn(&[Item], &Budget) -> Result<Int, Stop> + 'static,
    ) -> Feature {
        Feature { text, code: None, cost, measure: Rc::new(measure) }
    }
}

impl Features {
    /// The features of positions whose items are of the same kinds as those of `example`, and have these
    /// `names`. Words get features for each of `letters`, and piles for remainders by `constants`.
    pub fn new(example: &[Item], names: &[String], letters: &[char], constants: &[i64]) -> Features {
        let mut features = Features::named(example, names, letters, constants);
        let unnamed = Features::named(example, &Recipe::placeholders(names.len()), letters, constants);
        for (feature, unnamed) in features.features.iter_mut().zip(unnamed.features) {
            feature.code =
                Some(IDIOMS.iter().fold(unnamed.text, |text, (python, code)| text.replace(python, code)));
        }
        features
    }

    fn named(example: &[Item], names: &[String], letters: &[char], constants: &[i64]) -> Features {
        let named = || example.iter().zip(names).enumerate();
        let numbers: Vec<(usize, &str)> = named()
            .filter(|(_, (item, _))| matches!(item, Item::Number(_)))
            .map(|(slot, (_, name))| (slot, name.as_str()))
            .collect();
        let only_numbers = numbers.len() == example.len();
        let mut features = numbers::features(&numbers, only_numbers);
        for (slot, (item, name)) in named() {
            match item {
                Item::Number(_) => {}
                Item::Piles(_) => features.extend(lists::of_piles(slot, name, &numbers, constants)),
                Item::Word(_) => features.extend(words::features(slot, name, letters)),
            }
        }
        Features { features, key: if only_numbers { numbers.len() } else { 0 } }
    }

    /// Each feature, as the law that the value is that feature.
    pub fn each(&self) -> impl Iterator<Item = FeatureLaw> {
        let law = |feature: &Feature| FeatureLaw {
            features: vec![feature.clone()],
            body: Body::Value(Term::var(0)),
            coder: Coder::signed(),
        };
        self.features.iter().map(law)
    }

    /// The simplest well supported law that gives each sample's value. With `is_test`, it is a formula that
    /// holds where the value is 1 and fails where it is 0.
    pub fn fit(
        &self,
        samples: &[(&[Item], i64)],
        is_test: bool,
        grammar: &Grammar,
        budget: &Budget,
    ) -> Result<Option<FeatureLaw>, Stop> {
        let mut rows = Rows::weighted(self.features.iter().map(|feature| feature.cost).collect(), self.key);
        for &(items, value) in samples {
            let measures =
                self.features.iter().map(|feature| Ok(i64::try_from((feature.measure)(items, budget)?).ok()));
            if let Some(row) = measures.collect::<Result<Option<Vec<i64>>, Stop>>()? {
                rows.push(&row, value);
            }
        }
        let body = if is_test {
            fit_formula(&rows, grammar, budget)?.map(Body::Test)
        } else {
            fit_term(&rows, grammar, budget)?.map(Body::Value)
        };
        Ok(body.map(|body| FeatureLaw { features: self.features.clone(), body, coder: Coder::signed() }))
    }
}

/// A term or a formula over the features of a position.
#[derive(Clone)]
pub struct FeatureLaw {
    features: Vec<Feature>,
    body: Body,
    /// Holds what the code of the features needs.
    coder: Coder,
}

#[derive(Clone)]
enum Body {
    Value(Term),
    Test(Formula),
}

impl FeatureLaw {
    /// The xor of `each`, a term in one variable, over the `members` of the first item, which is called `name`.
    pub fn xor_over(members: Members, each: Term, name: &str) -> FeatureLaw {
        let text = format!("xor({} for x in {})", each.python(&["x"]), members.python(name));
        let mut coder = Coder::default();
        let code = coder
            .term(&each, &["_x".to_owned()])
            .map(|each| format!("xor({each} for _x in {})", members.python("_0")));
        let feature = Feature::new(text, 0, move |items, budget| {
            let mut values = members.of(&items[0]).into_iter().map(|member| each.evaluate(&[member], budget));
            values.try_fold(Int::ZERO, |xor, value| Ok(xor ^ value?))
        });
        FeatureLaw { features: vec![Feature { code, ..feature }], body: Body::Value(Term::var(0)), coder }
    }

    /// The value at a position of the shape for which the law was fitted. A formula is 1 where it holds.
    pub fn value(&self, items: &[Item], budget: &Budget) -> Result<Int, Stop> {
        let mut values = vec![Int::ZERO; self.used().last().map_or(0, |last| last.0 as usize + 1)];
        for &Var(index) in self.used() {
            values[index as usize] = (self.features[index as usize].measure)(items, budget)?;
        }
        match &self.body {
            Body::Value(term) => term.evaluate(&values, budget),
            Body::Test(formula) => formula.evaluate(&values, budget).map(Int::from),
        }
    }

    /// The law in Python, and what the functions in it that Python lacks mean.
    pub fn python(&self) -> String {
        let names: Vec<&str> = self.features.iter().map(|feature| feature.text.as_str()).collect();
        let text = match &self.body {
            Body::Value(term) => term.python(&names),
            Body::Test(formula) => formula.python(&names),
        };
        let terms = GLOSSARY.iter().filter(|(call, _)| text.contains(call)).map(|(_, meaning)| *meaning);
        let meanings = terms.collect::<Vec<_>>().join(", and ");
        if meanings.is_empty() { text } else { format!("{text}, where {meanings}") }
    }

    /// The law as an expression over the items, and the definitions that it uses. No list may be empty.
    pub fn code(&self) -> Option<(String, String)> {
        let names: Vec<String> =
            self.features.iter().map(|feature| feature.code.clone()).collect::<Option<_>>()?;
        let mut coder = self.coder.clone();
        let code = match &self.body {
            Body::Value(term) => coder.term(term, &names),
            Body::Test(formula) => coder.formula(formula, &names),
        };
        Some((code?, coder.definitions()))
    }

    /// The features that the law uses, with their values at one position: "max(piles) = 7".
    pub fn readings(&self, items: &[Item], budget: &Budget) -> Result<Vec<String>, Stop> {
        let used = self.used().iter().map(|var| &self.features[var.0 as usize]);
        used.map(|feature| Ok(format!("{} = {}", feature.text, (feature.measure)(items, budget)?))).collect()
    }

    fn used(&self) -> &[Var] {
        match &self.body {
            Body::Value(term) => term.free_variables(),
            Body::Test(formula) => formula.free_variables(),
        }
    }
}

/// Python that a recipe cannot say, and what it says instead.
const IDIOMS: [(&str, &str); 6] = [
    ("sum(i * x for i, x in enumerate(", "(weighted_sum("),
    ("sum(a != b for a, b in zip(", "(mismatches("),
    ("sum(map(int, str(", "((digit_sum("),
    ("gcd(*", "gcd("),
    ("max(prime_factors(", "max(1, max(prime_factors("),
    (", default=1)", "))"),
];

const GLOSSARY: [(&str, &str); 9] = [
    ("least_missing(", "least_missing(a) is the least positive number that is not in a"),
    ("gaps(", "gaps(a, start) lists each number minus the one before it, with start before the first"),
    ("uneven_bits(", "uneven_bits(a, k) counts the bits that are not set in a multiple of k numbers"),
    ("leading(", "leading(a, x) counts the copies of x at the front"),
    ("inversions(", "inversions(a) counts the pairs that are out of order"),
    ("runs(", "runs(s) lists the lengths of the blocks of one letter"),
    ("places(", "places(s, c) lists where c stands, counting from 1"),
    ("prime_rank(", "prime_rank(p) counts the primes up to p"),
    ("least_factor(", "least_factor(n) is the least prime factor of n, or else 1"),
];

#[cfg(test)]
mod tests;
