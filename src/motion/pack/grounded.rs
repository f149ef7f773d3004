//! When a clip's own body is on the floor, which tells a player when to bring another body down to it.

use crate::avatar::Slot;
use crate::body::{Capsules, Footing, Obstacle, SampledClip};
use crate::scene::rounded;

/// A foot this many hips heights above the floor is on it.
const ON_THE_FLOOR: f64 = 0.025;
/// A shorter touch is a scuff, and a shorter gap is a bump.
const SHORTEST_SECONDS: f64 = 0.08;

/// Each stretch's start and end. `None` for a clip that has no floor, or no legs.
pub(super) fn stretches(poses: &SampledClip, footing: &Footing) -> Option<Vec<[f64; 2]>> {
    if !footing.has_floor() || !poses.playback.clip.covers(None) {
        return None;
    }
    let capsules = Capsules::of(poses.body());
    let is_trunk = |slot: Slot| matches!(Obstacle::of(slot), Some(Obstacle::Trunk | Obstacle::Head));
    let touches = |frame: usize| {
        let (worlds, feet) = (poses.worlds(frame), footing.height(0, frame).min(footing.height(1, frame)));
        // Long arms brush the floor in a run, and carry the body only once its legs do not hang below it.
        let is_off_its_legs = footing.trace.feet.iter().all(|foot| foot[frame].upright == 0.0);
        let carries = |slot: Slot| is_trunk(slot) || is_off_its_legs && slot.is_in_arm();
        feet < ON_THE_FLOOR || footing.touch(capsules.lowest(&worlds, carries)) > 0.9
    };
    let mut stretches: Vec<[f64; 2]> = Vec::new();
    for frame in poses.frames().filter(|&frame| touches(frame)) {
        let time = poses.times[frame];
        match stretches.last_mut() {
            Some(last) if time - last[1] < SHORTEST_SECONDS => last[1] = time,
            _ => stretches.push([time; 2]),
        }
    }
    let (start, end) = (poses.times[0], poses.times[poses.times.len() - 1]);
    stretches.retain(|&[from, to]| to - from >= SHORTEST_SECONDS || from == start || to == end);
    // A calibration frame counts as the frame after it.
    Some(
        stretches
            .into_iter()
            .map(|[from, to]| [if from == start { 0.0 } else { rounded(from, 2) }, rounded(to, 2)])
            .collect(),
    )
}
