//! Writing meshes, each list in the smallest form that core glTF has for it with no loss.

use super::buffer::{Buffer, Piece, Usage, accessor};
use crate::formats::gltf::materials::variant_mappings;
use crate::formats::gltf::schema::{self, Accessor, Component, Index, Shape, Sparse, SparseList};
use crate::scene::{Influences, Json, Mesh, Primitive, Topology};
use bytemuck::Pod;
use glam::Vec3;
use serde_json::Value;

/// `uv_sets_needed` has an entry for each material.
pub(super) fn write<'a>(mesh: &'a Mesh, uv_sets_needed: &[usize], buffer: &mut Buffer<'a>) -> schema::Mesh {
    let mut extras = mesh.extras.clone();
    extras.shift_remove("targetNames");
    if !mesh.morph_names.is_empty() {
        extras.insert("targetNames".into(), mesh.morph_names.clone().into());
    }
    let write = |primitive: &'a Primitive| schema::Primitive {
        attributes: write_attributes(primitive, uv_sets_needed, buffer),
        indices: write_indices(primitive, buffer).into(),
        material: Index(primitive.material),
        mode: match primitive.topology {
            Topology::Points => Some(0),
            Topology::Lines => Some(1),
            Topology::Triangles => None,
        },
        targets: write_targets(primitive, buffer),
        extensions: primitive.extensions.clone(),
        extras: primitive.extras.clone(),
    };
    schema::Mesh {
        name: mesh.name.clone(),
        primitives: mesh.primitives.iter().map(write).collect(),
        extras: (!extras.is_empty()).then(|| extras.into()),
        ..schema::Mesh::default()
    }
}

fn write_attributes<'a>(primitive: &'a Primitive, uv_sets_needed: &[usize], buffer: &mut Buffer<'a>) -> Json {
    let count = primitive.positions.len();
    let floats = |shape| accessor(Component::F32, shape, count);
    let mut attributes = Json::new();
    let mut add = |name: String, (accessor, piece)| {
        attributes.insert(name, buffer.add_attribute(accessor, piece).into());
    };
    add("POSITION".into(), (bounded(floats(Shape::Vec3), &primitive.positions), Piece::borrowed(&primitive.positions)));
    if !primitive.normals.is_empty() {
        add("NORMAL".into(), (floats(Shape::Vec3), Piece::borrowed(&primitive.normals)));
    }
    if !primitive.tangents.is_empty() {
        add("TANGENT".into(), (floats(Shape::Vec4), Piece::borrowed(&primitive.tangents)));
    }
    for set in 0..count_uv_sets(primitive, uv_sets_needed) {
        let uvs = primitive.uv_sets.get(set).filter(|uvs| !uvs.is_empty());
        let piece = uvs.map_or_else(|| Piece::made(count, |_| [0f32; 2]), |uvs| Piece::borrowed(uvs));
        add(format!("TEXCOORD_{set}"), (floats(Shape::Vec2), piece));
    }
    for (set, colors) in primitive.color_sets.iter().filter(|colors| !colors.is_empty()).enumerate() {
        add(format!("COLOR_{set}"), pack_colors(colors));
    }
    let influences = &primitive.influences;
    for set in 0..influences.width.div_ceil(4) {
        add(format!("JOINTS_{set}"), pack_joints(influences, set, count));
        let weights = Piece::made(count, move |vertex| weights_of(influences, vertex, set));
        add(format!("WEIGHTS_{set}"), (floats(Shape::Vec4), weights));
    }
    for custom in primitive.custom.iter().filter(|custom| !custom.values.is_empty()) {
        let shape = [Shape::Scalar, Shape::Vec2, Shape::Vec3, Shape::Vec4][custom.width - 1];
        let prefix = if custom.name.starts_with('_') { "" } else { "_" };
        add(format!("{prefix}{}", custom.name), (floats(shape), Piece::borrowed(&custom.values)));
    }
    attributes
}

/// glTF forbids a texture with no UVs, so a set that only the material knows of is written as zeros, as engines read it.
fn count_uv_sets(primitive: &Primitive, needed: &[usize]) -> usize {
    /// More than any engine reads. A material must not make a small mesh huge.
    const MOST_MADE_UP: usize = 8;
    let variants =
        variant_mappings(&primitive.extensions).iter().filter_map(|mapping| Index::from_json(&mapping["material"]).0);
    let needed = variants.chain(primitive.material).filter_map(|material| needed.get(material)).max();
    needed.map_or(0, |&sets| sets.min(MOST_MADE_UP)).max(primitive.uv_sets.len())
}

fn bounded(accessor: Accessor, points: &[[f32; 3]]) -> Accessor {
    let grow = |(min, max): (Vec3, Vec3), point: Vec3| (min.min(point), max.max(point));
    let (min, max) = points.iter().copied().map(Vec3::from).fold((Vec3::MAX, Vec3::MIN), grow);
    let [min, max] = [min, max].map(|corner| corner.to_array().map(Some).to_vec());
    Accessor { min, max, ..accessor }
}

fn pack_colors(colors: &[[f32; 4]]) -> (Accessor, Piece<'_>) {
    let count = colors.len();
    let level = |channel: f32, top: f32| (channel * top + 0.5) as u16;
    let fits = |top: f32| colors.as_flattened().iter().all(|&channel| f32::from(level(channel, top)) / top == channel);
    let levels = |component| Accessor { normalized: true, ..accessor(component, Shape::Vec4, count) };
    if fits(255.0) {
        (levels(Component::U8), Piece::made(count, move |i| colors[i].map(|channel| level(channel, 255.0) as u8)))
    } else if fits(65535.0) {
        (levels(Component::U16), Piece::made(count, move |i| colors[i].map(|channel| level(channel, 65535.0))))
    } else {
        let clamped = Piece::made(count, |i| colors[i].map(|channel| channel.clamp(0.0, 1.0)));
        (accessor(Component::F32, Shape::Vec4, count), clamped)
    }
}

/// One set of four of a vertex's joints or weights.
fn four<T: Pod>(list: &[T], width: usize, vertex: usize, set: usize) -> [T; 4] {
    let row = &list[vertex * width..][set * 4..width];
    std::array::from_fn(|place| row.get(place).copied().unwrap_or_else(T::zeroed))
}

fn pack_joints(influences: &Influences, set: usize, count: usize) -> (Accessor, Piece<'_>) {
    let joints = move |vertex| four(&influences.joints, influences.width, vertex, set);
    if influences.joints.iter().fold(0, |bits, joint| bits | joint) <= u8::MAX.into() {
        (accessor(Component::U8, Shape::Vec4, count), Piece::made(count, move |i| joints(i).map(|joint| joint as u8)))
    } else {
        (accessor(Component::U16, Shape::Vec4, count), Piece::made(count, joints))
    }
}

/// The heaviest weight takes up what rounding has cost the sum.
fn weights_of(influences: &Influences, vertex: usize, set: usize) -> [f32; 4] {
    let mut weights = four(&influences.weights, influences.width, vertex, set);
    if set == 0 {
        let short = 1.0 - influences.weights[vertex * influences.width..][..influences.width].iter().sum::<f32>();
        if short.abs() > f32::EPSILON {
            weights[0] += short;
        }
    }
    weights
}

/// Indices into a list of `vertices`. The largest value of a type restarts a strip, so glTF forbids it.
fn pack_indices<'a>(indices: impl AsRef<[u32]> + 'a, vertices: usize) -> (Component, Piece<'a>) {
    if vertices <= u16::MAX.into() {
        (Component::U16, Piece::made(indices.as_ref().len(), move |i| indices.as_ref()[i] as u16))
    } else {
        (Component::U32, Piece::owned(indices))
    }
}

fn write_indices<'a>(primitive: &'a Primitive, buffer: &mut Buffer<'a>) -> usize {
    let (component, piece) = pack_indices(&primitive.indices, primitive.positions.len());
    buffer.add(Usage::Indices, accessor(component, Shape::Scalar, primitive.indices.len()), piece)
}

/// Every target gets the same attributes, because three.js fills a gap with the base mesh's values and not with zeros.
fn write_targets<'a>(primitive: &'a Primitive, buffer: &mut Buffer<'a>) -> Vec<Json> {
    let Primitive { targets, positions, normals, tangents, .. } = primitive;
    let with_normals = !normals.is_empty() && targets.iter().any(|target| !target.normals.is_empty());
    let with_tangents = !tangents.is_empty() && targets.iter().any(|target| !target.tangents.is_empty());
    let mut zeros = None;
    let mut write = |offsets: &'a [[f32; 3]]| -> Value {
        let moved: Vec<_> = (0..).zip(offsets).filter(|vertex| *vertex.1 != [0.0; 3]).map(|vertex| vertex.0).collect();
        if moved.is_empty() {
            // Some loaders refuse an accessor that has neither a view nor sparse values.
            return (*zeros.get_or_insert_with(|| write_offsets(&[[0.0; 3]], vec![0], positions.len(), buffer))).into();
        }
        write_offsets(offsets, moved, positions.len(), buffer).into()
    };
    let lists = targets.iter().map(|target| {
        [
            Some(("POSITION", &target.positions)),
            with_normals.then_some(("NORMAL", &target.normals)),
            with_tangents.then_some(("TANGENT", &target.tangents)),
        ]
    });
    lists.map(|lists| lists.into_iter().flatten().map(|(name, list)| (name.into(), write(list))).collect()).collect()
}

/// Writes the offsets of the `moved` vertices alone, unless all `count` of them take less room.
fn write_offsets<'a>(offsets: &'a [[f32; 3]], moved: Vec<u32>, count: usize, buffer: &mut Buffer<'a>) -> usize {
    const OFFSET_BYTES: usize = size_of::<[f32; 3]>();
    const SPARSE_JSON_BYTES: usize = 110;
    let whole = bounded(accessor(Component::F32, Shape::Vec3, count), offsets);
    let moved: std::rc::Rc<[u32]> = moved.into();
    let (component, indices) = pack_indices(moved.clone(), count);
    let sparse_bytes = moved.len() * (OFFSET_BYTES + component.bytes()) + SPARSE_JSON_BYTES;
    if offsets.len() == count && count * OFFSET_BYTES <= sparse_bytes {
        return buffer.add_attribute(whole, Piece::borrowed(offsets));
    }
    let sparse = Sparse {
        count: moved.len(),
        indices: SparseList { component_type: component as u32, ..buffer.place(Usage::Sparse, indices) },
        values: buffer.place(Usage::Sparse, Piece::made(moved.len(), move |i| offsets[moved[i] as usize])),
    };
    buffer.push(Accessor { sparse: Some(sparse.into()), ..whole })
}
