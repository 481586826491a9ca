//! The built-ins at sizes that no search reaches.

use grundy_core::{Nat, Outcome};

use crate::harness::{budget, builtin, check_large_cases, outcome, position, value, winning_move};

#[test]
fn each_builtin_answers_the_large_cases_of_its_counterpart() {
    let counterparts = [
        ("bash", "", "classics/bash_game"),
        ("kayles", "", "classics/bowling_pins"),
        ("octal:0.77", "", "classics/bowling_pins"),
        ("chomp", "", "classics/chomp"),
        ("cram", "", "classics/cram"),
        ("factor-game", "", "classics/factor_game"),
        ("fibonacci", "", "classics/fibonacci_game"),
        ("greedy-nim", "", "classics/greedy_nim"),
        ("halving", "", "classics/halve_or_decrement"),
        ("kayles", "--misere", "structures/misere_kayles"),
        ("nim", "--misere", "classics/misere_nim"),
        ("nim", "", "classics/nim_heap"),
        ("nim", "", "classics/nim_piles"),
        ("ordinary-game", "", "classics/ordinary_game"),
        ("prime-power", "", "classics/prime_power_take"),
        ("subtract:2,3", "", "classics/stones"),
        ("subtract:1,2,3", "", "classics/subtraction_123"),
        ("wythoff", "", "classics/wythoff"),
        ("staircase-nim", "", "numbers/move_balls_down_stairs"),
        ("euclid", "", "numbers/subtract_multiple_of_smaller"),
        ("moore-nim", "", "numbers/take_from_up_to_k_heaps"),
        ("lasker-nim", "", "numbers/take_or_split_nim"),
        ("ruler", "", "numbers/turn_a_run_of_coins"),
        ("mock-turtles", "", "numbers/turn_up_to_three_coins"),
        ("green-hackenbush", "", "structures/green_hackenbush"),
    ];
    for (name, always, table) in counterparts {
        assert!(check_large_cases(table, |flags| builtin(name, &format!("{flags} {always}"))) > 0);
    }
}

#[test]
fn winning_moves_are_exact_at_any_size() {
    let lines = [
        ("wythoff", "10^100 10^101"),
        ("wythoff", "10^100 10^100"),
        ("fibonacci", "10^100"),
        ("euclid", "3^200 10^100"),
        ("kayles", "10^100"),
        ("halving", "10^100"),
        ("moore-nim", "10^100 7^90 3^150 5"),
        ("mock-turtles", "10^100 3^150"),
        ("factor-game", "10^100"),
    ];
    for (name, line) in lines {
        let (rules, theory) = builtin(name, "");
        let theory = theory.unwrap();
        let after = winning_move(&*theory, &position(&rules, line)).expect(name);
        assert_eq!(outcome(&*theory, &after), Some(Outcome::Loss), "{name}");
    }
}

#[test]
fn a_tall_stalk_needs_no_recursion() {
    let (rules, theory) = builtin("green-hackenbush", "");
    let edges: Vec<String> = (1..=50_000).map(|vertex| format!("({vertex},{})", vertex + 1)).collect();
    let (theory, stalk) = (theory.unwrap(), position(&rules, &format!("[{}]", edges.join(","))));
    assert_eq!(value(&*theory, &stalk), Some(50_000u32.into()));
    let after = theory.move_to(stalk.single().unwrap(), &49_000u32.into(), &budget()).unwrap().unwrap();
    assert_eq!(value(&*theory, &after), Some(49_000u32.into()));
}

#[test]
fn periods_are_the_least() {
    let known = [
        ("kayles", (71, 12), (1, 1)),
        ("octal:0.137", (52, 34), (35, 34)),
        ("subtract:2,4,7", (8, 3), (4, 3)),
    ];
    for (name, values, winners) in known {
        let claim = builtin(name, "").1.unwrap().claim();
        let found = [claim.period, claim.outcome_period]
            .map(|cycle| cycle.map(|cycle| (cycle.preperiod, cycle.period)));
        assert_eq!(
            found,
            [values, winners].map(|(start, length): (u8, u8)| Some((Nat::from(start), Nat::from(length))))
        );
    }
}

#[test]
fn a_period_is_sought_further_for_a_large_heap_and_never_assumed() {
    let (rules, theory) = builtin("octal:0.127", "");
    let theory = theory.unwrap();
    assert_eq!(theory.claim().period, None);
    assert!(value(&*theory, &position(&rules, "10^18")).is_some());
    assert_eq!(theory.claim().period.unwrap().period, 4u16.into());
    let (rules, theory) = builtin("octal:0.007", "");
    assert_eq!(value(&*theory.unwrap(), &position(&rules, "10000")), None);
}

#[test]
fn long_positions_are_not_confused_with_each_other() {
    let (rules, theory) = builtin("nim", "");
    let theory = theory.unwrap();
    for last in [5u8, 9, 5] {
        let piles = position(&rules, &format!("{}{last}", "7 ".repeat(2000)));
        assert_eq!(value(&*theory, &piles), Some(last.into()));
        assert_eq!(value(&*theory, &winning_move(&*theory, &piles).unwrap()), Some(Nat::ZERO));
    }
}
