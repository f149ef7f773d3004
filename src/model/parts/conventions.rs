//! The parts that are not meant to be drawn, by what the file says and by the names that engines agree on.

use super::Omission;
use crate::scene::{NodeId, Scene};
use crate::text::fold;
use rustc_hash::FxHashMap;

/// Unreal's convex, box, sphere and capsule collision shapes, and Rigify's widgets.
const HELPER_PREFIXES: [&str; 5] = ["ucx_", "ubx_", "usp_", "ucp_", "wgt-"];
/// Roblox's cages for layered clothing, and its attachment markers.
const HELPER_SUFFIXES: [&str; 3] = ["_outercage", "_innercage", "_att"];

/// For each node, why its part is left out. They leave something to write: a part, or else a skeleton.
pub(super) fn omissions(scene: &Scene) -> Vec<Option<Omission>> {
    let mut reasons = vec![None; scene.nodes.len()];
    // What rigmap wrote has only the parts that were chosen then.
    if scene.header.generator.starts_with("rigmap ") && scene.shared_root().is_some() {
        return reasons;
    }
    let has_bones = scene.has_bones();
    let helpers: Vec<_> = scene.ids().map(|id| is_helper(scene, id)).collect();
    omit(scene, &mut reasons, Omission::Helper, &helpers, has_bones);
    // A viewport hides all levels of a group but the one for its camera, so the levels come first.
    let lower = lower_declared_levels(scene);
    omit(scene, &mut reasons, Omission::LevelOfDetail, &lower, false);
    let mut hidden = vec![false; scene.nodes.len()];
    scene.header.hidden.iter().for_each(|node| hidden[node.0] = true);
    omit(scene, &mut reasons, Omission::Hidden, &hidden, false);
    let lower = lower_named_levels(scene, &reasons);
    omit(scene, &mut reasons, Omission::LevelOfDetail, &lower, false);
    reasons
}

fn drawn<'a>(scene: &'a Scene, reasons: &'a [Option<Omission>]) -> impl Iterator<Item = NodeId> + 'a {
    scene.parts.iter().map(|part| part.node).filter(|node| reasons[node.0].is_none())
}

fn omit(scene: &Scene, reasons: &mut [Option<Omission>], reason: Omission, is_marked: &[bool], may_take_all: bool) {
    let (marked, others): (Vec<_>, Vec<_>) = drawn(scene, reasons).partition(|node| is_marked[node.0]);
    if may_take_all || !others.is_empty() {
        marked.iter().for_each(|node| reasons[node.0] = Some(reason));
    }
}

fn mark_descendants(scene: &Scene, mut is_marked: Vec<bool>) -> Vec<bool> {
    for id in scene.ids() {
        is_marked[id.0] |= scene.node(id).parent.is_some_and(|parent| is_marked[parent.0]);
    }
    is_marked
}

fn is_helper(scene: &Scene, id: NodeId) -> bool {
    let says_so = |name: &str| {
        let name = name.rsplit(':').next().unwrap_or(name).to_ascii_lowercase();
        // Blender numbers copies, and Sketchfab every node.
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let stem = stem.strip_suffix(['.', '_']).unwrap_or(&name);
        HELPER_PREFIXES.iter().any(|it| name.starts_with(it)) || HELPER_SUFFIXES.iter().any(|it| stem.ends_with(it))
    };
    // Some converters put the mesh in a child that is named after its node and its material.
    let node = scene.node(id);
    let parent = node.parent.map(|parent| &scene.node(parent).name).filter(|parent| node.name.starts_with(*parent));
    says_so(&node.name) || parent.is_some_and(|parent| says_so(parent))
}

/// All that is under a later level of a group than the first that has a part.
fn lower_declared_levels(scene: &Scene) -> Vec<bool> {
    let holders = scene.with_ancestors(scene.parts.iter().map(|part| part.node));
    let mut is_lower = vec![false; scene.nodes.len()];
    for levels in &scene.header.lod_groups {
        let mut levels = levels.iter().filter(|level| holders.binary_search(level).is_ok());
        let finest = levels.next();
        levels.filter(|&level| Some(level) != finest).for_each(|level| is_lower[level.0] = true);
    }
    mark_descendants(scene, is_lower)
}

/// All that is under a name such as `Body_LOD1`, if `Body_LOD0` or a part `Body` is drawn.
fn lower_named_levels(scene: &Scene, reasons: &[Option<Omission>]) -> Vec<bool> {
    let named = scene.with_ancestors(drawn(scene, reasons)).into_iter().filter_map(|id| {
        let (name, level) = split_level(&scene.node(id).name)?;
        // A bare `LOD1` is a level of its parent.
        let owner = scene.node(id).parent.filter(|_| name.is_empty());
        Some((id, (name, owner), level))
    });
    let named: Vec<_> = named.collect();
    let mut is_lower = vec![false; scene.nodes.len()];
    if named.is_empty() {
        return is_lower;
    }
    let mut is_level = is_lower.clone();
    named.iter().for_each(|(id, ..)| is_level[id.0] = true);
    let is_in_level = mark_descendants(scene, is_level);
    let plain = drawn(scene, reasons).filter(|node| !is_in_level[node.0]);
    let mut finest: FxHashMap<_, _> = plain.map(|node| ((fold(&scene.node(node).name), None), 0)).collect();
    for (_, key, level) in &named {
        let finest = finest.entry(key.clone()).or_insert(*level);
        *finest = (*level).min(*finest);
    }
    named.iter().for_each(|(id, key, level)| is_lower[id.0] = *level > finest[key]);
    mark_descendants(scene, is_lower)
}

/// `Body_LOD1`, `BodyLod1` or `lod_1_body` as `body` and 1.
fn split_level(name: &str) -> Option<(String, u32)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let split = |at: usize| {
        let (before, after) = (&name[..at], name[at + "lod".len()..].trim_start_matches(['_', ' ', '-']));
        let starts_word = !before.ends_with(char::is_alphabetic)
            || name[at..].starts_with('L') && !before.ends_with(char::is_uppercase);
        let rest = after.trim_start_matches(is_digit);
        let level = after[..after.len() - rest.len()].parse().ok().filter(|_| starts_word)?;
        // A number alone after the level is an exporter's counter.
        let rest = Some(fold(rest)).filter(|rest| before.is_empty() || !rest.chars().all(is_digit));
        Some((fold(before) + &rest.unwrap_or_default(), level))
    };
    name.to_ascii_lowercase().rmatch_indices("lod").find_map(|(at, _)| split(at))
}
