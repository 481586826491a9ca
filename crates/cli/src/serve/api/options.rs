//! The options of a position, each with its result, and their mex.

use std::time::Duration;

use grundy_core::{Budget, Certainty, Game, Nat, Outcome, Player, Stop, Sum, Winner, for_each_move};
use grundy_judge::{Answer, Judge, Known, Match, Moves, Question, Settings};
use grundy_rules::Value;
use serde_json::{Value as Json, json};

use super::input::{Input, judge_of};

const MOST_JUDGED: usize = 300;
/// The text of a list of options stops growing here.
const MOST_BYTES: usize = 1 << 20;
/// The time for one player's options. Those that are not reached are listed without a result.
const TIME: Duration = Duration::from_secs(3);

/// The first options of a position, with their texts.
pub struct Listed {
    pub options: Vec<(Sum<Value>, String)>,
    pub is_complete: bool,
}

impl Listed {
    pub fn of(game: &Match<'_>, most: usize, budget: &Budget) -> Result<Listed, Stop> {
        let rules = game.judge().rules();
        let (mut options, mut bytes) = (Vec::new(), 0);
        for option in game.options(most + 1, budget)? {
            if options.len() == most || bytes > MOST_BYTES {
                return Ok(Listed { options, is_complete: false });
            }
            let text = rules.write(&option);
            bytes += text.len();
            options.push((option, text));
        }
        // Repeats count towards the most that is asked for, so only a count of all the moves can tell.
        let mut moves = 0;
        for (part, _) in game.position().parts() {
            if rules.outcome(part, budget)?.is_none() {
                let mut own = 0;
                for_each_move(rules, part, game.mover(), budget, |_| {
                    own += 1;
                    if own > most { Err(Stop::Enough) } else { Ok(()) }
                })?;
                moves = moves.max(own);
            }
        }
        Ok(Listed { options, is_complete: moves <= most })
    }
}

pub fn list(input: Input<'_>, budget: &Budget) -> Result<Json, Stop> {
    let rules = input.rules(budget)?;
    let players =
        if rules.is_partizan() { vec![Some(Player::Left), Some(Player::Right)] } else { vec![None] };
    let mut sides = Vec::new();
    for first in players {
        let settings = Settings { no_start: input.flag("noStart")?, first, ..Settings::default() };
        let mut judge = judge_of(rules.clone(), settings, budget)?;
        let typed = input.position(&judge, budget)?;
        let game = judge.play(&typed, budget)?;
        let listed = match game.result(budget)? {
            Some(_) => Listed { options: Vec::new(), is_complete: true },
            None => Listed::of(&game, MOST_JUDGED, budget)?,
        };
        let settings = Settings { no_start: true, first: first.map(Player::other), ..settings };
        let mut opponent = judge_of(rules.clone(), settings, budget)?;
        let answers = solve_each(&mut opponent, &listed, &budget.with_time(TIME))?;
        let has_mex =
            listed.is_complete && !rules.is_partizan() && !rules.is_misere() && !rules.has_outcome();
        let options =
            listed.options.iter().zip(&answers).map(|((_, text), it)| json(text, it, settings.first));
        sides.push(json!({
            "player": first.map(|player| format!("{player:?}")),
            "options": options.collect::<Json>(),
            "isComplete": listed.is_complete,
            "mex": has_mex.then(|| mex(&answers)).flatten().map(|mex| known_json(&mex)),
        }));
    }
    Ok(json!({ "sides": sides }))
}

fn solve_each(judge: &mut Judge, listed: &Listed, budget: &Budget) -> Result<Vec<Answer>, Stop> {
    let rules = judge.rules().clone();
    let solve = |(option, text): &(Sum<Value>, String)| {
        let typed = option.map(|part| rules.arguments(part).to_vec());
        let question = Question { grundy: true, moves: Moves::None };
        match budget.check().and_then(|()| judge.solve(&typed, question, budget)) {
            Err(limit @ Stop::Limit(..)) => Ok(Answer::unknown(text, limit)),
            answer => answer,
        }
    };
    listed.options.iter().map(solve).collect()
}

/// It is as sure as the least sure of the values.
fn mex(answers: &[Answer]) -> Option<Known<Nat>> {
    let values: Vec<&Known<Nat>> =
        answers.iter().map(|answer| answer.grundy.as_ref()).collect::<Option<_>>()?;
    let value = (0..=values.len()).map(Nat::from).find(|least| values.iter().all(|it| it.value != *least))?;
    Some(Known {
        value,
        certainty: values.iter().map(|it| it.certainty).min().unwrap_or(Certainty::Computed),
    })
}

fn known_json(known: &Known<Nat>) -> Json {
    json!({ "value": known.value.to_string(), "certainty": known.certainty.name() })
}

/// `result` is for the player who moves to the option, after which `opponent` starts.
fn json(position: &str, answer: &Answer, opponent: Option<Player>) -> Json {
    let result = answer.winner.and_then(|winner| {
        let mut outcomes = [Outcome::Win, Outcome::Loss, Outcome::Draw].into_iter();
        let outcome = outcomes.find(|outcome| Winner::of(outcome.flipped(), opponent) == winner.value)?;
        Some(json!({ "value": outcome_name(outcome), "certainty": winner.certainty.name() }))
    });
    json!({ "position": position, "result": result, "grundy": answer.grundy.as_ref().map(known_json) })
}

pub fn outcome_name(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win => "win",
        Outcome::Loss => "loss",
        Outcome::Draw => "draw",
    }
}
