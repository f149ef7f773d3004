//! The largest input that is read. Each limit is far above real use; `docs/formats.md` lists them.

use crate::{Error, Result};

/// One limit, with the words to refuse what passes it.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub most: usize,
    what: &'static str,
    cure: &'static str,
}

pub(crate) const FILE_BYTES: Limit = Limit { most: 1 << 30, what: "bytes", cure: "split it, or shrink its textures" };
pub(crate) const DECODED_BYTES: Limit =
    Limit { most: 1 << 30, what: "bytes of decoded data", cure: "split it, or reduce its meshes" };
pub(crate) const NODES: Limit = Limit { most: 20_000, what: "nodes", cure: "export one character a file" };
pub(crate) const DEPTH: Limit = Limit { most: 512, what: "levels of nodes", cure: "shorten its longest bone chain" };
pub(crate) const KEYS: Limit = Limit { most: 20_000_000, what: "animation keys", cure: "export fewer clips a file" };
pub(crate) const CLIP_SECONDS: Limit = Limit { most: 7200, what: "seconds in one clip", cure: "trim the clip" };
/// For an image whose pixels must be read. One that passes through as it is may be of any size.
#[cfg(any(feature = "fbx", feature = "textures"))]
pub(crate) const TEXELS: Limit = Limit { most: 1 << 26, what: "texels", cure: "shrink it to 8192 by 8192" };
pub(crate) const YAML_BYTES: Limit = Limit { most: 1 << 20, what: "bytes", cure: "check that it is the right file" };

impl Limit {
    pub fn check(self, found: usize) -> Result<()> {
        if found <= self.most {
            return Ok(());
        }
        let Self { most, what, cure } = self;
        Err(Error::file(format!("it needs {found} {what}, and the limit is {most}")).next(cure))
    }
}
