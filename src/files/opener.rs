//! From a path to a [`Model`].

use super::avatar_file::{model_of, named_source, read_avatar};
use super::listings::{Depth, Listings};
use super::lookup::{Choice, Lookup, OutputFolder};
use super::names::is_yaml;
use super::paths::reachable;
use super::read::{read, read_at_most, read_yaml};
use super::side_files::FolderFiles;
use crate::avatar::Profile;
use crate::formats::{self, Decoded, Resources};
use crate::model::Companions;
use crate::{Character, Error, Model, Options, Result};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Opens many files with the same options, and lists each folder only once.
///
/// It does not see avatars or textures that are added to a folder later, so make a new one for each job.
#[derive(Clone, Debug)]
pub struct Opener {
    pub(crate) options: Options,
    pub(crate) listings: Arc<Listings>,
    /// How deep avatars are looked for in the output folder.
    pub(crate) depth: Depth,
}

/// A model's file, decoded.
#[derive(Clone)]
pub(crate) struct Loaded {
    pub decoded: Decoded,
    /// Every place where a side file was found or looked for.
    pub side_files: Vec<PathBuf>,
}

impl Opener {
    /// An opener that has listed nothing yet.
    pub fn new(options: &Options) -> Self {
        Profile::prepare();
        let output_folder = options.output_folder.as_deref().map(reachable);
        let depth = output_folder.as_deref().map_or(Depth::Folder, Depth::of);
        Self { options: Options { output_folder, ..options.clone() }, listings: Arc::default(), depth }
    }

    /// With other options, and the same output folder and listings.
    pub(crate) fn with(&self, options: Options) -> Self {
        Self { options: Options { output_folder: self.options.output_folder.clone(), ..options }, ..self.clone() }
    }

    /// As [`Model::open`].
    pub fn model(&self, path: impl AsRef<Path>) -> Result<Model> {
        self.check_assets()?;
        let (path, options) = (path.as_ref(), &self.options);
        let (source, Choice { avatar, warnings }) = match &options.avatar {
            _ if is_yaml(path) && options.remap => (model_of(path, named_source(path).as_deref())?, Choice::default()),
            _ if is_yaml(path) => {
                let avatar = read_avatar(path)?;
                let source = model_of(path, avatar.source.as_deref())?;
                let companions = Companions { avatar: Some((path.to_owned(), avatar)), ..Companions::of(&source) };
                return self.map(self.load(&source)?, companions);
            }
            None if !options.remap && path.exists() => (path.to_owned(), self.find_avatar(path)?),
            given => (path.to_owned(), Choice { avatar: given.clone(), ..Choice::default() }),
        };
        let avatar = avatar.map(|path| read_avatar(&path).map(|avatar| (path, avatar))).transpose()?;
        self.map(self.load(&source)?, Companions { avatar, warnings, ..Companions::of(&source) })
    }

    pub(crate) fn check_assets(&self) -> Result<()> {
        let Some(folder) = self.options.assets.iter().find(|folder| !folder.is_dir()) else { return Ok(()) };
        Err(Error::file("there is no such folder").next("check the path after --assets").in_file(folder))
    }

    pub(super) fn find_avatar(&self, model: &Path) -> Result<Choice> {
        let mut lookup = Lookup::new(&self.listings, &|_| false);
        let output = self.options.output_folder.as_deref();
        lookup.search(model, output.map(|path| OutputFolder { path, depth: self.depth, own: path }));
        lookup.choose()
    }

    /// Reads a model of any format. Side files come from its folder and from the asset folders.
    pub(crate) fn load(&self, path: &Path) -> Result<Loaded> {
        // A large file of another kind is refused before it is read.
        formats::sniff(&read_at_most(path, formats::HEAD_BYTES)?).map_err(|error| error.in_file(path))?;
        let mut files = FolderFiles::new(path, &self.options.assets, &self.listings);
        let mut resources = Resources { side_files: &mut files, textures: self.options.textures };
        let decoded = formats::decode(read(path)?.into(), &mut resources).map_err(|error| error.in_file(path))?;
        Ok(Loaded { decoded, side_files: files.into_places() })
    }

    /// Maps a model's bones, with the profiles and any reference read from the disk.
    pub(crate) fn map(&self, loaded: Loaded, companions: Companions) -> Result<Model> {
        let untextured = self.with(Options { textures: false, ..self.options.clone() });
        let companions = Companions { side_files: loaded.side_files, profiles: self.profiles()?, ..companions };
        Model::new(loaded.decoded, companions, &self.options, |path| Ok(untextured.load(path)?.decoded.scene))?
            .with_face(read)
    }

    pub(crate) fn profiles(&self) -> Result<Vec<Profile>> {
        self.options.profiles.iter().map(|path| read_yaml(path, |top| Profile::users(top, path))).collect()
    }
}

impl Model {
    /// Reads a model, or the model of an avatar file. A red slot is no error here: see [`Self::report`].
    ///
    /// For many files, an [`Opener`] is faster.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Opener::new(options).model(path)
    }
}

impl Character {
    /// [`Model::open`], then [`Model::convert`].
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Model::open(path, options)?.convert()
    }
}
