//! Decoding accessors: strided, quantised, sparse or with no view at all.

use super::data::Data;
use crate::formats::gltf::schema::{Accessor, Component, Index, Shape, Sparse};
use crate::{Error, Result};
use bytemuck::{Pod, pod_read_unaligned};

/// An accessor whose ranges are known to be in its views.
pub(super) struct Rows<'a> {
    pub count: usize,
    /// The numbers in a row.
    pub width: usize,
    component: Component,
    normalized: bool,
    /// With none, every row is zero.
    dense: Option<Strided<'a>>,
    /// Which rows are replaced, and with what.
    sparse: Option<(Vec<u32>, Strided<'a>)>,
}

#[derive(Clone, Copy)]
struct Strided<'a> {
    bytes: &'a [u8],
    stride: usize,
}

/// Some of an accessor's rows.
#[derive(Clone, Copy)]
pub(super) enum Pick<'a> {
    First(usize),
    /// In rising order.
    These(&'a [u32]),
}

impl Pick<'_> {
    pub fn len(self) -> usize {
        match self {
            Self::First(count) => count,
            Self::These(rows) => rows.len(),
        }
    }

    /// One more than the last row.
    pub fn end(self) -> usize {
        match self {
            Self::First(count) => count,
            Self::These(rows) => rows.last().map_or(0, |&last| last as usize + 1),
        }
    }

    pub fn row(self, place: usize) -> usize {
        match self {
            Self::First(_) => place,
            Self::These(rows) => rows[place] as usize,
        }
    }

    fn place(self, row: u32) -> Option<usize> {
        match self {
            Self::First(count) => Some(row as usize).filter(|&place| place < count),
            Self::These(rows) => rows.binary_search(&row).ok(),
        }
    }
}

impl Data<'_> {
    pub fn accessor(&self, index: Index) -> Result<&Accessor> {
        index.of(&self.document.accessors, "accessor")
    }

    /// The count of an accessor that sets the size of others: positions, indices or key times. Such a list cannot be
    /// nearly all zeros, so the file must be long enough to hold it.
    pub fn leading_count(&self, index: Index) -> Result<usize> {
        const FREE_ROWS: usize = 1024;
        let Accessor { count, buffer_view, .. } = *self.accessor(index)?;
        let room = match buffer_view.0 {
            Some(_) => self.view(buffer_view)?.0.len(),
            None => self.stored_bytes() + FREE_ROWS,
        };
        if count > room { Err(too_long(index, count)) } else { Ok(count) }
    }

    /// `shapes` are those that the caller can use.
    pub fn rows(&self, index: Index, shapes: &[Shape]) -> Result<Rows<'_>> {
        let accessor = self.accessor(index)?;
        let Accessor { count, normalized, r#type: shape, .. } = *accessor;
        let component = Component::from_code(accessor.component_type)?;
        if !shapes.contains(&shape) {
            let (index, needed) = (index.0.unwrap_or_default(), shapes[0]);
            return Err(Error::damaged(format!("accessor {index} has the type {shape:?} where {needed:?} is needed")));
        }
        let row_bytes = shape as usize * component.bytes();
        let locate = |view, offset, count, row_bytes| {
            let (bytes, stride) = self.view(view)?;
            Strided::new(bytes, offset, stride, count, row_bytes).ok_or_else(|| too_long(index, count))
        };
        let dense = accessor.buffer_view.0.map(|view| locate(view.into(), accessor.byte_offset, count, row_bytes));
        let read_sparse = |Sparse { count: changed, indices, values }: &Sparse| {
            let kind = Component::from_code(indices.component_type)?;
            let rows = locate(indices.buffer_view, indices.byte_offset, *changed, kind.bytes())?;
            self.spend(*changed, size_of::<u32>())?;
            let rows = rows.integers(kind, *changed)?;
            if rows.iter().any(|&row| row as usize >= count) {
                return Err(Error::damaged(format!("a sparse accessor of {count} items changes one beyond its end")));
            }
            Ok((rows, locate(values.buffer_view, values.byte_offset, *changed, row_bytes)?))
        };
        let (dense, sparse) = (dense.transpose()?, accessor.sparse.as_deref().map(read_sparse).transpose()?);
        Ok(Rows { count, width: shape as usize, component, normalized, dense, sparse })
    }
}

fn too_long(accessor: Index, count: usize) -> Error {
    let accessor = accessor.0.unwrap_or_default();
    Error::damaged(format!("accessor {accessor} claims {count} items, which do not fit in its data"))
}

impl<'a> Strided<'a> {
    fn new(bytes: &'a [u8], offset: usize, stride: usize, count: usize, row_bytes: usize) -> Option<Self> {
        let stride = if stride == 0 { row_bytes } else { stride };
        let length = count.checked_sub(1).map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(row_bytes))?;
        (stride >= row_bytes).then_some(Self { bytes: bytes.get(offset..)?.get(..length)?, stride })
    }

    fn integers(self, component: Component, count: usize) -> Result<Vec<u32>> {
        let starts = (0..count).map(|row| row * self.stride);
        match component {
            Component::U8 => Ok(starts.map(|at| self.bytes[at].into()).collect()),
            Component::U16 => Ok(starts.map(|at| pod_read_unaligned::<u16>(&self.bytes[at..at + 2]).into()).collect()),
            Component::U32 => Ok(starts.map(|at| pod_read_unaligned(&self.bytes[at..at + 4])).collect()),
            _ => Err(Error::damaged("a list of indices does not hold unsigned integers")),
        }
    }

    /// Converts rows of `width` numbers. `moves` pairs each row with its start in `out`.
    fn convert<T: Pod>(
        self,
        width: usize,
        moves: impl Iterator<Item = (usize, usize)>,
        out: &mut [f32],
        to_float: impl Fn(T) -> f32,
    ) {
        for (row, start) in moves {
            let numbers = self.bytes[row * self.stride..].chunks_exact(size_of::<T>());
            for (slot, bytes) in out[start..start + width].iter_mut().zip(numbers) {
                *slot = to_float(pod_read_unaligned(bytes));
            }
        }
    }
}

impl Rows<'_> {
    pub fn integers(&self) -> Result<Vec<u32>> {
        let zeros = || Ok(vec![0; self.count]);
        let mut all = self.dense.map_or_else(zeros, |dense| dense.integers(self.component, self.count))?;
        if let Some((rows, values)) = &self.sparse {
            let changes = rows.iter().zip(values.integers(self.component, rows.len())?);
            changes.for_each(|(&row, value)| all[row as usize] = value);
        }
        Ok(all)
    }

    /// The first `count` rows, end to end.
    pub fn floats(&self, count: usize) -> Result<Vec<f32>> {
        let mut all = vec![0.0; count * self.width];
        self.fill(Pick::First(count), &mut all, self.width).map(|()| all)
    }

    /// Writes one picked row at every `stride` numbers of `out`, which holds zeros there.
    pub fn fill(&self, pick: Pick, out: &mut [f32], stride: usize) -> Result<()> {
        if pick.end() > self.count {
            return Err(Error::damaged(format!("a list has {} items where {} are needed", self.count, pick.end())));
        }
        match (self.dense, pick) {
            (Some(dense), Pick::First(count))
                if self.component == Component::F32 && stride == self.width && dense.stride == 4 * stride =>
            {
                bytemuck::cast_slice_mut(&mut out[..count * stride])
                    .copy_from_slice(&dense.bytes[..count * dense.stride]);
            }
            (Some(dense), _) => {
                self.convert(dense, (0..pick.len()).map(|place| (pick.row(place), place * stride)), out)
            }
            (None, _) => {}
        }
        if let Some((rows, values)) = &self.sparse {
            let moves = rows.iter().enumerate().filter_map(|(change, &row)| Some((change, pick.place(row)? * stride)));
            self.convert(*values, moves, out);
        }
        Ok(())
    }

    fn convert(&self, from: Strided, moves: impl Iterator<Item = (usize, usize)>, out: &mut [f32]) {
        let scaled = |integer: f32| if self.normalized { normalize(integer, self.component) } else { integer };
        match self.component {
            Component::I8 => from.convert(self.width, moves, out, |number: i8| scaled(number.into())),
            Component::U8 => from.convert(self.width, moves, out, |number: u8| scaled(number.into())),
            Component::I16 => from.convert(self.width, moves, out, |number: i16| scaled(number.into())),
            Component::U16 => from.convert(self.width, moves, out, |number: u16| scaled(number.into())),
            Component::U32 => from.convert(self.width, moves, out, |number: u32| scaled(number as f32)),
            Component::F32 => from.convert(self.width, moves, out, |number: f32| number),
        }
    }
}

pub(super) fn normalize(integer: f32, component: Component) -> f32 {
    (integer / component.full_scale()).max(-1.0)
}
