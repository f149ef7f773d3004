//! Materials, textures and images.
//!
//! They are held as glTF's own JSON and never renumbered, so extensions that hold raw indices pass through unharmed.

use serde_json::Value;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct Looks {
    pub materials: Vec<Value>,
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
