//! Smooth curves over evenly spaced frames: a least-squares fit and an envelope.

use super::band::Band;
use glam::DVec3;

/// Evenly spaced frames.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frames {
    pub count: usize,
    pub step_seconds: f64,
    /// The last frame is the first one again, so a curve must end as it starts.
    pub looped: bool,
}

impl Frames {
    pub fn of(times: &[f64], looped: bool) -> Self {
        let step_seconds = if times.len() > 1 { times[1] - times[0] } else { 1.0 };
        Self { count: times.len(), step_seconds, looped: looped && times.len() > 2 }
    }

    /// How many frames of a loop are repeated before and after it, so that its ends see each other.
    fn margin(&self) -> usize {
        /// No curve here remembers for longer.
        const LONGEST_SECONDS: f64 = 60.0;
        if self.looped { (self.count - 1).min((LONGEST_SECONDS / self.step_seconds) as usize) } else { 0 }
    }

    /// A smooth curve that is nowhere below `values`. It starts to rise `seconds` before they do.
    pub fn envelope(&self, values: &[f64], seconds: f64) -> Vec<f64> {
        let radius = ((seconds / 4.0 / self.step_seconds).round() as usize).clamp(1, self.count);
        let widened = self.filter(values, 2 * radius, |window| window.iter().copied().fold(f64::MIN, f64::max));
        let mean = |window: &[f64]| window.iter().sum::<f64>() / window.len() as f64;
        self.filter(&self.filter(&widened, radius, mean), radius, mean)
    }

    /// The values with every peak that is narrower than `seconds` cut off. Slopes and both ends stay as they are.
    pub fn without_peaks(&self, values: &[f64], seconds: f64) -> Vec<f64> {
        let radius = ((seconds / 2.0 / self.step_seconds).round() as usize).clamp(1, self.count);
        let [before, after] = [values[0], values[self.count - 1]].map(|end| vec![end; 2 * radius]);
        let sweep = |values: &[f64], pick: fn(f64, f64) -> f64| -> Vec<f64> {
            values.windows(2 * radius + 1).map(|window| window.iter().copied().fold(window[0], pick)).collect()
        };
        sweep(&sweep(&[&before, values, &after].concat(), f64::min), f64::max)
    }

    /// The lowest curve that is nowhere below `values`, and whose second difference is nowhere above `sharpest`.
    pub fn fill_dips(&self, values: &[f64], sharpest: &[f64]) -> Vec<f64> {
        let last = self.count - 1;
        let margin = self.margin();
        let frame = |index: usize| {
            if (margin..=margin + last).contains(&index) { index - margin } else { (index + last - margin) % last }
        };
        // Less a curve that is everywhere that sharp, the answer is concave: it is the hull of what is left.
        let (mut level, mut slope, mut left) = (0.0, 0.0, Vec::new());
        for frame in (0..=last + 2 * margin).map(frame) {
            left.push(values[frame] - level);
            slope += sharpest[frame];
            level += slope;
        }
        let hull = upper_hull(&left);
        (0..=last).map(|frame| values[frame] + (hull[margin + frame] - left[margin + frame])).collect()
    }

    fn filter(&self, values: &[f64], radius: usize, reduce: impl Fn(&[f64]) -> f64) -> Vec<f64> {
        let (radius, last) = (radius as isize, self.count as isize - 1);
        let value = |frame: isize| match frame {
            _ if !self.looped => values[frame.clamp(0, last) as usize],
            _ if frame.rem_euclid(last) == 0 => values[0].max(values[last as usize]),
            _ => values[frame.rem_euclid(last) as usize],
        };
        let padded: Vec<f64> = (-radius..=last + radius).map(value).collect();
        padded.windows(2 * radius as usize + 1).map(reduce).collect()
    }
}

/// The lowest concave curve that is nowhere below `values`.
fn upper_hull(values: &[f64]) -> Vec<f64> {
    let chord = |start: usize, end: usize, at: usize| {
        values[start] + (values[end] - values[start]) * (at - start) as f64 / (end - start) as f64
    };
    let mut corners: Vec<usize> = Vec::new();
    for index in 0..values.len() {
        while matches!(corners[..], [.., before, last] if values[last] <= chord(before, index, last)) {
            corners.pop();
        }
        corners.push(index);
    }
    let mut hull = values.to_vec();
    for pair in corners.windows(2) {
        (pair[0] + 1..pair[1]).for_each(|at| hull[at] = chord(pair[0], pair[1], at));
    }
    hull
}

/// The sum of the soft constraints on one number: their weights, and their weighted values.
#[derive(Clone, Copy, Default)]
struct Constraint {
    weight: f64,
    pull: DVec3,
}

impl Constraint {
    fn add(&mut self, value: DVec3, weight: f64) {
        self.weight += weight;
        self.pull += value * weight;
    }
}

/// Soft constraints on a curve's values and steps, and the smooth curve that meets them best (a Whittaker smoother).
pub(super) struct Fit {
    frames: Frames,
    values: Vec<Constraint>,
    steps: Vec<Constraint>,
}

impl Fit {
    pub fn new(frames: Frames) -> Self {
        Self {
            frames,
            values: vec![Constraint::default(); frames.count],
            steps: vec![Constraint::default(); frames.count - 1],
        }
    }

    /// Every frame needs some weight.
    pub fn pull_value(&mut self, frame: usize, value: DVec3, weight: f64) {
        self.values[frame].add(value, weight);
    }

    /// Pulls on the change from this frame to the next. Against values of weight 1 it holds for about `seconds`.
    pub fn pull_step(&mut self, frame: usize, step: DVec3, seconds: f64) {
        self.steps[frame].add(step, (seconds / self.frames.step_seconds).powi(2));
    }

    /// Between values of weight 1, the curve takes about `ease_seconds` to turn a corner.
    pub fn solve(self, ease_seconds: f64) -> Vec<DVec3> {
        /// Beyond this the sums would round the constraints away.
        const STIFFEST: f64 = 1e9;
        let period = self.frames.count - 1;
        let margin = self.frames.margin();
        let size = period + 2 * margin + 1;
        let mut system = Band::<DVec3, 3>::new(size);
        // The frames of the turn before a loop, of the loop, and of the turn after it.
        let starts = [margin as isize - period as isize, margin as isize, (margin + period) as isize];
        for &start in if margin > 0 { &starts[..] } else { &starts[1..2] } {
            for (constraints, factors) in [(&self.values, &[1.0][..]), (&self.steps, &[-1.0, 1.0])] {
                let placed = (start..)
                    .zip(constraints)
                    .filter(|(at, _)| (0..=size as isize - factors.len() as isize).contains(at));
                placed
                    .for_each(|(at, constraint)| system.add(at as usize, factors, constraint.weight, constraint.pull));
            }
        }
        let weight = (ease_seconds / self.frames.step_seconds).powi(4).min(STIFFEST);
        for frame in 0..size.saturating_sub(2) {
            system.add(frame, &[1.0, -2.0, 1.0], weight, DVec3::ZERO);
        }
        let mut curve = system.solve();
        curve.drain(..margin);
        curve.truncate(period + 1);
        if self.frames.looped {
            let seam = curve[period] - curve[0];
            for (frame, value) in curve.iter_mut().enumerate() {
                *value -= seam * (frame as f64 / period as f64 - 0.5);
            }
        }
        curve
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames(count: usize, looped: bool) -> Frames {
        Frames { count, step_seconds: 1.0 / 30.0, looped }
    }

    #[test]
    fn a_fit_takes_its_steps_and_centres_them_on_its_values() {
        let mut fit = Fit::new(frames(11, false));
        (0..11).for_each(|frame| fit.pull_value(frame, DVec3::ZERO, 1.0));
        (0..10).for_each(|frame| fit.pull_step(frame, DVec3::X, 100.0));
        let curve = fit.solve(0.05);
        assert!((0..11).all(|frame| (curve[frame].x - (frame as f64 - 5.0)).abs() < 1e-3), "{curve:?}");
    }

    #[test]
    fn a_looped_fit_ends_as_it_starts_and_one_frame_is_its_value() {
        let mut fit = Fit::new(frames(31, true));
        (0..31).for_each(|frame| fit.pull_value(frame, DVec3::X * f64::from(frame < 5), 1.0));
        let curve = fit.solve(0.05);
        assert!(curve[0].abs_diff_eq(curve[30], 1e-12) && curve[29].x > 0.1);

        let mut single = Fit::new(frames(1, false));
        single.pull_value(0, DVec3::Y, 2.0);
        assert_eq!(single.solve(0.05), [DVec3::Y]);
    }

    #[test]
    fn a_dip_is_filled_until_it_is_blunt_and_so_is_one_at_a_loops_seam() {
        let sharpest = [2.0; 7];
        let filled = frames(7, false).fill_dips(&[9.0, 6.0, 3.0, 0.0, 3.0, 6.0, 9.0], &sharpest);
        assert_eq!(filled, [9.0, 6.0, 3.0, 2.0, 3.0, 6.0, 9.0]);
        let peak = [0.0, 3.0, 6.0, 9.0, 6.0, 3.0, 0.0];
        assert_eq!(frames(7, false).fill_dips(&peak, &sharpest), peak);
        assert_eq!(frames(7, true).fill_dips(&peak, &sharpest), [2.0, 3.0, 6.0, 9.0, 6.0, 3.0, 2.0]);
        assert_eq!(frames(1, false).fill_dips(&[4.0], &[0.0]), [4.0]);
    }

    #[test]
    fn an_envelope_covers_a_spike_and_rises_before_it() {
        let spike: Vec<_> = (0..30).map(|frame| f64::from(frame == 15)).collect();
        let envelope = frames(30, false).envelope(&spike, 0.25);
        assert!(envelope[15] >= 1.0 && envelope[0] == 0.0);
        assert!(envelope.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.25));
    }
}
