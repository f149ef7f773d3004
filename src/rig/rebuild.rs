//! Putting the pieces together: a scene on the shared skeleton, in which nothing has moved.

use super::bake::{Rekeyed, Rekeyer};
use super::plan::{self, Anchor, Branch};
use super::survey::Survey;
use super::{Character, Helper, Origin, adopt, keep, skin};
use crate::avatar::{BoneMap, PerSlot, Slot};
use crate::scene::{Bind, Clip, MorphTrack, Node, NodeId, NodeTracks, Scene, Trs};
use crate::text::{UniqueNames, count};
use crate::{Result, Warning, WarningKind};
use glam::DAffine3;

pub(crate) fn rebuild(
    mut source: Scene,
    name: &str,
    bind: &Bind,
    survey: &Survey,
    map: &BoneMap,
    controls: &[bool],
) -> Result<Character> {
    let (branches, dropped_controls) = plan::branches(&source, bind, survey, map, controls);
    let rekeyer = Rekeyer::new(&source, bind, survey, &branches);
    let moves_something: Vec<_> =
        branches.iter().map(|branch| branch.slot.is_none() || bind.mass[branch.source.0] > 0.0).collect();
    let baked = source.clips.iter().map(|clip| rekeyer.bake(clip, &moves_something)).collect::<Result<Vec<_>>>()?;

    let mut builder = Builder::new(name, &source, survey, map);
    let is_rigid_part: Vec<_> = rigid_parts(&source);
    for (index, branch) in branches.iter().enumerate() {
        let is_sheared = moves_something[index] && baked.iter().any(|clip| clip.inner[index].is_some());
        let is_stretched =
            moves_something[index] && baked.iter().any(|clip| clip.branches[index].key_times().next().is_some());
        match branch.slot {
            Some(slot) if !is_sheared && !is_stretched && !is_rigid_part[branch.source.0] => {
                builder.merge_into_slot(slot)
            }
            _ => builder.add_branch(&source, branch, is_sheared),
        }
    }
    let Builder { mut character, mut names, placed, stored_from_node, renamed } = builder;
    character.origins = origins(&source, bind, survey, &branches, &placed, &stored_from_node);
    let mut node_of = vec![None; source.nodes.len()];
    branches.iter().zip(&placed).for_each(|(branch, place)| node_of[branch.source.0] = Some(place.inner));
    for (copy, original) in
        survey.originals.iter().enumerate().filter_map(|(copy, original)| Some((copy, (*original)?)))
    {
        node_of[copy] = node_of[copy].or(node_of[original.0]);
    }
    let holders = source.vrm.is_some().then(|| holders(&source, bind, survey, &node_of, &stored_from_node));
    let target = skin::SkinMerger {
        scene: &mut character.scene,
        helpers: &mut character.helpers,
        names: &mut names,
        node_of: &node_of,
        stored_from_node,
    };
    let part_nodes = skin::move_parts(&mut source, bind, survey, target)?;
    let clips = source
        .clips
        .drain(..)
        .zip(baked)
        .map(|(clip, baked)| assemble(clip, baked, &character.joints, &placed, &part_nodes));
    character.scene.clips = clips.collect();
    if source.shared_root().is_some() {
        // The helpers of the first conversion came along as side bones.
        character.helpers.extend(adopt::stored_helpers(&character.scene, &character.joints));
    }
    if let Some((vrm, holders)) = source.vrm.as_mut().zip(holders) {
        let of_part = |node: usize| part_nodes[node].filter(|&part| node_of[node] != Some(part));
        vrm.move_nodes(|node| Some(of_part(node).map_or(holders[node], |part| (part, DAffine3::IDENTITY))));
        vrm.move_world(&survey.placement.world_from_file);
    }
    let Scene { materials, extras, scene_extras, asset, extensions, vrm, .. } = source;
    character.scene = Scene { materials, extras, scene_extras, asset, extensions, vrm, ..character.scene };

    if dropped_controls > 0 {
        let message = format!("left out {} that moved no vertex", count(dropped_controls, "control bone"));
        character.warnings.push(Warning::new(WarningKind::Dropped, "controls", message));
    }
    if let Some((old, new)) = renamed.first() {
        let others = if renamed.len() > 1 {
            format!(", and {} got a suffix too", count(renamed.len() - 1, "more node"))
        } else {
            String::new()
        };
        let message = format!("{old:?} is now {new:?}, since a slot or another node has its name{others}");
        character.warnings.push(Warning::new(WarningKind::Renamed, old, message));
    }

    Ok(character)
}

/// For each of the source's nodes, the joint that it is or lies under, and `joint_from_node`.
fn holders(
    source: &Scene,
    bind: &Bind,
    survey: &Survey,
    node_of: &[Option<NodeId>],
    stored_from_node: &[DAffine3],
) -> Vec<(NodeId, DAffine3)> {
    let mut holders: Vec<(NodeId, DAffine3)> = Vec::with_capacity(node_of.len());
    for id in source.ids() {
        let above = source.node(id).parent.map_or(Character::ROOT, |parent| holders[parent.0].0);
        let joint = node_of[id.0].unwrap_or(above);
        holders
            .push((joint, stored_from_node[joint.0].inverse() * survey.stored_from_bind * bind.bind_from_node[id.0]));
    }
    holders
}

fn rigid_parts(scene: &Scene) -> Vec<bool> {
    let mut is_rigid_part = vec![false; scene.nodes.len()];
    scene.parts.iter().for_each(|part| is_rigid_part[part.node.0] = part.skin.is_none());
    is_rigid_part
}

/// Where a branch went.
#[derive(Clone, Copy)]
struct Place {
    /// The node that takes its tracks; `None` if its slot stands in for it.
    outer: Option<NodeId>,
    /// The node that takes its weights and its children.
    inner: NodeId,
}

struct Builder {
    character: Character,
    names: UniqueNames,
    /// One for each branch so far.
    placed: Vec<Place>,
    /// One for each node so far.
    stored_from_node: Vec<DAffine3>,
    renamed: Vec<(String, String)>,
}

impl Builder {
    fn new(name: &str, source: &Scene, survey: &Survey, map: &BoneMap) -> Self {
        let mut character = Character::skeleton(name, &PerSlot::from_fn(|slot| Some(survey.joints[slot]?.rest)));
        let mut stored_from_node = vec![DAffine3::IDENTITY];
        for (slot, joint) in survey.joints.set() {
            stored_from_node.push(joint.stored_from_joint);
            let id = character.joint(slot);
            match map[slot] {
                Some(bone) if !super::is_filler(source.node(bone)) => {
                    character.scene.nodes[id.0].extras = source.node(bone).extras.clone();
                    adopt::unmark(&mut character.scene.nodes[id.0]);
                }
                Some(_) => {}
                None => character.mark_filler(slot),
            }
        }
        // The wrappers around the skeleton are gone, and `Root` takes their extras.
        let wrappers =
            map.first(Slot::all()).into_iter().flat_map(|hips| source.ancestors(hips)).map(|id| source.node(id));
        let extras = wrappers.filter(|node| !node.is_bone).filter_map(|node| node.extras.as_ref()?.as_object());
        if let Some(own) = character.scene.nodes[0].extras.as_mut().and_then(|extras| extras.as_object_mut()) {
            extras.flatten().for_each(|(key, value)| _ = own.entry(key).or_insert_with(|| value.clone()));
        }
        let mut names = UniqueNames::for_nodes();
        Slot::names().iter().chain(&["Root"]).for_each(|name| drop(names.claim(name)));
        Self { character, names, placed: Vec::new(), stored_from_node, renamed: Vec::new() }
    }

    fn merge_into_slot(&mut self, slot: Slot) {
        self.placed.push(Place { outer: None, inner: self.character.joint(slot) });
    }

    fn add_branch(&mut self, source: &Scene, branch: &Branch, is_sheared: bool) {
        let node = source.node(branch.source);
        let parent = match branch.anchor {
            Anchor::Root => Character::ROOT,
            Anchor::Slot(slot) => self.character.joint(slot),
            Anchor::Branch(index) => self.placed[index].inner,
        };
        let is_stretch = branch.slot.is_some() && !source.parts.iter().any(|part| part.node == branch.source);
        let wanted = branch
            .slot
            .filter(|_| is_stretch)
            .map_or(node.name.clone(), |slot| format!("{slot}{}", Helper::Stretch.suffix()));
        let name = self.names.claim(&wanted);
        if name != wanted {
            self.renamed.push((wanted, name.clone()));
        }
        let extras = node.extras.clone().filter(|_| branch.slot.is_none());
        let whole = Node { name, parent: Some(parent), rest: branch.rest, is_bone: node.is_bone, extras };
        let place = if is_sheared {
            let name = self.names.claim(&format!("{}{}", whole.name, Helper::Shear.suffix()));
            let outer = self.push(Node { name, extras: None, ..whole.clone() }, branch);
            Place {
                outer: Some(outer),
                inner: self.push(Node { parent: Some(outer), rest: Trs::IDENTITY, ..whole }, branch),
            }
        } else {
            let id = self.push(whole, branch);
            Place { outer: Some(id), inner: id }
        };
        self.character.helpers.extend(place.outer.filter(|_| is_sheared).map(|outer| (outer, Helper::Shear)));
        self.character.helpers.extend(is_stretch.then_some((place.inner, Helper::Stretch)));
        self.placed.push(place);
    }

    fn push(&mut self, node: Node, branch: &Branch) -> NodeId {
        self.stored_from_node.push(branch.stored_from_joint);
        self.character.scene.push(node)
    }
}

fn origins(
    source: &Scene,
    bind: &Bind,
    survey: &Survey,
    branches: &[Branch],
    placed: &[Place],
    stored_from_node: &[DAffine3],
) -> Vec<Origin> {
    let scales = keep::node_scales(source, survey.placement.found.metres_per_unit);
    let origin = |(branch, place): (&Branch, &Place)| {
        let stored_from_bone = survey.stored_from_bind * bind.bind_from_node[branch.source.0];
        let kept = DAffine3::from_scale(glam::DVec3::splat(scales[branch.source.0]));
        Origin {
            bone: branch.source,
            joint: place.inner,
            joint_from_bone: stored_from_node[place.inner.0].inverse() * stored_from_bone * kept,
        }
    };
    branches.iter().zip(placed).map(origin).collect()
}

fn assemble(clip: Clip, baked: Rekeyed, joints: &BoneMap, placed: &[Place], part_nodes: &[Option<NodeId>]) -> Clip {
    let slots = joints.set().filter_map(|(slot, node)| Some(NodeTracks { node, ..baked.slots[slot].clone()? }));
    let mut nodes: Vec<_> = slots.collect();
    for ((tracks, inner), place) in baked.branches.into_iter().zip(baked.inner).zip(placed) {
        let Some(node) = place.outer else { continue };
        nodes.extend(Some(NodeTracks { node, ..tracks }).filter(|tracks| tracks.key_times().next().is_some()));
        nodes.extend(
            inner
                .filter(|_| node != place.inner)
                .map(|track| NodeTracks { rotation: Some(track), ..NodeTracks::new(place.inner) }),
        );
    }
    let morphs =
        clip.morphs.into_iter().filter_map(|morph| Some(MorphTrack { node: part_nodes[morph.node.0]?, ..morph }));
    Clip { nodes, morphs: morphs.collect(), ..clip }
}
