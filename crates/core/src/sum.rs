//! Disjunctive sums.

use smallvec::SmallVec;

use crate::Nat;

/// Independent games side by side: a turn is a move in one of them.
///
/// Each part carries its number of copies, which is never zero. Parts stay in the order in which they
/// were added, and equal parts are not merged.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sum<P> {
    parts: SmallVec<[(P, Nat); 2]>,
}

impl<P> Sum<P> {
    /// The empty game, in which nobody can move.
    pub fn new() -> Self {
        Sum { parts: SmallVec::new() }
    }

    /// The sum of one part.
    pub fn of(part: P) -> Self {
        Sum::from([part])
    }

    /// Adds one copy of `part`.
    pub fn push(&mut self, part: P) {
        self.parts.push((part, Nat::ONE));
    }

    /// Adds any number of copies of `part`.
    pub fn push_copies(&mut self, part: P, copies: impl Into<Nat>) {
        let copies = copies.into();
        if !copies.is_zero() {
            self.parts.push((part, copies));
        }
    }

    /// Each part, with its number of copies.
    pub fn parts(&self) -> &[(P, Nat)] {
        &self.parts
    }

    /// The only part, if there is exactly one copy of exactly one.
    pub fn single(&self) -> Option<&P> {
        match self.parts() {
            [(part, copies)] if copies.is_one() => Some(part),
            _ => None,
        }
    }

    /// The same sum, with every part converted.
    pub fn map<Q>(&self, mut convert: impl FnMut(&P) -> Q) -> Sum<Q> {
        Sum { parts: self.parts.iter().map(|(part, copies)| (convert(part), copies.clone())).collect() }
    }

    /// The same sum with every part converted, or `None` if one cannot be.
    pub fn try_map<Q>(&self, mut convert: impl FnMut(&P) -> Option<Q>) -> Option<Sum<Q>> {
        let parts = self.parts.iter().map(|(part, copies)| Some((convert(part)?, copies.clone())));
        Some(Sum { parts: parts.collect::<Option<_>>()? })
    }
}

impl<P: Clone> Sum<P> {
    /// The sum after a move that turns one copy of the part at `index` into `option`.
    pub fn after(&self, index: usize, option: &Sum<P>) -> Sum<P> {
        let (moved, copies) = &self.parts[index];
        let mut after = Sum { parts: self.parts[..index].iter().cloned().collect() };
        after.push_copies(moved.clone(), copies - Nat::ONE);
        after.parts.extend(option.parts.iter().chain(&self.parts[index + 1..]).cloned());
        after
    }
}

impl<P> Default for Sum<P> {
    fn default() -> Self {
        Sum::new()
    }
}

impl<P> FromIterator<P> for Sum<P> {
    fn from_iter<I: IntoIterator<Item = P>>(parts: I) -> Self {
        Sum { parts: parts.into_iter().map(|part| (part, Nat::ONE)).collect() }
    }
}

impl<P, const N: usize> From<[P; N]> for Sum<P> {
    fn from(parts: [P; N]) -> Self {
        parts.into_iter().collect()
    }
}

impl<P> From<Vec<P>> for Sum<P> {
    fn from(parts: Vec<P>) -> Self {
        parts.into_iter().collect()
    }
}

impl<P> IntoIterator for Sum<P> {
    type Item = (P, Nat);
    type IntoIter = smallvec::IntoIter<[(P, Nat); 2]>;

    fn into_iter(self) -> Self::IntoIter {
        self.parts.into_iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_replaces_one_copy_in_place() {
        let mut sum = Sum::of(1);
        sum.push_copies(5, 3u8);
        sum.push(9);
        let mut expected = Sum::of(1);
        expected.push_copies(5, 2u8);
        [2, 3, 9].into_iter().for_each(|part| expected.push(part));
        assert_eq!(sum.after(1, &Sum::from([2, 3])), expected);
        assert_eq!(Sum::of(4).after(0, &Sum::new()), Sum::new());
    }
}
