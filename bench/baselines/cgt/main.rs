//! Prints the canonical form of a Domineering picture, as the `cgt` crate finds it.

use cgt::short::partizan::games::domineering::Domineering;
use cgt::short::partizan::partizan_game::PartizanGame;
use cgt::short::partizan::transposition_table::ParallelTranspositionTable;

fn main() {
    let picture = std::env::args().nth(1).expect("give a picture, such as ..|..");
    let board: Domineering = picture.parse().expect("the picture is a board");
    println!("{}", board.canonical_form(&ParallelTranspositionTable::new()));
}
