//! Step 4: the discoverers of laws, and what they share.

pub(crate) mod challenge;
pub(crate) mod integers;
