//! Generalised Grundy values against retrograde analysis of the whole sum.

use grundy_core::{Budget, Game, Options, Outcome, Stop, Sum};
use grundy_search::{Moves, Solver, loopy};

#[derive(Clone)]
struct Arrows(Vec<Vec<usize>>);

impl Game for Arrows {
    type Position = usize;

    fn moves(&self, &node: &usize, options: &mut Options<'_, usize>) -> Result<(), Stop> {
        self.0[node].iter().try_for_each(|&to| options.add(to))
    }
}

fn random(rng: &mut fastrand::Rng) -> (Arrows, Sum<usize>) {
    let (nodes, back) = (rng.usize(2..10), rng.u32(3..30));
    let mut targets =
        |from| (0..nodes).filter(|&to| rng.u32(..100) < if to < from { 55 } else { back }).collect();
    let arrows = Arrows((0..nodes).map(&mut targets).collect());
    let mut tokens = Sum::new();
    (0..rng.usize(1..4)).for_each(|_| tokens.push_copies(rng.usize(..nodes), 1 + rng.u8(..4) / 3));
    (arrows, tokens)
}

fn options(arrows: &Arrows, tokens: &Sum<usize>) -> Vec<Sum<usize>> {
    let from = |index: usize| {
        arrows.0[tokens.parts()[index].0].iter().map(move |&to| tokens.after(index, &Sum::of(to)))
    };
    (0..tokens.parts().len()).flat_map(from).collect()
}

fn sorted(tokens: &Sum<usize>) -> Vec<usize> {
    let mut nodes: Vec<_> =
        tokens.parts().iter().flat_map(|(node, copies)| vec![*node; copies.try_into().unwrap()]).collect();
    nodes.sort_unstable();
    nodes
}

#[test]
fn outcomes_and_good_moves_are_those_of_the_product_graph() {
    let (mut rng, budget, mut seen) = (fastrand::Rng::with_seed(6), Budget::unlimited(), [0; 3]);
    for _ in 0..1500 {
        let (arrows, tokens) = random(&mut rng);
        let verdict = loopy::solve(&arrows, &tokens, Moves::All, &budget).unwrap().unwrap();
        let mut solver = Solver::new(arrows.clone());
        let mut outcome = |tokens: &Sum<usize>| solver.outcome(tokens, None, &budget).unwrap();
        assert_eq!(verdict.outcome, outcome(&tokens), "{:?} {tokens:?}", arrows.0);
        let is_good = |after: &&Sum<usize>| {
            verdict.outcome != Outcome::Loss && outcome(after) == verdict.outcome.flipped()
        };
        let expected: std::collections::BTreeSet<_> =
            options(&arrows, &tokens).iter().filter(is_good).map(sorted).collect();
        assert_eq!(expected, verdict.moves.iter().map(sorted).collect());
        seen[verdict.outcome as usize] += usize::from(verdict.has_cycle);
    }
    assert!(seen.iter().all(|&count| count > 50), "{seen:?}");
}

#[test]
fn the_first_move_reaches_the_win_against_every_defence() {
    fn wins(
        arrows: &Arrows,
        tokens: &Sum<usize>,
        path: &mut Vec<Vec<usize>>,
        won: &mut Vec<Vec<usize>>,
    ) -> bool {
        if won.contains(&sorted(tokens)) || path.contains(&sorted(tokens)) {
            return won.contains(&sorted(tokens));
        }
        path.push(sorted(tokens));
        let verdict = loopy::solve(arrows, tokens, Moves::One, &Budget::unlimited()).unwrap().unwrap();
        let is_won = options(arrows, &verdict.moves[0]).iter().all(|reply| wins(arrows, reply, path, won));
        won.extend(path.pop());
        is_won
    }
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..600 {
        let (arrows, tokens) = random(&mut rng);
        let verdict = loopy::solve(&arrows, &tokens, Moves::None, &Budget::unlimited()).unwrap().unwrap();
        if verdict.outcome == Outcome::Win {
            assert!(wins(&arrows, &tokens, &mut Vec::new(), &mut Vec::new()), "{:?} {tokens:?}", arrows.0);
        }
    }
}
