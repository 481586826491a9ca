//! The few rows on which all candidates are tried at once.

use std::collections::BTreeMap;

use super::Rows;

/// The most rows in a probe.
pub(super) const WIDTH: usize = Mask::BITS as usize;
/// Rows with larger numbers than this are only used to refute.
pub(super) const LARGEST: i64 = 1 << 30;

/// One number for each row of a probe.
pub(super) type Lane = [i32; WIDTH];
/// One bit for each row of a probe.
pub(super) type Mask = u128;

/// Some rows of a table.
pub(super) struct Probe {
    pub rows: Vec<usize>,
    pub values: Lane,
}

impl Probe {
    /// Takes `favoured`, then rows of each value in turn, by turns the smallest and a scattered one, so that
    /// rare values are present and a wrong candidate fails early. `pool` ascends by size.
    pub fn choose(table: &Rows, pool: impl Iterator<Item = usize>, favoured: &[usize]) -> Probe {
        let is_small = |cell: &i64| (-LARGEST..LARGEST).contains(cell);
        let fits = |&row: &usize| is_small(&table.values[row]) && table.row(row).iter().all(is_small);
        let mut rows: Vec<usize> = favoured.iter().copied().filter(fits).take(WIDTH / 2).collect();
        let mut classes: BTreeMap<(u64, i64), Vec<usize>> = BTreeMap::new();
        for row in pool.filter(fits) {
            let value = table.values[row];
            classes.entry((scramble(value as u64), value)).or_default().push(row);
        }
        let mut turn = 0;
        while rows.len() < WIDTH && !classes.is_empty() {
            for class in classes.values_mut() {
                turn += 1;
                let dice = scramble(turn) as usize;
                let row = class.remove(if dice.is_multiple_of(4) { 0 } else { dice / 4 % class.len() });
                if rows.len() < WIDTH && !rows.contains(&row) {
                    rows.push(row);
                }
            }
            classes.retain(|_, class| !class.is_empty());
        }
        let mut probe = Probe { rows, values: [0; WIDTH] };
        probe.values = probe.lane(|row| table.values[row]);
        probe
    }

    /// `cell` of each row. A short probe is repeated to fill the lane.
    pub fn lane(&self, cell: impl Fn(usize) -> i64) -> Lane {
        let mut rows = self.rows.iter().cycle();
        std::array::from_fn(|_| rows.next().map_or(0, |&row| cell(row) as i32))
    }

    /// The places that are not repeats.
    pub fn live(&self) -> Mask {
        Mask::MAX.unbounded_shr((WIDTH - self.rows.len()) as u32)
    }
}

/// The places where `test` holds of the two lanes' cells.
#[inline(always)]
pub(super) fn mask(left: &Lane, right: &Lane, test: impl Fn(i32, i32) -> bool) -> Mask {
    let mut bytes = [0; WIDTH];
    for ((byte, &a), &b) in bytes.iter_mut().zip(left).zip(right) {
        *byte = u8::from(test(a, b));
    }
    // The product gathers the lowest bits of eight bytes in its top byte.
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    bytes.as_chunks().0.iter().rev().fold(0, |mask, eight| mask << 8 | Mask::from(gather(eight)))
}

/// A fixed pseudo-random function.
pub(super) fn scramble(seed: u64) -> u64 {
    let mixed = seed.wrapping_add(0x9E37_79B9_7F4A_7C15).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 29).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 32
}
