//! Checking and repairing a mesh's indices and vertex data, all but the weights.

use super::{LARGEST, Report};
use crate::Result;
use crate::limits::DECODED_BYTES;
use crate::scene::{Mesh, MorphTarget, Primitive};
use glam::{DVec3, Vec3};

/// A direction whose squared length is this near to 1 is left as it is, bit for bit.
const UNIT_SLACK: f32 = 1e-5;

#[derive(Default)]
struct Faults {
    positions: usize,
    normals: usize,
    tangents: usize,
    numbers: usize,
    colors: usize,
    leftover_indices: usize,
}

pub(super) fn repair(mesh: &mut Mesh, report: &mut Report) -> Result<()> {
    let mut faults = Faults::default();
    mesh.primitives.retain(|primitive| !primitive.indices.is_empty());
    for primitive in &mut mesh.primitives {
        check_lengths(primitive, report)?;
        drop_broken_faces(primitive, &mut faults);
        primitive.drop_unused_vertices();
        repair_normals(primitive, &mut faults);
        repair_tangents(primitive, &mut faults);
        repair_other_lists(primitive, &mut faults);
    }
    mesh.primitives.retain(|primitive| !primitive.indices.is_empty());
    even_out_targets(mesh)?;
    report.repaired(faults.positions, "vertex", "with no usable position, left out with the faces that use them");
    report.repaired(faults.leftover_indices, "index", "beyond the last whole face, left out");
    report.repaired(faults.normals, "normal", "with no direction, now taken from the faces");
    report.repaired(faults.tangents, "tangent", "with no direction, now set across the normal");
    report.repaired(faults.numbers, "unusable number", "in UVs, colours, morph targets or other vertex data, now 0");
    report.repaired(faults.colors, "colour value", "outside 0 to 1, now clamped");
    Ok(())
}

fn check_lengths(primitive: &Primitive, report: &Report) -> Result<()> {
    let Primitive { positions, normals, tangents, uv_sets, color_sets, influences, custom, targets, .. } = primitive;
    let count = positions.len();
    let offsets = targets.iter().flat_map(|target| [&target.positions, &target.normals, &target.tangents]);
    let mut lengths = (offsets.chain([normals]).map(Vec::len))
        .chain(color_sets.iter().chain([tangents]).map(Vec::len))
        .chain(uv_sets.iter().map(Vec::len));
    let fits = lengths.all(|length| length == 0 || length == count)
        && custom.iter().all(|list| (1..=4).contains(&list.width) && list.values.len() == count * list.width)
        && [influences.joints.len(), influences.weights.len()] == [count * influences.width; 2];
    if !fits {
        return Err(report.error("has lists of vertex data that differ in length"));
    }
    match primitive.indices.iter().copied().max() {
        Some(last) if last as usize >= count => Err(report.error(&format!("uses vertex {last}, and has only {count}"))),
        _ => Ok(()),
    }
}

fn is_sound(number: f32) -> bool {
    number.abs() <= LARGEST as f32
}

/// It does not stop at the first fault, which lets the compiler test many numbers at once.
pub(super) fn all_sound(numbers: &[f32]) -> bool {
    numbers.iter().fold(true, |sound, &number| sound & is_sound(number))
}

fn drop_broken_faces(primitive: &mut Primitive, faults: &mut Faults) {
    let Primitive { positions, indices, topology, .. } = primitive;
    let leftover = indices.len() % topology.corners();
    faults.leftover_indices += leftover;
    indices.truncate(indices.len() - leftover);
    if !all_sound(positions.as_flattened()) {
        faults.positions += positions.iter().filter(|position| !all_sound(*position)).count();
        let whole = |face: &&[u32]| face.iter().all(|&vertex| all_sound(&positions[vertex as usize]));
        *indices = indices.chunks(topology.corners()).filter(whole).flatten().copied().collect();
    }
}

fn unit(direction: [f32; 3]) -> Option<[f32; 3]> {
    let vector = Vec3::from(direction);
    if (vector.length_squared() - 1.0).abs() < UNIT_SLACK {
        return Some(direction);
    }
    vector.as_dvec3().try_normalize().map(|unit| unit.as_vec3().into())
}

fn repair_normals(primitive: &mut Primitive, faults: &mut Faults) {
    let mut broken = Vec::new();
    for (vertex, normal) in primitive.normals.iter_mut().enumerate() {
        match unit(*normal) {
            Some(unit) => *normal = unit,
            None => broken.push(vertex),
        }
    }
    if broken.is_empty() {
        return;
    }
    faults.normals += broken.len();
    let mut sums = vec![DVec3::ZERO; primitive.positions.len()];
    for triangle in primitive.triangles() {
        let [a, b, c] = triangle.map(|vertex| Vec3::from(primitive.positions[vertex as usize]).as_dvec3());
        triangle.iter().for_each(|&vertex| sums[vertex as usize] += (b - a).cross(c - a));
    }
    for vertex in broken {
        primitive.normals[vertex] = sums[vertex].normalize_or(DVec3::Y).as_vec3().into();
    }
}

fn repair_tangents(primitive: &mut Primitive, faults: &mut Faults) {
    for (vertex, [x, y, z, handedness]) in primitive.tangents.iter_mut().enumerate() {
        *handedness = if *handedness < 0.0 { -1.0 } else { 1.0 };
        [*x, *y, *z] = unit([*x, *y, *z]).unwrap_or_else(|| {
            faults.tangents += 1;
            let normal = primitive.normals.get(vertex).map_or(Vec3::Y, |&normal| normal.into());
            normal.any_orthonormal_vector().into()
        });
    }
}

fn repair_other_lists(primitive: &mut Primitive, faults: &mut Faults) {
    /// Less than this beyond the range is rounding, and nothing to report.
    const COLOR_SLACK: f32 = 1e-3;
    let Primitive { uv_sets, color_sets, custom, targets, .. } = primitive;
    let offsets =
        targets.iter_mut().flat_map(|target| [&mut target.positions, &mut target.normals, &mut target.tangents]);
    let lists = (offsets.map(|list| list.as_flattened_mut()))
        .chain(uv_sets.iter_mut().map(|list| list.as_flattened_mut()))
        .chain(color_sets.iter_mut().map(|list| list.as_flattened_mut()))
        .chain(custom.iter_mut().map(|list| &mut list.values[..]));
    for number in lists.filter(|list| !all_sound(list)).flatten().filter(|number| !is_sound(**number)) {
        *number = 0.0;
        faults.numbers += 1;
    }
    for channel in color_sets.iter_mut().flat_map(|list| list.as_flattened_mut()) {
        let clamped = channel.clamp(0.0, 1.0);
        faults.colors += usize::from((*channel - clamped).abs() > COLOR_SLACK);
        *channel = clamped;
    }
}

/// Gives every primitive as many targets as there are names, and every target a name.
fn even_out_targets(mesh: &mut Mesh) -> Result<()> {
    let count = mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);
    DECODED_BYTES.check(count.saturating_mul(mesh.primitives.len()).saturating_mul(size_of::<MorphTarget>()))?;
    mesh.primitives.iter_mut().for_each(|primitive| primitive.targets.resize_with(count, MorphTarget::default));
    mesh.morph_names.resize_with(count, String::new);
    for (index, name) in mesh.morph_names.iter_mut().enumerate().filter(|target| target.1.is_empty()) {
        // What three.js calls a target with no name.
        *name = index.to_string();
    }
    Ok(())
}
