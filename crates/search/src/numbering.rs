//! Positions, numbered in the order in which they are met.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;
use grundy_core::{Budget, Limit, Stop};
use hashbrown::HashTable;

use crate::grow;

pub(crate) struct Numbering<P> {
    positions: Vec<P>,
    index: HashTable<u32>,
    hasher: RandomState,
}

impl<P> Default for Numbering<P> {
    fn default() -> Self {
        Numbering { positions: Vec::new(), index: HashTable::new(), hasher: RandomState::default() }
    }
}

impl<P: Eq + Hash> Numbering<P> {
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn get(&self, number: u32) -> &P {
        &self.positions[number as usize]
    }

    pub fn number(&mut self, position: P, budget: &Budget) -> Result<u32, Stop> {
        let hash = self.hasher.hash_one(&position);
        if let Some(&number) = self.index.find(hash, |&number| *self.get(number) == position) {
            return Ok(number);
        }
        let number = u32::try_from(self.len()).map_err(|_| Limit::Capacity("the number of positions"))?;
        grow::push(&mut self.positions, position, budget)?;
        self.index
            .insert_unique(hash, number, |&number| self.hasher.hash_one(&self.positions[number as usize]));
        Ok(number)
    }
}
