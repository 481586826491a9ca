//! The minimum excluded value.

/// A set of nimbers that knows the least one missing, and is cleared in constant time.
#[derive(Clone, Debug, Default)]
pub struct Mex {
    /// `value` is in the set exactly when `stamps[value] == epoch + 1`.
    stamps: Vec<u64>,
    epoch: u64,
}

impl Mex {
    /// Empties the set.
    #[inline]
    pub fn clear(&mut self) {
        self.epoch += 1;
    }

    /// Adds `value`. The set takes memory in proportion to its largest value.
    #[inline]
    pub fn insert(&mut self, value: u32) {
        let index = value as usize;
        if index >= self.stamps.len() {
            self.stamps.resize((index + 1).next_power_of_two(), 0);
        }
        self.stamps[index] = self.epoch + 1;
    }

    /// The least value that is not in the set.
    pub fn least_missing(&self) -> u32 {
        self.stamps.iter().take_while(|&&stamp| stamp == self.epoch + 1).count() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_first_gap_and_forgets_on_clear() {
        let mut mex = Mex::default();
        assert_eq!(mex.least_missing(), 0);
        [3, 0, 1].into_iter().for_each(|value| mex.insert(value));
        assert_eq!(mex.least_missing(), 2);
        mex.insert(2);
        assert_eq!(mex.least_missing(), 4);
        mex.clear();
        assert_eq!(mex.least_missing(), 0);
    }
}
