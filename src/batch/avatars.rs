//! Finding a job's avatar, wherever `auto` would look or an earlier run left it, so that no edit is passed over.

use super::Row;
use super::memory::Memory;
use super::places::key;
use super::plan::Job;
use super::stamp::{Stamp, content, files_below};
use crate::avatar::Avatar;
use crate::model::lookup::{self, OUTPUT_ENDING, avatar_stem, is_named_avatar, named, other_source};
use crate::output::{folder_of, same_file};
use crate::{Options, Result, Warning, WarningKind};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub(super) struct Avatars<'a> {
    memory: &'a Memory<'a>,
    /// The [`key`] of each job's own place, which is no other job's to use.
    claimed: HashSet<String>,
    left_behind: OnceLock<LeftBehind>,
}

/// The avatars in the output folder that are under no job's name.
#[derive(Default)]
struct LeftBehind {
    /// By the real path of their source.
    by_source: HashMap<PathBuf, Vec<PathBuf>>,
    /// Those whose source is gone, each with the contents of the files that it was last used for.
    orphans: Vec<(PathBuf, Vec<u64>)>,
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
    pub fn new(memory: &'a Memory<'a>, jobs: &[Job]) -> Self {
        let claimed = jobs.iter().map(|job| key(&job.avatar())).collect();
        Self { memory, claimed, left_behind: OnceLock::new() }
    }

    /// The one given, the one under the job's name, one where `auto` would look, or one under a name that it had.
    /// Among those of files that are merged, the `edited` ones come first. `last` is the one that the job last used.
    pub fn find(&self, job: &Job, last: Option<&Stamp>, edited: impl Fn(&[PathBuf]) -> Vec<PathBuf>) -> Result<Found> {
        let mut own: Vec<_> = job.sources.iter().filter_map(|source| source.avatar.clone()).collect();
        own.extend(Some(job.avatar()).filter(|place| place.exists()));
        let (has_its_own, mut warnings) = (!own.is_empty(), Vec::new());
        for source in &job.sources {
            let output_folder = Some(self.memory.folder.join(&source.mirror));
            let options = Options { output_folder, ..Options::default() };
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
            own = self.under_old_names(job, last);
        }
        let is_a_tie = job.sources.len() > 1 && !has_its_own && own.iter().any(|other| !are_alike(&own[0], other));
        if is_a_tie {
            own = Some(edited(&own)).filter(|edited| !edited.is_empty()).unwrap_or(own);
        }
        let Some((first, others)) = own.split_first() else { return Ok(Found { avatar: None, warnings }) };
        for other in others.iter().filter(|other| !are_alike(first, other)) {
            warnings.push(not_used(other, &format!("{} comes first, and the two differ", first.display())));
        }
        warnings.extend(stale_source(first, job));
        Ok(Found { avatar: Some(first.clone()), warnings })
    }

    /// Names each avatar that has lost its source and serves none of the rows, since it may hold edits.
    pub fn unused(&self, rows: &[Row]) -> Vec<Warning> {
        let is_used = |file: &Path| rows.iter().flat_map(|row| &row.avatar).any(|used| used == file);
        let why = "its source is gone; correct its `source` if the model has moved, or else delete it";
        let orphans = self.left_behind().orphans.iter().map(|orphan| &orphan.0);
        orphans.filter(|file| !is_used(file)).map(|file| not_used(file, why)).collect()
    }

    fn is_claimed(&self, place: &Path) -> bool {
        self.claimed.contains(&key(place))
    }

    /// A job's name changes with the set file, with the files that are merged, and with the folder that is mirrored.
    /// A model that was moved or renamed is known by its content, and from then on by the avatar that it last used.
    fn under_old_names(&self, job: &Job, last: Option<&Stamp>) -> Vec<PathBuf> {
        let LeftBehind { by_source, orphans } = self.left_behind();
        let sources = job.sources.iter().flat_map(|source| source.path.canonicalize());
        let named: Vec<_> = sources.filter_map(|source| by_source.get(&source)).flatten().cloned().collect();
        if !named.is_empty() || orphans.is_empty() {
            return named;
        }
        let last = last.map(|stamp| stamp.way.from(self.memory.folder));
        if let Some((file, _)) = orphans.iter().find(|orphan| last.iter().any(|last| same_file(last, &orphan.0))) {
            return vec![file.clone()];
        }
        let contents: Vec<_> = job.sources.iter().filter_map(|source| content(&source.path)).collect();
        let served_it = |orphan: &&(PathBuf, Vec<u64>)| orphan.1.iter().any(|old| contents.contains(old));
        orphans.iter().filter(served_it).map(|orphan| orphan.0.clone()).collect()
    }

    fn left_behind(&self) -> &LeftBehind {
        self.left_behind.get_or_init(|| {
            let mut found = LeftBehind::default();
            let files = files_below(self.memory.folder).into_iter();
            for file in files.filter(|file| is_named_avatar(file) && !self.is_claimed(file)) {
                match glance(&file).source.map(|source| source.canonicalize()) {
                    Some(Ok(source)) => found.by_source.entry(source).or_default().push(file),
                    Some(Err(_)) => {
                        let record = self.memory.record(&named(folder_of(&file), avatar_stem(&file), OUTPUT_ENDING));
                        let sources = record.into_iter().flat_map(|record| record.inputs.sources);
                        found.orphans.push((file, sources.filter_map(|source| source.content).collect()));
                    }
                    None => {}
                }
            }
            found
        })
    }
}

/// A batch finds the model of such an avatar, but no other command does.
fn stale_source(avatar: &Path, job: &Job) -> Option<Warning> {
    let glanced = glance(avatar);
    glanced.source.as_ref().filter(|_| lookup::source_of(avatar, &glanced).is_err())?;
    let line = Avatar::source_line(avatar, &job.sources[0].path);
    let message =
        format!("{} is used, but its source has moved; other commands need it to say `{line}`", avatar.display());
    Some(Warning::new(WarningKind::Ignored, avatar.to_string_lossy(), message))
}

fn are_alike(a: &Path, b: &Path) -> bool {
    same_file(a, b) || Avatar::read(a).is_ok_and(|a| Avatar::read(b).is_ok_and(|b| a.gives_the_same_as(&b)))
}
