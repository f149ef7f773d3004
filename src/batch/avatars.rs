//! Finding a job's avatar, wherever `auto` would look or an earlier run left it, so that no edit is passed over.

use super::places::key;
use super::plan::Job;
use super::stamp::files_below;
use crate::avatar::Avatar;
use crate::model::lookup::{self, avatar_stem, is_yaml, other_source};
use crate::output::same_file;
use crate::{Options, Result, Warning, WarningKind};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub(super) struct Avatars<'a> {
    /// The output folder.
    folder: &'a Path,
    /// The [`key`] of each job's own place, which is no other job's to use.
    claimed: HashSet<String>,
    /// The other avatars in the output folder, by the real path of their source.
    left_behind: OnceLock<HashMap<PathBuf, Vec<PathBuf>>>,
}

/// A job's avatar, and why others near it are not used.
#[derive(Default)]
pub(super) struct Found {
    pub avatar: Option<PathBuf>,
    pub warnings: Vec<Warning>,
}

/// As much of an avatar as can be read: one with a mistake in it still says whose it is.
pub(super) fn glance(path: &Path) -> Avatar {
    Avatar::read(path).unwrap_or_else(|_| Avatar::skim(path))
}

pub(super) fn is_own(avatar: &Avatar, job: &Job) -> bool {
    job.sources.iter().any(|source| other_source(avatar, &source.path).is_none())
}

pub(super) fn not_used(avatar: &Path, why: &str) -> Warning {
    let message = format!("{} is not used, since {why}", avatar.display());
    Warning::new(WarningKind::Ignored, avatar.to_string_lossy(), message)
}

impl<'a> Avatars<'a> {
    pub fn new(folder: &'a Path, jobs: &[Job]) -> Self {
        let claimed = jobs.iter().map(|job| key(&job.avatar())).collect();
        Self { folder, claimed, left_behind: OnceLock::new() }
    }

    /// The one given, the one under the job's name, one where `auto` would look, or one under a name that it had.
    pub fn find(&self, job: &Job) -> Result<Found> {
        let mut own: Vec<_> = job.sources.iter().filter_map(|source| source.avatar.clone()).collect();
        own.extend(Some(job.avatar()).filter(|place| place.exists()));
        let mut warnings = Vec::new();
        for source in &job.sources {
            let options = Options { output_folder: Some(self.folder.join(&source.mirror)), ..Options::default() };
            let places = lookup::places(&source.path, &options).into_iter();
            for place in places.filter(|place| place.exists() && !self.is_claimed(place)) {
                let avatar = glance(&place);
                if is_own(&avatar, job) {
                    own.push(place);
                } else if let Some(other) = avatar.source.filter(|other| other.file_stem() != source.path.file_stem()) {
                    warnings.push(not_used(&place, &format!("it belongs to another model, {}", other.display())));
                }
            }
            if own.is_empty() && !warnings.is_empty() {
                // It fails if the model and its avatar were renamed together.
                lookup::pair(&source.path, &options)?;
            }
        }
        if own.is_empty() {
            own = self.under_old_names(job);
        }
        let Some((first, others)) = own.split_first() else { return Ok(Found { avatar: None, warnings }) };
        for other in others.iter().filter(|other| !are_alike(first, other)) {
            warnings.push(not_used(other, &format!("{} comes first, and the two differ", first.display())));
        }
        Ok(Found { avatar: Some(first.clone()), warnings })
    }

    fn is_claimed(&self, place: &Path) -> bool {
        self.claimed.contains(&key(place))
    }

    /// A job's name changes with the set file, with the files that are merged, and with the folder that is mirrored.
    fn under_old_names(&self, job: &Job) -> Vec<PathBuf> {
        let by_source = self.left_behind.get_or_init(|| {
            let is_avatar = |file: &PathBuf| is_yaml(file) && Some(avatar_stem(file)) != file.file_stem();
            let mut by_source = HashMap::<_, Vec<_>>::new();
            for file in files_below(self.folder).into_iter().filter(|file| is_avatar(file) && !self.is_claimed(file)) {
                if let Some(source) = glance(&file).source.and_then(|source| source.canonicalize().ok()) {
                    by_source.entry(source).or_default().push(file);
                }
            }
            by_source
        });
        let sources = job.sources.iter().flat_map(|source| source.path.canonicalize());
        sources.filter_map(|source| by_source.get(&source)).flatten().cloned().collect()
    }
}

fn are_alike(a: &Path, b: &Path) -> bool {
    same_file(a, b) || Avatar::read(a).is_ok_and(|a| Avatar::read(b).is_ok_and(|b| a.gives_the_same_as(&b)))
}
