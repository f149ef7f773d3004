//! The plan of the one binary buffer. Data is borrowed or made on the way out, so a mesh is never held twice.

use crate::formats::gltf::schema::{Accessor, Component, Shape, SparseList, View};
use bytemuck::Pod;
use rustc_hash::FxHashMap;
use std::io::{self, Write};

/// What a buffer view holds. glTF lets accessors share a view only if they are used alike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Usage {
    Vertices { stride: usize },
    Indices,
    Sparse,
    Binds,
    Keys,
    Image(usize),
}

type Fill<'a> = Box<dyn Fn(&mut dyn Write) -> io::Result<()> + 'a>;

/// Some bytes of a known length.
pub(super) struct Piece<'a> {
    length: usize,
    fill: Fill<'a>,
}

impl<'a> Piece<'a> {
    pub fn borrowed<T: Pod>(items: &'a [T]) -> Self {
        Self { length: size_of_val(items), fill: Box::new(|out| out.write_all(bytemuck::cast_slice(items))) }
    }

    pub fn owned<T: Pod>(items: impl AsRef<[T]> + 'a) -> Self {
        let length = size_of_val(items.as_ref());
        Self { length, fill: Box::new(move |out| out.write_all(bytemuck::cast_slice(items.as_ref()))) }
    }

    /// `count` items, made a batch at a time as they are written.
    pub fn made<T: Pod>(count: usize, item: impl Fn(usize) -> T + 'a) -> Self {
        const BATCH: usize = 1 << 14;
        let fill = move |out: &mut dyn Write| {
            (0..count).step_by(BATCH).try_for_each(|start| {
                let batch: Vec<_> = (start..count.min(start + BATCH)).map(&item).collect();
                out.write_all(bytemuck::cast_slice(&batch))
            })
        };
        Self { length: count * size_of::<T>(), fill: Box::new(fill) }
    }
}

struct Section<'a> {
    usage: Usage,
    pieces: Vec<Piece<'a>>,
    length: usize,
}

#[derive(Default)]
pub(super) struct Buffer<'a> {
    sections: Vec<Section<'a>>,
    section_of: FxHashMap<Usage, usize>,
    pub accessors: Vec<Accessor>,
}

/// Every piece, view and chunk starts on a multiple of four bytes.
pub(super) fn padded(length: usize) -> usize {
    length.next_multiple_of(4)
}

/// An accessor that has no data yet.
pub(super) fn accessor(component: Component, shape: Shape, count: usize) -> Accessor {
    Accessor { component_type: component as u32, r#type: shape, count, ..Accessor::default() }
}

impl<'a> Buffer<'a> {
    /// Finds the piece a view and an offset in it.
    pub fn place(&mut self, usage: Usage, piece: Piece<'a>) -> SparseList {
        let view = *self.section_of.entry(usage).or_insert_with(|| {
            self.sections.push(Section { usage, pieces: Vec::new(), length: 0 });
            self.sections.len() - 1
        });
        let section = &mut self.sections[view];
        let byte_offset = padded(section.length);
        section.length = byte_offset + piece.length;
        section.pieces.push(piece);
        SparseList { buffer_view: view.into(), byte_offset, component_type: 0 }
    }

    /// Gives an accessor its data, and returns its index.
    pub fn add(&mut self, usage: Usage, accessor: Accessor, piece: Piece<'a>) -> usize {
        let SparseList { buffer_view, byte_offset, .. } = self.place(usage, piece);
        self.push(Accessor { buffer_view, byte_offset, ..accessor })
    }

    pub fn add_attribute(&mut self, accessor: Accessor, piece: Piece<'a>) -> usize {
        self.add(Usage::Vertices { stride: piece.length / accessor.count }, accessor, piece)
    }

    pub fn push(&mut self, accessor: Accessor) -> usize {
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    pub fn length(&self) -> usize {
        self.sections.iter().map(|section| padded(section.length)).sum()
    }

    pub fn views(&self) -> Vec<View> {
        const ARRAY_BUFFER: u32 = 34962;
        const ELEMENT_ARRAY_BUFFER: u32 = 34963;
        let mut end = 0;
        let view = |section: &Section| {
            let (byte_stride, target) = match section.usage {
                Usage::Vertices { stride } => (stride, ARRAY_BUFFER),
                Usage::Indices => (0, ELEMENT_ARRAY_BUFFER),
                _ => (0, 0),
            };
            let (byte_offset, byte_length) = (end, section.length);
            end += padded(byte_length);
            View { buffer: 0.into(), byte_offset, byte_length, byte_stride, target, ..View::default() }
        };
        self.sections.iter().map(view).collect()
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.sections.iter().flat_map(|section| &section.pieces).try_for_each(|piece| {
            (piece.fill)(out)?;
            out.write_all(&[0; 3][..padded(piece.length) - piece.length])
        })
    }
}
