//! Recognising a file that is on the shared skeleton already, under any names, and taking it as it is.

use super::character::{Character, Helper, Origin};
use super::names::{Names, SLOT_MARK};
use crate::avatar::{BoneMap, Slot};
use crate::scene::{Node, NodeId, Scene, Trs, joint_weights};
use crate::text::UniqueNames;
use glam::{DAffine3, DQuat, DVec3};

/// The slots' joints, if the scene is on the shared skeleton.
///
/// A joint has its slot's name, or under another name it has a mark. Files of 0.1.0 have no marks, but their 21 slots
/// follow `Root` in order; their fingers, eyes and jaw are found by a built-in set of names, or else by `guess`.
pub(crate) fn shared_joints(scene: &Scene, guess: impl FnOnce() -> BoneMap) -> Option<BoneMap> {
    let is_root = |root: &Node| root.is_shared_root() && is_plain(root) && root.rest.translation == DVec3::ZERO;
    let ([skin], true) = (&scene.skins[..], scene.nodes.first().is_some_and(is_root)) else { return None };
    let mut marked = BoneMap::default();
    for (id, slot) in scene.ids().filter_map(|id| Some((id, marked_slot(scene.node(id))?))) {
        marked[slot].get_or_insert(id);
    }
    let unmarked = |slot: Slot| scene.find(slot.name()).filter(|&id| marked_slot(scene.node(id)).is_none());
    let named = BoneMap::from_fn(|slot| marked[slot].or_else(|| unmarked(slot)));
    let fits = |joints: &BoneMap, slot: Slot, id: NodeId| {
        let parent = Some(joints.first(slot.ancestors()).unwrap_or(Character::ROOT));
        scene.nodes.get(id.0).is_some_and(|node| is_plain(node) && node.parent == parent) && skin.joints.contains(&id)
    };
    let is_whole =
        |joints: &BoneMap| Slot::all().all(|slot| joints[slot].map_or(slot.is_extra(), |id| fits(joints, slot, id)));
    let in_order = || {
        let mut joints = BoneMap::from_fn(|slot| (!slot.is_extra()).then_some(NodeId(slot as usize + 1)));
        let guessed =
            is_whole(&joints).then(|| Names::joints_by_built_in_names(scene, &joints).unwrap_or_else(guess))?;
        for &slot in Slot::extras() {
            let is_free = |&id: &NodeId| joints.set().all(|(_, taken)| taken != id);
            joints[slot] = named[slot].or(guessed[slot]).filter(|&id| fits(&joints, slot, id)).filter(is_free);
        }
        Some(joints)
    };
    let is_renamed = Slot::core().iter().any(|&slot| named[slot].is_none());
    let joints = if is_renamed { in_order() } else { is_whole(&named).then_some(named) }?;
    (scene.node(joints[Slot::Hips]?).rest.translation.y > 0.0).then_some(joints)
}

fn is_plain(node: &Node) -> bool {
    node.rest.rotation.abs_diff_eq(DQuat::IDENTITY, 1e-6) && node.rest.scale.abs_diff_eq(DVec3::ONE, 1e-6)
}

fn marked_slot(node: &Node) -> Option<Slot> {
    Slot::from_name(node.extras.as_ref()?.get(SLOT_MARK)?.as_str()?)
}

/// Takes off the mark that another name gave a joint.
pub(super) fn unmark(node: &mut Node) {
    node.extras.take_if(|extras| {
        extras.as_object_mut().is_some_and(|members| members.shift_remove(SLOT_MARK).is_some() && members.is_empty())
    });
}

/// A scene that is on the shared skeleton already. Only its joints' names change, back to the slots' own.
pub(crate) fn adopt(mut scene: Scene, name: &str, joints: BoneMap) -> Character {
    let mut own_names = vec![None; scene.nodes.len()];
    own_names[Character::ROOT.0] = Some("Root");
    joints.set().for_each(|(slot, joint)| own_names[joint.0] = Some(slot.name()));
    if scene.nodes.iter().zip(&own_names).any(|(node, own)| own.is_some_and(|own| own != node.name)) {
        let mut names = UniqueNames::for_nodes();
        Slot::names().iter().chain(&["Root"]).for_each(|name| drop(names.claim(name)));
        for (node, own) in scene.nodes.iter_mut().zip(own_names) {
            node.name = own.map_or_else(|| names.claim(&node.name), Into::into);
            unmark(node);
        }
    }
    let origins = scene.ids().map(|id| Origin { bone: id, joint: id, joint_from_bone: DAffine3::IDENTITY }).collect();
    Character { origins, helpers: stored_helpers(&scene, &joints), ..Character::with_joints(scene, name, joints) }
}

/// The helpers of a file that was converted before. A name alone makes none: a source may have a bone `wind_shear`.
pub(super) fn stored_helpers(scene: &Scene, joints: &BoneMap) -> Vec<(NodeId, Helper)> {
    let children = scene.children();
    let weights = std::cell::LazyCell::new(|| joint_weights(scene));
    let has_weight = |id: NodeId| {
        let weights = scene.skins.iter().zip(&*weights).flat_map(|(skin, weights)| skin.joints.iter().zip(weights));
        weights.into_iter().any(|(&joint, &weight)| joint == id && weight > 0.0)
    };
    // A name that was taken has a number after it.
    let is_called = |id: NodeId, stem: &str, helper: Helper| {
        let rest = scene.node(id).name.strip_prefix(stem).and_then(|rest| rest.strip_prefix(helper.suffix()));
        rest.is_some_and(|rest| rest.chars().all(|c| c == '_' || c.is_ascii_digit()))
    };
    let rests_on_parent = |id: NodeId| scene.node(id).rest.affine().abs_diff_eq(Trs::IDENTITY.affine(), 1e-5);
    let is_shear = |id: NodeId| match children[id.0][..] {
        [inner] => is_called(id, &scene.node(inner).name, Helper::Shear) && rests_on_parent(inner) && !has_weight(id),
        _ => false,
    };
    let helper = |id: NodeId| {
        let parent = scene.node(id).parent?;
        if is_shear(id) {
            return Some(Helper::Shear);
        } else if is_called(id, &scene.node(parent).name, Helper::Bind) && rests_on_parent(id) {
            return Some(Helper::Bind);
        }
        let outer = if is_shear(parent) { parent } else { id };
        let (slot, _) = joints.set().find(|&(_, joint)| Some(joint) == scene.node(outer).parent)?;
        let is_at_its_joint = scene.node(outer).rest.translation.length() < 1e-5;
        (is_called(id, slot.name(), Helper::Stretch) && is_at_its_joint).then_some(Helper::Stretch)
    };
    scene.ids().filter_map(|id| Some((id, helper(id)?))).collect()
}
