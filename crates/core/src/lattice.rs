//! The points of a box `0..extents[0]` by `0..extents[1]` by ..., the last coordinate varying fastest.

/// Moves `point` to the next point of the box. After the last it returns to the origin, and gives `false`.
#[inline]
pub fn advance(point: &mut [i64], extents: &[usize]) -> bool {
    for (coordinate, &extent) in point.iter_mut().zip(extents).rev() {
        *coordinate += 1;
        if (*coordinate as usize) < extent {
            return true;
        }
        *coordinate = 0;
    }
    false
}

/// How many points come before `point`, if it is in the box.
#[inline]
pub fn index(point: &[i64], extents: &[usize]) -> Option<usize> {
    point.iter().zip(extents).try_fold(0, |index, (&coordinate, &extent)| {
        usize::try_from(coordinate).ok().filter(|&at| at < extent).map(|at| index * extent + at)
    })
}

/// The point that `index` others come before.
pub fn point(mut index: usize, extents: &[usize]) -> Vec<i64> {
    let mut point = vec![0; extents.len()];
    for (coordinate, &extent) in point.iter_mut().zip(extents).rev() {
        *coordinate = (index % extent) as i64;
        index /= extent;
    }
    point
}

/// The number of points, or `usize::MAX` if there are more.
pub fn volume(extents: &[usize]) -> usize {
    extents.iter().fold(1, |volume, &extent| volume.saturating_mul(extent))
}
