//! What a caller asks of a [`Solver`](crate::Solver), and what comes back.

use grundy_core::{Outcome, Player, Sum, Winner};

/// What is wanted besides the winner. The default asks for nothing more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Query {
    /// Who starts a partizan game; `None` asks for the outcome class. An impartial game ignores it.
    pub first: Option<Player>,
    /// Whether to find the Grundy value, where there is one. That visits every position that play can
    /// reach, so it may run out of budget where the winner alone would not.
    pub grundy: bool,
    /// How many good moves to find.
    pub moves: Moves,
}

/// How many good moves to find.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Moves {
    /// None.
    #[default]
    None,
    /// One for each player who may start, if that player has any.
    One,
    /// All of them.
    All,
}

/// The result of perfect play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution<P> {
    /// Who wins.
    pub winner: Winner,
    /// The Grundy value, if it was computed.
    pub grundy: Option<u32>,
    /// The Grundy value of one copy of each part. It is empty when `grundy` is `None`.
    pub part_values: Vec<u32>,
    /// Distinct winning moves or, where there is no win, moves that hold a draw. They come in the order of
    /// the rules, except that [`Method::Retrograde`] puts quicker wins first.
    pub moves: Vec<Reply<P>>,
    /// How many moves the game lasts if the winner hurries and the loser delays. Only
    /// [`Method::Retrograde`] finds it, and only for one starter.
    pub distance: Option<u32>,
    /// Whether the game was too large to rule out cycles, though none was met. The moves keep the win, but
    /// are not known to bring it nearer. Otherwise, always playing the first move reaches the win.
    pub may_stall: bool,
    /// How the winner was found.
    pub method: Method,
}

/// A good move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply<P> {
    /// Who makes it, in a partizan game.
    pub player: Option<Player>,
    /// What it secures: [`Outcome::Win`] or [`Outcome::Draw`].
    pub outcome: Outcome,
    /// The whole position after it, with the untouched parts in their places.
    pub position: Sum<P>,
}

/// A way of finding the winner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Grundy values by mex, and sums by xor.
    Grundy,
    /// Depth-first search with cut-offs.
    WinLose,
    /// Working back from the ends of the game, as cycles and endless branches require.
    Retrograde,
}
