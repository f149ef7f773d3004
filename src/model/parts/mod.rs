//! Leaving parts out: those that are not meant to be drawn, and those that the user excludes.

#[cfg(feature = "editor")]
pub(crate) mod choice;
mod conventions;
mod patterns;
#[cfg(test)]
mod tests;

use super::{Companions, Options};
use crate::avatar::{Avatar, BoneNames};
use crate::scene::{NodeId, Part, Scene};
use crate::text::{count, some_of};
use crate::{Error, Result, Warning, WarningKind};
use patterns::PartNames;
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::fmt;

/// The subject of the warning about the parts that are left out by default.
pub(crate) const LEFT_OUT: &str = "parts";

/// A part of the file that no output has.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// Its node's name.
    pub name: String,
    /// Polygons count as the triangles that they are cut into.
    pub triangles: usize,
    /// Why it is left out.
    pub reason: Omission,
}

/// Why a part is left out. In JSON it is the name in kebab case, such as `level-of-detail`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Omission {
    /// A pattern of `exclude` names it.
    Excluded,
    /// The file hides it, and no clip shows it.
    Hidden,
    /// The file has a finer level of detail of it.
    LevelOfDetail,
    /// By its name it is a cage, an attachment marker, a collision shape or a control's widget.
    Helper,
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["excluded part", "hidden part", "lower LOD", "helper part"][*self as usize])
    }
}

/// Takes the parts out of the scene. The options have the last word, and before them the avatar; in each, `include`
/// outranks `exclude`.
pub(super) fn leave_out(
    scene: &mut Scene,
    companions: &Companions,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<LeftOut>> {
    let avatar = companions.avatar.as_ref().map(|(_, avatar)| avatar);
    let mut reasons = conventions::omissions(scene);
    let names = std::cell::LazyCell::new(|| PartNames::new(scene));
    let lists = avatar.map(|avatar| (&avatar.exclude, &avatar.include));
    for (exclude, include) in lists.into_iter().chain([(&options.exclude, &options.include)]) {
        if !exclude.is_empty() || !include.is_empty() {
            warnings.extend(overrule(&mut reasons, &names, [exclude, include]));
        }
    }
    let describe = |part: &Part| {
        let reason = reasons[part.node.0]?;
        Some(LeftOut { name: scene.node(part.node).name.clone(), triangles: part.mesh.triangles(), reason })
    };
    let left_out: Vec<_> = scene.parts.iter().filter_map(describe).collect();
    if left_out.is_empty() {
        return Ok(left_out);
    } else if left_out.len() == scene.parts.len() && left_out.iter().any(|part| part.reason == Omission::Excluded) {
        let in_avatar = companions.avatar.as_ref().filter(|_| options.exclude.is_empty());
        return Err(Error::usage("`exclude` leaves no part to draw")
            .in_file(in_avatar.map_or(&companions.source, |(path, _)| path))
            .next("exclude fewer, or name those to keep with `include`; `rigmap extract` writes clips with no mesh"));
    }
    let is_left_out = |node: NodeId| reasons[node.0].is_some();
    let is_needless = needless_nodes(scene, avatar, is_left_out);
    scene.remove_parts(is_left_out);
    scene.remove_nodes(|node| is_needless[node.0]);
    forget_faults(&left_out, scene, warnings);
    warnings.extend(summary(&left_out, scene));
    Ok(left_out)
}

/// Applies `exclude` and then `include` to each node's reason. A pattern that matches nothing gives a warning.
fn overrule(reasons: &mut [Option<Omission>], names: &PartNames, [exclude, include]: [&[String]; 2]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (key, patterns, reason) in [("exclude", exclude, Some(Omission::Excluded)), ("include", include, None)] {
        for pattern in patterns {
            let named = names.find(pattern);
            warnings.extend(named.is_empty().then(|| names.unmatched(key, pattern)));
            named.into_iter().for_each(|node| reasons[node.0] = reason);
        }
    }
    warnings
}

/// For each node, whether it is there only for parts that are left out. Bones stay, and so does every node that an
/// avatar needs to tell its bones by.
fn needless_nodes(scene: &Scene, avatar: Option<&Avatar>, is_left_out: impl Fn(NodeId) -> bool) -> Vec<bool> {
    let (gone, kept): (Vec<_>, Vec<_>) = scene.parts.iter().partition(|part| is_left_out(part.node));
    let mut is_bone: Vec<_> = scene.nodes.iter().map(|node| node.is_bone).collect();
    gone.iter().filter(|part| is_its_own_joint(scene, part)).for_each(|part| is_bone[part.node.0] = false);
    let skins: FxHashSet<_> = kept.iter().filter_map(|part| part.skin).collect();
    skins.iter().flat_map(|&skin| &scene.skins[skin].joints).for_each(|joint| is_bone[joint.0] = true);

    let names = BoneNames::new(scene);
    let typed = avatar.iter().flat_map(|avatar| avatar.slots.iter().filter_map(|(_, entry)| entry.bone.as_ref()));
    let mapped = typed.flat_map(|bone| names.find(bone)).chain(scene.header.humanoid.iter().map(|entry| entry.1));
    // With no skin, a part's node may fill a slot.
    let limbs = kept.iter().filter(|_| scene.skins.is_empty()).map(|part| part.node);
    let joints = scene.with_ancestors(scene.ids().filter(|id| is_bone[id.0]).chain(mapped).chain(limbs));
    // `Name#2` counts the nodes of that name, or the bones alone if it is a bone's.
    let kin = |id: NodeId| (&scene.node(id).name, scene.node(id).is_bone);
    let counted: FxHashSet<_> = joints.iter().map(|&id| kin(id)).collect();

    let mut is_needless = vec![false; scene.nodes.len()];
    scene.with_ancestors(gone.iter().map(|part| part.node)).iter().for_each(|id| is_needless[id.0] = true);
    let others = scene.ids().filter(|&id| !is_needless[id.0] || counted.contains(&kin(id)));
    let needed = scene.with_ancestors(others.chain(kept.iter().map(|part| part.node)));
    needed.iter().for_each(|id| is_needless[id.0] = false);
    is_needless
}

/// Whether its node is a joint only because some of its vertices follow no bone.
fn is_its_own_joint(scene: &Scene, part: &Part) -> bool {
    let is_in_skeleton = scene.node(part.node).parent.is_some_and(|parent| scene.node(parent).is_bone);
    !is_in_skeleton && part.skin.is_some_and(|skin| scene.skins[skin].joints.contains(&part.node))
}

/// What the reader found wrong with a part is of no concern once it is gone.
fn forget_faults(left_out: &[LeftOut], scene: &Scene, warnings: &mut Vec<Warning>) {
    let mut gone: FxHashSet<_> = left_out.iter().map(|part| &part.name).collect();
    let others = scene.nodes.iter().map(|node| &node.name).chain(scene.clips.iter().map(|clip| &clip.name));
    others.for_each(|name| _ = gone.remove(name));
    warnings.retain(|warning| !gone.contains(&warning.subject));
}

/// One warning for all that the user did not ask for.
fn summary(left_out: &[LeftOut], scene: &Scene) -> Option<Warning> {
    let list = |reason: Omission| {
        let names: Vec<_> = left_out.iter().filter(|part| part.reason == reason).map(|part| &*part.name).collect();
        names.first()?;
        Some(format!("{} ({})", count(names.len(), &reason.to_string()), some_of(names.into_iter())))
    };
    let lists: Vec<_> =
        [Omission::Hidden, Omission::LevelOfDetail, Omission::Helper].into_iter().flat_map(list).collect();
    lists.first()?;
    let message = format!(
        "left out {}{}; to keep a part, name it with --include, or under `include` in the avatar",
        lists.join(" and "),
        if scene.parts.is_empty() { ", which leaves the skeleton alone" } else { "" }
    );
    Some(Warning::new(WarningKind::Dropped, LEFT_OUT, message))
}
