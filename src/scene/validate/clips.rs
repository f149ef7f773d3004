//! Checking clips: one track a channel, sound values, and times that rise from 0.

use super::{Report, is_sound, sound_vector, unit_rotation};
use crate::limits::{CLIP_SECONDS, KEYS};
use crate::scene::{Clip, Interpolate, NodeId, NodeTracks, STEP_SECONDS, Scene, Track};
use crate::{Result, Warning};
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Faults {
    broken_keys: usize,
    unsorted_tracks: usize,
    doubled_keys: usize,
    doubled_tracks: usize,
}

pub(super) fn repair(scene: &mut Scene, warnings: &mut Vec<Warning>) -> Result<()> {
    KEYS.check(scene.clips.iter().flat_map(Clip::channels).map(<[f64]>::len).sum())?;
    let targets = scene.parts.iter().map(|part| (part.node, part.morph_weights.len()));
    let targets: FxHashMap<_, _> = targets.filter(|part| part.1 > 0).collect();
    let mut clips = std::mem::take(&mut scene.clips);
    for clip in &mut clips {
        let mut faults = Faults::default();
        let user = format!("clip {:?}", clip.name);
        clip.nodes.iter().try_for_each(|tracks| scene.check_node(tracks.node, &user))?;
        repair_node_tracks(&mut clip.nodes, &mut faults);
        repair_morph_tracks(clip, &targets, &mut faults);
        let declared = if clip.duration.is_finite() { clip.duration.max(0.0) } else { 0.0 };
        clip.duration = clip.channels().filter_map(|times| times.last().copied()).fold(declared, f64::max);
        CLIP_SECONDS.check(clip.duration.ceil() as usize)?;
        let mut report = Report { kind: "clip", name: &clip.name, warnings };
        report.repaired(faults.broken_keys, "key", "with no usable time or value, left out");
        report.repaired(faults.unsorted_tracks, "track", "with keys out of order, now sorted");
        report.repaired(faults.doubled_keys, "key", "at the same time as the next, now a step");
        report.repaired(faults.doubled_tracks, "track", "for a channel that has one already, left out");
    }
    scene.clips = clips;
    Ok(())
}

fn repair_node_tracks(nodes: &mut Vec<NodeTracks>, faults: &mut Faults) {
    fn merge<T>(kept: &mut Option<T>, later: &mut Option<T>) -> usize {
        let doubled = kept.is_some() && later.is_some();
        *kept = kept.take().or(later.take());
        doubled.into()
    }
    for NodeTracks { translation, rotation, scale, .. } in nodes.iter_mut() {
        translation.take_if(|track| !repair_track(track, |value| sound_vector(*value).is_some(), faults));
        scale.take_if(|track| !repair_track(track, |value| sound_vector(*value).is_some(), faults));
        rotation.take_if(|track| !repair_track(track, |q| unit_rotation(*q).map(|unit| *q = unit).is_some(), faults));
    }
    nodes.retain(|tracks| tracks.key_times().next().is_some());
    nodes.sort_by_key(|tracks| tracks.node);
    nodes.dedup_by(|later, kept| {
        let same = later.node == kept.node;
        if same {
            faults.doubled_tracks += merge(&mut kept.translation, &mut later.translation)
                + merge(&mut kept.rotation, &mut later.rotation)
                + merge(&mut kept.scale, &mut later.scale);
        }
        same
    });
}

/// `targets` has the number of morph targets of each part that has any.
fn repair_morph_tracks(clip: &mut Clip, targets: &FxHashMap<NodeId, usize>, faults: &mut Faults) {
    clip.morphs.retain_mut(|morph| {
        let Some(&count) = targets.get(&morph.node) else { return false };
        let fit = |weights: &mut Vec<f64>| {
            weights.resize(count, 0.0);
            weights.iter().copied().all(is_sound)
        };
        repair_track(&mut morph.weights, fit, faults)
    });
    let before = clip.morphs.len();
    clip.morphs.sort_by_key(|morph| morph.node);
    clip.morphs.dedup_by_key(|morph| morph.node);
    faults.doubled_tracks += before - clip.morphs.len();
}

/// `mend` tidies a value and says whether it is usable. The result says whether any key is left.
fn repair_track<T: Interpolate>(track: &mut Track<T>, mend: impl Fn(&mut T) -> bool, faults: &mut Faults) -> bool {
    let in_order = track.times.is_sorted_by(|a, b| a < b) && track.times.iter().all(|time| time.is_finite());
    if !(in_order && track.times.len() == track.values.len() && track.values.iter_mut().all(&mend)) {
        let Track { times, values } = std::mem::take(track);
        let before = times.len().max(values.len());
        let mut keys: Vec<_> = times.iter().copied().zip(values.iter().cloned()).collect();
        keys.retain_mut(|(time, value)| time.is_finite() && mend(value));
        faults.broken_keys += before - keys.len();
        faults.unsorted_tracks += usize::from(!keys.is_sorted_by(|a, b| a.0 <= b.0));
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        *track = separate_keys(&keys, faults);
    }
    if track.times.first().is_some_and(|&first| first < 0.0) {
        let (start, early) = (track.sample(0.0), track.times.partition_point(|&time| time <= 0.0));
        track.times.splice(..early, [0.0]);
        track.values.splice(..early, [start]);
    }
    !track.times.is_empty()
}

/// Keys at one time are how some exporters write a cut: the track arrives at the first and leaves from the last.
fn separate_keys<T: Interpolate>(keys: &[(f64, T)], faults: &mut Faults) -> Track<T> {
    let mut track = Track::default();
    for run in keys.chunk_by(|a, b| a.0 == b.0) {
        let ((time, arriving), (_, leaving)) = (&run[0], &run[run.len() - 1]);
        if arriving.gap(leaving) > 0.0 {
            faults.doubled_keys += run.len() - 1;
            if track.times.last().is_some_and(|&last| last < time - STEP_SECONDS) {
                track.push(time - STEP_SECONDS, arriving.clone());
            }
        }
        track.push(*time, leaving.clone());
    }
    track
}
