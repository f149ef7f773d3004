//! Writing a scene as one self-contained file. Node `n` of the scene is node `n` of the file.

mod buffer;
mod clips;
mod looks;
mod mesh;
mod nodes;

use super::schema::{self, Document};
use super::{BINARY_CHUNK, GLB_MAGIC, JSON_CHUNK, WriteOptions};
use crate::scene::{Json, Scene};
use crate::{Result, output};
use buffer::{Buffer, padded};
use std::io::{self, Write};
use std::path::Path;

pub(in crate::formats) fn write(scene: &Scene, path: &Path, options: &WriteOptions) -> Result<()> {
    scene.check_writable().map_err(|error| error.in_file(path))?;
    let as_text = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gltf"));
    let (document, buffer) = plan(scene, options);
    let encode = if as_text { write_text } else { write_binary };
    output::write_with(path, |out| encode(document, &buffer, out))
}

impl Scene {
    /// The bytes that [`Self::write_with`] gives a `.glb` file.
    pub(crate) fn to_glb(&self, options: &WriteOptions) -> io::Result<Vec<u8>> {
        let (document, buffer) = plan(self, options);
        let mut bytes = Vec::new();
        write_binary(document, &buffer, &mut bytes).map(|()| bytes)
    }
}

fn plan<'a>(scene: &'a Scene, options: &WriteOptions) -> (Document, Buffer<'a>) {
    let mut asset = Json::new();
    asset.extend(scene.asset.clone());
    asset.insert("version".into(), "2.0".into());
    asset.insert("generator".into(), concat!("rigmap ", env!("CARGO_PKG_VERSION")).into());
    let (extensions, extras) = (scene.extensions.clone(), scene.extras.clone());
    let mut document = Document { asset, extensions, extras, ..Document::default() };
    let mut buffer = Buffer::default();
    nodes::write(scene, &mut document, &mut buffer);
    document.animations = clips::write(scene, options, &mut buffer);
    looks::write(&scene.looks, &mut document, &mut buffer);
    looks::declare_extensions(&mut document);
    document.accessors = std::mem::take(&mut buffer.accessors);
    document.buffer_views = buffer.views();
    (document, buffer)
}

fn write_binary(mut document: Document, buffer: &Buffer, out: &mut dyn Write) -> io::Result<()> {
    const FILE_HEAD_BYTES: usize = 12;
    const CHUNK_HEAD_BYTES: usize = 8;
    let word = |number: usize| u32::try_from(number).map(u32::to_le_bytes).or(Err(io::ErrorKind::FileTooLarge));
    let byte_length = buffer.length();
    let mut total = FILE_HEAD_BYTES + CHUNK_HEAD_BYTES;
    if byte_length > 0 {
        document.buffers.push(schema::Buffer { byte_length, uri: None });
        total += CHUNK_HEAD_BYTES + byte_length;
    }
    let mut json = serde_json::to_vec(&document)?;
    json.resize(padded(json.len()), b' ');
    out.write_all([*GLB_MAGIC, word(2)?, word(total + json.len())?, word(json.len())?, *JSON_CHUNK].as_flattened())?;
    out.write_all(&json)?;
    if byte_length > 0 {
        out.write_all([word(byte_length)?, *BINARY_CHUNK].as_flattened())?;
    }
    buffer.write(out)
}

/// The buffer is the document's last member, so that it can be encoded straight into the file.
fn write_text(document: Document, buffer: &Buffer, out: &mut dyn Write) -> io::Result<()> {
    let json = serde_json::to_string_pretty(&document)?;
    let (Some(open), length @ 1..) = (json.strip_suffix("\n}"), buffer.length()) else {
        return writeln!(out, "{json}");
    };
    write!(out, "{open},\n  \"buffers\": [\n    {{\n      \"byteLength\": {length},\n")?;
    write!(out, "      \"uri\": \"data:application/octet-stream;base64,")?;
    let mut encoder = base64::write::EncoderWriter::new(out, &base64::engine::general_purpose::STANDARD);
    buffer.write(&mut encoder)?;
    writeln!(encoder.finish()?, "\"\n    }}\n  ]\n}}")
}
