//! The way of three numbers from key to key.

use crate::Result;
use crate::yaml::Yaml;
use glam::DVec3;

/// How a value moves from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ease {
    /// Flows through the keys, and never overshoots one.
    Smooth,
    Linear,
    In,
    Out,
    InOut,
    Hold,
}

impl Ease {
    pub fn read(value: &Yaml) -> Result<Self> {
        value.choice(&[
            ("smooth", Self::Smooth),
            ("linear", Self::Linear),
            ("in", Self::In),
            ("out", Self::Out),
            ("in-out", Self::InOut),
            ("hold", Self::Hold),
        ])
    }
}

#[derive(Clone, Copy)]
pub(super) struct Knot {
    pub time: f64,
    pub value: DVec3,
    pub ease: Ease,
}

/// At least one knot, at rising times. It holds its ends.
pub(super) struct Curve(Vec<Knot>);

impl Curve {
    pub fn open(knots: Vec<Knot>) -> Self {
        Self(knots)
    }

    /// Repeats the knots on both sides. A last knot one period after the first is the first of the next round, which
    /// then starts from its value: a spin from 0° to 360° keeps its speed.
    pub fn cyclic(mut knots: Vec<Knot>, period: f64, is_closed: bool) -> Self {
        let first = knots[0].value;
        let gain = knots.pop_if(|_| is_closed).map_or(DVec3::ZERO, |last| last.value - first);
        let round = |round: i32| {
            let round = f64::from(round);
            knots.iter().map(move |knot| Knot {
                time: knot.time + round * period,
                value: knot.value + round * gain,
                ..*knot
            })
        };
        Self((-2..=2).flat_map(round).collect())
    }

    pub fn sample(&self, time: f64) -> DVec3 {
        let next = self.0.partition_point(|knot| knot.time <= time);
        let from = self.0[next.saturating_sub(1)];
        let Some(to) = self.0.get(next).filter(|_| next > 0) else { return from.value };
        let (span, change) = (to.time - from.time, to.value - from.value);
        let (leaving, arriving) = match from.ease {
            Ease::Hold => return from.value,
            Ease::Smooth => (self.slope(next - 1) * span, self.slope(next) * span),
            Ease::Linear => (change, change),
            Ease::In => (DVec3::ZERO, change * 2.0),
            Ease::Out => (change * 2.0, DVec3::ZERO),
            Ease::InOut => (DVec3::ZERO, DVec3::ZERO),
        };
        // A cubic Hermite segment.
        let (gone, left) = ((time - from.time) / span, (to.time - time) / span);
        from.value + change * gone * gone * (3.0 - 2.0 * gone) + (leaving * left - arriving * gone) * gone * left
    }

    /// The slope between a knot's neighbours, limited so that nothing overshoots (Fritsch and Carlson).
    fn slope(&self, index: usize) -> DVec3 {
        let Some([before, here, after]) = index.checked_sub(1).and_then(|first| self.0.get(first..first + 3)) else {
            return DVec3::ZERO;
        };
        let between = |a: &Knot, b: &Knot| (b.value - a.value) / (b.time - a.time);
        let (incoming, outgoing) = (between(before, here), between(here, after));
        let steepest = incoming.abs().min(outgoing.abs()) * 3.0;
        let keeps_going = (incoming * outgoing).cmpgt(DVec3::ZERO);
        DVec3::select(keeps_going, between(before, after).clamp(-steepest, steepest), DVec3::ZERO)
    }
}
