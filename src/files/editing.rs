//! An avatar file that the editor works on, and that a text editor may save at any time.

use super::auto::free_stem;
use super::avatar_file::{edited, is_source, model_of, named_source, source_text};
use super::listings::Depth;
use super::names::is_yaml;
use super::opener::{Loaded, Opener};
use super::paths::{folder_of, relative_to, same_file};
use super::read::{read_at_most, unreadable};
use super::write::{Existing, Guard};
use super::yaml_kind::YamlKind;
use crate::avatar::Avatar;
use crate::limits::YAML_BYTES;
use crate::model::Companions;
use crate::{Error, ErrorKind, Model, Options, Result, text, yaml};
use std::io;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) struct AvatarFile {
    pub source: PathBuf,
    /// It need not exist yet.
    pub avatar: PathBuf,
    pub opener: Opener,
    /// A batch applies it to every model that it fits.
    pub is_shared: bool,
}

/// The avatar's file at one time.
pub(crate) struct Saved {
    /// `None` if there is no file.
    bytes: Option<Vec<u8>>,
    /// It changes when the file or its model does.
    pub revision: String,
}

impl Saved {
    pub fn text(&self) -> Option<Result<String>> {
        self.bytes.as_deref().map(|bytes| YAML_BYTES.check(bytes.len()).and_then(|()| text::decode(bytes)))
    }
}

impl AvatarFile {
    /// For a model or an avatar, as [`crate::auto`] would take it.
    pub fn of(path: &Path, opener: &Opener) -> Result<Self> {
        path.metadata().map_err(|error| unreadable(path, &error))?;
        if YamlKind::of_file(path).is_some_and(|kind| !matches!(kind, YamlKind::Avatar | YamlKind::Unknown)) {
            let error = Error::usage("this is another kind of YAML file than an avatar");
            return Err(error.next("give a model, an avatar, or the output folder of a batch").in_file(path));
        }
        let (source, avatar) = if is_yaml(path) {
            (model_of(path, named_source(path).as_deref())?, path.to_owned())
        } else {
            let folder = opener.options.output_folder.as_deref().or(path.parent()).unwrap_or(Path::new(""));
            let found = opener.find_avatar(path)?.avatar;
            (path.to_owned(), found.map_or_else(|| free_stem(folder, path, None).map(|free| free.1), Ok)?)
        };
        Ok(Self { source, avatar, opener: opener.clone(), is_shared: false })
    }

    /// The avatars in and below a folder whose models are there; `None` if it is no folder.
    pub fn all_in(folder: &Path, opener: &Opener) -> Option<Vec<Self>> {
        let listing = folder.is_dir().then(|| opener.listings.avatars(folder, Depth::Batch))?;
        let mut avatars: Vec<_> = listing.by_source.values().flatten().collect();
        avatars.sort();
        Some(avatars.into_iter().flat_map(|avatar| Self::of(avatar, opener)).collect())
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        same_file(&self.avatar, &other.avatar) && same_file(&self.source, &other.source)
    }

    /// It changes when the model's file does.
    pub fn source_stamp(&self) -> String {
        format!("{:?}", self.source.metadata().ok().map(|facts| (facts.len(), facts.modified().ok())))
    }

    pub fn read(&self) -> Result<Saved> {
        let bytes = self.avatar.exists().then(|| read_at_most(&self.avatar, YAML_BYTES.most + 1)).transpose()?;
        let digests = (bytes.as_deref().map(xxh3_64), xxh3_64(self.source_stamp().as_bytes()));
        Ok(Saved { bytes, revision: format!("{digests:x?}") })
    }

    /// The avatar that `auto` would write.
    pub fn guess(&self, loaded: Loaded) -> Result<String> {
        let options =
            Options { height: None, rig: false, repair: false, fingers: false, ..self.opener.options.clone() };
        let mut model = self.opener.with(options).map(loaded, Companions::of(&self.source))?;
        Ok(model.avatar_text(&self.avatar, &source_text(&self.avatar, &self.source), None))
    }

    /// It fails if the text has become another model's avatar.
    pub fn parse(&self, text: &str) -> Result<Avatar> {
        let avatar = yaml::from_bytes(text.as_bytes(), |top| Avatar::from_yaml(top, folder_of(&self.avatar)));
        let avatar = avatar.map_err(|error| error.in_file(&self.avatar))?;
        let is_another = |source: &&PathBuf| !self.is_shared && source.exists() && !is_source(source, &self.source);
        match avatar.source.as_ref().filter(is_another) {
            Some(other) => Err(Error::usage(format!("its source is now another model, {}", other.display()))
                .next("change `source` back, or run `rigmap edit` again")
                .in_file(&self.avatar)),
            None => Ok(avatar),
        }
    }

    /// The model as this avatar maps it.
    pub fn model(&self, loaded: Loaded, avatar: Avatar, options: Options) -> Result<Model> {
        let avatar = if self.is_shared { avatar.fitted_to(&loaded.decoded.scene).unwrap_or(avatar) } else { avatar };
        let companions = Companions { avatar: Some((self.avatar.clone(), avatar)), ..Companions::of(&self.source) };
        self.opener.with(options).map(loaded, companions)
    }

    /// `false` if the file is no longer the `old` one. It stays then.
    pub fn write(&self, old: &Saved, text: &str, inputs: &[PathBuf]) -> Result<bool> {
        let is_unchanged = || self.read().is_ok_and(|now| now.bytes == old.bytes);
        if old.text().is_some_and(|old| old.is_ok_and(|old| old == text)) {
            return Ok(is_unchanged());
        }
        if self.avatar.metadata().is_ok_and(|facts| facts.permissions().readonly()) {
            return Err(Error::file("it is read-only").next("make it writable, and save again").in_file(&self.avatar));
        }
        let new = edited(old.bytes.as_deref().unwrap_or_default(), |_| Ok(text.into()))?;
        let existing = if old.bytes.is_some() { Existing::Replace } else { Existing::Keep };
        // The last look is as near to the replacement as it can be.
        let fill = |out: &mut dyn io::Write| {
            out.write_all(new.as_bytes()).and(is_unchanged().then_some(()).ok_or(io::ErrorKind::Other.into()))
        };
        match Guard::new(inputs).write_with(&self.avatar, existing, fill) {
            Err(_) if !is_unchanged() => Ok(false),
            Err(error) if error.kind() == ErrorKind::Usage => Err(error),
            written => {
                written.map_err(|error| error.next("check the disk and the folder's permissions, and save again"))
            }
        }
    }
}

/// The output folder of a batch that this folder is, or is in.
pub(crate) fn batch_folder(folder: &Path) -> Option<PathBuf> {
    let real = folder.canonicalize().ok()?;
    let found = real.ancestors().find(|folder| Depth::of(folder) == Depth::Batch)?;
    Some(if found == real { folder.into() } else { Path::new(".").join(relative_to(Path::new("."), found)) })
}
