//! Taking parts out of a scene, with the materials and nodes that only they need, and renumbering the rest.

use super::{Materials, Mesh, Node, NodeId, Part, Primitive, Scene, as_index, visit_objects};
use glam::DAffine3;
use rustc_hash::FxHashSet;
use serde_json::Value;

impl Scene {
    /// Removes the parts at these nodes, their morph tracks, and the materials, textures and images that only they use.
    /// Their nodes stay, and so do their skins, which hold the bind pose.
    pub(crate) fn remove_parts(&mut self, is_removed: impl Fn(NodeId) -> bool) {
        let removed: Vec<_> = self.parts.extract_if(.., |part| is_removed(part.node)).collect();
        self.clips.iter_mut().for_each(|clip| clip.morphs.retain(|morph| !is_removed(morph.node)));
        let list = &mut self.materials.list;
        let materials = Usage { removed: materials_of(&removed, list), kept: materials_of(&self.parts, list) };
        let (used_textures, new_materials) = (materials.referred(list, "index"), materials.prune(list));
        for material in list.iter_mut() {
            material.pointer_mut(LOWER_LEVELS).into_iter().for_each(|ids| renumber_all(ids, &new_materials));
        }
        if list.len() < new_materials.len() {
            self.vrm.iter_mut().for_each(|vrm| vrm.renumber_materials(|material| new_materials[material]));
            self.change_meshes(|_, mesh| renumber_materials(mesh, &new_materials));
        }
        self.materials.remove_textures(&used_textures, FxHashSet::default());
    }

    /// Removes these nodes and their tracks. None may have a part, a child that stays, or a place in a part's skin.
    pub(crate) fn remove_nodes(&mut self, is_removed: impl Fn(NodeId) -> bool) {
        let mut new_ids = Vec::with_capacity(self.nodes.len());
        for (index, node) in std::mem::take(&mut self.nodes).into_iter().enumerate() {
            new_ids.push((!is_removed(NodeId(index))).then(|| self.push(node)));
        }
        self.renumber_nodes(&new_ids);
    }

    /// Puts a new first node above all the others.
    pub(crate) fn add_root(&mut self, root: Node) {
        let new_ids: Vec<_> = self.ids().map(|id| Some(NodeId(id.0 + 1))).collect();
        self.renumber_nodes(&new_ids);
        self.nodes.iter_mut().for_each(|node| _ = node.parent.get_or_insert(NodeId(0)));
        self.nodes.insert(0, root);
    }

    /// Changes all that refers to a node, and removes what refers to one that has no new index.
    fn renumber_nodes(&mut self, new_ids: &[Option<NodeId>]) {
        self.vrm.iter_mut().for_each(|vrm| vrm.move_nodes(|node| Some((new_ids[node]?, DAffine3::IDENTITY))));
        let stays = |node: &mut NodeId| new_ids[node.0].map(|new| *node = new).is_some();
        self.nodes.iter_mut().for_each(|node| node.parent = node.parent.and_then(|parent| new_ids[parent.0]));
        self.parts.retain_mut(|part| stays(&mut part.node));
        for skin in &mut self.skins {
            let joints = skin.joints.iter().zip(&skin.joint_from_mesh);
            (skin.joints, skin.joint_from_mesh) =
                joints.filter_map(|(joint, &matrix)| Some((new_ids[joint.0]?, matrix))).unzip();
        }
        for clip in &mut self.clips {
            clip.nodes.retain_mut(|tracks| stays(&mut tracks.node));
            clip.morphs.retain_mut(|morph| stays(&mut morph.node));
        }
        self.header.humanoid.retain_mut(|(_, node)| stays(node));
        self.header.hidden.retain_mut(stays);
        self.header.lod_groups.iter_mut().for_each(|levels| levels.retain_mut(stays));
        self.retain_skins(|scene, skin| !scene.skins[skin].joints.is_empty());
    }

    /// Removes the skins that no part uses. If no part has one they stay, since an engine sees no skeleton without.
    pub(crate) fn remove_unused_skins(&mut self) {
        let used: FxHashSet<_> = self.parts.iter().filter_map(|part| part.skin).collect();
        self.retain_skins(|_, skin| used.is_empty() || used.contains(&skin));
    }

    fn retain_skins(&mut self, stays: impl Fn(&Self, usize) -> bool) {
        let removed = (0..self.skins.len()).filter(|&skin| !stays(self, skin)).collect();
        let new_skins = Usage { removed, kept: FxHashSet::default() }.prune(&mut self.skins);
        self.parts.iter_mut().for_each(|part| part.skin = part.skin.and_then(|skin| new_skins[skin]));
    }
}

impl Materials {
    /// Removes the textures that no material uses, and the images that no texture does.
    pub fn remove_unused_textures(&mut self) {
        let kept = Usage::default().referred(&mut self.list, "index").kept;
        let textures = Usage { removed: (0..self.textures.len()).collect(), kept };
        self.remove_textures(&textures, (0..self.images.len()).collect());
    }

    /// Takes the textures that have no image out of every material, and removes them.
    pub fn remove_blank_textures(&mut self) {
        let is_blank: Vec<_> = self.textures.iter().map(|texture| Self::images_of(texture).next().is_none()).collect();
        let is_blank_slot = |slot: &Value| as_index(&slot["index"]).is_some_and(|it| is_blank.get(it) == Some(&true));
        for material in self.list.iter_mut().filter_map(Value::as_object_mut) {
            visit_objects(material, &mut |object| object.retain(|key, slot| key == "extras" || !is_blank_slot(slot)));
        }
        self.remove_unused_textures();
    }

    /// Gives each texture the image that stands for its own, and removes the others.
    #[cfg(feature = "textures")]
    pub fn replace_images(&mut self, stands_for: &[usize]) {
        let new_images: Vec<_> = stands_for.iter().copied().map(Some).collect();
        self.textures.iter_mut().for_each(|texture| renumber(texture, "source", &new_images));
        self.remove_unused_textures();
    }

    /// Their samplers and images go too, and so do `more_images`, unless a texture that stays uses them.
    fn remove_textures(&mut self, used_textures: &Usage, more_images: FxHashSet<usize>) {
        let Self { list, textures, samplers, images, .. } = self;
        let mut used_images = used_textures.referred(textures, "source");
        used_images.removed.extend(more_images);
        let used_samplers = used_textures.referred(textures, "sampler");
        let (new_images, new_samplers) = (used_images.prune(images), used_samplers.prune(samplers));
        let new_textures = used_textures.prune(textures);
        for texture in textures {
            renumber(texture, "source", &new_images);
            renumber(texture, "sampler", &new_samplers);
        }
        list.iter_mut().for_each(|material| renumber(material, "index", &new_textures));
    }
}

/// Where a material lists the plainer materials that stand in for it.
const LOWER_LEVELS: &str = "/extensions/MSFT_lod/ids";

/// The items of a list that the removed parts use, and those that the others do.
#[derive(Default)]
struct Usage {
    removed: FxHashSet<usize>,
    kept: FxHashSet<usize>,
}

impl Usage {
    fn goes(&self, index: usize) -> bool {
        self.removed.contains(&index) && !self.kept.contains(&index)
    }

    /// The usage of the list that these items point into with `key`. An item that no part uses stays, and so does what
    /// it points at.
    fn referred(&self, items: &mut [Value], key: &str) -> Self {
        let mut usage = Self::default();
        for (index, item) in items.iter_mut().enumerate() {
            let used = if self.goes(index) { &mut usage.removed } else { &mut usage.kept };
            visit(item, key, &mut |member| used.extend(as_index(member)));
        }
        usage
    }

    /// Returns each item's new index.
    fn prune<T>(&self, items: &mut Vec<T>) -> Vec<Option<usize>> {
        let mut new_indices = Vec::with_capacity(items.len());
        for (index, item) in std::mem::take(items).into_iter().enumerate() {
            new_indices.push((!self.goes(index)).then_some(items.len()));
            items.extend((!self.goes(index)).then_some(item));
        }
        new_indices
    }
}

/// With those of their variants and of their lower levels of detail.
fn materials_of(parts: &[Part], list: &[Value]) -> FxHashSet<usize> {
    let mut used = FxHashSet::default();
    for Primitive { material, extensions, .. } in parts.iter().flat_map(|part| &part.mesh.primitives) {
        used.extend(*material);
        let mappings = extensions.values().filter_map(|extension| extension["mappings"].as_array()).flatten();
        used.extend(mappings.filter_map(|mapping| as_index(&mapping["material"])));
    }
    let lower = used.iter().filter_map(|&material| list.get(material)?.pointer(LOWER_LEVELS)?.as_array()).flatten();
    used.extend(lower.filter_map(as_index).collect::<Vec<_>>());
    used
}

fn renumber_materials(mesh: &mut Mesh, new_materials: &[Option<usize>]) {
    for primitive in &mut mesh.primitives {
        primitive.material = primitive.material.and_then(|material| new_materials[material]);
        primitive.extensions.values_mut().for_each(|extension| renumber(extension, "material", new_materials));
    }
}

fn renumber(value: &mut Value, key: &str, new_indices: &[Option<usize>]) {
    visit(value, key, &mut |member| renumber_all(member, new_indices));
}

/// An index, or a list of them.
fn renumber_all(value: &mut Value, new_indices: &[Option<usize>]) {
    if let Some(items) = value.as_array_mut() {
        items.iter_mut().for_each(|item| renumber_all(item, new_indices));
    } else if let Some(new) = as_index(value).and_then(|old| *new_indices.get(old)?) {
        *value = new.into();
    }
}

/// Calls `found` on each number under `key` at any depth, leaving `extras` alone.
fn visit(value: &mut Value, key: &str, found: &mut impl FnMut(&mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| visit(item, key, found)),
        Value::Object(members) => {
            for (name, member) in members.iter_mut().filter(|member| member.0 != "extras") {
                if name == key && member.is_number() { found(member) } else { visit(member, key, found) }
            }
        }
        _ => {}
    }
}
