//! The plan of the one binary buffer. Data is borrowed or made on the way out, so a mesh is never held twice.

use super::meshopt::{self, Filter, Mode};
use crate::formats::gltf::schema::{self, Accessor, Component, Document, Meshopt, Shape, SparseList, View};
use crate::scene::Json;
use bytemuck::Pod;
use rustc_hash::FxHashMap;
use serde_json::json;
use std::io::{self, Write};

/// What a buffer view holds. glTF lets accessors share a view only if they are used alike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Usage {
    Vertices,
    Indices {
        of_triangles: bool,
    },
    /// Godot wants a list of sparse indices to end its view, so each has its own, by its accessor.
    SparseIndices(usize),
    SparseValues,
    Binds,
    Keys,
    Image(usize),
}

type Fill<'a> = Box<dyn Fn(&mut dyn Write) -> io::Result<()> + 'a>;

/// Some bytes of a known length.
pub(super) struct Piece<'a> {
    length: usize,
    fill: Fill<'a>,
    filter: Filter,
}

impl<'a> Piece<'a> {
    /// The items may be borrowed or owned.
    pub fn of<T: Pod>(items: impl AsRef<[T]> + 'a) -> Self {
        let length = size_of_val(items.as_ref());
        Self {
            length,
            fill: Box::new(move |out| out.write_all(bytemuck::cast_slice(items.as_ref()))),
            filter: Filter::None,
        }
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
        Self { length: count * size_of::<T>(), fill: Box::new(fill), filter: Filter::None }
    }

    /// Says that its bytes are for this filter.
    pub fn filtered(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }
}

/// Pieces of one kind share a view.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Kind {
    usage: Usage,
    /// The size of an element; 0 where it does not matter.
    stride: usize,
    filter: Filter,
}

struct Section<'a> {
    kind: Kind,
    pieces: Vec<Piece<'a>>,
    length: usize,
}

pub(super) struct Buffer<'a> {
    pub is_compressed: bool,
    sections: Vec<Section<'a>>,
    section_of: FxHashMap<Kind, usize>,
    accessors: Vec<Accessor>,
}

/// Every view and chunk starts on a multiple of four bytes, and so does every piece that is not compressed.
pub(super) fn padded(length: usize) -> usize {
    length.next_multiple_of(4)
}

/// An accessor that has no data yet.
pub(super) fn accessor(component: Component, shape: Shape, count: usize) -> Accessor {
    Accessor { component_type: component as u32, r#type: shape, count, ..Accessor::default() }
}

impl<'a> Buffer<'a> {
    pub fn new(is_compressed: bool) -> Self {
        Self { is_compressed, sections: Vec::new(), section_of: FxHashMap::default(), accessors: Vec::new() }
    }

    /// A piece of floats, in the form that compresses best.
    pub fn floats(&self, numbers: impl AsRef<[f32]> + 'a) -> Piece<'a> {
        if !self.is_compressed {
            return Piece::of(numbers);
        }
        let (filter, bytes) = meshopt::floats(numbers.as_ref());
        Piece::of(bytes).filtered(filter)
    }

    /// Finds a piece of `count` elements a view and an offset in it.
    pub fn place(&mut self, usage: Usage, piece: Piece<'a>, count: usize) -> SparseList {
        let stride = piece.length / count;
        let kind = match usage {
            // Godot reads no compressed file, and a view takes more room there.
            Usage::SparseIndices(_) if self.is_compressed => {
                Kind { usage: Usage::SparseIndices(0), stride, filter: Filter::None }
            }
            _ if self.is_compressed => Kind { usage, stride, filter: piece.filter },
            Usage::Vertices => Kind { usage, stride, filter: Filter::None },
            Usage::Indices { .. } => Kind::plain(Usage::Indices { of_triangles: false }),
            _ => Kind::plain(usage),
        };
        let view = *self.section_of.entry(kind).or_insert_with(|| {
            self.sections.push(Section { kind, pieces: Vec::new(), length: 0 });
            self.sections.len() - 1
        });
        let section = &mut self.sections[view];
        let byte_offset = if self.is_compressed { section.length } else { padded(section.length) };
        section.length = byte_offset + piece.length;
        section.pieces.push(piece);
        SparseList { buffer_view: view.into(), byte_offset, component_type: 0 }
    }

    /// Gives an accessor its data, and returns its index.
    pub fn add(&mut self, usage: Usage, accessor: Accessor, piece: Piece<'a>) -> usize {
        let SparseList { buffer_view, byte_offset, .. } = self.place(usage, piece, accessor.count);
        self.push(Accessor { buffer_view, byte_offset, ..accessor })
    }

    /// The index that the next accessor will have.
    pub fn next_accessor(&self) -> usize {
        self.accessors.len()
    }

    pub fn push(&mut self, accessor: Accessor) -> usize {
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    pub fn length(&self) -> usize {
        self.sections.iter().map(|section| padded(section.length)).sum()
    }

    /// Compresses what is to be compressed, and gives the document its accessors, views and buffers.
    ///
    /// A compressed view lies in a second buffer, which has no data until a reader unpacks it.
    pub fn finish(&mut self, document: &mut Document) {
        let (mut stored, mut unpacked) = (0, 0);
        for section in &mut self.sections {
            let mut view = View { buffer: 0.into(), byte_offset: stored, ..section.view() };
            if let Some(packing) = self.is_compressed.then(|| section.compress(stored)).flatten() {
                view = View { buffer: 1.into(), byte_offset: unpacked, extensions: extension(json!(packing)), ..view };
                unpacked += padded(view.byte_length);
            }
            stored += padded(section.length);
            document.buffer_views.push(view);
        }
        let buffer = |byte_length, extensions| schema::Buffer { byte_length, uri: None, extensions };
        document.buffers.extend((stored > 0).then(|| buffer(stored, Json::new())));
        if unpacked > 0 {
            document.buffers.push(buffer(unpacked, extension(json!({ "fallback": true }))));
            let has_normals = self.sections.iter().any(|section| section.kind.filter == Filter::Octahedral);
            for name in [meshopt::EXTENSION].into_iter().chain(has_normals.then_some("KHR_mesh_quantization")) {
                document.extensions_used.push(name.into());
                document.extensions_required.push(name.into());
            }
        }
        document.accessors = std::mem::take(&mut self.accessors);
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.sections.iter().flat_map(|section| &section.pieces).try_for_each(|piece| {
            (piece.fill)(out)?;
            out.write_all(&[0; 3][..padded(piece.length) - piece.length])
        })
    }
}

fn extension(value: serde_json::Value) -> Json {
    Json::from_iter([(meshopt::EXTENSION.into(), value)])
}

impl Kind {
    fn plain(usage: Usage) -> Self {
        Self { usage, stride: 0, filter: Filter::None }
    }
}

impl Section<'_> {
    /// With no place yet.
    fn view(&self) -> View {
        const ARRAY_BUFFER: u32 = 34962;
        const ELEMENT_ARRAY_BUFFER: u32 = 34963;
        let (byte_stride, target) = match self.kind.usage {
            Usage::Vertices => (self.kind.stride, ARRAY_BUFFER),
            Usage::Indices { .. } => (0, ELEMENT_ARRAY_BUFFER),
            _ => (0, 0),
        };
        View { byte_length: self.length, byte_stride, target, ..View::default() }
    }

    /// Makes it one packed piece, which will lie at `byte_offset`. An image stays as it is.
    fn compress(&mut self, byte_offset: usize) -> Option<Meshopt> {
        let Kind { usage, stride, filter } = self.kind;
        let mode = match usage {
            Usage::Image(_) => return None,
            Usage::Indices { of_triangles: true } => Mode::Triangles,
            Usage::Indices { .. } | Usage::SparseIndices(_) => Mode::Indices,
            _ => Mode::Attributes,
        };
        let mut bytes = Vec::with_capacity(self.length);
        self.pieces.drain(..).try_for_each(|piece| (piece.fill)(&mut bytes)).expect("writing to memory does not fail");
        let packed = meshopt::compress(&bytes, mode, stride);
        self.length = packed.len();
        self.pieces.push(Piece::of(packed));
        Some(Meshopt {
            buffer: 0.into(),
            byte_offset,
            byte_length: self.length,
            byte_stride: stride,
            count: bytes.len() / stride,
            mode: mode.name().into(),
            filter: filter.name().into(),
        })
    }
}
