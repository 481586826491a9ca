use serde_json::json;

use crate::support::{TAKE, corpus_game, game, verdict};

#[test]
fn a_sum_gets_its_value_and_every_winning_move() {
    let answer = game(TAKE).solve("4 5 1e1 --all-moves --method search");
    assert_eq!(answer["position"], "4 5 10");
    assert_eq!(verdict(&answer), ("second", "computed"));
    let answer = game(TAKE).solve("4 5 --all-moves --method search");
    assert_eq!(answer["grundy"], "1");
    assert_eq!(answer["grundy_certainty"], "computed");
    assert_eq!(answer["winning_moves"], json!(["4 4"]));
}

#[test]
fn a_deep_game_overflows_no_stack() {
    let answer = game("def moves(n):\n    if n: yield n - 1\n").solve("10^7 --method search --time-limit 0");
    assert_eq!(verdict(&answer), ("second", "computed"));
}

#[test]
fn a_huge_position_with_few_descendants_is_searched() {
    let halving = game("def moves(n):\n    if n: yield from (n // 2, n // 3)\n");
    for (heap, value) in [("10^18", halving_value(10u128.pow(18))), ("10^30", halving_value(10u128.pow(30)))]
    {
        assert_eq!(halving.solve(&format!("{heap} --method search"))["grundy"], value.to_string());
    }
}

fn halving_value(heap: u128) -> u32 {
    fn value(n: u128, known: &mut std::collections::HashMap<u128, u32>) -> u32 {
        if let Some(&known) = known.get(&n) {
            return known;
        }
        let options = [value(n / 2, known), value(n / 3, known)];
        *known.entry(n).or_insert((0..).find(|value| !options.contains(value)).unwrap())
    }
    value(heap, &mut [(0, 0)].into())
}

#[test]
fn misere_sums_are_not_xored() {
    let nim = corpus_game("classics/nim_heap");
    for (position, winner) in [("1 1", "first"), ("2 2", "second"), ("1 1 1", "second"), ("0", "first")] {
        let answer = nim.solve(&format!("{position} --misere --method search"));
        assert_eq!((verdict(&answer).0, &answer["grundy"]), (winner, &json!(null)), "{position}");
    }
}

#[test]
fn a_game_with_cycles_gets_draws_and_moves_that_make_progress() {
    let edges = "{0: [], 1: [2, 0], 2: [1], 3: [3, 1], 4: [5, 2], 5: [4]}";
    let loopy = game(format!("NEXT = {edges}\ndef moves(v):\n    return NEXT[v]\n"));
    let draw = loopy.solve("3");
    assert_eq!(
        (verdict(&draw).0, &draw["drawing_moves"], &draw["grundy"]),
        ("draw", &json!(["3"]), &json!(null))
    );
    let win = loopy.solve("4");
    assert_eq!((&win["winning_moves"], &win["distance"]), (&json!(["2"]), &json!(3)));
}

#[test]
fn a_partizan_game_gets_its_class_or_its_winner() {
    let chips = corpus_game("structures/chip_game");
    assert_eq!(chips.solve("2")["winner"], "left");
    let both = chips.solve("3");
    assert_eq!(
        (&both["winner"], &both["left_winning_moves"], &both["right_winning_moves"]),
        (&json!("first"), &json!(["1"]), &json!(["0"]))
    );
    assert_eq!(chips.solve("3 --first right")["winner"], "right");
}

#[test]
fn every_winning_move_reads_back_as_a_loss() {
    let cases = [
        ("classics/cram", "3 4"),
        ("classics/bowling_pins", "7"),
        ("classics/fibonacci_game", "20"),
        ("classics/chomp", "3 4"),
        ("classics/ordinary_game", "abcb0"),
        ("numbers/gnaw_logs_into_equal_parts", "3 12 2"),
        ("numbers/eat_largest_or_one_from_each", "1 1"),
        ("structures/game_on_strings", "aaccbdb"),
    ];
    for (name, position) in cases {
        let folder = corpus_game(name);
        let answer = folder.solve(&format!("{position} --all-moves"));
        let moves: Vec<&str> =
            answer["winning_moves"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect();
        assert!(!moves.is_empty(), "{name}");
        let replies = folder.feed("solve game.py --batch --json --no-start", moves.join("\n")).json_lines();
        assert_eq!(replies.len(), moves.len());
        assert!(
            replies
                .iter()
                .zip(moves)
                .all(|(reply, text)| reply["winner"] == "second" && reply["position"] == text),
            "{name}"
        );
    }
}

#[test]
fn a_short_win_is_found_among_endless_positions() {
    let answer =
        game("def moves(n):\n    if n: yield from (n + 1, 0)\n").solve("5 --winner-only --method search");
    assert_eq!((verdict(&answer).0, &answer["winning_moves"]), ("first", &json!(["0"])));
}

#[test]
fn parameters_are_set_from_words_and_files() {
    let take = game(TAKE);
    take.write("takes.txt", "\u{FEFF}[2,\r\n 5]\r\n");
    for setting in ["TAKES=[2,5]", "TAKES=@takes.txt"] {
        assert_eq!(take.solve(&format!("5 --set {setting}"))["grundy"], "2");
    }
}

#[test]
fn rules_read_the_same_however_they_were_saved() {
    let windows = format!("\u{FEFF}# mis\u{E8}re\n{}", TAKE.replace("    ", "\t")).replace('\n', "\r\n");
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [windows.as_bytes(), &utf16, TAKE.replace('\n', "\r").trim_end().as_bytes()] {
        assert_eq!(game(saved).solve("12"), game(TAKE).solve("12"));
    }
}

#[test]
fn the_template_is_a_game_and_replaces_nothing() {
    let folder = game(TAKE);
    assert_eq!(folder.run("new mine.py").status, 0);
    assert_eq!(folder.run("solve mine.py 7 --json").json()["winner"], "second");
    folder.run("new game.py").assert_fails(2, &["already exists"]);
    assert_eq!(std::fs::read_to_string(folder.path().join("game.py")).unwrap(), TAKE);
}

#[test]
fn completions_name_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(game("").run(&format!("completions {shell}")).out.contains("all-moves"));
    }
}
