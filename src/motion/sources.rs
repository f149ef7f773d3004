//! What retargeting and packing ask of the clips that they are given.

use super::in_between::{InBetweens, on_limbs};
use crate::avatar::Slot;
use crate::body::{Body, Playback, Role};
use crate::limits::KEYS;
use crate::scene::{Clip, NodeId};
use crate::text::{UniqueNames, count};
use crate::{Character, Error, Result, Warning, WarningKind};

/// Names the file that a character came from.
pub(super) fn blame(error: Error, body: &Character) -> Error {
    match body.inputs.first() {
        Some(file) => error.in_file(file),
        None => error,
    }
}

/// Fails unless there is a source, and each has a clip, and not too much to bake.
pub(super) fn require_clips(sources: &[Character]) -> Result<()> {
    if sources.is_empty() {
        return Err(Error::usage("no clip was given").next("name a file that holds one"));
    }
    for source in sources {
        if source.scene.clips.is_empty() {
            return Err(blame(no_clip(), source));
        }
        // A long clip of two keys takes no room until it is baked.
        let seconds: f64 = source.scene.clips.iter().map(|clip| clip.duration).sum();
        KEYS.check((seconds * 30.0) as usize * Slot::core().len()).map_err(|error| blame(error, source))?;
    }
    Ok(())
}

pub(crate) fn no_clip() -> Error {
    Error::file("it has no clip").next("export it with its animation baked; `rigmap inspect` shows what a file holds")
}

/// Fails, saying why, if nothing of the clip would be left on the shared skeleton. A clip of the rest pose among others
/// is what libraries call "T-Pose", and is kept.
pub(super) fn require_motion(from: Playback, warnings: &mut Vec<Warning>) -> Result<()> {
    let Playback { body, clip } = from;
    let why = match (clip.nodes.first(), clip.morphs.is_empty()) {
        _ if from.keys_the_body() => return Ok(()),
        (Some(tracks), _) => format!("it moves only nodes that are in no slot, such as {:?}", name(body, tracks.node)),
        (None, false) => "it moves only morph targets".into(),
        (None, true) if body.scene.clips.len() == 1 => "it has no keys that move a bone".into(),
        (None, true) => {
            let message = format!("clip {:?} only holds the T-pose", clip.name);
            warnings.push(Warning::new(WarningKind::EmptyClip, &clip.name, message));
            return Ok(());
        }
    };
    let next = "see with `rigmap check` that the moving bones are in the slots, or leave it out with --skip";
    Err(blame(Error::file(format!("clip {:?} comes out empty: {why}", clip.name)).next(next), body))
}

fn name(body: &Character, node: NodeId) -> &str {
    &body.scene.node(node).name
}

/// Gives the clip a name that no clip before it has.
pub(super) fn claim_name(clip: &mut Clip, source: &Character, names: &mut UniqueNames, warnings: &mut Vec<Warning>) {
    let wanted = std::mem::take(&mut clip.name);
    clip.name = names.claim(&wanted);
    if clip.name != wanted {
        let message = format!("two clips are called {wanted:?}; the one from {} is now {:?}", source.name, clip.name);
        warnings.push(Warning::new(WarningKind::Renamed, wanted, message));
    }
}

/// The side bones that some clip of the character visibly turns, but for those between its slots.
pub(super) fn moving_side_bones(body: &Body) -> Vec<NodeId> {
    const VISIBLE_DEGREES: f64 = 5.0;
    let is_its_own_bone = |node: NodeId| {
        // What a bone above the hips does is in their keys.
        body.slot_over(node).is_some()
            && matches!(body.role(node), Role::Side | Role::Mount)
            && body.outer_node(node) == node
    };
    let tracks = body.scene.clips.iter().flat_map(|clip| &clip.nodes).filter(|tracks| is_its_own_bone(tracks.node));
    let turning = tracks.filter(|tracks| {
        tracks.rotation.as_ref().is_some_and(|rotation| !rotation.is_constant(VISIBLE_DEGREES.to_radians()))
    });
    let mut nodes: Vec<NodeId> = turning.map(|tracks| tracks.node).collect();
    nodes.sort();
    nodes.dedup();
    if !nodes.is_empty() {
        let surface = body.surface();
        let (in_between, children) = (InBetweens::of(body), body.scene.children());
        let matters =
            |node: NodeId| !surface.is_skinned() || surface.centre([node]).is_some() || !children[node.0].is_empty();
        let twisting = on_limbs(body);
        nodes.retain(|&node| matters(node) && !in_between.contains(node) && !twisting.contains(&node));
    }
    nodes
}

/// The names of the morph targets that some clip of the character changes.
pub(super) fn moving_morphs(body: &Character) -> Vec<&str> {
    let mut names = Vec::new();
    for morph in body.scene.clips.iter().flat_map(|clip| &clip.morphs) {
        let Some(part) = body.scene.parts.iter().find(|part| part.node == morph.node) else { continue };
        let changes =
            |target: usize| morph.weights.values.iter().any(|key| key.get(target) != part.morph_weights.get(target));
        names.extend(part.mesh.morph_names.iter().enumerate().filter(|name| changes(name.0)).map(|name| &**name.1));
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// Says which of a source's side bones and morph targets move, and are left behind `because` of something.
pub(super) fn left_behind(body: &Character, bones: &[NodeId], morphs: &[&str], because: &str) -> Vec<Warning> {
    const NAMED: usize = 3;
    let bones: Vec<&str> = bones.iter().map(|&node| name(body, node)).collect();
    let warn = |(names, noun): (&[&str], &str)| {
        let first: Vec<_> = names.iter().take(NAMED).map(|name| format!("{name:?}")).collect();
        let list = first.join(", ") + if names.len() > NAMED { ", …" } else { "" };
        let message =
            format!("{}: the motion of {} ({list}) is left out, as {because}", body.name, count(names.len(), noun));
        Warning::new(WarningKind::Dropped, &body.name, message)
    };
    [(&bones[..], "side bone"), (morphs, "morph target")]
        .into_iter()
        .filter(|lost| !lost.0.is_empty())
        .map(warn)
        .collect()
}

pub(crate) fn is_about_motion(kind: WarningKind) -> bool {
    !matches!(kind, WarningKind::MissingFile | WarningKind::Weights | WarningKind::Unweighted)
}
