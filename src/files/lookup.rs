//! Finding a model's avatar, in one way for every command, so that no edit is passed over in silence.

use super::avatar_file::{is_source, model_of, named_source, read_avatar, source_gone};
use super::listings::{Depth, Listings};
use super::names::{AVATAR_ENDING, avatar_stem, case_key, named, stems};
use super::paths::{folder_of, relative_to, resolved, same_file};
use crate::{Result, Warning, WarningKind};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// A search for the avatars of one model, or of the files that are merged into one.
pub(crate) struct Lookup<'a> {
    listings: &'a Listings,
    /// Whether a place is another model's to use.
    is_claimed: &'a dyn Fn(&Path) -> bool,
    /// The model's avatars, the likeliest first.
    pub own: Vec<PathBuf>,
    strangers: Vec<Stranger>,
    /// Its avatars under other names, which are used only when they are named.
    variants: Vec<PathBuf>,
}

/// An avatar that has the model's name and another source.
struct Stranger {
    avatar: PathBuf,
    source: PathBuf,
    model: PathBuf,
}

/// The output folder, as a place to look for avatars.
#[derive(Clone, Copy)]
pub(crate) struct OutputFolder<'a> {
    pub path: &'a Path,
    pub depth: Depth,
    /// The folder in it that this model's outputs go to.
    pub own: &'a Path,
}

/// The avatar to use, and why others near it are not used.
#[derive(Default)]
pub(crate) struct Choice {
    pub avatar: Option<PathBuf>,
    pub warnings: Vec<Warning>,
}

impl<'a> Lookup<'a> {
    pub fn new(listings: &'a Listings, is_claimed: &'a dyn Fn(&Path) -> bool) -> Self {
        Self { listings, is_claimed, own: Vec::new(), strangers: Vec::new(), variants: Vec::new() }
    }

    /// Looks in the output folder and then beside the model, first under the model's name and then under any other.
    pub fn search(&mut self, model: &Path, output: Option<OutputFolder>) {
        let (stems, beside) = (stems(model), model.parent().unwrap_or(Path::new("")));
        // A batch mirrors its inputs' folders, and a set file renames their outputs.
        let batch = output.filter(|output| output.depth == Depth::Batch);
        let from_a_batch = batch.map(|batch| self.with_source(batch.path, Depth::Batch, model)).unwrap_or_default();
        let (mirrored, mut renamed): (Vec<_>, _) =
            from_a_batch.into_iter().partition(|it| stems.contains(&avatar_stem(it)));
        output.iter().for_each(|output| self.by_name(output.own, &stems, model));
        self.take(mirrored);
        self.by_name(beside, &stems, model);
        if let Some(real) = model.is_symlink().then(|| resolved(model)) {
            self.by_name(folder_of(&real), &super::names::stems(&real), model);
        }
        // Beside a model that has its avatar, one under another name is a variant.
        renamed.retain(|place| self.own.is_empty() || !same_file(folder_of(place), folder_of(model)));
        self.take(renamed);
        let not_yet_read = output.filter(|_| batch.is_none()).map(|output| output.path);
        for folder in not_yet_read.into_iter().chain([beside]) {
            let others = if self.own.is_empty() { self.with_source(folder, Depth::Folder, model) } else { break };
            match others.is_empty() || Depth::of(folder) == Depth::Batch {
                true => self.take(others),
                false => others.into_iter().for_each(|other| self.note_variant(other)),
            }
        }
    }

    fn note_variant(&mut self, place: PathBuf) {
        if !self.variants.iter().any(|known| same_file(known, &place)) {
            self.variants.push(place);
        }
    }

    /// Takes the avatars that are named after one of the stems, in any case.
    pub fn by_name(&mut self, folder: &Path, stems: &[&OsStr], model: &Path) {
        let listing = self.listings.avatars_by_name(folder);
        for exact in [AVATAR_ENDING, ".avatar.yml"].iter().flat_map(|end| stems.iter().map(|it| named(folder, it, end)))
        {
            let alike = listing.get(&case_key(exact.file_name().unwrap_or_default())).into_iter().flatten();
            for place in [&exact].into_iter().filter(|place| place.exists()).chain(alike) {
                if self.is_new(place) {
                    self.consider(place, *place == exact, model);
                }
            }
        }
    }

    fn consider(&mut self, place: &Path, has_its_very_name: bool, model: &Path) {
        match named_source(place) {
            // On Linux, `Hero.avatar.yaml` may be that of a `Hero.glb` beside `hero.glb`.
            None if !has_its_very_name && model_of(place, None).is_ok_and(|its| !same_file(&its, model)) => {}
            Some(source) if !is_source(&source, model) => {
                if self.own.is_empty() && (has_its_very_name || !source.exists()) {
                    self.strangers.push(Stranger { avatar: place.to_owned(), source, model: model.to_owned() });
                }
            }
            _ => self.own.push(place.to_owned()),
        }
    }

    fn with_source(&self, folder: &Path, depth: Depth, model: &Path) -> Vec<PathBuf> {
        let listing = self.listings.avatars(folder, depth);
        model.canonicalize().ok().and_then(|real| listing.by_source.get(&real).cloned()).unwrap_or_default()
    }

    fn take(&mut self, places: Vec<PathBuf>) {
        for place in places {
            if self.is_new(&place) {
                self.own.push(place);
            }
        }
    }

    fn is_new(&self, place: &Path) -> bool {
        let mut met = self.own.iter().chain(self.strangers.iter().map(|stranger| &stranger.avatar));
        !(self.is_claimed)(place) && !met.any(|met| same_file(met, place))
    }

    /// Passes over the avatars of models with the same stem in silence, as `hero.fbx`'s for `hero.glb`.
    #[cfg(feature = "batch")]
    pub fn forget_namesakes(&mut self) {
        self.strangers.retain(|stranger| stranger.source.file_stem() != stranger.model.file_stem());
    }

    /// Takes the first. It fails if there is none because the model and its avatar were renamed together.
    pub fn choose(mut self) -> Result<Choice> {
        let is_renamed = |it: &&Stranger| !it.source.exists() && it.source.file_stem() != it.model.file_stem();
        if let Some(Stranger { avatar, source, model }) = self.strangers.iter().find(is_renamed)
            && self.own.is_empty()
        {
            let name = model.file_name().unwrap_or_default().display();
            let next = format!("if it is the avatar of {name}, correct its `source`; if not, delete or move it");
            return Err(source_gone(avatar, source).next(next));
        }
        // Its own avatar has the longer name because another model has the shorter, which is no news.
        let own_stem = self.own.first().map(|used| avatar_stem(used));
        self.strangers.retain(|stranger| own_stem != stranger.model.file_name());
        let of_another = |Stranger { avatar, source, .. }: &Stranger| {
            not_used(avatar, &format!("it belongs to another model, {}", relative_to(Path::new("."), source).display()))
        };
        let mut warnings: Vec<_> = self.strangers.iter().map(of_another).collect();
        let why = "it is not named after the model; to use it, give it in the model's place";
        warnings.extend(self.variants.iter().map(|variant| not_used(variant, why)));
        if let Some((first, others)) = self.own.split_first() {
            warnings
                .extend(others.iter().filter(|other| !are_alike(first, other)).map(|other| outranked(other, first)));
        }
        Ok(Choice { avatar: self.own.into_iter().next(), warnings })
    }
}

pub(crate) fn not_used(avatar: &Path, why: &str) -> Warning {
    let message = format!("{} is not used, since {why}", avatar.display());
    Warning::new(WarningKind::Ignored, avatar.to_string_lossy(), message)
}

pub(crate) fn outranked(avatar: &Path, first: &Path) -> Warning {
    not_used(avatar, &format!("{} comes first, and the two differ", first.display()))
}

pub(crate) fn are_alike(a: &Path, b: &Path) -> bool {
    same_file(a, b) || read_avatar(a).is_ok_and(|a| read_avatar(b).is_ok_and(|b| a.gives_the_same_as(&b)))
}
