//! Step 4: the discoverers of laws, and what they share.

pub(crate) mod challenge;
pub(crate) mod features;
pub(crate) mod integers;
pub(crate) mod miniatures;
pub(crate) mod parameters;
pub(crate) mod typed;
