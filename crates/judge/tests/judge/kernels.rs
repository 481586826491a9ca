//! Kernels are used exactly where the rules suit them, and agree with plain search.

use grundy_classics::Builtin;
use grundy_core::{Budget, Certainty, Source};
use grundy_judge::{Answer, Axis, Judge, Moves, Question, Settings};
use grundy_rules::{Program, Rules, Setup};

pub fn judges(game: &str, misere: bool) -> [Judge; 2] {
    let builtin = Builtin::find(game).ok().flatten();
    let source = builtin.as_ref().map_or_else(|| Source::new("game.py", game), Builtin::source);
    let (program, budget) = (Program::compile(source).unwrap(), Budget::unlimited());
    [false, true].map(|search_only| {
        let rules = Rules::load(&program, &Setup { misere, ..Setup::default() }, &budget).unwrap();
        Judge::new(rules, builtin.clone(), Settings { search_only, ..Settings::default() }, &budget).unwrap()
    })
}

pub fn solve(judge: &mut Judge, position: &str, moves: Moves) -> Answer {
    let budget = Budget::unlimited();
    let typed = judge.rules().read(position, judge.rules().has_start(), &budget).unwrap();
    judge.solve(&typed, Question { grundy: true, moves }, &budget).unwrap()
}

/// Compares a position with search, and tells whether a kernel answered it.
fn agrees_at(game: &str, misere: bool, position: &str) -> bool {
    let [mut tuned, mut plain] = judges(game, misere);
    let (answer, expected) =
        (solve(&mut tuned, position, Moves::All), solve(&mut plain, position, Moves::All));
    let facts = |answer: &Answer| {
        let mut moves: Vec<String> = answer.moves.iter().map(|reply| reply.position.clone()).collect();
        moves.sort();
        (answer.winner.unwrap().value, answer.grundy.clone().map(|grundy| grundy.value), moves)
    };
    assert_eq!(facts(&answer), facts(&expected), "{game} at {position}");
    assert!(answer.winner.unwrap().certainty > Certainty::Conjectured);
    let one = solve(&mut judges(game, misere)[0], position, Moves::One).moves;
    assert!(one.len() == expected.moves.len().min(1), "{game} at {position}");
    answer.steps.iter().any(|step| step.text.contains("kernel"))
}

fn assert_same_table(game: &str, misere: bool, ranges: &[(i32, i32)]) {
    let axes = || ranges.iter().map(|&(low, high)| Axis::Range(low.into(), high.into())).collect();
    let [tuned, plain] =
        judges(game, misere).map(|mut judge| judge.table(axes(), &Budget::unlimited()).unwrap());
    assert!(tuned.cells().eq(plain.cells()), "{game}");
}

const SQUARES: &str = "def moves(n):\n k = 1\n while k * k <= n:\n  yield n - k * k\n  k += 1\n";

#[test]
fn subtraction_sets_are_found_however_they_are_written() {
    let games = [
        SQUARES,
        "from math import isqrt\ndef moves(n):\n return [n - k * k for k in range(1, isqrt(n) + 1)]\n",
        "from math import isqrt\ndef moves(n):\n return [n - k ** 2 for k in range(1, isqrt(n) + 1)]\n",
        "S = [k * (k + 1) // 2 for k in range(1, 200)]\ndef moves(n):\n return [n - s for s in S if s <= n]\n",
        "def moves(n):\n for k in range(1, n + 1):\n  if k * k % 1009 < 20:\n   yield n - k\n",
        "def moves(n):\n for k in range(1, n + 1):\n  if k ** 3 > n:\n   break\n  yield n - k ** 3\n",
    ];
    for (game, misere) in games.into_iter().flat_map(|game| [(game, false), (game, true)]) {
        assert!(agrees_at(game, misere, "5003"), "{game}");
        assert_same_table(game, misere, &[(7, 5000)]);
    }
    assert!(agrees_at(SQUARES, false, "5003 6000 12"));
}

#[test]
fn moves_that_depend_on_the_position_get_no_kernel() {
    let exceptions = [
        " if n == 3777:\n  yield 0\n",
        " if n % 1000 == 999:\n  yield n - 2\n",
        " if 2 <= n < 4000:\n  yield n - 2\n",
        " if n > 2:\n  yield n - 2\n",
        " if n:\n  yield n // 3\n",
    ];
    for game in exceptions.map(|extra| format!("{SQUARES}{extra}")) {
        assert!(!agrees_at(&game, false, "5003"), "{game}");
        assert_same_table(&game, false, &[(0, 5000)]);
    }
    assert!(!agrees_at(&SQUARES.replace("<= n", "< n"), false, "5003"));
}

#[test]
fn random_moves_on_a_grid() {
    let (mut dice, mut tuned) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..16 {
        let mut game = "def moves(a, b):\n".to_owned();
        for _ in 0..dice.u8(2..=4) {
            let (x, y) = Some((dice.u8(..3), dice.u8(..4))).filter(|&step| step != (0, 0)).unwrap_or((1, 0));
            let times = ["[1]", "range(1, a + b + 1)", "range(1, 4)", "range(1, a + b + 1)"][dice.usize(..4)];
            let slack = u8::from(dice.u8(..12) == 0);
            game += &format!(" for k in {times}:\n  if {x} * k + {slack} <= a and {y} * k <= b:\n");
            game += &format!("   yield a - {x} * k, b - {y} * k\n");
        }
        let misere = dice.bool();
        tuned += usize::from(agrees_at(&game, misere, "70 81"));
        assert_same_table(&game, misere, &[(3, 70), (0, 60)]);
    }
    assert!(tuned >= 8, "{tuned}");
}

#[test]
fn the_kernels_of_classics() {
    let octal = "from grundy import Sum\ndef moves(n):\n return [Sum(a, n - 3 - a) for a in range(n - 2)]\n";
    let unequal =
        "from grundy import Sum\ndef moves(n):\n return [Sum(a, n - a) for a in range(1, n) if 2 * a < n]\n";
    for game in ["octal:0.007", "octal:0.6", "grundys-game", octal, unequal] {
        assert!(agrees_at(game, false, "1500 1201"), "{game}");
        assert_same_table(game, false, &[(5, 2500)]);
    }
    for game in ["kayles", "subtract:2,5,90"] {
        assert_same_table(game, false, &[(1000, 4000)]);
    }
    for (game, misere, position) in [
        ("cram", false, "3 5"),
        ("cram", true, "3 4"),
        ("cram", false, "..#....|.......|#..#...  + 2 3"),
        ("chomp", false, "6 8"),
        ("chomp", false, "7 7 + 3 4"),
    ] {
        assert!(agrees_at(game, misere, position), "{game} at {position}");
    }
    assert_same_table("cram", true, &[(0, 3), (0, 4)]);
    assert_same_table("chomp", false, &[(0, 4), (0, 5)]);
}
