//! A prop's file, and copying it into a character.

use super::materials::Library;
use crate::scene::{Node, NodeId, Part, Scene};
use crate::text::{UniqueNames, count};
use crate::{Error, Model, Result, Warning, WarningKind};
use glam::DVec3;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(super) struct Prop {
    pub path: PathBuf,
    pub inputs: Vec<PathBuf>,
    /// In metres and upright, with no skin and no clip.
    pub scene: Scene,
    /// The corners of the box around it.
    pub bounds: (DVec3, DVec3),
    pub triangles: Vec<[DVec3; 3]>,
}

impl Prop {
    pub fn new(path: &Path, model: Model, warnings: &mut Vec<Warning>) -> Result<Self> {
        let inputs = model.inputs();
        let (mut scene, mut found) = model.keep_skeleton()?;
        found.extend(make_rigid(&mut scene));
        for warning in found {
            warnings.push(Warning { message: format!("{}: {}", path.display(), warning.message), ..warning });
        }
        let vertices = scene.vertices(&scene.rest_pose());
        let triangles = scene.triangles_of(&vertices).collect();
        let bounds = crate::scene::bounds(vertices).filter(|(low, high)| low != high);
        let empty = || Error::file("there is no mesh in it").next("name the prop's model as its `file`").in_file(path);
        Ok(Self { path: path.to_owned(), inputs, bounds: bounds.ok_or_else(empty)?, triangles, scene })
    }

    /// Its longest side.
    pub fn length(&self) -> f64 {
        (self.bounds.1 - self.bounds.0).max_element()
    }

    /// Adds its nodes, meshes and materials below `socket`.
    pub fn copy_to(&self, scene: &mut Scene, socket: NodeId, names: &mut UniqueNames, library: &mut Library) {
        let first_node = scene.nodes.len();
        for node in &self.scene.nodes {
            let parent = Some(node.parent.map_or(socket, |parent| NodeId(first_node + parent.0)));
            scene.push(Node { name: names.claim(&node.name), parent, is_bone: false, ..node.clone() });
        }
        for part in library.parts(&self.path, &self.scene, scene) {
            scene.parts.push(Part { node: NodeId(first_node + part.node.0), ..part });
        }
    }
}

/// Freezes skins in their rest pose and drops what a character cannot take over, with a warning for each.
fn make_rigid(scene: &mut Scene) -> Vec<Warning> {
    let world_from_node = scene.rest_pose().world_from_node;
    let mut parts = std::mem::take(&mut scene.parts);
    for part in parts.iter_mut().filter(|part| part.skin.is_some()) {
        let palette = scene.palette(part, &world_from_node);
        for primitive in &mut Arc::make_mut(&mut part.mesh).primitives {
            let influences = std::mem::take(&mut primitive.influences);
            primitive.transform(|vertex| influences.blend(vertex, &palette));
            if palette[0].matrix3.determinant() < 0.0 {
                primitive.flip_faces();
            }
        }
        // A skinned part takes no transform from its node, so it moves to one that has none.
        let name = format!("{}_mesh", scene.node(part.node).name);
        (part.node, part.skin) = (scene.push(Node { name, ..Node::default() }), None);
    }
    scene.parts = parts;
    let mut lost = Vec::new();
    if !std::mem::take(&mut scene.skins).is_empty() {
        lost.push("its skin".into());
    }
    if !scene.clips.is_empty() {
        lost.push(count(std::mem::take(&mut scene.clips).len(), "clip"));
    }
    lost.extend(scene.extensions.keys().cloned());
    let warning = |what: String| Warning::new(WarningKind::Dropped, &what, format!("it is mounted without {what}"));
    lost.into_iter().map(warning).collect()
}
