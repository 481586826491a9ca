//! Who plays, who wins, and how sure that is.

/// One of the two players of a partizan game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// The player of `left_moves`.
    Left,
    /// The player of `right_moves`.
    Right,
}

impl Player {
    /// The opponent.
    pub fn other(self) -> Player {
        match self {
            Player::Left => Player::Right,
            Player::Right => Player::Left,
        }
    }
}

/// The result of perfect play, for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player to move loses.
    Loss,
    /// The player to move wins.
    Win,
    /// Neither player can force a win.
    Draw,
}

impl Outcome {
    /// The same result, as the opponent sees it.
    pub fn flipped(self) -> Outcome {
        match self {
            Outcome::Loss => Outcome::Win,
            Outcome::Win => Outcome::Loss,
            Outcome::Draw => Outcome::Draw,
        }
    }

    /// [`Win`](Outcome::Win) if `wins`, and otherwise [`Loss`](Outcome::Loss).
    pub fn win_if(wins: bool) -> Outcome {
        if wins { Outcome::Win } else { Outcome::Loss }
    }
}

/// How the rules end a game at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// A result for the player to move.
    Mover(Outcome),
    /// A win for one player of a partizan game, whoever is to move.
    WonBy(Player),
}

impl Ending {
    /// The result for `mover`, or `None` if this names a player and the game has no Left and Right.
    pub fn for_mover(self, mover: Option<Player>) -> Option<Outcome> {
        match self {
            Ending::Mover(outcome) => Some(outcome),
            Ending::WonBy(winner) => mover.map(|mover| Outcome::win_if(mover == winner)),
        }
    }
}

/// Who wins a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Winner {
    /// Whoever moves first.
    First,
    /// Whoever moves second.
    Second,
    /// Nobody.
    Draw,
    /// Left: whoever starts, or with the starter that was given.
    Left,
    /// Right: whoever starts, or with the starter that was given.
    Right,
    /// The game is a draw if one of Left and Right starts, and not if the other does.
    Depends,
}

impl Winner {
    /// The winner, given the result for the player who starts. `starter` is `None` in an impartial game.
    pub fn of(outcome: Outcome, starter: Option<Player>) -> Winner {
        match (outcome, starter) {
            (Outcome::Draw, _) => Winner::Draw,
            (Outcome::Win, None) => Winner::First,
            (Outcome::Loss, None) => Winner::Second,
            (Outcome::Win, Some(Player::Left)) | (Outcome::Loss, Some(Player::Right)) => Winner::Left,
            (Outcome::Win, Some(Player::Right)) | (Outcome::Loss, Some(Player::Left)) => Winner::Right,
        }
    }

    /// The outcome class of a partizan position, given each player's result when that player starts.
    pub fn class(left_starts: Outcome, right_starts: Outcome) -> Winner {
        match (left_starts, right_starts) {
            (Outcome::Win, Outcome::Win) => Winner::First,
            (Outcome::Loss, Outcome::Loss) => Winner::Second,
            (Outcome::Win, Outcome::Loss) => Winner::Left,
            (Outcome::Loss, Outcome::Win) => Winner::Right,
            (Outcome::Draw, Outcome::Draw) => Winner::Draw,
            (Outcome::Draw, _) | (_, Outcome::Draw) => Winner::Depends,
        }
    }

    /// The word for this in JSON and CSV.
    pub fn name(self) -> &'static str {
        match self {
            Winner::First => "first",
            Winner::Second => "second",
            Winner::Draw => "draw",
            Winner::Left => "left",
            Winner::Right => "right",
            Winner::Depends => "depends",
        }
    }
}

/// How sure an answer is, weakest first: an answer has the least certainty of all that it rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Certainty {
    /// It follows a pattern that held wherever it was checked.
    Conjectured,
    /// Exhaustive search or tabulation reached this position.
    Computed,
    /// A theorem covers this position, and its conditions were established from the rules.
    Proved,
}

impl Certainty {
    /// The word for this in every output.
    pub fn name(self) -> &'static str {
        match self {
            Certainty::Conjectured => "conjectured",
            Certainty::Computed => "computed",
            Certainty::Proved => "proved",
        }
    }
}
