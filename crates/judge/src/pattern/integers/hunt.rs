//! The loop: tabulate, guess, try to break the guess, try to prove it; and again on a larger table.

use std::cell::OnceCell;

use grundy_core::{Budget, Int, Stop};
use grundy_logic::{Strategy, Terminates, Theorem};
use grundy_pattern::{Effort, Grid, Guess};

use super::guessers::{Evidence, GUESSERS};
use super::pieces;
use super::prover::{self, Attempt};
use super::subject::Subject;
use super::tables::Tables;
use super::trial::{self, Trial};
use crate::methods::{share, unless_limited};
use crate::pattern::challenge::{Goal, constants_beyond};
use crate::study::Study;

/// A conjecture must predict a table of this many times the cells that it was guessed from. If tables
/// become too dear first, the lesser factor will do.
const AMPLE_GROWTH: usize = 16;
const LEAST_GROWTH: usize = 2;
/// While tables are cheap, they grow to this size before a conjecture is settled for.
const AMPLE_CELLS: usize = 1 << 16;
/// No table is waited for that would reach a counterexample beyond this.
const FURTHEST_TABLE: u64 = 1 << 21;
/// How many attempts at a proof may run out of time.
const MOST_TIMEOUTS: usize = 2;

/// How much work a hunt is worth.
#[derive(Clone, Copy)]
pub(super) struct Stakes {
    most_cells: usize,
    table_steps: u64,
    proof_steps: u64,
    /// The effort of the enumerator's last try.
    effort: Effort,
}

impl Stakes {
    /// For a law that the answer depends on.
    pub const HIGH: Stakes = Stakes {
        most_cells: 1 << 22,
        table_steps: 200_000_000,
        proof_steps: 40_000_000,
        effort: Effort::Normal,
    };

    /// For Grundy values, when the winner is known without them.
    pub fn low(arity: usize) -> Stakes {
        let (most_cells, table_steps) = if arity == 1 { (1 << 19, 3_000_000) } else { (1 << 15, 600_000) };
        Stakes { most_cells, table_steps, proof_steps: 4_000_000, effort: Effort::Quick }
    }
}

/// A law, and the reason to believe it.
pub(crate) struct Found {
    /// The positions of which it speaks.
    pub subject: Subject,
    pub goal: Goal,
    pub guess: Guess,
    pub support: Support,
    /// How to solve for moves, which is worked out when first needed.
    pub(super) strategy: OnceCell<Option<Strategy>>,
}

#[derive(Clone)]
pub(crate) enum Support {
    Proved(Box<Theorem>),
    /// The law fits a table of these extents, and stood up to the rules beyond it.
    Checked {
        extents: Vec<usize>,
        trial: Trial,
        obstacle: String,
    },
}

/// A guess that fits every table so far, and has no proof.
struct Candidate {
    guess: Guess,
    /// The size of the table that it was guessed from.
    cells: usize,
    /// What stopped its proof; or the point at which it is wrong.
    state: Result<String, Vec<Int>>,
}

pub(super) struct Hunt<'a> {
    pub subject: &'a Subject,
    /// The proof that play ends, or what stopped that.
    pub ends: &'a Result<Terminates, String>,
    pub goal: Goal,
    pub stakes: Stakes,
    /// The point that was asked about.
    pub example: &'a [Int],
}

impl Hunt<'_> {
    /// The law, or a note of what was tried.
    pub fn run(&self, study: &mut Study, budget: &Budget) -> Result<Result<Found, String>, Stop> {
        // Some time is kept back, to make the most of whatever has been guessed by then.
        let looking = share(budget, 4, None);
        let mut tables =
            Tables::new(self.goal, self.subject.arity(), self.stakes.most_cells, self.stakes.table_steps);
        let (mut candidates, mut latest) = (Vec::<Candidate>::new(), None::<Grid>);
        let (mut enumerated, mut timeouts) = (0, 0);
        while let Some(grid) = tables.next(study, self.subject, &looking)? {
            let Some(fitting) = unless_limited(fitting(&candidates, &grid, &looking))? else { break };
            let mut verdicts = fitting.into_iter();
            candidates.retain(|_| verdicts.next() == Some(true));
            let (cells, grid) = (grid.cells().len(), latest.insert(grid));
            let is_ample = cells >= AMPLE_CELLS || !tables.is_cheap();
            if is_ample
                && !self.may_reach_a_constant(grid)
                && candidates.iter().any(|candidate| candidate.is_worth_settling_for(cells))
            {
                break;
            }
            let effort = self.effort(&mut enumerated, cells, is_ample || tables.is_finished());
            let effort = effort.filter(|_| candidates.iter().all(|candidate| candidate.state.is_err()));
            let evidence = Evidence {
                grid,
                goal: self.goal,
                constants: &self.subject.constants,
                effort,
                is_for_proof: self.ends.is_ok(),
                is_ample,
            };
            for guesser in GUESSERS {
                let Some(guess) = unless_limited(guesser(&evidence, &looking))?.flatten() else { continue };
                if candidates.iter().any(|candidate| candidate.guess == guess) {
                    continue;
                }
                let state = match self.attempt(&guess, grid, &mut timeouts, &looking) {
                    Attempt::Proved(theorem) => {
                        return Ok(Ok(self.found(self.subject.clone(), guess, Support::Proved(theorem))));
                    }
                    Attempt::Refuted(point) => Err(point),
                    Attempt::Open(obstacle) => Ok(obstacle),
                };
                candidates.push(Candidate { guess, cells, state });
                // Nothing but a larger table can improve on a standing guess that there is no prover for.
                if self.ends.is_err() && candidates.iter().any(|candidate| candidate.state.is_ok()) {
                    break;
                }
            }
        }
        Ok(match (tables.trouble, latest) {
            (Some(trouble), _) => Err(format!("no law was sought further, because {trouble}")),
            (None, None) => Err("even the smallest positions could not be tabulated".to_owned()),
            (None, Some(grid)) => self.settle(candidates, &grid, budget),
        })
    }

    /// Whether the rules mention a number, at which they may change, that a larger table could get past.
    fn may_reach_a_constant(&self, grid: &Grid) -> bool {
        let furthest = (self.stakes.most_cells as u64 / 4).min(FURTHEST_TABLE);
        let beyond = constants_beyond(&self.subject.constants, grid.extents()[0] as u64 / 3);
        grid.arity() == 1 && beyond.first().is_some_and(|least| *least <= furthest.into())
    }

    /// The enumerator sees only a sample, so it gets three tables: a small, a medium and an ample one.
    fn effort(&self, enumerated: &mut usize, cells: usize, is_ample: bool) -> Option<Effort> {
        let stage = if is_ample { 3 } else { usize::from(cells >= 256) + usize::from(cells >= 4096) };
        let is_new = stage > std::mem::replace(enumerated, stage.max(*enumerated));
        is_new.then_some(if is_ample { self.stakes.effort } else { Effort::Quick })
    }

    fn attempt(&self, guess: &Guess, grid: &Grid, timeouts: &mut usize, budget: &Budget) -> Attempt {
        if let Err(point) = trial::briefly(self.subject, self.goal, guess, grid, budget) {
            return Attempt::Refuted(point);
        }
        match self.ends {
            Ok(_) if *timeouts >= MOST_TIMEOUTS => Attempt::Open("earlier proofs ran out of time".to_owned()),
            Ok(ends) => {
                // A window takes quick steps, and a number of them that is bounded by the table.
                let steps = self.stakes.proof_steps
                    + 64 * grid.cells().len() as u64 * u64::from(matches!(guess, Guess::Periodic(_)));
                let limited = share(budget, 3, None).with_steps(steps);
                let attempt = prover::attempt(self.subject, ends, self.goal, guess, &limited);
                *timeouts += usize::from(limited.check().is_err());
                attempt
            }
            Err(obstacle) => Attempt::Open(obstacle.clone()),
        }
    }

    /// The best that can be made of guesses that have no proof.
    fn settle(&self, mut candidates: Vec<Candidate>, grid: &Grid, budget: &Budget) -> Result<Found, String> {
        let mut note =
            format!("no law fits the positions with {}", trial::describe_box(self.subject, grid.extents()));
        candidates.retain(|candidate| candidate.cells * LEAST_GROWTH <= grid.cells().len());
        candidates.sort_by_key(|candidate| candidate.state.is_err());
        for Candidate { guess, state, .. } in candidates.into_iter().take(3) {
            if let (Err(_), Ok(ends)) = (&state, self.ends)
                && let Some((subject, guess, theorem)) =
                    pieces::prove_in_pieces(self.subject, ends, self.goal, &guess, self.example, budget)
            {
                return Ok(self.found(subject, guess, Support::Proved(theorem)));
            }
            let broken_at = state.as_ref().err().map(Vec::as_slice);
            match trial::fully(self.subject, self.goal, &guess, grid, broken_at, budget) {
                Ok((subject, trial)) => {
                    let obstacle = state.unwrap_or_else(|_| "it fails at larger positions".to_owned());
                    return Ok(self.found(
                        subject,
                        guess,
                        Support::Checked { extents: grid.extents().to_vec(), trial, obstacle },
                    ));
                }
                Err(point) => {
                    let place = self.subject.rules.write_position(&self.subject.position(&point));
                    note = format!(
                        "a law fits the positions with {}, but fails at {place}",
                        trial::describe_box(self.subject, grid.extents())
                    );
                }
            }
        }
        Err(note)
    }

    fn found(&self, subject: Subject, guess: Guess, support: Support) -> Found {
        Found { subject, goal: self.goal, guess, support, strategy: OnceCell::new() }
    }
}

impl Candidate {
    /// Whether it has predicted a table of `cells`, and no table within reach would show where it is wrong.
    fn is_worth_settling_for(&self, cells: usize) -> bool {
        let is_far = |point: &Vec<Int>| point.iter().any(|argument| *argument > FURTHEST_TABLE.into());
        self.cells * AMPLE_GROWTH <= cells && self.state.as_ref().err().is_none_or(is_far)
    }
}

fn fitting(candidates: &[Candidate], grid: &Grid, budget: &Budget) -> Result<Vec<bool>, Stop> {
    candidates.iter().map(|candidate| Ok(candidate.guess.first_miss(grid, budget)?.is_none())).collect()
}
