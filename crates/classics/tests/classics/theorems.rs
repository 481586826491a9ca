//! Each built-in's theorem against search on its own rules file.

use fastrand::Rng;
use grundy_core::Outcome;

use crate::harness::{Coverage, builtin, check, options, outcome, position, winning_move};

/// Asserts that the theorem decides every line rightly, and names a move for every win.
fn assert_complete(name: &str, flags: &str, lines: &[String]) {
    let (rules, theory) = builtin(name, flags);
    let coverage = check(&rules, &*theory.expect(name), lines);
    assert_eq!(coverage, Coverage { decided: lines.len(), without_move: 0 }, "{name} {flags}");
}

fn assert_steps_aside(name: &str, flags: &str) {
    assert!(builtin(name, flags).1.is_none(), "{name} {flags}");
}

pub fn heaps(count: usize) -> Vec<String> {
    (0..count).map(|n| n.to_string()).collect()
}

pub fn pairs(rows: usize, cols: usize) -> Vec<String> {
    (0..rows).flat_map(|a| (0..cols).map(move |b| format!("{a} {b}"))).collect()
}

/// Random lists of up to `count` numbers below `size`.
pub fn piles(count: usize, size: usize) -> Vec<String> {
    let mut rng = Rng::with_seed(1);
    let mut line =
        || (0..rng.usize(1..=count)).map(|_| rng.usize(..size).to_string()).collect::<Vec<_>>().join(" ");
    (0..120).map(|_| line()).collect()
}

/// Random sets of coins numbered from `first`, in any order.
pub fn heads(first: usize) -> Vec<String> {
    let mut rng = Rng::with_seed(2);
    let mut line = || {
        let mut coins: Vec<String> = (first..first + 9).map(|coin| coin.to_string()).collect();
        rng.shuffle(&mut coins);
        coins[..rng.usize(1..6)].join(" ")
    };
    (0..80).map(|_| line()).collect()
}

/// The lines, and then random sums of the first `small` of them.
fn with_sums(mut lines: Vec<String>, small: usize) -> Vec<String> {
    let mut rng = Rng::with_seed(3);
    for _ in 0..60 {
        let parts: Vec<&str> = (0..rng.usize(2..=3)).map(|_| lines[rng.usize(..small)].as_str()).collect();
        lines.push(parts.join(" + "));
    }
    lines
}

#[test]
fn games_that_play_like_nim() {
    let lines = with_sums(heaps(150), 14);
    for convention in ["", "--misere"] {
        for (name, flags) in
            [("bash", ""), ("bash", "M=1"), ("bash", "M=7"), ("prime-power", ""), ("subtract", "A=[]")]
        {
            assert_complete(name, &format!("{flags} {convention}"), &lines);
        }
        assert_complete("nim", convention, &piles(4, 6));
        assert_complete("nim", convention, &with_sums(piles(2, 3), 50));
    }
}

#[test]
fn copies_count_in_misere_sums() {
    let lines: Vec<String> =
        ["Sum(1, times=2)", "Sum(1, times=3)", "Sum(2, times=2)", "Sum(5, times=2)", "Sum(2, times=3) + 1"]
            .map(String::from)
            .into();
    assert_complete("bash", "--misere", &lines);
}

#[test]
fn random_subtraction_sets() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..25 {
        let takes: Vec<String> = (0..rng.usize(1..5)).map(|_| rng.usize(1..14).to_string()).collect();
        for convention in ["", "--misere"] {
            assert_complete(&format!("subtract:{}", takes.join(",")), convention, &with_sums(heaps(300), 18));
        }
    }
}

#[test]
fn octal_games() {
    for code in ["0.137", "0.07", "4.07", "4.3", "0.1", "0.31", "0.52", "0.0", "0.4", "0.33"] {
        assert_complete(&format!("octal:{code}"), "", &with_sums(heaps(220), 40));
    }
    assert_complete("kayles", "", &with_sums(heaps(220), 40));
    for name in ["kayles", "octal:0.123", "octal:0.15"] {
        assert_complete(name, "--misere", &with_sums(heaps(22), 11));
    }
    for code in ["0.8", "0.A", "8.0"] {
        let (rules, theory) = builtin(&format!("octal:{code}"), "");
        let theory = theory.unwrap();
        let decided = check(&rules, &*theory, &heaps(60)).decided;
        assert_eq!(decided > 0, theory.claim().period.is_some(), "{code}");
    }
}

#[test]
fn random_octal_periods_hold_far_beyond_their_window() {
    let mut rng = Rng::with_seed(5);
    let mut periodic = 0;
    for _ in 0..40 {
        let name = format!("octal:{}.{:03o}", 4 * rng.u8(..2), rng.u16(..512));
        let (rules, theory) = builtin(&name, "");
        let theory = theory.unwrap();
        if theory.claim().period.is_some() {
            periodic += 1;
            assert_eq!(check(&rules, &*theory, &["299".to_owned(), "300".to_owned()]).decided, 2);
        }
    }
    assert!(periodic >= 10);
}

#[test]
fn single_heaps_in_both_conventions() {
    for convention in ["", "--misere"] {
        assert_complete("halving", convention, &heaps(1100));
        assert_complete("wythoff", convention, &pairs(32, 32));
        assert_complete("euclid", convention, &pairs(36, 36));
        for flags in ["", "TAKE_ALL=True", "FACTOR=1", "FACTOR=3", "FACTOR=5"] {
            assert_complete("fibonacci", &format!("{flags} {convention}"), &heaps(70)[1..]);
        }
    }
    assert_complete("halving", "", &with_sums(heaps(99), 99));
    assert_complete("euclid", "", &with_sums(pairs(12, 12), 144));
    assert_complete("lasker-nim", "", &with_sums(heaps(60), 60));
    assert_complete("factor-game", "", &heaps(600));
}

#[test]
fn the_first_fibonacci_move_is_the_smallest_winning_take() {
    let (rules, theory) = builtin("fibonacci", "");
    let theory = theory.unwrap();
    for line in &heaps(200)[1..] {
        let sum = position(&rules, line);
        let first =
            options(&rules, &sum).into_iter().find(|after| outcome(&*theory, after) == Some(Outcome::Loss));
        assert_eq!(winning_move(&*theory, &sum), first);
    }
}

#[test]
fn games_of_many_piles() {
    assert_complete("greedy-nim", "", &piles(6, 6));
    assert_complete("staircase-nim", "", &with_sums(piles(5, 4), 100));
    for most in ["K=1", "K=2", "K=3", "K=10^30"] {
        assert_complete("moore-nim", most, &piles(5, 4));
        assert_complete("moore-nim", most, &piles(3, 9));
    }
    assert_complete("mock-turtles", "", &with_sums(heads(0), 80));
    assert_complete("ruler", "", &with_sums(heads(1), 80));
}

pub fn words() -> Vec<String> {
    let mut rng = Rng::with_seed(6);
    let mut word = || {
        let mut letters: Vec<char> = (0..rng.usize(1..12)).map(|_| rng.char('a'..='d')).collect();
        letters.dedup();
        letters.into_iter().collect()
    };
    (0..100).map(|_| word()).collect()
}

#[test]
fn the_ordinary_game() {
    assert_complete("ordinary-game", "", &with_sums(words(), 100));
    assert_complete("ordinary-game", "--misere", &with_sums(words(), 6));
    let (rules, theory) = builtin("ordinary-game", "");
    assert_eq!(check(&rules, &*theory.unwrap(), &["aabb".to_owned()]).decided, 0);
}

pub fn graphs() -> Vec<String> {
    let mut rng = Rng::with_seed(7);
    let mut graph = || {
        let vertices = rng.usize(1..9);
        let edge = |index: usize| {
            format!("({},{})", rng.usize(1..=vertices.min(index + 1)), rng.usize(1..=vertices))
        };
        format!("[{}]", (0..vertices + 2).map(edge).collect::<Vec<_>>().join(","))
    };
    (0..200).map(|_| graph()).collect()
}

#[test]
fn green_hackenbush() {
    assert_complete("green-hackenbush", "", &with_sums(graphs(), 200));
    assert_complete("green-hackenbush", "GROUND=2", &graphs()[..40]);
}

#[test]
fn cram_boards_and_pictures() {
    let (rules, theory) = builtin("cram", "");
    let theory = theory.unwrap();
    // Only 3 x 3 and 3 x 5 are left open.
    assert_eq!(check(&rules, &*theory, &pairs(4, 6)), Coverage { decided: 22, without_move: 0 });
    assert_complete("cram", "", &["1 17", "16 1", ".....#.......#..", "1 6 + 7 1"].map(String::from));
    let mut rng = Rng::with_seed(8);
    let mut picture = || {
        let (rows, cols) = (rng.usize(1..5), rng.usize(2..6));
        let mut cells: Vec<char> =
            (0..rows * cols).map(|_| if rng.u8(..4) == 0 { '#' } else { '.' }).collect();
        (0..cells.len() / 2).for_each(|index| cells[index] = cells[rows * cols - 1 - index]);
        (0..rng.usize(..3)).for_each(|_| cells[rng.usize(..rows * cols)] = '.');
        format!("\"{}\"", cells.chunks(cols).map(String::from_iter).collect::<Vec<_>>().join("|"))
    };
    let pictures = check(&rules, &*theory, &(0..200).map(|_| picture()).collect::<Vec<_>>());
    assert!(pictures.decided > 120 && pictures.without_move == 0, "{pictures:?}");
}

#[test]
fn chomp_staircases() {
    let (rules, theory) = builtin("chomp", "");
    let theory = theory.unwrap();
    // Only 3 x 4, 3 x 5 and 4 x 5 and their transposes have no constructive move.
    assert_eq!(check(&rules, &*theory, &pairs(6, 6)), Coverage { decided: 36, without_move: 6 });
    let picture = |lengths: &[usize]| {
        let rows: Vec<String> =
            lengths.iter().map(|&length| ".".repeat(length) + &"#".repeat(5 - length)).collect();
        rows.join("|")
    };
    let all = (0..6usize.pow(5)).map(|code| [0, 1, 2, 3, 4].map(|row| code / 6usize.pow(row) % 6));
    let (thin, thick): (Vec<_>, Vec<_>) = all
        .filter(|rows| rows.is_sorted_by(|a, b| a >= b))
        .partition(|rows| rows[2] == 0 || rows[0] < 3 || rows[1] < 2);
    assert_complete("chomp", "", &thin.iter().map(|rows| picture(rows)).collect::<Vec<_>>());
    assert!(
        check(&rules, &*theory, &thick.iter().map(|rows| picture(rows)).collect::<Vec<_>>()).decided > 50
    );
}

#[test]
fn strategies_on_large_boards_beat_random_replies() {
    let mut rng = Rng::with_seed(9);
    for (name, line) in
        [("cram", "8 9"), ("cram", "7 10"), ("cram", "1 30"), ("chomp", "20 20"), ("chomp", "2 50")]
    {
        let (rules, theory) = builtin(name, "");
        let theory = theory.unwrap();
        let mut sum = position(&rules, line);
        while let Some(after) = winning_move(&*theory, &sum) {
            assert!(options(&rules, &sum).contains(&after));
            let replies = options(&rules, &after);
            sum = rng.choice(replies).unwrap_or_default();
        }
        // The opponent was left with no move, or had to eat the poison.
        assert!(
            sum.parts().is_empty() || name == "chomp" && options(&rules, &sum).is_empty(),
            "{name} {line}"
        );
    }
}

#[test]
fn theorems_step_aside_where_they_do_not_hold() {
    let normal_only = "greedy-nim staircase-nim moore-nim lasker-nim mock-turtles ruler green-hackenbush \
                       factor-game grundys-game chomp";
    normal_only.split(' ').for_each(|name| assert_steps_aside(name, "--misere"));
    let odd_settings = [
        ("bash", "M=0"),
        ("bash", "M=-3"),
        ("bash", "M=many"),
        ("subtract", "A=[0,1]"),
        ("subtract", "A=[-1,2]"),
        ("octal", "DIGITS=[2,7]"),
        ("octal", "DIGITS=[0,16]"),
        ("fibonacci", "FACTOR=0"),
        ("moore-nim", "K=0"),
    ];
    odd_settings.into_iter().for_each(|(name, flags)| assert_steps_aside(name, flags));
    for (name, flags, line) in [
        ("bash", "", "-3"),
        ("nim", "", "2 -1"),
        ("wythoff", "--misere", "1 2 + 0 1"),
        ("halving", "--misere", "3 5"),
    ] {
        let (rules, theory) = builtin(name, flags);
        assert_eq!(outcome(&*theory.unwrap(), &position(&rules, line)), None, "{name} {line}");
    }
}
