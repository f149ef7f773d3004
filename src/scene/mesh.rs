//! Meshes, in glTF's terms.

use glam::{DAffine3, DMat3, Vec3};

#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    pub name: String,
    pub primitives: Vec<Primitive>,
    /// One a morph target. Every primitive has as many targets.
    pub morph_names: Vec<String>,
    pub extras: super::Json,
}

/// The vertices that share a material. Each list of vertex data is empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Primitive {
    pub positions: Vec<[f32; 3]>,
    /// Of unit length.
    pub normals: Vec<[f32; 3]>,
    /// Of unit length, with the handedness (±1) last.
    pub tangents: Vec<[f32; 4]>,
    /// The origin is the image's top left corner.
    pub uv_sets: Vec<Vec<[f32; 2]>>,
    /// Linear RGBA.
    pub color_sets: Vec<Vec<[f32; 4]>>,
    pub influences: Influences,
    /// The application's own attributes, such as `_WIND`.
    pub custom: Vec<Attribute>,
    /// Never empty.
    pub indices: Vec<u32>,
    pub topology: Topology,
    /// An index into [`super::Materials::list`].
    pub material: Option<usize>,
    pub targets: Vec<MorphTarget>,
    pub extras: Option<serde_json::Value>,
    /// glTF extensions that refer to nothing but materials, such as `KHR_materials_variants`.
    pub extensions: super::Json,
}

/// Strips, fans and loops are read as lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Topology {
    Points,
    Lines,
    #[default]
    Triangles,
}

impl Topology {
    /// The indices in one point, line or triangle.
    pub fn corners(self) -> usize {
        self as usize + 1
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub name: String,
    /// Numbers a vertex, 1 to 4.
    pub width: usize,
    pub values: Vec<f32>,
}

/// Offsets from the base mesh. Each list is empty or has one entry a vertex.
#[derive(Clone, Debug, Default)]
pub(crate) struct MorphTarget {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub tangents: Vec<[f32; 3]>,
}

/// `width` joints and weights a vertex, heaviest first, with no joint twice. They sum to 1; unused places hold zeros.
#[derive(Clone, Debug, Default)]
pub(crate) struct Influences {
    /// 0 with no skin.
    pub width: usize,
    /// Indices into the skin's joints.
    pub joints: Vec<u16>,
    pub weights: Vec<f32>,
}

impl Influences {
    /// Every vertex follows one joint.
    pub fn rigid(joint: u16, vertices: usize) -> Self {
        Self { width: 1, joints: vec![joint; vertices], weights: vec![1.0; vertices] }
    }

    /// The joint that moves a vertex most; 0 with no skin.
    pub fn heaviest(&self, vertex: usize) -> usize {
        self.of(vertex).next().map_or(0, |heaviest| heaviest.0)
    }

    /// The joints that move a vertex, and their weights.
    pub fn of(&self, vertex: usize) -> impl Iterator<Item = (usize, f64)> + '_ {
        let places = vertex * self.width..(vertex + 1) * self.width;
        let pairs = self.joints[places.clone()].iter().zip(&self.weights[places]);
        pairs.take_while(|pair| *pair.1 > 0.0).map(|(&joint, &weight)| (joint.into(), weight.into()))
    }
}

impl Mesh {
    pub fn triangles(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.triangles().len()).sum()
    }

    pub fn vertices(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.positions.len()).sum()
    }

    /// The longest side of the box around its vertices.
    pub fn extent(&self) -> f64 {
        let points = self.primitives.iter().flat_map(|primitive| &primitive.positions);
        let (low, high) =
            points.fold((Vec3::MAX, Vec3::MIN), |(low, high), &it| (low.min(it.into()), high.max(it.into())));
        (high - low).max_element().max(0.0).into()
    }

    pub fn without_primitives(&self) -> Self {
        let Self { name, morph_names, extras, .. } = self;
        Self { name: name.clone(), primitives: Vec::new(), morph_names: morph_names.clone(), extras: extras.clone() }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.primitives.iter().map(Primitive::bytes).sum()
    }

    /// Moves the mesh to another space, with its normals, tangents and morph targets. A mirror keeps faces outward.
    pub fn transform(&mut self, new_from_old: &DAffine3) {
        if !new_from_old.abs_diff_eq(DAffine3::IDENTITY, 1e-9) {
            for primitive in &mut self.primitives {
                primitive.transform(|_| *new_from_old);
                if new_from_old.matrix3.determinant() < 0.0 {
                    primitive.flip_faces();
                }
            }
        }
    }
}

impl Primitive {
    /// Empty for points and lines.
    pub fn triangles(&self) -> &[[u32; 3]] {
        if self.topology == Topology::Triangles { self.indices.as_chunks().0 } else { &[] }
    }

    /// Moves each vertex by its own matrix.
    pub fn transform(&mut self, new_from_old: impl Fn(usize) -> DAffine3) {
        let apply = |matrix: &DMat3, v: [f32; 3]| *matrix * Vec3::from(v).as_dvec3();
        let mut last = (DMat3::IDENTITY, DMat3::IDENTITY);
        for vertex in 0..self.positions.len() {
            let DAffine3 { matrix3: linear, translation } = new_from_old(vertex);
            if linear != last.0 {
                last = (linear, normal_matrix(&linear));
            }
            self.positions[vertex] = (apply(&linear, self.positions[vertex]) + translation).as_vec3().into();
            // A direction is normalised again, so its morph offsets shrink or grow with it.
            let carry = |matrix: &DMat3, direction: [f32; 3]| match apply(matrix, direction).normalize_and_length() {
                (unit, length) if length > 0.0 => (unit.as_vec3().to_array(), *matrix / length),
                _ => (direction, DMat3::IDENTITY),
            };
            let (mut for_normals, mut for_tangents) = (DMat3::ZERO, DMat3::ZERO);
            if let Some(normal) = self.normals.get_mut(vertex) {
                (*normal, for_normals) = carry(&last.1, *normal);
            }
            if let Some([x, y, z, _]) = self.tangents.get_mut(vertex) {
                ([*x, *y, *z], for_tangents) = carry(&linear, [*x, *y, *z]);
            }
            for MorphTarget { positions, normals, tangents } in &mut self.targets {
                for (offsets, matrix) in [(positions, &linear), (normals, &for_normals), (tangents, &for_tangents)] {
                    if let Some(offset) = offsets.get_mut(vertex).filter(|offset| **offset != [0.0; 3]) {
                        *offset = apply(matrix, *offset).as_vec3().into();
                    }
                }
            }
        }
    }

    fn bytes(&self) -> usize {
        let Self { positions, normals, tangents, uv_sets, color_sets, influences, custom, indices, targets, .. } = self;
        let offsets = targets.iter().map(|t| t.positions.len() + t.normals.len() + t.tangents.len()).sum::<usize>();
        let numbers = 3 * (positions.len() + normals.len() + offsets)
            + 4 * tangents.len()
            + positions.len() * (2 * uv_sets.len() + 4 * color_sets.len())
            + custom.iter().map(|attribute| attribute.values.len()).sum::<usize>()
            + influences.weights.len()
            + indices.len();
        size_of::<Self>() + size_of_val(&targets[..]) + size_of_val(&influences.joints[..]) + 4 * numbers
    }

    /// Removes the vertices that no index uses, and keeps the rest in order.
    pub fn drop_unused_vertices(&mut self) {
        let mut used = vec![false; self.positions.len()];
        self.indices.iter().for_each(|&index| used[index as usize] = true);
        if !used.contains(&false) {
            return;
        }
        let count_before = |kept: &mut u32, &used: &bool| Some(std::mem::replace(kept, *kept + u32::from(used)));
        let new_from_old: Vec<_> = used.iter().scan(0, count_before).collect();
        self.indices.iter_mut().for_each(|index| *index = new_from_old[*index as usize]);
        *self = self.with_vertices(&(0..).zip(used).filter(|entry| entry.1).map(|entry| entry.0).collect::<Vec<_>>());
    }

    /// A copy that has these vertices, in this order, and the same indices.
    pub fn with_vertices(&self, vertices: &[u32]) -> Self {
        fn rows<T: Copy>(list: &[T], width: usize, vertices: &[u32]) -> Vec<T> {
            let vertices = if list.is_empty() { &[] } else { vertices };
            let mut picked = Vec::with_capacity(vertices.len() * width);
            vertices.iter().for_each(|&vertex| picked.extend_from_slice(&list[vertex as usize * width..][..width]));
            picked
        }
        let Influences { width, joints, weights } = &self.influences;
        let vectors = |list: &[[f32; 3]]| rows(list, 1, vertices);
        let custom = |Attribute { name, width, values }: &Attribute| Attribute {
            name: name.clone(),
            width: *width,
            values: rows(values, *width, vertices),
        };
        let target = |MorphTarget { positions, normals, tangents }: &MorphTarget| MorphTarget {
            positions: vectors(positions),
            normals: vectors(normals),
            tangents: vectors(tangents),
        };
        Self {
            positions: vectors(&self.positions),
            normals: vectors(&self.normals),
            tangents: rows(&self.tangents, 1, vertices),
            uv_sets: self.uv_sets.iter().map(|list| rows(list, 1, vertices)).collect(),
            color_sets: self.color_sets.iter().map(|list| rows(list, 1, vertices)).collect(),
            influences: Influences {
                width: *width,
                joints: rows(joints, *width, vertices),
                weights: rows(weights, *width, vertices),
            },
            custom: self.custom.iter().map(custom).collect(),
            indices: self.indices.clone(),
            targets: self.targets.iter().map(target).collect(),
            extras: self.extras.clone(),
            extensions: self.extensions.clone(),
            ..*self
        }
    }

    pub fn flip_faces(&mut self) {
        if self.topology == Topology::Triangles {
            self.indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
        self.tangents.iter_mut().for_each(|tangent| tangent[3] = -tangent[3]);
    }
}

/// The inverse transpose up to a positive factor, which is defined for a flattened matrix too.
pub(super) fn normal_matrix(m: &DMat3) -> DMat3 {
    let cofactors = DMat3::from_cols(m.y_axis.cross(m.z_axis), m.z_axis.cross(m.x_axis), m.x_axis.cross(m.y_axis));
    if m.determinant() < 0.0 { -cofactors } else { cofactors }
}
