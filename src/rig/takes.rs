//! From a file's takes to clips: empty ones go, and the rest get short, distinct names.

use crate::scene::{Clip, NodeTracks, Scene};
use crate::text::{UniqueNames, fold};
use crate::{Warning, WarningKind};
use std::collections::HashMap;

/// What exporters call a take when its maker has not named it.
const UNNAMED: [&str; 7] = ["", "scene", "mixamocom", "take001", "unrealtake", "clip0", "motion"];
const LAYERS: [&str; 3] = ["baselayer", "layer0", "layer"];

/// Whether playing it shows nothing. A still glTF clip is a pose that someone made; a still FBX take is left by the
/// exporter, unless it holds another pose than the rest.
pub(crate) fn is_empty_take(scene: &Scene, clip: &Clip) -> bool {
    let is_at_rest = |tracks: &NodeTracks| {
        let rest = scene.node(tracks.node).rest;
        tracks
            .translation
            .iter()
            .all(|track| track.stays_at(&rest.translation, 1e-5 * rest.translation.length().max(1e-3)))
            && tracks.rotation.iter().all(|track| track.stays_at(&rest.rotation, 1e-5))
            && tracks.scale.iter().all(|track| track.stays_at(&rest.scale, 1e-5 * rest.scale.length()))
    };
    let is_still =
        || clip.nodes.iter().all(is_at_rest) && clip.morphs.iter().all(|morph| morph.weights.is_constant(1e-6));
    clip.channels().next().is_none() || scene.header.format.starts_with("FBX") && is_still()
}

pub(crate) fn tidy_takes(scene: &mut Scene, file_stem: &str, warnings: &mut Vec<Warning>) {
    let (empty, mut clips): (Vec<_>, Vec<_>) =
        std::mem::take(&mut scene.clips).into_iter().partition(|clip| is_empty_take(scene, clip));
    // Mixamo puts an empty `Take 001` before every clip, which is not worth a word.
    for clip in empty.iter().filter(|clip| clips.is_empty() || !UNNAMED.contains(&fold(&clip.name).as_str())) {
        let message = format!("the take {:?} has no motion, and is left out", clip.name);
        warnings.push(Warning::new(WarningKind::EmptyClip, &clip.name, message));
    }
    let short: Vec<_> = clips.iter().map(|clip| short_name(&clip.name).unwrap_or(file_stem).to_owned()).collect();
    let mut takes_of = HashMap::<_, Vec<_>>::new();
    short
        .iter()
        .zip(&clips)
        .for_each(|(short, clip)| takes_of.entry(short.clone()).or_default().push(clip.name.clone()));
    let mut names = UniqueNames::new(str::to_owned);
    for (clip, short) in clips.iter_mut().zip(short) {
        // `Hero|Walk` and `Horse|Walk` need their first halves.
        let is_shared = takes_of[&short].iter().any(|other| *other != clip.name) && short_name(&clip.name).is_some();
        clip.name = names.claim(if is_shared { &clip.name } else { &short });
    }
    scene.clips = clips;
}

/// The action's own name, from Blender's `Object|Action|Layer`.
fn short_name(take: &str) -> Option<&str> {
    let mut parts = take.rsplit('|').map(str::trim).peekable();
    parts.next_if(|last| take.contains('|') && LAYERS.contains(&fold(last).as_str()));
    parts.next().filter(|name| !name.is_empty() && (fold(name).is_empty() || !UNNAMED.contains(&fold(name).as_str())))
}
