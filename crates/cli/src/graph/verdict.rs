//! The result for one placing of tokens, as a page for a person and as JSON.

use std::io::{self, Write};

use grundy_core::{Budget, Certainty, Outcome, Stop, Sum, Winner, text};
use grundy_search::graph::{Graph, Node};
use grundy_search::{Moves, Query, Solver};
use serde_json::{Value as Json, json};

use crate::failure::{self, Failure, Status};
use crate::style;

pub struct Verdict {
    pub position: String,
    /// The result for the player to move, or the limit that kept it from being found.
    pub outcome: Result<Outcome, Stop>,
    pub grundy: Option<u32>,
    pub distance: Option<u32>,
    /// The positions after the moves that keep the outcome.
    pub moves: Vec<String>,
    /// A heading, and something more that a person would want to know.
    pub remark: Option<(&'static str, String)>,
}

/// Nodes as the user would type them.
pub fn position(graph: &Graph, nodes: impl IntoIterator<Item = Node>) -> String {
    let word = |node| match graph.label(node) {
        label if label.contains([' ', '\t', ',']) => format!("\"{label}\""),
        label => label.into_owned(),
    };
    nodes.into_iter().map(word).collect::<Vec<_>>().join(" ")
}

impl Verdict {
    pub fn of_tokens(
        graph: &Graph,
        nodes: &[Node],
        misere: bool,
        moves: Moves,
        budget: &Budget,
    ) -> Result<Verdict, Stop> {
        let start: Sum<Node> = nodes.iter().copied().collect();
        let write = |sum: &Sum<Node>| position(graph, sum.parts().iter().map(|&(node, _)| node));
        let mut solver = Solver::new(graph.tokens(misere, budget)?);
        let solved = solver.solve(&start, &Query { first: None, grundy: true, moves }, budget);
        let outcome = solved.as_ref().map_err(Stop::clone).map(|solution| match solution.winner {
            Winner::Draw => Outcome::Draw,
            winner => Outcome::win_if(winner == Winner::First),
        });
        let solution = solved.ok();
        let remark = solution.as_ref().and_then(|solution| {
            let values: Vec<_> = solution.part_values.iter().map(u32::to_string).collect();
            let warning = "the move keeps the win, but was not shown to bring it nearer";
            let sum = solution.grundy.map(|total| ("Sum", format!("{} = {total}", values.join(" xor "))));
            sum.or(solution.may_stall.then(|| ("Cycles", warning.to_owned())))
        });
        Ok(Verdict {
            position: write(&start),
            outcome,
            grundy: solution.as_ref().and_then(|solution| solution.grundy),
            distance: solution.as_ref().and_then(|solution| solution.distance),
            moves: solution
                .iter()
                .flat_map(|solution| &solution.moves)
                .map(|reply| write(&reply.position))
                .collect(),
            remark,
        })
    }

    pub fn report(&self, as_json: bool, out: &mut dyn Write) -> Result<Status, Failure> {
        if as_json {
            writeln!(out, "{}", self.json())?;
        } else {
            self.write_page(out)?;
        }
        out.flush()?;
        Ok(self.outcome.as_ref().map_or_else(failure::report, |_| Status::Answered))
    }

    /// The fields that `grundy solve` gives.
    pub fn json(&self) -> Json {
        let outcome = self.outcome.as_ref().ok().copied();
        let moves = |secured| if outcome == Some(secured) { &self.moves[..] } else { &[] };
        json!({
            "position": self.position,
            "winner": outcome.map_or("unknown", |outcome| Winner::of(outcome, None).name()),
            "grundy": self.grundy.map(|value| value.to_string()),
            "certainty": outcome.map(|_| Certainty::Computed.name()),
            "grundy_certainty": self.grundy.map(|_| Certainty::Computed.name()),
            "winning_moves": moves(Outcome::Win),
            "drawing_moves": moves(Outcome::Draw),
            "distance": self.distance,
        })
    }

    fn write_page(&self, out: &mut dyn Write) -> io::Result<()> {
        let (sentence, effect) = match self.outcome {
            Ok(Outcome::Win) => ("The first player wins.", ""),
            Ok(Outcome::Loss) => ("The second player wins.", ""),
            Ok(Outcome::Draw) => ("The game is a draw.", " (holds the draw)"),
            Err(_) => return style::headline("The winner is unknown.", None, out),
        };
        style::headline(sentence, Some(Certainty::Computed), out)?;
        writeln!(out)?;
        let mut label = if self.moves.len() == 1 { "Move" } else { "Moves" };
        for position in &self.moves {
            style::row(std::mem::take(&mut label), &format!("to {position}{effect}"), out)?;
        }
        if let Some(distance) = self.distance {
            let moves = text::counted(distance, "move");
            style::row("Distance", &format!("{moves} to the end, against the longest defence"), out)?;
        }
        if let Some(value) = self.grundy {
            style::row("Grundy", &value.to_string(), out)?;
        }
        self.remark.iter().try_for_each(|(label, remark)| style::paragraph(label, remark, out))
    }
}
