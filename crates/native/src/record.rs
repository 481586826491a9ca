//! Moves as machine code lists them: a run of records, each a tag and then one word for each argument.

/// The tag of a move to one position. A positive tag is the number of copies of one part of a sum.
pub(crate) const TO: i64 = -1;
/// The tag that ends a sum.
pub(crate) const CLOSE: i64 = -2;
/// The tag that withdraws the parts of an unfinished sum.
pub(crate) const WITHDRAW: i64 = -3;

pub(crate) enum Record<'a> {
    To(&'a [i64]),
    Part(&'a [i64], u64),
    Close,
    Withdraw,
}

/// The records in `batch`. A sum may begin in one batch and end in another.
#[inline]
pub(crate) fn records(batch: &[i64], arity: usize) -> impl Iterator<Item = Record<'_>> {
    let mut rest = batch;
    std::iter::from_fn(move || {
        let record;
        (record, rest) = rest.split_at_checked(arity + 1)?;
        Some(match record[0] {
            TO => Record::To(&record[1..]),
            CLOSE => Record::Close,
            WITHDRAW => Record::Withdraw,
            copies => Record::Part(&record[1..], copies.cast_unsigned()),
        })
    })
}
