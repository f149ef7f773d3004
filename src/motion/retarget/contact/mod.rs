//! The passes that know where a body's surface is: they put it on the floor, and keep its arms out of it.

mod arms;
mod floor;
mod lean;
mod legs;
mod support;

pub(super) use arms::{Arms, Meeting};
pub(super) use floor::Floor;
pub(super) use support::Source;

/// The smallest angle that is enough, by bisection, or else `widest`. In radians.
fn least_angle(widest: f64, is_enough: impl Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = (0.0, widest);
    while high - low > 1e-3 {
        let middle = f64::midpoint(low, high);
        *(if is_enough(middle) { &mut high } else { &mut low }) = middle;
    }
    high
}
