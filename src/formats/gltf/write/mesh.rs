//! Writing meshes. With no compression, each list has the smallest form that core glTF has for it with no loss.

use super::buffer::{Buffer, Piece, Usage, accessor};
use super::meshopt::{self, Filter};
use crate::formats::gltf::materials::materials_of;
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
    let is_compressed = buffer.is_compressed;
    let directions = |shape, vectors: &[[f32; 4]]| {
        (levels(Component::I8, shape, count), Piece::of(meshopt::directions(vectors)).filtered(Filter::Octahedral))
    };
    let Primitive { positions, normals, tangents, influences, .. } = primitive;
    let mut lists = Vec::new();
    let mut add = |name: String, list| lists.push((name, list));
    add("POSITION".into(), (bounded(floats(Shape::Vec3), positions), buffer.floats(positions.as_flattened())));
    if !normals.is_empty() {
        let with_fourth = || normals.iter().map(|&[x, y, z]| [x, y, z, 0.0]).collect::<Vec<_>>();
        let packed = is_compressed.then(|| directions(Shape::Vec3, &with_fourth()));
        add("NORMAL".into(), packed.unwrap_or_else(|| (floats(Shape::Vec3), Piece::of(normals))));
    }
    if !tangents.is_empty() {
        let packed = is_compressed.then(|| directions(Shape::Vec4, tangents));
        add("TANGENT".into(), packed.unwrap_or_else(|| (floats(Shape::Vec4), Piece::of(tangents))));
    }
    for set in 0..count_uv_sets(primitive, uv_sets_needed) {
        let uvs = primitive.uv_sets.get(set).filter(|uvs| !uvs.is_empty());
        let piece = uvs.map_or_else(|| Piece::made(count, |_| [0f32; 2]), |uvs| buffer.floats(uvs.as_flattened()));
        add(format!("TEXCOORD_{set}"), (floats(Shape::Vec2), piece));
    }
    for (set, colors) in primitive.color_sets.iter().filter(|colors| !colors.is_empty()).enumerate() {
        add(format!("COLOR_{set}"), pack_colors(colors));
    }
    for set in 0..influences.width.div_ceil(4) {
        let [joints, weights] = pack_influences(influences, set, count, is_compressed);
        add(format!("JOINTS_{set}"), joints);
        add(format!("WEIGHTS_{set}"), weights);
    }
    for custom in primitive.custom.iter().filter(|custom| !custom.values.is_empty()) {
        let shape = [Shape::Scalar, Shape::Vec2, Shape::Vec3, Shape::Vec4][custom.width - 1];
        let prefix = if custom.name.starts_with('_') { "" } else { "_" };
        add(format!("{prefix}{}", custom.name), (floats(shape), buffer.floats(&custom.values)));
    }
    lists
        .into_iter()
        .map(|(name, (accessor, piece))| (name, buffer.add(Usage::Vertices, accessor, piece).into()))
        .collect()
}

/// An accessor of integers that stand for fractions.
fn levels(component: Component, shape: Shape, count: usize) -> Accessor {
    Accessor { normalized: true, ..accessor(component, shape, count) }
}

/// glTF forbids a texture with no UVs, so a set that only the material knows of is written as zeros, as engines read it.
fn count_uv_sets(primitive: &Primitive, needed: &[usize]) -> usize {
    /// More than any engine reads. A material must not make a small mesh huge.
    const MOST_MADE_UP: usize = 8;
    let needed = materials_of(primitive).filter_map(|material| needed.get(material)).max();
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
    let levels = |component| levels(component, Shape::Vec4, count);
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

/// The joints and the weights of one set.
fn pack_influences(
    influences: &Influences,
    set: usize,
    count: usize,
    is_compressed: bool,
) -> [(Accessor, Piece<'_>); 2] {
    let joints = move |vertex| four(&influences.joints, influences.width, vertex, set);
    let weights = move |vertex| weights_of(influences, vertex, set);
    if !is_compressed {
        let weights = (accessor(Component::F32, Shape::Vec4, count), Piece::made(count, weights));
        return [pack_joints(influences, count, joints), weights];
    }
    let rows = (0..count).map(|vertex| (joints(vertex), weights(vertex).map(|weight| (weight * 255.0).round() as u8)));
    let (joints, weights) = meshopt::in_steady_places(rows);
    let weights = (levels(Component::U8, Shape::Vec4, count), Piece::of(weights));
    [pack_joints(influences, count, move |vertex| joints[vertex]), weights]
}

fn pack_joints<'a>(all: &Influences, count: usize, joints: impl Fn(usize) -> [u16; 4] + 'a) -> (Accessor, Piece<'a>) {
    if all.joints.iter().fold(0, |bits, joint| bits | joint) <= u16::from(u8::MAX) {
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
        (Component::U32, Piece::of(indices))
    }
}

fn write_indices<'a>(primitive: &'a Primitive, buffer: &mut Buffer<'a>) -> usize {
    let (component, piece) = pack_indices(&primitive.indices, primitive.positions.len());
    let usage = Usage::Indices { of_triangles: primitive.topology == Topology::Triangles };
    buffer.add(usage, accessor(component, Shape::Scalar, primitive.indices.len()), piece)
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
        return buffer.add(Usage::Vertices, whole, buffer.floats(offsets.as_flattened()));
    }
    let (count, offset) = (moved.len(), move |i: usize| offsets[moved[i] as usize]);
    let values = match buffer.is_compressed {
        true => buffer.floats((0..count).flat_map(offset).collect::<Vec<_>>()),
        false => Piece::made(count, offset),
    };
    let indices = buffer.place(Usage::SparseIndices(buffer.next_accessor()), indices, count);
    let sparse = Sparse {
        count,
        indices: SparseList { component_type: component as u32, ..indices },
        values: buffer.place(Usage::SparseValues, values, count),
    };
    buffer.push(Accessor { sparse: Some(sparse.into()), ..whole })
}
