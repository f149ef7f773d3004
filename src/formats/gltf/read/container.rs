//! Getting the document out of a GLB or a text file.

use crate::formats::gltf::glb::{BINARY_CHUNK, GLB_MAGIC, JSON_CHUNK};
use crate::formats::gltf::schema::Document;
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
    let document = serde_json::from_str::<Document>(&text).or_else(|error| parse_loosely(&text, &error))?;
    check_version(&document.asset).map(|()| document)
}

/// The slow way, for a member that is given twice or a count written as `3.0`, which glTF allows.
fn parse_loosely(text: &str, strict: &serde_json::Error) -> Result<Document> {
    let mut value: Value = serde_json::from_str(text).map_err(|error| explain(text, &error))?;
    check_version(value["asset"].as_object().unwrap_or(&Json::new()))?;
    make_whole(&mut value);
    Document::deserialize(value).map_err(|_| explain(text, strict))
}

fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(members) => members.values_mut().for_each(make_whole),
        _ => {
            if let Some(whole) = value.as_f64().filter(|number| value.is_f64() && f64::from(*number as u32) == *number)
            {
                *value = (whole as u32).into();
            }
        }
    }
}

fn explain(text: &str, error: &serde_json::Error) -> Error {
    if error.is_eof() {
        return Error::damaged("the file is cut off: its JSON does not end");
    }
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default().as_bytes();
    let near = line.iter().skip(error.column().saturating_sub(2)).take(5).map(u8::to_ascii_lowercase);
    if error.is_syntax() && near.collect::<Vec<_>>().windows(3).any(|word| word == b"nan" || word == b"inf") {
        let place = format!("line {}, column {}", error.line(), error.column());
        return Error::file(format!("a number at {place} of its JSON is NaN or infinite"))
            .next("look for a bone or object with scale 0 or no length in the source, and export it again");
    }
    Error::damaged(format!("the file's JSON is not sound glTF: {error}"))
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
    if version.split('.').next() != Some("2") {
        return Err(other_version(&version));
    }
    asset.get("minVersion").map_or(Ok(()), check_min_version)
}

/// A later 2.x can be read as 2.0 unless it says that it cannot. A value that is no version says nothing.
fn check_min_version(least: &Value) -> Result<()> {
    let least = least.as_str().map_or_else(|| least.to_string(), str::to_owned);
    let mut numbers = least.split('.').map(|number| number.trim().parse::<u64>().unwrap_or(0));
    if [numbers.next(), numbers.next()].map(Option::unwrap_or_default) <= [2, 0] {
        return Ok(());
    }
    let cause =
        format!("it needs a reader of glTF {} (its minVersion), and only glTF 2.0 is read", least.escape_debug());
    Err(Error::file(cause).next("export it again as glTF 2.0"))
}

fn other_version(version: &str) -> Error {
    Error::file(format!("this is glTF {}, and only glTF 2 is read", version.escape_debug()))
        .next("export it again as glTF 2.0, or upgrade it with gltf-pipeline")
}
