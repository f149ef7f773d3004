//! Getting the document out of a GLB or a text file.

use crate::formats::gltf::schema::Document;
use crate::formats::gltf::{BINARY_CHUNK, GLB_MAGIC, JSON_CHUNK};
use crate::limits::DECODED_BYTES;
use crate::scene::Json;
use crate::{Error, Result, text};
use serde::Deserialize;
use serde_json::Value;
use std::borrow::Cow;

/// The document, and a GLB's binary chunk.
pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>)> {
    let (json, binary) = if bytes.starts_with(GLB_MAGIC) { split_chunks(bytes)? } else { (bytes, None) };
    Ok((parse(json)?, binary))
}

fn split_chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let cut_off = |needed: usize| {
        Error::damaged(format!("the file is cut off: it has {} bytes, and needs {needed}", bytes.len()))
    };
    let range = |start: usize, length: usize| {
        let end = start.saturating_add(length);
        bytes.get(start..end).ok_or_else(|| cut_off(end))
    };
    let word = |start| range(start, 4).map(|word| bytemuck::pod_read_unaligned::<u32>(word) as usize);
    match word(4)? {
        2 => {}
        version => return Err(other_version(&format!("{version}.0"))),
    }
    // Exporters get the total wrong now and then, so it only matters once a chunk is missing.
    let total = word(8)?;
    let chunk = |start: usize| {
        let whole = word(start).and_then(|length| Ok((range(start + 4, 4)?, range(start + 8, length)?)));
        whole.map_err(|error| if total > bytes.len() { cut_off(total) } else { error })
    };
    let (kind, json) = chunk(12)?;
    if kind != JSON_CHUNK {
        return Err(Error::damaged("the file's first chunk is not JSON"));
    }
    let mut start = 20 + json.len();
    while start < total {
        let (kind, content) = chunk(start)?;
        if kind == BINARY_CHUNK {
            return Ok((json, Some(content)));
        }
        start += 8 + content.len();
    }
    Ok((json, None))
}

fn parse(json: &[u8]) -> Result<Document> {
    let text = match std::str::from_utf8(json) {
        Ok(text) if text.starts_with('{') && text.trim_ascii_end().ends_with('}') && !text.starts_with("{\0") => {
            Cow::Borrowed(text)
        }
        _ => text::decode(json).map_err(|_| Error::damaged("the file's JSON is not text"))?.into(),
    };
    check_size(&text)?;
    match serde_json::from_str::<Document>(&text) {
        Ok(document) => check_version(&document.asset).map(|()| document),
        Err(error) if error.is_eof() => Err(Error::damaged("the file is cut off: its JSON does not end")),
        Err(error) => {
            #[derive(Deserialize)]
            struct Head {
                #[serde(default)]
                asset: Json,
            }
            serde_json::from_str(&text).map_or(Ok(()), |Head { asset }| check_version(&asset))?;
            Err(Error::damaged(format!("the file's JSON is not sound glTF: {error}")))
        }
    }
}

/// Three bytes of JSON, `{},`, can take a hundred times that in memory.
fn check_size(text: &str) -> Result<()> {
    const OBJECT_BYTES: usize = 320;
    const MEMBER_BYTES: usize = 32;
    let count = |wanted: u8| text.bytes().filter(|&byte| byte == wanted).count();
    if text.len() < DECODED_BYTES.most / OBJECT_BYTES {
        return Ok(());
    }
    DECODED_BYTES
        .check(count(b'{').saturating_mul(OBJECT_BYTES).saturating_add(count(b',').saturating_mul(MEMBER_BYTES)))
}

fn check_version(asset: &Json) -> Result<()> {
    let version = match asset.get("version") {
        Some(Value::String(version)) => version.clone(),
        Some(Value::Number(version)) => version.to_string(),
        _ => {
            let cause = "this is JSON, but not glTF: it has no asset version";
            return Err(Error::file(cause).next("export the model as glTF or FBX"));
        }
    };
    if version.split('.').next() == Some("2") { Ok(()) } else { Err(other_version(&version)) }
}

fn other_version(version: &str) -> Error {
    Error::file(format!("this is glTF {}, and only glTF 2 is read", version.escape_debug()))
        .next("export it again as glTF 2.0, or upgrade it with gltf-pipeline")
}
