//! Reading the node tree, parent first, and the skins that refer to it.

use super::data::Data;
use super::items::{inside, label};
use crate::formats::gltf::schema::{self, Document, Index, Shape};
use crate::limits::NODES;
use crate::scene::{Node, NodeId, Skin, Trs};
use crate::{Error, Result, Warning, WarningKind, text};
use glam::{DAffine3, DMat4, DQuat, DVec3};

/// The file's nodes, by their index in the file, and where each goes in the scene.
pub(super) struct Tree {
    /// The glTF scene that is read.
    pub scene: Option<usize>,
    parents: Vec<Option<usize>>,
    in_scene: Vec<bool>,
    /// The nodes that are kept, in the scene's order.
    order: Vec<usize>,
    ids: Vec<Option<NodeId>>,
}

impl Tree {
    pub fn new(document: &Document, warnings: &mut Vec<Warning>) -> Result<Self> {
        NODES.check(document.nodes.len())?;
        let parents = find_parents(document)?;
        let mut order = order_parent_first(document, &parents)?;
        let scene = choose_scene(document)?;
        let mut in_scene = vec![document.scenes.len() < 2; parents.len()];
        for &top in scene.iter().flat_map(|&scene| &document.scenes[scene].nodes) {
            in_scene[Index::from(top).within(parents.len(), "node")?] = true;
        }
        order.iter().for_each(|&node| in_scene[node] |= parents[node].is_some_and(|parent| in_scene[parent]));
        let mut kept = with_joints(document, &in_scene)?;
        for &node in order.iter().rev() {
            if let (true, Some(parent)) = (kept[node], parents[node]) {
                kept[parent] = true;
            }
        }
        order.retain(|&node| kept[node]);
        let outside = (0..parents.len()).filter(|&i| !kept[i] || (!in_scene[i] && document.nodes[i].mesh.0.is_some()));
        if let (Some(scene), outside @ 1..) = (scene, outside.count()) {
            let (name, outside) = (&document.scenes[scene].name, text::count(outside, "node"));
            let message = format!("only {} is read, which leaves out {outside}", label("scene", name, scene));
            warnings.push(Warning::new(WarningKind::Dropped, "scenes", message));
        }
        let mut ids = vec![None; parents.len()];
        order.iter().enumerate().for_each(|(id, &node)| ids[node] = Some(NodeId(id)));
        Ok(Self { scene, parents, in_scene, order, ids })
    }

    /// `None` for a node that is not kept.
    pub fn id(&self, node: usize) -> Result<Option<NodeId>> {
        Index::from(node).of(&self.ids, "node").copied()
    }

    /// The nodes whose meshes are drawn, each with its index in the file.
    pub fn drawn(&self) -> impl Iterator<Item = (NodeId, usize)> {
        self.order.iter().enumerate().filter(|node| self.in_scene[*node.1]).map(|(id, &node)| (NodeId(id), node))
    }

    pub fn nodes(&self, document: &Document, warnings: &mut Vec<Warning>) -> Vec<Node> {
        let read = |&index: &usize| {
            let node = &document.nodes[index];
            let name = if node.name.is_empty() { format!("node_{index}") } else { node.name.clone() };
            let parent = self.parents[index].and_then(|parent| self.ids[parent]);
            Node {
                rest: read_transform(node, &name, warnings),
                name,
                parent,
                is_bone: false,
                extras: node.extras.clone(),
            }
        };
        self.order.iter().map(read).collect()
    }

    /// Adds each skin whose joints are all kept, and gives its new index.
    pub fn read_skins(&self, data: &Data, skins: &mut Vec<Skin>) -> Result<Vec<Option<usize>>> {
        let read = |(index, skin): (usize, &schema::Skin)| {
            let skin = self.read_skin(data, skin).map_err(|error| inside(&format!("skin {index}"), &error))?;
            let new_index = skin.is_some().then_some(skins.len());
            skins.extend(skin);
            Ok(new_index)
        };
        data.document.skins.iter().try_for_each(|skin| data.spend(skin.joints.len(), size_of::<DAffine3>()))?;
        data.document.skins.iter().enumerate().map(read).collect()
    }

    fn read_skin(&self, data: &Data, skin: &schema::Skin) -> Result<Option<Skin>> {
        let joints: Option<Vec<_>> = skin.joints.iter().map(|&joint| self.id(joint)).collect::<Result<_>>()?;
        let Some(joints) = joints else { return Ok(None) };
        let joint_from_mesh = match skin.inverse_bind_matrices.0 {
            Some(index) => {
                let numbers = data.rows(index.into(), &[Shape::Mat4])?.floats(joints.len())?;
                numbers.as_chunks().0.iter().map(|matrix| affine(matrix.map(f64::from))).collect()
            }
            None => vec![DAffine3::IDENTITY; joints.len()],
        };
        Ok(Some(Skin { joints, joint_from_mesh }))
    }
}

fn name_of(document: &Document, node: usize) -> String {
    label("node", &document.nodes[node].name, node)
}

fn find_parents(document: &Document) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; document.nodes.len()];
    for (parent, node) in document.nodes.iter().enumerate() {
        for &child in &node.children {
            Index::from(child).within(parents.len(), "node").map_err(|e| inside(&name_of(document, parent), &e))?;
            if let Some(other) = parents[child].replace(parent).filter(|&other| other != parent) {
                let [child, parent, other] = [child, parent, other].map(|node| name_of(document, node));
                return Err(Error::damaged(format!("{child} has two parents, {other} and {parent}")));
            }
        }
    }
    Ok(parents)
}

/// The file's own order if that will do, else depth first.
fn order_parent_first(document: &Document, parents: &[Option<usize>]) -> Result<Vec<usize>> {
    let all = 0..parents.len();
    if all.clone().all(|node| parents[node] < Some(node)) {
        return Ok(all.collect());
    }
    let mut stack: Vec<_> = all.rev().filter(|&node| parents[node].is_none()).collect();
    let (mut order, mut seen) = (Vec::new(), vec![false; parents.len()]);
    while let Some(node) = stack.pop() {
        if !std::mem::replace(&mut seen[node], true) {
            order.push(node);
            stack.extend(document.nodes[node].children.iter().rev());
        }
    }
    // A node that no top leads to is in a cycle or below one, and this many steps up are sure to be in it.
    let unreached = seen.iter().position(|&seen| !seen);
    match std::iter::successors(unreached, |&node| parents[node]).nth(parents.len()) {
        Some(node) => {
            Err(Error::damaged(format!("the nodes form a cycle: {} is its own ancestor", name_of(document, node))))
        }
        None => Ok(order),
    }
}

/// The default scene, or the first that has anything in it if that one is empty.
fn choose_scene(document: &Document) -> Result<Option<usize>> {
    let scenes = &document.scenes;
    if scenes.is_empty() {
        return Ok(None);
    }
    let default = Index::from(document.scene.0.unwrap_or(0)).within(scenes.len(), "scene")?;
    Ok(std::iter::once(default).chain(0..scenes.len()).find(|&scene| !scenes[scene].nodes.is_empty()).or(Some(default)))
}

/// The nodes of the scene and the joints of their skins.
fn with_joints(document: &Document, in_scene: &[bool]) -> Result<Vec<bool>> {
    let (mut kept, mut done) = (in_scene.to_vec(), vec![false; document.skins.len()]);
    for (node, skin) in
        (0..in_scene.len()).filter(|&i| in_scene[i]).filter_map(|i| Some((i, document.nodes[i].skin.0?)))
    {
        let skin = Index::from(skin).within(done.len(), "skin").map_err(|e| inside(&name_of(document, node), &e))?;
        if !std::mem::replace(&mut done[skin], true) {
            for &joint in &document.skins[skin].joints {
                let joint = Index::from(joint).within(kept.len(), "node");
                kept[joint.map_err(|error| inside(&format!("skin {skin}"), &error))?] = true;
            }
        }
    }
    Ok(kept)
}

fn affine(columns: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns))
}

fn read_transform(node: &schema::Node, name: &str, warnings: &mut Vec<Warning>) -> Trs {
    /// As a share of the matrix's size. Less than this is the rounding of its digits.
    const NOTICEABLE_SHEAR: f64 = 1e-4;
    let matrix = node.matrix.as_deref().map(|matrix| affine(matrix.map(|number| number.0)));
    let Some(matrix) = matrix.filter(|matrix| *matrix != DAffine3::IDENTITY) else {
        return Trs {
            translation: node.translation.map_or(DVec3::ZERO, |numbers| numbers.map(|number| number.0).into()),
            rotation: node
                .rotation
                .map_or(DQuat::IDENTITY, |numbers| DQuat::from_array(numbers.map(|number| number.0))),
            scale: node.scale.map_or(DVec3::ONE, |numbers| numbers.map(|number| number.0).into()),
        };
    };
    let rest = Trs::from_affine(&matrix);
    let lost = (rest.affine().matrix3 - matrix.matrix3).to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max);
    let shear = lost / rest.scale.abs().max_element();
    if shear > NOTICEABLE_SHEAR {
        let percent = 100.0 * shear;
        let message =
            format!("the matrix of node {name:?} has {percent:.2}% of shear, which glTF forbids; it is left out");
        warnings.push(Warning::new(WarningKind::Approximated, name, message));
    }
    rest
}
