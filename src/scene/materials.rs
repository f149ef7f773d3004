//! Materials, textures and images.
//!
//! They are held as glTF's own JSON, so that extensions which rigmap does not know pass through.

use serde_json::Value;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct Materials {
    pub list: Vec<Value>,
    pub textures: Vec<Value>,
    pub samplers: Vec<Value>,
    pub images: Vec<Image>,
}

/// An encoded image, byte for byte as it was read.
#[derive(Clone, Debug)]
pub(crate) struct Image {
    pub name: Option<String>,
    pub mime_type: String,
    pub bytes: Arc<Vec<u8>>,
    pub extras: Option<Value>,
}
