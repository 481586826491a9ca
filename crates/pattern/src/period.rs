//! Guesses that a table is eventually periodic, perhaps with a saltus, perhaps sector by sector.

use grundy_core::{Budget, Stop, lattice};
use grundy_logic::{Periodic, Repeat, Sector, Tile};

use crate::Grid;

/// The shortest stretch along a ray from which a period is guessed.
const LEAST_EXTENT: usize = 4;
/// How many values must repeat before a period that has been seen less than twice is guessed.
const LEAST_OVERLAP: usize = 512;

/// The least preperiod and period along each axis, if enough of the table repeats them.
pub fn fit_period(grid: &Grid, budget: &Budget) -> Result<Option<Periodic>, Stop> {
    Ok(fit_tile(grid, budget)?.map(Periodic::Tile))
}

/// Cuts the positions into sectors, along ever steeper lines, until each is periodic along its own edges.
///
/// This finds unions of linear and modular conditions, such as `a > 2 * b and (a + b) % 3 == 0`.
pub fn fit_sectors(grid: &Grid, budget: &Budget) -> Result<Option<Periodic>, Stop> {
    let depth = match grid.arity() {
        2 => 9,
        3 => 3,
        _ => 0,
    };
    subdivide(grid, &Sector::whole(grid.arity()), depth, budget)
}

fn subdivide(grid: &Grid, sector: &Sector, depth: u32, budget: &Budget) -> Result<Option<Periodic>, Stop> {
    let extents = room(grid, sector);
    if extents.iter().any(|&extent| extent < LEAST_EXTENT) {
        return Ok(None);
    }
    budget.spend(lattice::volume(&extents) as u64 / 4)?;
    let mut point = vec![0; grid.arity()];
    let straightened = Grid::of(&extents, |coordinates| {
        sector.locate(coordinates, &mut point);
        grid.get(&point).unwrap_or(Grid::BLANK)
    });
    if let Some(tile) = fit_tile(&straightened, budget)?
        && holds(grid, sector, &tile, budget)?
    {
        return Ok(Some(Periodic::Tile(tile)));
    }
    let Some(depth) = depth.checked_sub(1) else { return Ok(None) };
    for axes in (0..grid.arity()).flat_map(|j| (0..j).map(move |i| [i, j])) {
        let [first, second] = sector.split(axes);
        if let Some(first) = subdivide(grid, &first, depth, budget)?
            && let Some(second) = subdivide(grid, &second, depth, budget)?
        {
            return Ok(Some(Periodic::Split(axes, Box::new([first, second]))));
        }
    }
    Ok(None)
}

/// How far to go along each ray, so that going that far along all of them stays in the grid.
fn room(grid: &Grid, sector: &Sector) -> Vec<usize> {
    let reach = |ray: &Vec<i64>| {
        let along = |axis: usize| {
            let sharers = sector.rays.iter().filter(|other| other[axis] > 0).count();
            grid.extents()[axis].saturating_sub(sector.origin[axis] as usize) / (ray[axis] as usize * sharers)
        };
        (0..grid.arity()).filter(|&axis| ray[axis] > 0).map(along).min().unwrap_or(0)
    };
    sector.rays.iter().map(reach).collect()
}

/// Whether `tile` is right at every point of the grid that lies in `sector`.
fn holds(grid: &Grid, sector: &Sector, tile: &Tile, budget: &Budget) -> Result<bool, Stop> {
    let (mut coordinates, mut point) = (vec![0; grid.arity()], vec![0; grid.arity()]);
    let mut axis = grid.arity() - 1;
    loop {
        budget.tick()?;
        sector.locate(&coordinates, &mut point);
        match grid.cell(&point) {
            Some(cell) if cell != Grid::BLANK && tile.value(&coordinates) != Some(cell.into()) => {
                return Ok(false);
            }
            Some(_) => axis = grid.arity() - 1,
            None if axis == 0 => return Ok(true),
            None => {
                coordinates[axis] = 0;
                axis -= 1;
            }
        }
        coordinates[axis] += 1;
    }
}

fn fit_tile(grid: &Grid, budget: &Budget) -> Result<Option<Tile>, Stop> {
    budget.spend((grid.cells().len() * grid.arity()) as u64 / 4)?;
    let repeats = (0..grid.arity()).map(|axis| fit_axis(grid, axis)).collect::<Option<Vec<_>>>();
    let Some(mut repeats) = repeats else { return Ok(None) };
    if let [repeat] = &mut repeats[..] {
        return Ok(Some(fill_start(grid.cells(), *repeat)).filter(|tile| is_tile_of(grid, tile)));
    }
    let extents: Vec<usize> = repeats.iter().map(Repeat::extent).collect();
    let values = Grid::of(&extents, |point| grid.get(point).unwrap_or(1));
    Ok(Some(Tile::new(repeats, values.cells())).filter(|tile| is_tile_of(grid, tile)))
}

/// A sequence whose first heaps are illegal is continued backwards over them, where it can be.
fn fill_start(cells: &[u32], repeat: Repeat) -> Tile {
    let mut values = cells[..repeat.extent()].to_vec();
    let mut preperiod = repeat.preperiod;
    if values[..preperiod].iter().all(|&cell| cell == Grid::BLANK) {
        while preperiod > 0
            && let Some(value) = values[preperiod - 1 + repeat.period].checked_sub(repeat.saltus)
        {
            preperiod -= 1;
            values[preperiod] = value;
            values.pop();
        }
    }
    values.iter_mut().filter(|cell| **cell == Grid::BLANK).for_each(|cell| *cell = 1);
    Tile::new(vec![Repeat { preperiod, ..repeat }], values)
}

fn is_tile_of(grid: &Grid, tile: &Tile) -> bool {
    let mut point = vec![0; grid.arity()];
    grid.cells().iter().all(|&cell| {
        let agrees = cell == Grid::BLANK || tile.value(&point) == Some(cell.into());
        lattice::advance(&mut point, grid.extents());
        agrees
    })
}

/// Compares whole slices by a hash that is linear in their values, so that a saltus shows as a period in
/// the differences of the hashes.
fn fit_axis(grid: &Grid, axis: usize) -> Option<Repeat> {
    let (_, last) = grid.filled(axis).unwrap_or((0, 0));
    let extent = grid.extents()[axis];
    if grid.arity() > 1 && last + 1 < extent && 2 * last < grid.extents().iter().copied().max()? {
        // This argument is capped.
        return Some(Repeat { preperiod: last + 1, period: 1, saltus: 0 });
    }
    let (mut hashes, mut weights) = (vec![0u64; extent], vec![1u64; extent]);
    for (at, cells) in grid.slices(axis) {
        for &cell in cells {
            hashes[at] = hashes[at].wrapping_add(weights[at].wrapping_mul(cell.into()));
            weights[at] = (weights[at].rotate_left(29) ^ 0x5bd1_e995).wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
        }
    }
    if let Some(repeat) = least_repeat(&hashes) {
        return Some(repeat);
    }
    let differences: Vec<u64> = hashes.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).collect();
    let repeat = least_repeat(&differences)?;
    let cells_at = |place| grid.slices(axis).filter(move |&(at, _)| at == place).flat_map(|(_, cells)| cells);
    let (early, late) =
        cells_at(repeat.preperiod).zip(cells_at(repeat.extent())).find(|(a, _)| **a != Grid::BLANK)?;
    Some(Repeat { saltus: late.checked_sub(*early)?, ..repeat })
}

/// The period that leaves the longest repeating tail, if that is half of the sequence; or an eighth, for a
/// period that is longer than its preperiod. This is the Z algorithm, run from the end.
fn least_repeat(sequence: &[u64]) -> Option<Repeat> {
    let length = sequence.len();
    let from_end = |offset: usize| sequence[length - 1 - offset];
    let mut matched = vec![0u32; length];
    let (mut left, mut right, mut best) = (0, 0, 0);
    for shift in 1..length - length / 8 {
        let mut run = if shift < right { (right - shift).min(matched[shift - left] as usize) } else { 0 };
        while shift + run < length && from_end(run) == from_end(shift + run) {
            run += 1;
        }
        matched[shift] = run as u32;
        if shift + run > right {
            (left, right) = (shift, shift + run);
        }
        if matched[shift] > matched[best] {
            best = shift;
        }
    }
    let run = matched[best] as usize;
    let is_long = 2 * best + run > length && 8 * run >= length && run >= LEAST_OVERLAP;
    (best > 0 && (2 * run >= length || is_long)).then(|| Repeat {
        preperiod: length - best - run,
        period: best,
        saltus: 0,
    })
}
