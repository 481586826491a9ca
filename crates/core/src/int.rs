//! Exact integers. Those of up to 128 bits allocate nothing.

pub use dashu_int::ops;
use dashu_int::ops::DivRem;

/// An integer of any size.
pub type Int = dashu_int::IBig;

/// A non-negative integer of any size.
pub type Nat = dashu_int::UBig;

/// Python's `divmod`: the quotient rounds down, and the remainder has the sign of the divisor.
/// It is `None` for a divisor of zero.
pub fn floor_div_mod(dividend: &Int, divisor: &Int) -> Option<(Int, Int)> {
    if divisor.is_zero() {
        return None;
    }
    let (quotient, remainder) = dividend.div_rem(divisor);
    let rounded_up = !remainder.is_zero() && remainder.sign() != divisor.sign();
    Some(if rounded_up { (quotient - Int::ONE, remainder + divisor) } else { (quotient, remainder) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn division_rounds_down() {
        for (a, b, quotient, remainder) in [(7, 2, 3, 1), (-7, 2, -4, 1), (7, -2, -4, -1), (-7, -2, 3, -1)] {
            assert_eq!(floor_div_mod(&a.into(), &b.into()), Some((quotient.into(), remainder.into())));
        }
        assert_eq!(floor_div_mod(&Int::ONE, &Int::ZERO), None);
    }
}
