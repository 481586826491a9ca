//! Tables that ask the budget before they grow.

use std::hash::Hash;

use grundy_core::{Budget, Limit, Stop};

pub(crate) type Map<K, V> = hashbrown::HashMap<K, V, foldhash::fast::RandomState>;

/// Appends `item`, unless the room for it would pass the memory limit.
#[inline]
pub(crate) fn push<T>(table: &mut Vec<T>, item: T, budget: &Budget) -> Result<(), Stop> {
    make_room(table, 1, budget)?;
    table.push(item);
    Ok(())
}

/// Makes room for `more` items. The length of such a table always fits in a `u32`.
#[inline]
pub(crate) fn make_room<T>(table: &mut Vec<T>, more: usize, budget: &Budget) -> Result<(), Stop> {
    if table.capacity() - table.len() < more { enlarge(table, more, budget) } else { Ok(()) }
}

#[cold]
fn enlarge<T>(table: &mut Vec<T>, more: usize, budget: &Budget) -> Result<(), Stop> {
    let length = table.len();
    let spare = if length < 1 << 20 { length.max(16) } else { length / 2 };
    let capacity = length.saturating_add(more.max(spare));
    budget.reserve(capacity.saturating_mul(size_of::<T>()))?;
    if capacity >= u32::MAX as usize {
        return Err(Limit::Capacity("the length of a table").into());
    }
    table.reserve_exact(capacity - length);
    Ok(())
}

/// A table of `length` copies of `item`.
pub(crate) fn filled<T: Clone>(item: T, length: usize, budget: &Budget) -> Result<Vec<T>, Stop> {
    budget.reserve(length.saturating_mul(size_of::<T>()))?;
    Ok(vec![item; length])
}

/// Makes room for one more entry.
#[inline]
pub(crate) fn make_room_in<K: Eq + Hash, V>(map: &mut Map<K, V>, budget: &Budget) -> Result<(), Stop> {
    if map.len() == map.capacity() {
        budget.reserve(map.allocation_size() * 2)?;
    }
    Ok(())
}
