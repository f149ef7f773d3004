//! A primitive's indices as a plain list, and which of its vertices they use.
//!
//! These are read for the whole file before any vertex is, so that the size of all meshes is known beforehand, and so
//! that primitives which share one big accessor each decode only their own part of it.

use super::accessor::Pick;
use super::data::Data;
#[cfg(feature = "draco")]
use super::draco::Draco;
use super::extensions::DRACO;
use crate::formats::gltf::schema::{Index, Primitive, Shape};
use crate::scene::Topology;
use crate::{Error, Result};

pub(super) struct Faces<'a> {
    pub topology: Topology,
    /// They count the used vertices only.
    pub indices: Vec<u32>,
    pub vertices: Vertices<'a>,
}

pub(super) struct Vertices<'a> {
    stored: usize,
    /// `None` if all are used.
    used: Option<Vec<u32>>,
    #[cfg(feature = "draco")]
    pub draco: Option<Draco<'a>>,
    #[cfg(not(feature = "draco"))]
    draco: std::marker::PhantomData<&'a ()>,
}

impl Vertices<'_> {
    pub fn pick(&self) -> Pick<'_> {
        self.used.as_deref().map_or(Pick::First(self.stored), Pick::These)
    }
}

pub(super) fn positions_of(primitive: &Primitive) -> Index {
    primitive.attributes.get("POSITION").map(Index::from_json).unwrap_or_default()
}

/// How many indices the document promises.
fn count_corners(data: &Data, primitive: &Primitive) -> Result<usize> {
    let leader = primitive.indices.0.map_or(positions_of(primitive), Index::from);
    match (primitive.extensions.contains_key(DRACO), primitive.indices.0) {
        (true, Some(_)) => Ok(data.accessor(leader)?.count),
        // A closed mesh has twice as many triangles as vertices.
        (true, None) => Ok(data.accessor(leader)?.count.saturating_mul(6)),
        (false, _) => data.leading_count(leader),
    }
}

/// Counts what [`read`] will allocate against the limit.
pub(super) fn reserve(data: &Data, primitive: &Primitive) -> Result<()> {
    /// About what Draco's tables take for one corner of a triangle.
    const DRACO_CORNER_BYTES: usize = 24;
    let bytes = match primitive.mode {
        _ if primitive.extensions.contains_key(DRACO) => DRACO_CORNER_BYTES,
        None | Some(0 | 1 | 4) => size_of::<u32>(),
        Some(_) => size_of::<[u32; 3]>(),
    };
    data.spend(count_corners(data, primitive)?, bytes)
}

pub(super) fn read<'a>(data: &Data, primitive: &'a Primitive) -> Result<Faces<'a>> {
    #[cfg(feature = "draco")]
    if let Some(draco) = Draco::decode(data, primitive, count_corners(data, primitive)?)? {
        let (stored, mut indices) = (draco.vertices(), draco.indices());
        let used = renumber(data, &mut indices, stored)?;
        return Ok(Faces {
            topology: Topology::Triangles,
            indices,
            vertices: Vertices { stored, used, draco: Some(draco) },
        });
    }
    #[cfg(not(feature = "draco"))]
    if primitive.extensions.contains_key(DRACO) {
        return Err(Error::needs_feature("reading Draco", "draco"));
    }
    let stored = data.leading_count(positions_of(primitive))?;
    let (topology, mut indices) = match primitive.indices.0 {
        Some(index) => as_list(primitive.mode, data.rows(index.into(), &[Shape::Scalar])?.integers()?)?,
        None => as_list(primitive.mode, (0..stored as u32).collect())?,
    };
    let used = renumber(data, &mut indices, stored)?;
    Ok(Faces { topology, indices, vertices: Vertices { stored, used, draco: Default::default() } })
}

fn as_list(mode: Option<u32>, indices: Vec<u32>) -> Result<(Topology, Vec<u32>)> {
    let lines = |closed: bool| {
        let closing = indices.last().zip(indices.first()).filter(|_| closed && indices.len() > 2);
        let pairs = indices.iter().zip(indices.iter().skip(1)).chain(closing);
        (Topology::Lines, pairs.flat_map(|(&a, &b)| [a, b]).collect())
    };
    // Strips are joined by triangles with no area, which draw nothing.
    let triangles = |corners: fn(usize) -> [usize; 3]| {
        let all = (0..indices.len().saturating_sub(2)).map(|i| corners(i).map(|corner| indices[corner]));
        (Topology::Triangles, all.filter(|[a, b, c]| a != b && b != c && c != a).flatten().collect())
    };
    Ok(match mode.unwrap_or(4) {
        0 => (Topology::Points, indices),
        1 => (Topology::Lines, indices),
        2 => lines(true),
        3 => lines(false),
        4 => (Topology::Triangles, indices),
        5 => triangles(|i| [i, i + 1 + i % 2, i + 2 - i % 2]),
        6 => triangles(|i| [i + 1, i + 2, 0]),
        other => return Err(Error::damaged(format!("{other} is no primitive mode"))),
    })
}

/// Makes the indices count used vertices only, and lists those unless they are all of the `stored` ones.
fn renumber(data: &Data, indices: &mut [u32], stored: usize) -> Result<Option<Vec<u32>>> {
    const UNUSED: u32 = u32::MAX;
    if indices.is_empty() {
        return Ok(Some(Vec::new()));
    }
    let (first, last) = indices.iter().fold((u32::MAX, 0), |(first, last), &index| (first.min(index), last.max(index)));
    if last as usize >= stored {
        return Err(Error::damaged(format!("vertex {last} is used, and there are only {stored}")));
    }
    let span = (last - first) as usize + 1;
    data.spend(span, size_of::<u32>())?;
    let mut new_from_old = vec![UNUSED; span];
    indices.iter().for_each(|&index| new_from_old[(index - first) as usize] = 0);
    if span == stored && !new_from_old.contains(&UNUSED) {
        return Ok(None);
    }
    let mut used = Vec::new();
    for (old, new) in (first..=last).zip(&mut new_from_old).filter(|vertex| *vertex.1 != UNUSED) {
        *new = used.len() as u32;
        used.push(old);
    }
    indices.iter_mut().for_each(|index| *index = new_from_old[(*index - first) as usize]);
    Ok(Some(used))
}
