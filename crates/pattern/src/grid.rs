//! Tables of values over a box of positions.

use grundy_core::lattice;

/// The values of the positions in a box that starts at the origin, the last argument varying fastest.
///
/// A value is a Grundy value; or 0 for a loss, 1 for a win and 2 for a draw. Either way, 0 loses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    extents: Vec<usize>,
    cells: Vec<u32>,
}

impl Grid {
    /// The cell of a position that has no value, such as an illegal one.
    pub const BLANK: u32 = u32::MAX;

    /// Panics unless the box has a point, and each point has a cell.
    pub fn new(extents: Vec<usize>, cells: Vec<u32>) -> Grid {
        assert!(!cells.is_empty() && cells.len() == lattice::volume(&extents), "each point has one cell");
        Grid { extents, cells }
    }

    /// The table of `value`.
    pub fn of(extents: &[usize], mut value: impl FnMut(&[i64]) -> u32) -> Grid {
        let mut point = vec![0; extents.len()];
        let mut cells = vec![value(&point)];
        while lattice::advance(&mut point, extents) {
            cells.push(value(&point));
        }
        Grid::new(extents.to_vec(), cells)
    }

    /// How many values each argument takes.
    pub fn extents(&self) -> &[usize] {
        &self.extents
    }

    /// The number of arguments.
    pub fn arity(&self) -> usize {
        self.extents.len()
    }

    /// Every cell, in order.
    pub fn cells(&self) -> &[u32] {
        &self.cells
    }

    /// The value at `point`, unless that is blank or outside the box.
    #[inline]
    pub fn get(&self, point: &[i64]) -> Option<u32> {
        Some(self.cell(point)?).filter(|&cell| cell != Grid::BLANK)
    }

    /// Each position that has a value, with that value.
    pub fn entries(&self) -> impl Iterator<Item = (Vec<i64>, u32)> {
        let filled = self.cells.iter().enumerate().filter(|&(_, &cell)| cell != Grid::BLANK);
        filled.map(|(index, &cell)| (lattice::point(index, &self.extents), cell))
    }

    /// The greatest value.
    pub fn max(&self) -> Option<u32> {
        self.cells.iter().copied().filter(|&cell| cell != Grid::BLANK).max()
    }

    /// The table of winners that these Grundy values give.
    pub fn winners(&self) -> Grid {
        let winner = |&cell: &u32| if cell == Grid::BLANK { cell } else { cell.min(1) };
        Grid { extents: self.extents.clone(), cells: self.cells.iter().map(winner).collect() }
    }

    /// The part nearest the origin that has at most `most` cells, and at least one.
    pub fn corner(&self, most: usize) -> Grid {
        let mut extents = self.extents.clone();
        while lattice::volume(&extents) > most.max(1) {
            let longest = extents.iter_mut().max().expect("a box of several cells has an axis");
            *longest -= longest.div_ceil(8);
        }
        Grid::of(&extents, |point| self.get(point).unwrap_or(Grid::BLANK))
    }

    /// The least and the greatest value of the argument `axis` at which some position has a value.
    pub fn filled(&self, axis: usize) -> Option<(usize, usize)> {
        let mut places = self.slices(axis).filter(|(_, cells)| cells.iter().any(|&cell| cell != Grid::BLANK));
        let (first, _) = places.next()?;
        Some(places.fold((first, first), |(low, high), (at, _)| (low.min(at), high.max(at))))
    }

    /// The cell at `point`, blank or not.
    #[inline]
    pub(crate) fn cell(&self, point: &[i64]) -> Option<u32> {
        lattice::index(point, &self.extents).map(|index| self.cells[index])
    }

    /// All the cells in order, in runs that share their argument `axis`, each with that argument.
    pub(crate) fn slices(&self, axis: usize) -> impl Iterator<Item = (usize, &[u32])> {
        (0..self.extents[axis]).cycle().zip(self.cells.chunks(lattice::volume(&self.extents[axis + 1..])))
    }
}
