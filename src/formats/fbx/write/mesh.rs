//! Geometry: faces, their layers of normals, UVs, colours and materials, and morph targets.

use super::points::Points;
use super::record::{ObjectId, Objects, Record, number, properties, record};
use super::space::Conventions;
use super::tiling::{uv_placement, uv_set_name};
use crate::scene::{Materials, Part, Primitive, Scene, Topology};
use crate::text::some_of;
use crate::{Warning, WarningKind};
use glam::{DVec3, Vec2, Vec3};

/// The property of a morph target's channel that holds its weight, from 0 to 100.
pub(super) const MORPH_WEIGHT: &str = "DeformPercent";

fn vector(numbers: [f32; 3]) -> DVec3 {
    Vec3::from(numbers).as_dvec3()
}

pub(super) fn add_geometry(
    points: &Points,
    materials: &Materials,
    conventions: Conventions,
    objects: &mut Objects,
) -> ObjectId {
    let position = |&(primitive, vertex): &(&Primitive, usize)| conventions.point(vector(primitive.positions[vertex]));
    let positions: Vec<f64> = points.vertices.iter().flat_map(|vertex| position(vertex).to_array()).collect();
    let (mut corners, mut face_materials) = (Vec::new(), Vec::new());
    for ((primitive, point_of), &place) in
        points.primitives.iter().zip(&points.of_vertices).zip(&points.material_places)
    {
        for [a, b, c] in primitive.triangles().iter().map(|triangle| triangle.map(|vertex| point_of[vertex as usize])) {
            // The complement marks a face's last corner.
            corners.extend([a, b, !c]);
            face_materials.push(place);
        }
    }
    let most = |sets: fn(&Primitive) -> usize| points.primitives.iter().map(|it| sets(it)).max().unwrap_or(0);
    let (uv_sets, color_sets) = (most(|it| it.uv_sets.len()), most(|it| it.color_sets.len()));
    // Unreal warns of a mesh that has no smoothing groups, though it goes by the normals.
    let smoothing = [record!("Smoothing", vec![1; face_materials.len()])];
    let mut layers = vec![
        (0, normals(points, conventions)),
        (0, element("LayerElementSmoothing", 0, "", ["ByPolygon", "Direct"], smoothing)),
        (
            0,
            element(
                "LayerElementMaterial",
                0,
                "",
                ["ByPolygon", "IndexToDirect"],
                [record!("Materials", face_materials)],
            ),
        ),
    ];
    layers.extend((0..uv_sets).map(|set| (set, uvs(points, set, materials))));
    layers.extend((0..color_sets).map(|set| (set, colors(points, set))));
    let listing = |layer: usize| {
        let entry =
            |name: &str| record!("LayerElement").with([record!("Type", name), record!("TypedIndex", layer as i32)]);
        let entries = layers.iter().filter(|it| it.0 == layer).map(|it| entry(it.1.name));
        record!("Layer", layer as i32).with([record!("Version", 100)]).with(entries)
    };
    let listings: Vec<_> = (0..uv_sets.max(color_sets).max(1)).map(listing).collect();
    let faces =
        [record!("GeometryVersion", 124), record!("Vertices", positions), record!("PolygonVertexIndex", corners)];
    let content = faces.into_iter().chain(layers.into_iter().map(|layer| layer.1)).chain(listings);
    objects.add("Geometry", "Mesh", points.name, content)
}

fn element(
    class: &'static str,
    set: usize,
    name: &str,
    [mapping, reference]: [&str; 2],
    lists: impl IntoIterator<Item = Record>,
) -> Record {
    let head = [
        record!("Version", if class == "LayerElementSmoothing" { 102 } else { 101 }),
        record!("Name", name),
        record!("MappingInformationType", mapping),
        record!("ReferenceInformationType", reference),
    ];
    record!(class, set as i32).with(head).with(lists)
}

const BY_CORNER: [&str; 2] = ["ByPolygonVertex", "IndexToDirect"];

/// The lists of values and of each corner's index in them. `values_of` gives a primitive's values, and whether they
/// are one a face and not one a vertex.
fn by_corner<const N: usize>(
    points: &Points,
    [values_name, indices_name]: [&'static str; 2],
    values_of: impl Fn(&Primitive) -> (Vec<[f64; N]>, bool),
) -> [Record; 2] {
    let (mut values, mut indices) = (Vec::new(), Vec::new());
    for primitive in &points.primitives {
        let (own, is_by_face) = values_of(primitive);
        let own_index = |(corner, &vertex): (usize, &u32)| if is_by_face { corner / 3 } else { vertex as usize };
        indices.extend(primitive.indices.iter().enumerate().map(|corner| (values.len() + own_index(corner)) as i32));
        values.extend(own);
    }
    [record!(values_name, values.into_flattened()), record!(indices_name, indices)]
}

/// A primitive with no normals is flat-shaded.
fn normals(points: &Points, conventions: Conventions) -> Record {
    let lists = by_corner(points, ["Normals", "NormalsIndex"], |primitive| {
        let of_face = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| vector(primitive.positions[vertex as usize]));
            (b - a).cross(c - a).normalize_or(DVec3::Y)
        };
        let is_flat = primitive.normals.is_empty();
        let flat = primitive.triangles().iter().filter(|_| is_flat).map(of_face);
        let all = primitive.normals.iter().copied().map(vector).chain(flat);
        (all.map(|normal| conventions.direction(normal).to_array()).collect(), is_flat)
    });
    element("LayerElementNormal", 0, "", BY_CORNER, lists)
}

/// With the textures' tiling applied. V runs upwards.
fn uvs(points: &Points, set: usize, materials: &Materials) -> Record {
    let lists = by_corner(points, ["UV", "UVIndex"], |primitive| {
        let placement = primitive.material.map(|it| uv_placement(&materials.list[it], set)).unwrap_or_default();
        let uv = |vertex| primitive.uv_sets.get(set).and_then(|uvs| uvs.get(vertex)).copied().unwrap_or([0.0; 2]);
        let placed = |vertex| placement.transform_point2(Vec2::from(uv(vertex)).as_dvec2());
        ((0..primitive.positions.len()).map(placed).map(|uv| [uv.x, 1.0 - uv.y]).collect(), false)
    });
    element("LayerElementUV", set, &uv_set_name(set), BY_CORNER, lists)
}

fn colors(points: &Points, set: usize) -> Record {
    let lists = by_corner(points, ["Colors", "ColorIndex"], |primitive| {
        let color = |vertex| primitive.color_sets.get(set).and_then(|it| it.get(vertex)).copied().unwrap_or([1.0; 4]);
        ((0..primitive.positions.len()).map(|vertex| color(vertex).map(f64::from)).collect(), false)
    });
    element("LayerElementColor", set, &format!("colorSet{}", set + 1), BY_CORNER, lists)
}

/// Returns each target's channel.
pub(super) fn add_morph_targets(
    part: &Part,
    points: &Points,
    geometry: ObjectId,
    conventions: Conventions,
    objects: &mut Objects,
) -> Vec<ObjectId> {
    if part.mesh.morph_names.is_empty() || points.vertices.is_empty() {
        return Vec::new();
    }
    let deformer = objects.add("Deformer", "BlendShape", points.name, [record!("Version", 100)]);
    objects.connect(deformer, geometry);
    let add_target = |(target, name): (usize, &String)| {
        let (mut moved, mut offsets, mut normals) = (Vec::new(), Vec::new(), Vec::new());
        for (point, &(primitive, vertex)) in points.vertices.iter().enumerate() {
            let of = |list: &[[f32; 3]]| list.get(vertex).copied().map_or(DVec3::ZERO, vector);
            let (offset, normal) = (of(&primitive.targets[target].positions), of(&primitive.targets[target].normals));
            // A shape with no point at all is dropped by some readers, and its name with it.
            if offset != DVec3::ZERO || point == 0 {
                moved.push(point as i32);
                offsets.extend(conventions.point(offset).to_array());
                normals.extend(conventions.direction(normal).to_array());
            }
        }
        let lists = [record!("Indexes", moved), record!("Vertices", offsets), record!("Normals", normals)];
        let shape = objects.add("Geometry", "Shape", name, [record!("Version", 100)].into_iter().chain(lists));
        let percent = 100.0 * part.morph_weights.get(target).unwrap_or(&0.0);
        let content = [
            record!("Version", 100),
            properties([number(MORPH_WEIGHT, percent)]),
            record!(MORPH_WEIGHT, percent),
            record!("FullWeights", vec![100.0]),
        ];
        let channel = objects.add("Deformer", "BlendShapeChannel", name, content);
        objects.connect(channel, deformer);
        objects.connect(shape, channel);
        channel
    };
    part.mesh.morph_names.iter().enumerate().map(add_target).collect()
}

pub(super) fn losses(scene: &Scene) -> Vec<Warning> {
    let loss = |what: &str, has_it: fn(&Primitive) -> bool| {
        let parts = scene.parts.iter().filter(|part| part.mesh.primitives.iter().any(has_it));
        let names: Vec<_> = parts.map(|part| scene.node(part.node).name.as_str()).collect();
        let message = format!("FBX has no place for the {what} of {}", some_of(names.iter().copied()));
        (!names.is_empty()).then(|| Warning::new(WarningKind::Dropped, "FBX", message))
    };
    let losses = [
        loss("points and lines", |it| it.topology != Topology::Triangles),
        loss("custom vertex attributes", |it| !it.custom.is_empty()),
        loss("material variants", |it| it.extensions.keys().any(|name| name.ends_with("variants"))),
    ];
    losses.into_iter().flatten().collect()
}
