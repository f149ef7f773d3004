//! Writing a scene as one self-contained file. Node `n` of the scene is node `n` of the file.

mod buffer;
mod clips;
mod materials;
mod mesh;
mod meshopt;
mod nodes;

pub(crate) use meshopt::rounded_rotation;

use super::glb::{BINARY_CHUNK, GLB_MAGIC, JSON_CHUNK};
use super::schema::Document;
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
    pub fn new(scene: &'a Scene) -> Result<Self> {
        scene.check_writable()?;
        let (document, buffer) = plan(scene);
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
        let mut bytes = Vec::new();
        Encoder::new(self)?.write_glb(&mut bytes).map_err(too_large)?;
        Ok(bytes)
    }

    /// The length of [`Self::to_glb`], which is found with no copy of the meshes.
    pub(crate) fn glb_length(&self) -> Result<usize> {
        let Encoder { document, buffer } = Encoder::new(self)?;
        Ok(glb_length(serde_json::to_vec(&document).map_or(0, |json| json.len()), &buffer))
    }
}

/// The one way in which writing to memory fails.
pub(crate) fn too_large<E>(_: E) -> Error {
    Error::file("it is larger than the 4 GiB that the format holds").next("reduce its meshes or clips")
}

fn plan(scene: &Scene) -> (Document, Buffer<'_>) {
    let mut asset = Json::new();
    asset.extend(scene.asset.clone());
    asset.insert("version".into(), "2.0".into());
    asset.insert("generator".into(), concat!("rigmap ", env!("CARGO_PKG_VERSION")).into());
    let (extensions, extras) = (scene.extensions.clone(), scene.extras.clone());
    let mut document = Document { asset, extensions, extras, ..Document::default() };
    let mut buffer = Buffer::new(scene.encoding.is_compressed());
    nodes::write(scene, &mut document, &mut buffer);
    document.animations = clips::write(scene, &mut buffer);
    materials::write(&scene.materials, &mut document, &mut buffer);
    materials::declare_extensions(&mut document);
    buffer.finish(&mut document);
    (document, buffer)
}

fn glb_length(json_length: usize, buffer: &Buffer) -> usize {
    const FILE_HEAD_BYTES: usize = 12;
    const CHUNK_HEAD_BYTES: usize = 8;
    let chunks = [padded(json_length), buffer.length()].into_iter().filter(|&length| length > 0);
    FILE_HEAD_BYTES + chunks.map(|length| CHUNK_HEAD_BYTES + length).sum::<usize>()
}

fn write_binary(document: Document, buffer: &Buffer, out: &mut dyn Write) -> io::Result<()> {
    let word = |number: usize| u32::try_from(number).map(u32::to_le_bytes).or(Err(io::ErrorKind::FileTooLarge));
    let byte_length = buffer.length();
    let mut json = serde_json::to_vec(&document)?;
    json.resize(padded(json.len()), b' ');
    let total = glb_length(json.len(), buffer);
    out.write_all([*GLB_MAGIC, word(2)?, word(total)?, word(json.len())?, *JSON_CHUNK].as_flattened())?;
    out.write_all(&json)?;
    if byte_length > 0 {
        out.write_all([word(byte_length)?, *BINARY_CHUNK].as_flattened())?;
    }
    buffer.write(out)
}

/// The buffers are the document's last member, so that the data can be encoded straight into the file.
fn write_text(mut document: Document, buffer: &Buffer, out: &mut dyn Write) -> io::Result<()> {
    let buffers = std::mem::take(&mut document.buffers);
    let json = serde_json::to_string_pretty(&document)?;
    let (Some(open), length @ 1..) = (json.strip_suffix("\n}"), buffer.length()) else {
        return writeln!(out, "{json}");
    };
    write!(out, "{open},\n  \"buffers\": [\n    {{\n      \"byteLength\": {length},\n")?;
    write!(out, "      \"uri\": \"data:application/octet-stream;base64,")?;
    let mut encoder = base64::write::EncoderWriter::new(out, &base64::engine::general_purpose::STANDARD);
    buffer.write(&mut encoder)?;
    let out = encoder.finish()?;
    write!(out, "\"\n    }}")?;
    for fallback in &buffers[1..] {
        write!(out, ",\n    {}", serde_json::to_string(fallback)?)?;
    }
    writeln!(out, "\n  ]\n}}")
}
