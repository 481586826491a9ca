//! Guesses that the losing pairs lie along two lines of irrational slope, as in Wythoff's game.

use grundy_core::{Budget, Int, Stop};
use grundy_logic::{Formula, Quadratic, Term};

use crate::Grid;

/// How many losing pairs must follow the law.
const LEAST_PAIRS: usize = 8;
/// How many of the first losing pairs may break it.
const MOST_IRREGULAR: usize = 3;
const MOST_SHIFT: i64 = 12;

/// A symmetric law of the losing pairs: their differences rise in equal steps, and the smaller heap is
/// the floor of an irrational multiple of the difference.
///
/// If each number is in one pair and the step is `k`, the smaller heaps have a density `1 / x` where
/// `1 / x + 1 / (x + k) = 1`. That leaves only the offsets to be found.
pub fn fit_beatty(grid: &Grid, budget: &Budget) -> Result<Option<Formula>, Stop> {
    let &[rows, columns] = grid.extents() else { return Ok(None) };
    let side = rows.min(columns) as i64;
    budget.spend(grid.cells().len() as u64 / 8)?;
    let loses =
        |&(low, gap): &(i64, i64)| grid.get(&[low, low + gap]).or(grid.get(&[low + gap, low])) == Some(0);
    let all = (0..side).flat_map(|low| (0..side - low).map(move |gap| (low, gap)));
    let pairs: Vec<(i64, i64)> = all.filter(loses).take(side as usize).collect();
    if pairs.len() < MOST_IRREGULAR + LEAST_PAIRS {
        return Ok(None);
    }
    let (early, regular) = pairs.split_at(MOST_IRREGULAR);
    let step = regular[1].1 - regular[0].1;
    if !(1..=64).contains(&step) || regular.windows(2).any(|two| two[1].1 - two[0].1 != step) {
        return Ok(None);
    }

    let [a, b] = Term::variables();
    let (low, gap) = (a.lesser(&b), (&a - &b).abs());
    let shifts = (0..=MOST_SHIFT).flat_map(|size| [size, -size]).skip(1);
    for (scale, shift) in (1..=3).flat_map(|scale| shifts.clone().map(move |shift| (scale, shift))) {
        let divisor = (2 * step * scale) as i32;
        let Some(slope) = Quadratic::new(2 - step as i32, 1, (step * step + 4) as u32, divisor) else {
            continue;
        };
        let on_line =
            |gap: i64| i64::try_from(slope.floor_times(&Int::from(scale * gap + shift))).unwrap_or(0);
        let offset = regular[0].0 - on_line(regular[0].1);
        if regular.iter().any(|&(low, gap)| low != on_line(gap) + offset) {
            continue;
        }
        let residue = regular[0].1 % step;
        let law = gap.residue_in(step as u32, [residue as u32])
            & low.equals((&gap * scale + shift).floor_times(slope) + offset);
        let predicted: Vec<(i64, i64)> =
            (residue..regular[0].1).step_by(step as usize).map(|gap| (on_line(gap) + offset, gap)).collect();
        let apart = |these: &[(i64, i64)], those: &[(i64, i64)]| {
            let odd = these.iter().filter(|pair| pair.0 >= 0 && !those.contains(pair));
            Formula::any(odd.map(|&(least, apart)| low.equals(least) & a.greater(&b).equals(least + apart)))
        };
        return Ok(Some((law & !apart(&predicted, early)) | apart(early, &predicted)));
    }
    Ok(None)
}
