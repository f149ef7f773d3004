//! The frame rate for a program that samples a file's clips at one rate as it imports them.

use super::{Interpolate, Scene, Track};

/// The usual ones first. Godot goes no higher than 120.
const RATES: [u32; 8] = [30, 24, 25, 60, 50, 48, 120, 100];
/// In radians or metres: about a tenth of a degree.
const UNSEEN: f64 = 0.002;

impl Scene {
    /// The first usual rate at which sampling loses nothing that can be seen, or else the one that loses least.
    pub(crate) fn frame_rate(&self) -> u32 {
        let mut best = (f64::INFINITY, RATES[0]);
        for rate in RATES {
            let losses = self.clips.iter().flat_map(|clip| {
                let frames = Frames { rate: rate.into(), end: clip.duration };
                let of_rotations = clip.nodes.iter().flat_map(|it| &it.rotation).map(move |it| frames.loss(it));
                of_rotations.chain(clip.nodes.iter().flat_map(|it| &it.translation).map(move |it| frames.loss(it)))
            });
            let loss = losses.fold(0.0, f64::max);
            if loss < UNSEEN {
                return rate;
            } else if loss < best.0 {
                best = (loss, rate);
            }
        }
        best.1
    }
}

#[derive(Clone, Copy)]
struct Frames {
    rate: f64,
    end: f64,
}

impl Frames {
    /// How far the furthest key is from the line between the frames on either side of it.
    fn loss<T: Interpolate>(self, track: &Track<T>) -> f64 {
        let at_key = |(&time, value): (&f64, &T)| {
            let before = (time * self.rate).floor() / self.rate;
            let after = (before + 1.0 / self.rate).min(self.end);
            let share = if after > before { (time - before) / (after - before) } else { 0.0 };
            track.sample(before).mix(&track.sample(after), share).gap(value)
        };
        track.times.iter().zip(&track.values).map(at_key).fold(0.0, f64::max)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Rig;
    use glam::DVec3;

    #[test]
    fn it_is_the_rate_of_the_keys_and_serves_every_clip() {
        let rate_of = |rates: &[usize]| {
            let mut scene = Rig::human().scene();
            for (name, &rate) in ["LeftArm", "RightArm"].iter().zip(rates) {
                scene.swing(name, DVec3::Z, &(0..=rate).map(|frame| 10.0 * (frame % 2) as f64).collect::<Vec<_>>());
            }
            scene.frame_rate()
        };
        assert_eq!([&[][..], &[30], &[24], &[50], &[10], &[24, 30]].map(rate_of), [30, 30, 24, 50, 30, 120]);
    }
}
