//! Reading a model from memory.

use super::{Companions, Model, Options};
use crate::avatar::{Avatar, Profile};
use crate::formats::{self, Resources, SideFiles};
use crate::{Error, Result, yaml};
use std::path::Path;

impl Model {
    /// Reads a model from memory, and never touches the disk.
    ///
    /// `name` stands for its file, in messages and as the name of a clip that has none. All other files come from
    /// `side_files`: textures and buffers, [`Options::avatar`] and its `reference`, a face's atlas, and [`Options::profiles`].
    ///
    /// ```
    /// use rigmap::{Model, Options};
    ///
    /// # let bytes = include_bytes!("../../examples/characters/toddler.glb");
    /// let model = Model::from_bytes("toddler.glb", bytes, &mut (), &Options::default())?;
    /// let glb = model.convert()?.to_glb()?;
    /// assert!(glb.starts_with(b"glTF"));
    /// # Ok::<(), rigmap::Error>(())
    /// ```
    pub fn from_bytes(
        name: impl AsRef<Path>,
        bytes: &[u8],
        side_files: &mut dyn SideFiles,
        options: &Options,
    ) -> Result<Self> {
        Profile::prepare();
        let (name, mut resources) = (name.as_ref(), Resources { side_files, textures: options.textures });
        let mut companions = Companions::of(name);
        if let Some(path) = &options.avatar {
            let folder = path.parent().unwrap_or(Path::new(""));
            let avatar = yaml::from_bytes(&fetch(path, &mut resources)?, |top| Avatar::from_yaml(top, folder));
            companions.avatar = Some((path.clone(), avatar.map_err(|error| error.in_file(path))?));
        }
        for path in &options.profiles {
            let profile = yaml::from_bytes(&fetch(path, &mut resources)?, |top| Profile::users(top, path));
            companions.profiles.push(profile.map_err(|error| error.in_file(path))?);
        }
        let decoded = formats::decode(bytes.into(), &mut resources).map_err(|error| error.in_file(name))?;
        Self::new(decoded, companions, options, |path| {
            resources.textures = false;
            let reference = formats::decode(fetch(path, &mut resources)?.into(), &mut resources);
            Ok(reference.map_err(|error| error.in_file(path))?.scene)
        })?
        .with_face(|path| fetch(path, &mut resources))
    }
}

fn fetch(path: &Path, resources: &mut Resources) -> Result<Vec<u8>> {
    let refuse = |fault| Error::file(format!("it {fault}")).next("supply it among the side files").in_file(path);
    resources.read(&path.to_string_lossy()).map_err(refuse)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;

    #[test]
    fn side_files_supply_the_avatar_and_a_missing_one_is_named() {
        let glb = crate::testing::Rig::human().scene().to_glb().unwrap();
        let options = Options { avatar: Some("edits/hero.yaml".into()), ..Options::default() };
        let slots = Model::from_bytes("hero.glb", &glb, &mut (), &Options::default()).unwrap().avatar_text(
            "a".as_ref(),
            "hero.glb",
            Some(1.2),
        );
        let mut files = HashMap::from([("edits/hero.yaml", slots)]);
        let hero = Model::from_bytes("hero.glb", &glb, &mut files, &options).unwrap().convert().unwrap();
        assert!((hero.height() - 1.2).abs() < 1e-3);
        let missing = Model::from_bytes("hero.glb", &glb, &mut (), &options).err().unwrap();
        assert_eq!(missing.path(), options.avatar.as_deref());
    }

    #[cfg(feature = "fbx")]
    #[test]
    fn bytes_give_the_glb_that_the_file_gives() {
        let (path, options) = ("examples/characters/scout.fbx", Options::default());
        let in_memory =
            Model::from_bytes(path, include_bytes!("../../examples/characters/scout.fbx"), &mut (), &options);
        let [a, b] =
            [in_memory, Model::open(path, &options)].map(|model| model.unwrap().convert().unwrap().to_glb().unwrap());
        assert!(a == b);
    }
}
