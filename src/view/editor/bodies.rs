//! The bodies that the page draws. Each file is named by its content, and is sent only if the page does not have it.

use crate::scene::{Encoding, Materials};
use crate::view::web::{Shown, glb};
use crate::{Model, Result, Scene};
use serde::Serialize;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

/// It serialises as the `Body` of `web/editor/server.js`.
#[derive(Serialize)]
pub(super) struct Body {
    #[serde(flatten)]
    shown: Shown,
    /// A GLB with no images. They are most of a model's bytes, and an edit seldom changes them.
    glb: String,
    /// A GLB with the images alone.
    textures: String,
}

pub(super) struct Files {
    /// The names of those that the page has.
    pub known: Vec<String>,
    pub new: Vec<(String, Vec<u8>)>,
}

impl Files {
    /// Gives the file's name, and asks for its bytes only if the page lacks it.
    fn add(&mut self, digest: u64, bytes: impl FnOnce() -> Result<Vec<u8>>) -> Result<String> {
        let name = format!("{digest:016x}");
        if !self.known.contains(&name) {
            self.known.push(name.clone());
            self.new.push((name.clone(), bytes()?));
        }
        Ok(name)
    }

    fn body(&mut self, shown: Shown, mut scene: Scene) -> Result<Body> {
        let blank = vec![json!({}); scene.materials.textures.len()];
        let materials = Materials {
            textures: std::mem::replace(&mut scene.materials.textures, blank),
            images: std::mem::take(&mut scene.materials.images),
            samplers: std::mem::take(&mut scene.materials.samplers),
            ..Materials::default()
        };
        scene.encoding = Encoding::default();
        let (bare, images) =
            (glb(&scene)?, materials.images.iter().map(|image| xxh3_64(&image.bytes)).collect::<Vec<_>>());
        let digest = xxh3_64(json!([materials.textures, materials.samplers, images]).to_string().as_bytes());
        Ok(Body {
            shown,
            glb: self.add(xxh3_64(&bare), || Ok(bare))?,
            textures: self.add(digest, || glb(&Scene { materials, ..Scene::default() }))?,
        })
    }

    pub fn source(&mut self, model: &Model) -> Result<Body> {
        self.body(Shown::unconverted(model), model.as_bound())
    }

    /// Its own clips are not played, so they are not converted.
    pub fn converted(&mut self, model: &Model) -> Result<Body> {
        let mut still = model.clone();
        (still.options.clips, still.options.skip) = (Vec::new(), vec!["*".into()]);
        let character = still.convert()?;
        self.body(Shown::converted(model, &character), character.scene)
    }
}
