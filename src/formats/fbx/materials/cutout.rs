//! Whether a diffuse texture's alpha is a cut-out, in a material that does not say.
//!
//! That channel often holds gloss or a mask, or is clear only where no face lies. So it is read where the material's
//! faces show it, and each face counts by its area.

use super::pixels::{ALPHA_NOISE, Alpha, MOST_SOFT_SHARE};
use super::placement::{texture_from_uv, uv_set};
use crate::formats::fbx::layers::uv_sets;
use crate::formats::fbx::space::vector;
use glam::{DAffine2, DVec2, DVec3};
use image::GrayImage;
use rustc_hash::FxHashMap;
use ufbx::{Material, Mesh, Texture, WrapMode};

/// Alpha that is neither clear nor solid on more than this share of the surface is gloss.
const GLOSS_SHARE: f64 = 0.5;
/// Nobody models faces in order to hide them, so alpha that erases this share of the surface from closed shapes is a mask.
const MOST_ERASED_SHARE: f64 = 0.02;
/// A piece whose normals add up to this share of its area is a sheet. A card has 1, a cap 0.5 and a body about 0.
const SHEET_SHARE: f64 = 0.25;
/// A closed piece is a sheet too if this share of its area faces along one axis. A ball has 0.5, and a body about 0.6.
const SLAB_SHARE: f64 = 0.8;
/// About how many times the whole image is sampled.
const SAMPLES_AN_IMAGE: f64 = 65_536.0;
/// Bounds the work on one mesh whose texture is tiled many times.
const MOST_SAMPLES: usize = 1 << 21;
const FEWEST_SAMPLES_A_FACE: usize = 4;

/// What the faces show of the alpha.
pub(super) enum Use {
    /// `Opaque` if no face shows any.
    Coverage(Alpha),
    /// It would make holes in a body, or make it half clear.
    OtherData,
}

pub(super) fn classify(alpha: &GrayImage, material: &Material, texture: &Texture) -> Use {
    let mapping = texture_from_uv(texture).unwrap_or_default();
    let sampler = Sampler { alpha, mapping, wrap: [texture.wrap_u, texture.wrap_v] };
    let (mut total, mut clear, mut soft, mut erased, mut is_cut) = (0.0, 0.0, 0.0, 0.0, false);
    for mesh in &material.element.scene.meshes {
        let triangles = triangles(mesh, material, texture);
        let sheets = std::cell::LazyCell::new(|| on_sheets(&triangles));
        for (index, triangle) in triangles.iter().enumerate() {
            let (area, shown) = (triangle.normal().length(), sampler.shown(triangle, MOST_SAMPLES / triangles.len()));
            total += area;
            clear += area * shown.clear;
            soft += area * shown.soft;
            if shown.is_erased && !sheets[index] {
                erased += area;
            } else {
                is_cut |= area * shown.clear > 0.0;
            }
        }
    }
    if soft > GLOSS_SHARE * total || erased > MOST_ERASED_SHARE * total || (is_cut && clear >= total) {
        return Use::OtherData;
    }
    Use::Coverage(match is_cut {
        false => Alpha::Opaque,
        true if soft < MOST_SOFT_SHARE * (total - clear) => Alpha::Mask,
        true => Alpha::Blend,
    })
}

struct Triangle {
    points: [DVec3; 3],
    uvs: [DVec2; 3],
}

impl Triangle {
    /// As long as the area is large.
    fn normal(&self) -> DVec3 {
        let [a, b, c] = self.points;
        Some((b - a).cross(c - a) / 2.0).filter(|normal| normal.is_finite()).unwrap_or_default()
    }
}

/// Those that have the material, on any instance of the mesh.
fn triangles(mesh: &Mesh, material: &Material, texture: &Texture) -> Vec<Triangle> {
    let lists = (&mesh.element.instances).into_iter().map(|node| &node.materials).chain([&mesh.materials]);
    let is_it =
        |(slot, other): (usize, &Material)| (other.element.typed_id == material.element.typed_id).then_some(slot);
    let slots: Vec<usize> = lists.flat_map(|list| list.into_iter().enumerate().filter_map(is_it)).collect();
    let names: Vec<_> = uv_sets(mesh).map(|set| &*set.name).collect();
    let Some(set) = uv_sets(mesh).nth(uv_set(texture, &names)).filter(|_| !slots.is_empty()) else { return Vec::new() };
    let (mut triangles, mut corners) = (Vec::new(), vec![0; 3 * mesh.max_face_triangles.max(1)]);
    for (index, &face) in mesh.faces.iter().enumerate() {
        if face.num_indices >= 3 && slots.contains(&mesh.face_material.get(index).map_or(0, |&slot| slot as usize)) {
            let made = ufbx::triangulate_face(&mut corners, mesh, face) as usize;
            triangles.extend(corners.as_chunks::<3>().0[..made].iter().map(|corners| Triangle {
                points: corners.map(|corner| vector(mesh.vertex_position[corner as usize])),
                uvs: corners.map(|corner| set.vertex_uv[corner as usize]).map(|uv| DVec2::new(uv.x, uv.y)),
            }));
        }
    }
    triangles
}

/// For each triangle, whether its piece is a sheet. Pieces are joined by position, since UV seams may split them.
fn on_sheets(triangles: &[Triangle]) -> Vec<bool> {
    let key = |point: DVec3| (point + DVec3::ZERO).to_array().map(f64::to_bits);
    let mut around: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, triangle) in triangles.iter().enumerate() {
        triangle.points.iter().for_each(|&point| around.entry(key(point)).or_default().push(index));
    }
    let mut is_sheet = vec![None; triangles.len()];
    for first in 0..triangles.len() {
        let (mut piece, mut open) = (Vec::new(), vec![first]);
        while let Some(index) = open.pop() {
            if is_sheet[index].is_none() {
                is_sheet[index] = Some(false);
                piece.push(index);
                open.extend(triangles[index].points.iter().filter_map(|&point| around.remove(&key(point))).flatten());
            }
        }
        let verdict = is_flat(&piece.iter().map(|&index| triangles[index].normal()).collect::<Vec<_>>());
        piece.iter().for_each(|&index| is_sheet[index] = Some(verdict));
    }
    is_sheet.into_iter().flatten().collect()
}

/// Whether faces with these normals make an open sheet, or one with a back.
fn is_flat(normals: &[DVec3]) -> bool {
    let area: f64 = normals.iter().map(|normal| normal.length()).sum();
    let largest = normals.iter().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let axis = largest.map_or(DVec3::ZERO, |normal| normal.normalize_or_zero());
    normals.iter().sum::<DVec3>().length() > SHEET_SHARE * area
        || normals.iter().map(|normal| normal.dot(axis).abs()).sum::<f64>() > SLAB_SHARE * area
}

/// The alpha on one triangle.
struct Shown {
    clear: f64,
    /// The share that is neither clear nor solid.
    soft: f64,
    /// A cut-out would leave nothing of it.
    is_erased: bool,
}

struct Sampler<'a> {
    alpha: &'a GrayImage,
    mapping: DAffine2,
    wrap: [WrapMode; 2],
}

impl Sampler<'_> {
    fn shown(&self, triangle: &Triangle, most_samples: usize) -> Shown {
        /// The steps of Roberts' R2 sequence, which covers a square evenly at any count.
        const R2: DVec2 = DVec2::new(0.754_877_666_246_693, 0.569_840_290_998_053);
        let [a, b, c] = triangle.uvs.map(|uv| self.mapping.transform_point2(uv));
        let by_area = (SAMPLES_AN_IMAGE * (b - a).perp_dot(c - a).abs() / 2.0).min(SAMPLES_AN_IMAGE) as usize;
        let samples = by_area.min(most_samples).max(FEWEST_SAMPLES_A_FACE);
        let (mut clear, mut soft, mut is_erased) = (0, 0, true);
        for sample in 1..=samples {
            let in_square = (0.5 + R2 * sample as f64).fract();
            let weights = if in_square.element_sum() > 1.0 { 1.0 - in_square } else { in_square };
            let alpha = self.strongest_near(a + (b - a) * weights.x + (c - a) * weights.y);
            clear += usize::from(alpha <= ALPHA_NOISE);
            soft += usize::from(alpha > ALPHA_NOISE && alpha < u8::MAX - ALPHA_NOISE);
            is_erased &= alpha <= u8::MAX / 2;
        }
        Shown { clear: clear as f64 / samples as f64, soft: soft as f64 / samples as f64, is_erased }
    }

    /// A face at the edge of a UV island grazes the clear texels outside it, so the neighbouring texels count too.
    fn strongest_near(&self, uv: DVec2) -> u8 {
        /// In a smaller image each texel is a swatch or a pixel that is meant.
        const SMALLEST_PAINTING_TEXELS: u32 = 128;
        let span = |place: f64, size: u32, wrap: WrapMode| {
            let place = if wrap == WrapMode::Clamp { place } else { place.rem_euclid(1.0) };
            let texel = ((place * f64::from(size)) as u32).min(size - 1);
            let reach = u32::from(size >= SMALLEST_PAINTING_TEXELS);
            texel.saturating_sub(reach)..(texel + reach + 1).min(size)
        };
        let columns = span(uv.x, self.alpha.width(), self.wrap[0]);
        let rows = span(1.0 - uv.y, self.alpha.height(), self.wrap[1]);
        rows.flat_map(|y| columns.clone().map(move |x| self.alpha.get_pixel(x, y)[0])).max().unwrap_or(u8::MAX)
    }
}
