//! A subject's meshes in one pose, and shading them.

use super::camera::Camera;
use super::material::{Alpha, Map, Material, Shading};
use super::raster::{Raster, signed_area};
use super::texture::sample;
use crate::scene::{Pose, Primitive, Scene, Topology};
use glam::{DVec3, Vec2, Vec3, Vec4};
use image::RgbaImage;

/// Towards the lamps, which turn with the viewer so that every side is lit alike.
const KEY_LIGHT: Vec3 = Vec3::new(-0.42, 0.57, 0.706);
const FILL_LIGHT: Vec3 = Vec3::new(0.8, -0.1, 0.59);
/// Halfway from the key light to the viewer.
const HIGHLIGHT: Vec3 = Vec3::new(-0.227, 0.309, 0.923);

/// Every primitive, morphed and skinned.
pub(super) struct PosedMeshes<'a> {
    pieces: Vec<Piece<'a>>,
    materials: &'a Shading,
}

struct Piece<'a> {
    primitive: &'a Primitive,
    material: &'a Material,
    positions: Vec<DVec3>,
    /// Empty if the primitive has none.
    normals: Vec<Vec3>,
    /// Its node is a mirror, which turns the winding of its faces.
    is_mirrored: bool,
    uv_offset: Vec2,
}

/// A triangle in the picture.
#[derive(Clone, Copy)]
struct Face<'a> {
    piece: &'a Piece<'a>,
    vertices: [usize; 3],
    corners: [Vec3; 3],
}

impl<'a> PosedMeshes<'a> {
    /// `offsets` move the UVs of some materials.
    pub fn new(scene: &'a Scene, materials: &'a Shading, pose: &Pose, offsets: &[(usize, Vec2)]) -> Self {
        let mut pieces = Vec::new();
        for (part, weights) in scene.parts.iter().zip(&pose.morph_weights) {
            let palette = scene.palette(part, &pose.world_from_node);
            for primitive in &part.mesh.primitives {
                let normal = |vertex| primitive.normal(vertex, &palette, weights).unwrap_or_default().as_vec3();
                pieces.push(Piece {
                    primitive,
                    material: materials.for_primitive(primitive),
                    positions: (0..primitive.positions.len())
                        .map(|i| primitive.position(i, &palette, weights))
                        .collect(),
                    normals: (0..primitive.normals.len()).map(normal).collect(),
                    is_mirrored: pose.world_from_node[part.node.0].matrix3.determinant() < 0.0,
                    uv_offset: offsets.iter().find(|it| Some(it.0) == primitive.material).map_or(Vec2::ZERO, |it| it.1),
                });
            }
        }
        Self { pieces, materials }
    }

    /// Draws what is opaque, and then the rest from far to near. Faces that are wholly beyond `front` are left out.
    pub fn draw(&self, raster: &mut Raster, camera: &Camera, front: f64) {
        let cut = camera.cut(front);
        let mut clear = Vec::new();
        for piece in &self.pieces {
            piece.each_face(camera, |face| match piece.material.alpha {
                _ if face.corners.iter().all(|corner| corner.z > cut) => {}
                Alpha::Opaque => self.fill(raster, camera, &face),
                _ => clear.push(face),
            });
        }
        let depth = |face: &Face| face.corners.iter().map(|corner| corner.z).sum::<f32>();
        clear.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        clear.iter().for_each(|face| self.fill(raster, camera, face));
    }

    fn fill(&self, raster: &mut Raster, camera: &Camera, face: &Face) {
        let Piece { primitive, material, .. } = face.piece;
        let normals = face.normals(camera);
        let tints = primitive.color_sets.first().map(|colors| face.vertices.map(|vertex| Vec4::from(colors[vertex])));
        let [color_map, glow_map] = [&material.color_map, &material.glow_map].map(|map| self.lay(map.as_ref()?, face));
        raster.triangle(face.corners, |weights| {
            let mut color = material.color;
            color *= tints.map_or(Vec4::ONE, |tints| mix(tints, weights));
            color *= color_map.as_ref().map_or(Vec4::ONE, |map| map.at(weights));
            let glow = match &glow_map {
                Some(map) => material.glow * map.at(weights).truncate(),
                None if material.glow_map.is_some() => Vec3::ZERO,
                None => material.glow,
            };
            // A glow is shaded as a colour is: many exporters make the whole body glow, which would hide its shape.
            let lit = light(color.truncate().max(glow), mix(normals, weights).normalize_or(Vec3::Z));
            lit.extend(opacity(material.alpha, color.w))
        });
    }

    fn lay(&self, map: &'a Map, face: &Face) -> Option<Laid<'a>> {
        let set = face.piece.primitive.uv_sets.get(map.uv_set)?;
        let uvs =
            face.vertices.map(|vertex| map.image_from_uv.transform_point2(set[vertex].into()) + face.piece.uv_offset);
        let share_per_pixel = (uvs[1] - uvs[0]).perp_dot(uvs[2] - uvs[0]) / signed_area(face.corners);
        Some(Laid { map, uvs, level: self.materials.texture(map)?.level(share_per_pixel.abs()) })
    }
}

impl<'a> Piece<'a> {
    /// Leaves out the backs that an engine would, so a mesh that is inside out looks it.
    fn each_face(&'a self, camera: &Camera, mut visit: impl FnMut(Face<'a>)) {
        let points: Vec<_> = self.positions.iter().map(|&position| camera.project(position)).collect();
        for triangle in self.primitive.triangles() {
            let vertices = triangle.map(|vertex| vertex as usize);
            let face = Face { piece: self, vertices, corners: vertices.map(|vertex| points[vertex]) };
            if self.material.is_double_sided || !face.is_back() {
                visit(face);
            }
        }
        if self.primitive.topology == Topology::Triangles {
            return;
        }
        // A line or a point is a strip, a little over one pixel wide.
        for ends in self.primitive.indices.chunks_exact(self.primitive.topology.corners()) {
            let (a, b) = (ends[0] as usize, ends[ends.len() - 1] as usize);
            let along = (points[b] - points[a]).truncate().normalize_or(Vec2::X) * 0.7;
            let (from, to, side) =
                (points[a] - along.extend(0.0), points[b] + along.extend(0.0), along.perp().extend(0.0));
            visit(Face { piece: self, vertices: [a, a, b], corners: [from - side, from + side, to + side] });
            visit(Face { piece: self, vertices: [a, b, b], corners: [from - side, to + side, to - side] });
        }
    }
}

impl Face<'_> {
    fn is_back(&self) -> bool {
        (signed_area(self.corners) > 0.0) != self.piece.is_mirrored
    }

    /// As the viewer has them.
    fn normals(&self, camera: &Camera) -> [Vec3; 3] {
        if self.piece.normals.is_empty() {
            let [a, b, c] = self.corners;
            let flat = (b - a).cross(c - a) * Vec3::new(1.0, -1.0, 1.0);
            return [flat * flat.z.signum(); 3];
        }
        let side = if self.is_back() { -1.0 } else { 1.0 };
        self.vertices.map(|vertex| camera.rotate(self.piece.normals[vertex]) * side)
    }
}

/// An image on one face.
struct Laid<'a> {
    map: &'a Map,
    level: &'a RgbaImage,
    uvs: [Vec2; 3],
}

impl Laid<'_> {
    fn at(&self, weights: Vec3) -> Vec4 {
        sample(self.level, mix(self.uvs, weights), self.map.wraps, self.map.is_smooth)
    }
}

fn mix<T: std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>>([a, b, c]: [T; 3], weights: Vec3) -> T {
    a * weights.x + b * weights.y + c * weights.z
}

/// A linear colour under the lamps, as sRGB. The highlight shows the shape of what is black.
fn light(color: Vec3, normal: Vec3) -> Vec3 {
    let sky = 0.26 + 0.08 * normal.y;
    let lamps = 0.7 * normal.dot(KEY_LIGHT).max(0.0) + 0.2 * normal.dot(FILL_LIGHT).max(0.0);
    let highlight = 0.03 * normal.dot(HIGHLIGHT).max(0.0).powi(12);
    // A dark rim parts a limb from the body behind it, and a pale body from the sky.
    let rim = 0.45 + 0.55 * (normal.z.abs() * 2.0).min(1.0);
    let linear = (color * (sky + lamps) * rim + highlight).clamp(Vec3::ZERO, Vec3::ONE);
    // Within 1% of the sRGB curve, and far cheaper than its power.
    let root = linear.map(f32::sqrt);
    (root * 0.94 + root.map(f32::sqrt) * 0.15 - linear * 0.09).min(linear * 12.92)
}

fn opacity(mode: Alpha, alpha: f32) -> f32 {
    /// A cut-out's edge fades over a little alpha, which smooths it.
    const EDGE: f32 = 0.2;
    match mode {
        Alpha::Opaque => 1.0,
        Alpha::Mask(cutoff) if alpha >= cutoff => 1.0,
        Alpha::Mask(cutoff) => (1.0 - (cutoff - alpha) / EDGE.min(cutoff)).max(0.0),
        Alpha::Blend => alpha.clamp(0.0, 1.0),
    }
}
