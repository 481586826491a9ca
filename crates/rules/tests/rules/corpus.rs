//! Every game in the corpus has the moves and outcomes that it has under CPython.

use std::fs;

use grundy_core::{Budget, Ending, Game, Outcome, Player, Stop, Sum};
use grundy_rules::{Setup, Value, read_word};

use crate::{ask_cpython, load_with, moves, repository};

#[test]
fn the_corpus_has_the_moves_of_cpython() {
    let (mut requests, mut ours) = (Vec::new(), Vec::new());
    let folders = ["corpus/classics", "corpus/numbers", "corpus/structures", "theorems"];
    let files =
        folders.iter().flat_map(|folder| fs::read_dir(repository(&format!("tests/{folder}"))).unwrap());
    for path in
        files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "py"))
    {
        let text = fs::read_to_string(&path).unwrap();
        load_with(&text, &Setup::default(), &Budget::unlimited())
            .unwrap_or_else(|stop| panic!("{path:?}: {stop}"));
        let table = fs::read_to_string(path.with_extension("tsv")).unwrap_or_default();
        let rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
        for row in rows.filter(|row| row.get(4) == Some(&"oracle")) {
            let settings: Vec<_> = row[0].split(' ').filter_map(|flag| flag.split_once('=')).collect();
            match expand(&text, &settings, row[1]) {
                Err(Stop::Limit(..)) => continue,
                expansion => ours.push(expansion.unwrap_or_else(|stop| stop.to_string())),
            }
            requests.push(format!("{}\t{}\t{}", path.display(), row[0], row[1]));
        }
    }
    assert!(requests.len() > 500);
    for ((theirs, ours), request) in ask_cpython("expand", &requests).iter().zip(&ours).zip(&requests) {
        assert_eq!(ours, theirs, "{request}");
    }
}

fn expand(text: &str, settings: &[(&str, &str)], line: &str) -> Result<String, Stop> {
    let budget = Budget::unlimited().with_steps(50_000);
    let settings = settings.iter().map(|&(name, word)| (name.to_owned(), read_word(word).unwrap())).collect();
    let rules = load_with(text, &Setup { settings, misere: false }, &budget)?;
    let players: &[_] =
        if rules.is_partizan() { &[Some(Player::Left), Some(Player::Right)] } else { &[None] };
    let mut lines = Vec::new();
    for (arguments, _) in rules.read(line, true, &budget)? {
        for part in each_copy(&rules.begin(&arguments, true, &budget)?) {
            let ending = rules.outcome(part, &budget)?;
            lines.push(format!("{part} ends {}", name(ending)));
            for &player in players.iter().filter(|_| ending.is_none()) {
                let mut options: Vec<_> = moves(&rules, part, player, &budget)?.iter().map(show).collect();
                options.sort();
                lines.extend(options);
            }
        }
    }
    Ok(lines.join("\n"))
}

fn each_copy(sum: &Sum<Value>) -> impl Iterator<Item = &Value> {
    sum.parts().iter().flat_map(|(part, copies)| std::iter::repeat_n(part, copies.try_into().unwrap()))
}

fn show(sum: &Sum<Value>) -> String {
    let mut parts: Vec<_> = each_copy(sum).map(Value::to_string).collect();
    parts.sort();
    parts.join(" + ")
}

fn name(ending: Option<Ending>) -> &'static str {
    match ending {
        None => "None",
        Some(Ending::Mover(Outcome::Win)) => "win",
        Some(Ending::Mover(Outcome::Loss)) => "loss",
        Some(Ending::Mover(Outcome::Draw)) => "draw",
        Some(Ending::WonBy(Player::Left)) => "left",
        Some(Ending::WonBy(Player::Right)) => "right",
    }
}
