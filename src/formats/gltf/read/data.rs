//! The bytes behind buffers, views and URIs, and the count of what is decoded from them.

use super::items::inside;
use super::meshopt;
use crate::formats::gltf::schema::{Document, Index, Meshopt};
use crate::formats::side_files::Resources;
use crate::limits::DECODED_BYTES;
use crate::{Error, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;
use std::borrow::Cow;
use std::cell::Cell;

pub(super) struct Data<'a> {
    pub document: &'a Document,
    /// Empty for a buffer that no view reads, such as meshopt's fallback.
    buffers: Vec<Cow<'a, [u8]>>,
    /// The content of each compressed view.
    unpacked: Vec<Option<Vec<u8>>>,
    decoded_bytes: Cell<usize>,
}

impl<'a> Data<'a> {
    pub fn load(document: &'a Document, binary: Option<&'a [u8]>, resources: &mut Resources) -> Result<Self> {
        let mut data = Self { document, buffers: Vec::new(), unpacked: Vec::new(), decoded_bytes: Cell::new(0) };
        let in_view = |index: usize, error: Error| inside(&format!("buffer view {index}"), &error);
        let (mut needed, mut packings) = (vec![false; document.buffers.len()], Vec::new());
        for (index, view) in document.buffer_views.iter().enumerate() {
            let packing = meshopt::packing(view).map_err(|error| in_view(index, error))?;
            let buffer = packing.as_ref().map_or(view.buffer, |packing| packing.buffer);
            needed[buffer.within(document.buffers.len(), "buffer").map_err(|error| in_view(index, error))?] = true;
            packing.iter().try_for_each(|packing| data.spend(packing.count, packing.byte_stride))?;
            packings.push(packing);
        }
        for (index, needed) in needed.into_iter().enumerate() {
            let bytes = if needed { data.load_buffer(index, binary, resources)? } else { Cow::default() };
            data.buffers.push(bytes);
        }
        for (index, packing) in packings.into_iter().enumerate() {
            let unpack = |p: Meshopt| meshopt::decode(&p, data.range(p.buffer, p.byte_offset, p.byte_length)?);
            let bytes = packing.map(unpack).transpose().map_err(|error| in_view(index, error))?;
            data.unpacked.push(bytes);
        }
        Ok(data)
    }

    fn load_buffer(&self, index: usize, binary: Option<&'a [u8]>, resources: &mut Resources) -> Result<Cow<'a, [u8]>> {
        let Some(uri) = &self.document.buffers[index].uri else {
            let binary = binary.filter(|_| index == 0).map(Cow::Borrowed);
            return binary.ok_or_else(|| Error::damaged(format!("buffer {index} has no data")));
        };
        let bytes = fetch(uri, |file| resources.read(file)).map_err(|fault| match file_of(uri) {
            Some(file) => Error::file(format!("its data file {file:?} {fault}"))
                .next("put that file beside the model, or name its folder with --assets"),
            None => Error::damaged(format!("buffer {index} {fault}")),
        })?;
        self.spend(bytes.len(), 1)?;
        Ok(bytes.into())
    }

    /// Counts `count` items of `size` bytes against the limit. Call it before they are allocated.
    pub fn spend(&self, count: usize, size: usize) -> Result<()> {
        self.decoded_bytes.set(self.decoded_bytes.get().saturating_add(count.saturating_mul(size)));
        DECODED_BYTES.check(self.decoded_bytes.get())
    }

    /// How many bytes the file really holds.
    pub fn stored_bytes(&self) -> usize {
        self.buffers.iter().map(|buffer| buffer.len()).sum()
    }

    /// A view's bytes, and its stride or 0.
    pub fn view(&self, index: Index) -> Result<(&[u8], usize)> {
        let index = index.within(self.unpacked.len(), "buffer view")?;
        let view = &self.document.buffer_views[index];
        match &self.unpacked[index] {
            Some(bytes) => Ok((bytes, view.byte_stride)),
            None => Ok((self.range(view.buffer, view.byte_offset, view.byte_length)?, view.byte_stride)),
        }
    }

    fn range(&self, buffer: Index, start: usize, length: usize) -> Result<&[u8]> {
        let index = buffer.within(self.buffers.len(), "buffer")?;
        let (bytes, end) = (&self.buffers[index], start.saturating_add(length));
        bytes.get(start..end).ok_or_else(|| {
            let file = self.document.buffers[index].uri.as_deref().and_then(file_of);
            let name = file.map_or_else(|| format!("buffer {index}"), |file| format!("the data file {file:?}"));
            Error::damaged(format!("{name} is cut off: it has {} bytes, and needs {end}", bytes.len()))
        })
    }
}

/// The path that a URI names; `None` for a data URI.
pub(super) fn file_of(uri: &str) -> Option<Cow<'_, str>> {
    let is_data = uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"));
    (!is_data).then(|| percent_decode_str(uri).decode_utf8().unwrap_or(uri.into()))
}

/// The bytes behind a URI. The error is a clause such as `was not found`.
pub(super) fn fetch(uri: &str, mut read: impl FnMut(&str) -> Result<Vec<u8>, String>) -> Result<Vec<u8>, String> {
    match file_of(uri) {
        // Not every exporter escapes its paths, so a `%20` may be the file's real name.
        Some(file) if file != uri => read(&file).or_else(|fault| read(uri).or(Err(fault))),
        Some(file) => read(&file),
        None => decode_data_uri(uri).ok_or_else(|| "has a damaged data URI".into()),
    }
}

fn decode_data_uri(uri: &str) -> Option<Vec<u8>> {
    let (head, content) = uri.split_once(',')?;
    if !head.to_ascii_lowercase().ends_with(";base64") {
        return Some(percent_decode_str(content).collect());
    }
    STANDARD_NO_PAD.decode(content.trim_end_matches('=')).ok().or_else(|| {
        let plain = percent_decode_str(content).filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=');
        STANDARD_NO_PAD.decode(plain.collect::<Vec<_>>()).ok()
    })
}
