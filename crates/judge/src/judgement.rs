//! The four steps for a whole game, ending in its theorem.

mod misere;

use grundy_core::{Budget, Certainty, Claim, Game, Stop, Sum, text};
use grundy_rules::Value;
use grundy_search::Moves;

pub use self::misere::MisereReport;
use crate::case::Case;
use crate::example::{self, Example};
use crate::independence::PileGame;
use crate::methods::{self, arguments, classic, kind, laws, pattern, unless_faulty, unless_limited};
use crate::study::Study;
use crate::{Question, Step, Topic};

/// The steps for the value of a partizan example.
const VALUING_STEPS: u64 = 20_000_000;

/// What can be said about a game as a whole.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// The reasons, in the order of their topics.
    pub steps: Vec<Step>,
    /// The surest law of the losing positions, with the periods of the surest laws that have any.
    pub theorem: Option<Claim>,
    /// How the game behaves in sums, if it is impartial and played misère.
    pub misere: Option<MisereReport>,
    /// The obligations of the laws that were proved from the rules, as an SMT-LIB script.
    pub proof: Option<String>,
    /// Things in the rules that look like slips.
    pub warnings: Vec<String>,
}

pub(crate) fn judge(
    study: &mut Study,
    typed: Option<Vec<Value>>,
    budget: &Budget,
) -> Result<Judgement, Stop> {
    let (is_typed, mut misere) = (typed.is_some(), None);
    let (example, position) = example::choose(study, typed, budget)?;
    let kind = kind::classify(study, Some(&position), false, budget);
    let mut steps = kind.in_full();
    if !study.settings.search_only {
        let unrecognised = if study.settings.no_classics { "not looked for" } else { "none recognised" };
        steps.push(
            classic::step(study, &position, budget)?
                .unwrap_or_else(|| Step::new(Topic::Classic, unrecognised)),
        );
        seek_period(study, budget)?;
        if !has_proved_law(study) {
            steps.extend(argument(study, &example, budget)?);
        }
        if study.is_plain_misere() {
            misere = Some(misere::report(study, &example, is_typed, &methods::share(budget, 2, None))?);
        }
        match misere.as_ref().map(MisereReport::steps).filter(|steps| !steps.is_empty()) {
            Some(own) => steps.extend(own),
            None => steps.push(sum(study, &position, budget)?),
        }
        steps.extend(guess(study, &example, budget)?);
    }
    let mut claims = claims(study);
    steps.extend(claims.iter().flat_map(|(topic, claim)| laws::explain(*topic, claim)));
    claims.retain(|(_, claim)| claim.certainty != Certainty::Computed);
    if let Some(piles) = study.splits.values().flatten().next().cloned().filter(|_| !has_proved_law(study)) {
        let claim =
            unless_faulty(of_piles(&piles.of(study.rules.arguments(&position)), piles.certainty, budget))?;
        steps.extend(claim.iter().flat_map(|claim| laws::explain(Topic::Sum, claim)));
        claims.extend(claim.map(|claim| (Topic::Sum, claim)));
        claims.sort_by_key(|(_, claim)| std::cmp::Reverse(claim.certainty));
    }
    let theorem = claims.first().map(|(_, best)| {
        let as_sure =
            || claims.iter().map(|(_, claim)| claim).filter(|claim| claim.certainty == best.certainty);
        let period = as_sure().find_map(|claim| claim.period.clone());
        Claim {
            period,
            outcome_period: as_sure().find_map(|claim| claim.outcome_period.clone()),
            ..best.clone()
        }
    });
    let proof = proof_script(study);
    Ok(Judgement { steps, theorem, misere, proof, warnings: kind.warnings })
}

/// A classic that has only a table so far looks for its period when it is asked about a huge heap.
fn seek_period(study: &Study, budget: &Budget) -> Result<(), Stop> {
    for law in study.laws.iter().filter(|law| law.theory.claim().certainty == Certainty::Computed) {
        let (huge, budget) = (Value::from(i64::MAX), methods::share(budget, 2, None));
        unless_limited(
            law.theory.grundy(&huge, &budget).and_then(|_| law.theory.outcome(&Sum::of(huge), &budget)),
        )?;
    }
    Ok(())
}

fn proof_script(study: &Study) -> Option<String> {
    let found = study.integer_laws.iter().flat_map(|law| law.winners.iter().chain(&law.values));
    let scripts = found.filter_map(|found| Some(found.theorem()?.smt_lib(&found.subject.names())));
    scripts.reduce(|first, next| format!("{first}\n(reset)\n{next}"))
}

fn has_proved_law(study: &Study) -> bool {
    study
        .laws
        .iter()
        .any(|law| law.theory.claim().certainty == Certainty::Proved && !study.is_about_moves(law))
}

/// What the laws say, the surest first.
fn claims(study: &Study) -> Vec<(Topic, Claim)> {
    let mut laws: Vec<_> = study.laws.iter().collect();
    laws.sort_by_key(|law| study.is_about_moves(law));
    let mut claims: Vec<_> = laws.iter().map(|law| (law.topic, study.claim(law))).collect();
    claims.retain(|(_, claim)| claim.certainty > Certainty::Conjectured || !study.settings.certain);
    claims.sort_by_key(|(_, claim)| std::cmp::Reverse(claim.certainty));
    claims
}

/// The short argument that settles the example, or why none can.
fn argument(study: &mut Study, example: &Example, budget: &Budget) -> Result<Vec<Step>, Stop> {
    let typed = Sum::of(example.typed.clone());
    let mut case = Case::new(&typed, Question { grundy: false, moves: Moves::One });
    case.position = Some(study.build(&typed, budget)?);
    unless_limited(arguments::fully(
        study,
        &mut case,
        &methods::share(budget, 1, None).with_steps(3_000_000),
    ))?;
    let answer = case.into_answer(study);
    let at_example =
        |step: Step| Step { text: format!("at {}, {}", text::excerpt(&answer.position), step.text), ..step };
    Ok(match arguments::obstacle(study) {
        _ if !answer.steps.is_empty() => answer.steps.iter().cloned().map(at_example).collect(),
        Some(why) => vec![Step::new(
            Topic::Argument,
            format!("mirroring, parity and stealing do not apply, because {why}"),
        )],
        None => Vec::new(),
    })
}

fn sum(study: &mut Study, position: &Value, budget: &Budget) -> Result<Step, Stop> {
    if study.has_partizan_values() {
        let budget = methods::share(budget, 1, None).with_steps(VALUING_STEPS);
        if let Some(parts) =
            unless_limited(study.partizan_values(&Sum::of(position.clone()), &budget))?.flatten()
        {
            let (position, form) = (study.quote(position), study.quote_form(parts[0].0));
            let text = format!("a sum is worth the sum of its parts' values; that of {position} is {form}");
            return Ok(Step::claiming(Topic::Sum, text, Certainty::Computed));
        }
    }
    if !study.is_normal_impartial() {
        return Ok(Step::new(Topic::Sum, "values do not combine by xor here"));
    }
    if let Some(piles) = unless_limited(study.piles(position, budget))?.flatten() {
        return Ok(Step::claiming(Topic::Sum, &piles.description, piles.certainty));
    }
    let text = if study.splits_parts(position, budget)? {
        "moves can leave independent parts, whose Grundy values combine by xor"
    } else {
        "one part"
    };
    Ok(Step::new(Topic::Sum, text))
}

/// Runs the discoverers until there is a proved law, and gives their notes if there is no law at all.
fn guess(study: &mut Study, example: &Example, budget: &Budget) -> Result<Vec<Step>, Stop> {
    if study.rules.is_partizan() {
        return Ok(vec![Step::new(Topic::Pattern, "laws are sought only for impartial games")]);
    }
    let mut notes = Vec::new();
    for discoverer in pattern::DISCOVERERS {
        if !has_proved_law(study) {
            notes.extend(pattern::discover(study, *discoverer, example, budget)?);
        }
    }
    Ok(if study.laws.is_empty() { notes } else { Vec::new() })
}

/// The theorem of a discovered sum, from the theorems of its piles.
fn of_piles(
    piles: &[(PileGame, Value)],
    mut certainty: Certainty,
    budget: &Budget,
) -> Result<Option<Claim>, Stop> {
    let mut statements: Vec<String> = Vec::new();
    for (game, pile) in piles {
        let mut game = game.borrow_mut();
        let typed = game.rules.arguments(pile).to_vec();
        judge(&mut game, Some(typed), budget)?;
        let mut valuing = Vec::new();
        for law in &game.laws {
            valuing.extend(law.theory.grundy(pile, budget)?.map(|_| law.theory.claim()));
        }
        let Some(claim) = valuing.into_iter().rev().max_by_key(|claim| claim.certainty) else {
            return Ok(None);
        };
        certainty = certainty.min(claim.certainty);
        statements.extend(Some(claim.statement).filter(|statement| !statements.contains(statement)));
    }
    Ok(Some(Claim {
        statement: format!(
            "a position of {} loses exactly when their Grundy values xor to 0; for one pile, {}",
            text::counted(piles.len(), "pile"),
            statements.join("; for the next, ")
        ),
        grounds: "the Sprague–Grundy theorem, with the law of each pile".to_owned(),
        certainty,
        period: None,
        outcome_period: None,
    }))
}
