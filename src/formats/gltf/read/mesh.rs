//! Reading meshes and the parts that draw them.

use super::data::Data;
use super::extensions;
use super::faces::{self, Faces, Vertices};
use super::items::{extras_object, inside, label};
use super::nodes::Tree;
use crate::formats::gltf::materials::variant_mappings;
use crate::formats::gltf::schema::{self, Index, Shape};
use crate::scene::{Attribute, Influences, Json, Mesh, MorphTarget, Part, Primitive};
use crate::{Error, Result, Warning, WarningKind};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// More UV, colour or weight sets than this are left out. No engine reads a quarter as many.
const MOST_SETS: usize = 64;
const VECTORS: [Shape; 4] = [Shape::Scalar, Shape::Vec2, Shape::Vec3, Shape::Vec4];

/// `skin_indices` has the scene's index for each of the file's skins.
pub(super) fn read_parts(
    data: &Data,
    tree: &Tree,
    skin_indices: &[Option<usize>],
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Part>> {
    let document = data.document;
    let users = tree.drawn().filter_map(|(id, node)| Some((id, &document.nodes[node], document.nodes[node].mesh.0?)));
    let users: Vec<_> = users.collect();
    let used = users.iter().map(|user| Index::from(user.2).within(document.meshes.len(), "mesh"));
    let meshes = read_meshes(data, &used.collect::<Result<_>>()?, warnings)?;
    let parts = users.into_iter().map(|(id, node, index)| {
        let mesh = meshes[&index].clone();
        // Engines draw a mesh that has no joints at its node, whatever skin that names.
        let has_joints = mesh.primitives.iter().any(|primitive| primitive.influences.width > 0);
        let skin = node.skin.0.filter(|_| has_joints).and_then(|skin| skin_indices[skin]);
        let weights = if node.weights.is_empty() { &document.meshes[index].weights } else { &node.weights };
        data.spend(weights.len() + mesh.primitives.len(), size_of::<f64>())?;
        Ok(Part { node: id, mesh, skin, morph_weights: weights.iter().map(|weight| weight.0).collect() })
    });
    parts.collect()
}

fn read_meshes(data: &Data, used: &BTreeSet<usize>, warnings: &mut Vec<Warning>) -> Result<BTreeMap<usize, Arc<Mesh>>> {
    let sources = &data.document.meshes;
    let label = |mesh: usize| label("mesh", &sources[mesh].name, mesh);
    let all = used.iter().flat_map(|&mesh| sources[mesh].primitives.iter().map(move |primitive| (mesh, primitive)));
    let all: Vec<_> = all.filter(|(_, primitive)| faces::positions_of(primitive).0.is_some()).collect();
    for &(mesh, primitive) in &all {
        faces::reserve(data, primitive).map_err(|error| inside(&label(mesh), &error))?;
    }
    let plan = |&(mesh, primitive)| plan(data, primitive).map_err(|error| inside(&label(mesh), &error));
    let plans: Vec<_> = all.iter().map(plan).collect::<Result<_>>()?;
    let mut pending = all.into_iter().zip(plans).peekable();
    let mut meshes = BTreeMap::new();
    for &index in used {
        let (source, label) = (&sources[index], label(index));
        let (mut primitives, mut dropped) = (Vec::new(), BTreeSet::new());
        while let Some(((_, primitive), faces)) = pending.next_if(|((mesh, _), _)| *mesh == index) {
            primitives.push(read_primitive(data, primitive, faces, &mut dropped).map_err(|e| inside(&label, &e))?);
        }
        if primitives.len() < source.primitives.len() {
            dropped.insert("a primitive with no positions".into());
        }
        if !dropped.is_empty() {
            let message = format!("{label} has data that is not carried over: {}", Vec::from_iter(dropped).join(", "));
            warnings.push(Warning::new(WarningKind::Dropped, &source.name, message));
        }
        let mut extras = extras_object(source.extras.as_ref(), &label, warnings);
        let morph_names = morph_names(extras.shift_remove("targetNames"), source);
        meshes.insert(index, Arc::new(Mesh { name: source.name.clone(), primitives, morph_names, extras }));
    }
    Ok(meshes)
}

/// VRM 0 has the names on the primitives.
fn morph_names(on_mesh: Option<Value>, mesh: &schema::Mesh) -> Vec<String> {
    let on_primitives = || mesh.primitives.iter().find_map(|primitive| primitive.extras.as_ref()?.get("targetNames"));
    let names = on_mesh.as_ref().or_else(on_primitives).and_then(Value::as_array);
    names.into_iter().flatten().map(|name| name.as_str().unwrap_or_default().into()).collect()
}

/// The attributes that name an accessor.
fn listed(attributes: &Json) -> impl Iterator<Item = (&str, Index)> {
    attributes.iter().map(|(name, index)| (name.as_str(), Index::from_json(index))).filter(|pair| pair.1.0.is_some())
}

/// Reads the faces, and counts the vertices that they use against the limit.
fn plan<'a>(data: &Data, primitive: &'a schema::Primitive) -> Result<Faces<'a>> {
    let faces = faces::read(data, primitive)?;
    for (_, index) in primitive.targets.iter().chain([&primitive.attributes]).flat_map(listed) {
        data.spend(faces.vertices.pick().len(), size_of::<f32>() * data.accessor(index)?.r#type as usize)?;
    }
    Ok(faces)
}

/// `dropped` gathers the names of what has no place in a scene.
fn read_primitive(
    data: &Data,
    source: &schema::Primitive,
    faces: Faces,
    dropped: &mut BTreeSet<String>,
) -> Result<Primitive> {
    let Faces { topology, indices, vertices } = faces;
    let reader = Reader { data, count: vertices.pick().len(), vertices };
    let (extras, extensions) = (source.extras.clone(), extensions::kept(&source.extensions));
    let variants = variant_mappings(&extensions).iter().map(|mapping| Index::from_json(&mapping["material"]));
    for material in variants.chain(source.material.0.map(Index::from)) {
        material.within(data.document.materials.len(), "material")?;
    }
    let mut primitive =
        Primitive { topology, indices, material: source.material.0, extras, extensions, ..Primitive::default() };
    reader.read_attributes(&source.attributes, &mut primitive, dropped)?;
    for target in &source.targets {
        primitive.targets.push(reader.read_target(target, dropped)?);
    }
    Ok(primitive)
}

/// Reads the used vertices of one primitive.
struct Reader<'a> {
    data: &'a Data<'a>,
    vertices: Vertices<'a>,
    count: usize,
}

impl Reader<'_> {
    fn read_attributes(
        &self,
        attributes: &Json,
        primitive: &mut Primitive,
        dropped: &mut BTreeSet<String>,
    ) -> Result<()> {
        fn put<T>(sets: &mut Vec<Vec<T>>, set: usize, list: Vec<T>) {
            sets.resize_with(sets.len().max(set + 1), Vec::new);
            sets[set] = list;
        }
        let mut weight_sets = Vec::new();
        for (name, index) in listed(attributes) {
            let shape = self.data.accessor(index)?.r#type;
            let numbered = name.split_once('_').and_then(|(kind, set)| Some((kind, set.parse::<usize>().ok()?)));
            let partner = |kind: &str, set: usize| listed(attributes).find(|other| other.0 == format!("{kind}_{set}"));
            match (name, numbered.filter(|numbered| numbered.1 < MOST_SETS)) {
                ("POSITION", _) => primitive.positions = self.list(name, index, &[Shape::Vec3], [0.0; 3])?,
                ("NORMAL", _) => primitive.normals = self.list(name, index, &[Shape::Vec3], [0.0; 3])?,
                ("TANGENT", _) => primitive.tangents = self.with_fourth(name, index, shape)?,
                (_, Some(("TEXCOORD", set))) => {
                    put(&mut primitive.uv_sets, set, self.list(name, index, &[Shape::Vec2], [0.0; 2])?);
                }
                (_, Some(("COLOR", set))) => put(&mut primitive.color_sets, set, self.with_fourth(name, index, shape)?),
                (_, Some(("JOINTS", set))) if partner("WEIGHTS", set).is_some() => {
                    weight_sets.extend(partner("WEIGHTS", set).map(|weights| [(name, index), weights]));
                }
                (_, Some(("WEIGHTS", set))) if partner("JOINTS", set).is_some() => {}
                _ if name.starts_with('_') && VECTORS.contains(&shape) => {
                    let (width, mut values) = (shape as usize, vec![0.0; self.count * shape as usize]);
                    self.fill(name, index, &VECTORS, &mut values, width)?;
                    primitive.custom.push(Attribute { name: name.into(), width, values });
                }
                _ => drop(dropped.insert(format!("the attribute {name:?}"))),
            }
        }
        primitive.influences = self.read_influences(&weight_sets)?;
        Ok(())
    }

    /// Each set is its joints and its weights.
    fn read_influences(&self, sets: &[[(&str, Index); 2]]) -> Result<Influences> {
        let width = 4 * sets.len();
        let interleave = |side: usize| {
            let mut all = vec![0.0; self.count * width];
            for (place, set) in sets.iter().enumerate().filter(|_| self.count > 0) {
                self.fill(set[side].0, set[side].1, &[Shape::Vec4], &mut all[4 * place..], width)?;
            }
            Ok::<_, Error>(all)
        };
        let joints = interleave(0)?.iter().map(|&joint| joint as u16).collect();
        Ok(Influences { width, joints, weights: interleave(1)? })
    }

    fn read_target(&self, attributes: &Json, dropped: &mut BTreeSet<String>) -> Result<MorphTarget> {
        let mut target = MorphTarget::default();
        for (name, index) in listed(attributes) {
            let list = match name {
                "POSITION" => &mut target.positions,
                "NORMAL" => &mut target.normals,
                "TANGENT" => &mut target.tangents,
                _ => {
                    dropped.insert(format!("the morphing of {name:?}"));
                    continue;
                }
            };
            let mut offsets = vec![[0.0; 3]; self.count];
            self.data.rows(index, &[Shape::Vec3])?.fill(self.vertices.pick(), offsets.as_flattened_mut(), 3)?;
            if offsets.iter().any(|offset| *offset != [0.0; 3]) {
                *list = offsets;
            }
        }
        Ok(target)
    }

    /// Colours or tangents, whose fourth number is 1 where the file has three.
    fn with_fourth(&self, name: &str, index: Index, shape: Shape) -> Result<Vec<[f32; 4]>> {
        self.list(name, index, &[Shape::Vec4, Shape::Vec3], [0.0, 0.0, 0.0, f32::from(shape == Shape::Vec3)])
    }

    fn list<const N: usize>(
        &self,
        name: &str,
        index: Index,
        shapes: &[Shape],
        blank: [f32; N],
    ) -> Result<Vec<[f32; N]>> {
        let mut list = vec![blank; self.count];
        self.fill(name, index, shapes, list.as_flattened_mut(), N).map(|()| list)
    }

    #[cfg_attr(not(feature = "draco"), expect(unused_variables))]
    fn fill(&self, name: &str, index: Index, shapes: &[Shape], out: &mut [f32], stride: usize) -> Result<()> {
        let (rows, pick) = (self.data.rows(index, shapes)?, self.vertices.pick());
        #[cfg(feature = "draco")]
        if let Some(draco) = &self.vertices.draco
            && let Some(packed) = draco.attribute(name)?
        {
            return draco.fill(packed, self.data.accessor(index)?, pick, out, stride);
        }
        rows.fill(pick, out, stride)
    }
}
