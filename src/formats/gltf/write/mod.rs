//! Writing a scene as one self-contained file. Node `n` of the scene is node `n` of the file.

mod buffer;
mod clips;
mod materials;
mod mesh;
mod nodes;
mod options;

pub(crate) use options::WriteOptions;

use super::glb::{BINARY_CHUNK, GLB_MAGIC, JSON_CHUNK};
use super::schema::{self, Document};
use crate::scene::{Json, Scene};
use crate::{Error, Result};
use buffer::{Buffer, padded};
use std::io::{self, Write};

/// A scene that is checked and laid out, and can be written without a second copy of its meshes.
pub(crate) struct Encoder<'a> {
    document: Document,
    buffer: Buffer<'a>,
}

impl<'a> Encoder<'a> {
    pub fn new(scene: &'a Scene, options: &WriteOptions) -> Result<Self> {
        scene.check_writable()?;
        let (document, buffer) = plan(scene, options);
        Ok(Self { document, buffer })
    }

    pub fn write_glb(self, out: &mut dyn Write) -> io::Result<()> {
        write_binary(self.document, &self.buffer, out)
    }

    pub fn write_gltf(self, out: &mut dyn Write) -> io::Result<()> {
        write_text(self.document, &self.buffer, out)
    }
}

impl Scene {
    /// The bytes of a `.glb` file.
    pub fn to_glb(&self) -> Result<Vec<u8>> {
        self.to_glb_with(&WriteOptions::default())
    }

    pub(crate) fn to_glb_with(&self, options: &WriteOptions) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let too_large =
            |_| Error::file("it is larger than the 4 GiB that a GLB holds").next("reduce its meshes or clips");
        Encoder::new(self, options)?.write_glb(&mut bytes).map_err(too_large)?;
        Ok(bytes)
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
    materials::write(&scene.materials, &mut document, &mut buffer);
    materials::declare_extensions(&mut document);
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
