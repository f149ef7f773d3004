//! Puts meshes, skins and materials together at their nodes.

use super::budget::Budget;
use super::materials::{ConvertedMaterial, MaterialConverter};
use super::nodes::{self, NodeIds};
use super::space::affine;
use super::{layers, mesh, morphs, skin};
use crate::formats::side_files::Resources;
use crate::scene::{Attribute, Influences, Mesh, Part, Primitive, Scene};
use crate::{Result, Warning, WarningKind};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Vertex colours that never pass this are a mask or an empty layer, and would paint the part black.
const DARKEST_PAINT: f32 = 0.05;

/// Rigid instances share a mesh if they agree in these: the geometry, the materials and the geometric transform.
type Instance = (u32, Vec<u32>, [u64; 12]);

pub(super) fn add_parts(
    source: &ufbx::Scene,
    ids: &NodeIds,
    scene: &mut Scene,
    resources: &mut Resources,
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    let (mut materials, mut budget) = (MaterialConverter::new(resources), Budget::default());
    let mut shared: FxHashMap<Instance, Arc<Mesh>> = FxHashMap::default();
    for (id, node) in ids.pairs(source) {
        let Some(geometry) = node.mesh.as_deref() else { continue };
        report_losses(node, geometry, warnings);
        if geometry.num_triangles == 0 {
            continue;
        }
        let mut influences = Influences::default();
        if let Some(binding) = skin::bind((id, node), geometry, ids, scene, &mut budget, warnings)? {
            scene.skins.push(binding.skin);
            influences = binding.influences;
        }
        let skin = (influences.width > 0).then(|| scene.skins.len() - 1);
        let instance = skin.is_none().then(|| instance(node, geometry));
        let mesh = match instance.as_ref().and_then(|instance| shared.get(instance)) {
            Some(mesh) => Arc::clone(mesh),
            None => {
                let primitives = mesh::primitives(geometry, &influences, &mut budget)?;
                let mut mesh = dress(node, geometry, primitives, &mut materials, warnings);
                // A skin's bind matrices hold the geometric transform already.
                if skin.is_none() {
                    mesh.transform(&affine(&node.geometry_to_node));
                }
                Arc::new(mesh)
            }
        };
        shared.extend(instance.map(|instance| (instance, Arc::clone(&mesh))));
        let morph_weights = morphs::weights(geometry, |channel| channel.weight);
        scene.parts.push(Part { node: id, mesh, skin, morph_weights });
    }
    scene.materials = materials.finish(warnings);
    Ok(())
}

fn instance(node: &ufbx::Node, geometry: &ufbx::Mesh) -> Instance {
    let materials = material_slots(node, geometry).iter().map(|material| material.element.typed_id).collect();
    (geometry.element.typed_id, materials, affine(&node.geometry_to_node).to_cols_array().map(f64::to_bits))
}

fn material_slots<'a>(node: &'a ufbx::Node, geometry: &'a ufbx::Mesh) -> &'a [ufbx::Ref<ufbx::Material>] {
    let lists = [&node.materials, &nodes::original(node).materials];
    lists.into_iter().find(|list| list.count > 0).unwrap_or(&geometry.materials)
}

fn report_losses(node: &ufbx::Node, geometry: &ufbx::Mesh, warnings: &mut Vec<Warning>) {
    let name = nodes::name(node);
    if geometry.num_triangles == 0 && geometry.num_vertices > 0 {
        let message = format!("{name:?} has only points and lines, and is left out");
        warnings.push(Warning::new(WarningKind::Dropped, name, message));
    }
}

/// Turns each primitive's slot into a material, and makes its vertex data suit that material.
fn dress(
    node: &ufbx::Node,
    geometry: &ufbx::Mesh,
    mut primitives: Vec<Primitive>,
    materials: &mut MaterialConverter,
    warnings: &mut Vec<Warning>,
) -> Mesh {
    let (name, slots) = (nodes::name(node), material_slots(node, geometry));
    let uv_names: Vec<_> = layers::uv_sets(geometry).map(|set| &*set.name).collect();
    let colors = |set: usize| primitives.iter().flat_map(move |primitive| &primitive.color_sets[set]);
    let sets = primitives.first().map_or(0, |primitive| primitive.color_sets.len());
    let is_blank = (0..sets).all(|set| colors(set).all(|color| *color == [1.0; 4]));
    let is_paint = !is_blank && colors(0).any(|color| color[..3].iter().any(|&channel| channel > DARKEST_PAINT));
    for primitive in &mut primitives {
        let material = primitive.material.and_then(|slot| slots.get(slot));
        let converted: ConvertedMaterial = materials.convert(material.map(|material| &**material), &uv_names);
        primitive.material = Some(converted.material);
        if converted.is_textured && primitive.uv_sets.is_empty() {
            primitive.uv_sets.push(vec![[0.0; 2]; primitive.positions.len()]);
        }
        if is_blank {
            primitive.color_sets.clear();
        } else if is_paint && converted.is_plain {
            primitive.color_sets.iter_mut().flatten().for_each(make_linear);
        } else {
            set_colors_aside(primitive);
        }
    }
    if primitives.iter().any(|primitive| !primitive.custom.is_empty()) {
        let message = format!("the vertex colours of {name:?} would darken its material, so they are kept as _COLOR_0");
        warnings.push(Warning::new(WarningKind::Renamed, &name, message));
    }
    Mesh { name, primitives, morph_names: morphs::names(geometry), ..Mesh::default() }
}

/// FBX's vertex colours are sRGB.
fn make_linear(color: &mut [f32; 4]) {
    *color = color.map(|channel| channel.clamp(0.0, 1.0));
    for channel in &mut color[..3] {
        *channel = crate::scene::linear_from_srgb((*channel).into()).min(1.0) as f32;
    }
}

/// glTF multiplies a material by its vertex colours, and FBX does not.
fn set_colors_aside(primitive: &mut Primitive) {
    let sets = std::mem::take(&mut primitive.color_sets).into_iter().enumerate();
    let attribute = |(set, colors): (usize, Vec<[f32; 4]>)| Attribute {
        name: format!("_COLOR_{set}"),
        width: 4,
        values: colors.into_flattened(),
    };
    primitive.custom.extend(sets.map(attribute));
}
