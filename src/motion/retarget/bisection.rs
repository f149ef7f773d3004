//! Finding how far a joint must turn.

/// The smallest angle that is enough, to within `tolerance`, or else `widest`. In radians.
pub(super) fn least_angle(widest: f64, tolerance: f64, is_enough: impl Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = (0.0, widest);
    while high - low > tolerance {
        let middle = f64::midpoint(low, high);
        *(if is_enough(middle) { &mut high } else { &mut low }) = middle;
    }
    high
}
