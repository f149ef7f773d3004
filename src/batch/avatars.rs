//! What a batch adds to the avatar look-up: names that jobs have claimed, merged files, and models that have moved.

use super::cache::Cache;
use super::job::Job;
use super::report::Row;
use super::stamp::{Stamp, content};
use crate::export::Format;
use crate::files::avatar_file::read_avatar;
use crate::files::avatar_file::{model_of, named_source, source_text};
use crate::files::listings::{Depth, Listings};
use crate::files::lookup::{Choice, Lookup, OutputFolder, are_alike, not_used};
use crate::files::names::{avatar_stem, case_key, named, output_ending};
use crate::files::paths::folder_of;
use crate::{Result, Warning, WarningKind, yaml};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub(super) struct Avatars<'a> {
    folder: &'a Path,
    listings: &'a Listings,
    /// The [`case_key`] of each job's own place, which is no other job's to use.
    claimed: HashSet<String>,
    /// The avatars in the output folder whose source is gone, and that are under no job's name.
    orphans: Vec<PathBuf>,
    /// Each of those by the contents of the files that it was last used for.
    by_content: HashMap<u64, Vec<PathBuf>>,
    /// And by its real path.
    by_place: HashMap<PathBuf, PathBuf>,
}

impl<'a> Avatars<'a> {
    pub fn new(cache: &Cache<'a>, listings: &'a Listings, jobs: &[Job]) -> Self {
        let claimed: HashSet<_> = jobs.iter().map(|job| case_key(job.avatar())).collect();
        let mut orphans = listings.avatars(cache.folder, Depth::Batch).orphans.clone();
        orphans.retain(|file| !claimed.contains(&case_key(file)));
        let mut by_content = HashMap::<_, Vec<_>>::new();
        for file in &orphans {
            let record = cache.record(&named(folder_of(file), avatar_stem(file), &output_ending(Format::Glb)));
            let contents = record.into_iter().flat_map(|record| record.inputs.sources).filter_map(|it| it.content);
            contents.for_each(|content| by_content.entry(content).or_default().push(file.clone()));
        }
        let by_place = orphans.iter().filter_map(|file| Some((file.canonicalize().ok()?, file.clone()))).collect();
        Self { folder: cache.folder, listings, claimed, orphans, by_content, by_place }
    }

    /// The one given, the one under the job's name, one that any command would find, or one that has lost its model.
    /// Among those of files that are merged, the `edited` ones come first. `last` is the one that the job last used.
    pub fn find(&self, job: &Job, last: Option<&Stamp>, edited: impl Fn(&[PathBuf]) -> Vec<PathBuf>) -> Result<Choice> {
        let own_place = case_key(job.avatar());
        let is_claimed = |place: &Path| case_key(place) != own_place && self.claimed.contains(&case_key(place));
        let mut lookup = Lookup::new(self.listings, &is_claimed);
        lookup.own.extend(job.sources.iter().filter_map(|source| source.avatar.clone()));
        lookup.own.extend(Some(job.avatar()).filter(|place| place.exists()));
        lookup.by_name(&job.folder, &[&job.stem], &job.sources[0].path);
        let under_its_name = lookup.own.len();
        for source in &job.sources {
            let own: PathBuf = self.folder.iter().chain(&source.mirror).collect();
            lookup.search(&source.path, Some(OutputFolder { path: self.folder, depth: Depth::Batch, own: &own }));
        }
        // The report already says that a namesake has taken the name.
        lookup.forget_namesakes();
        if lookup.own.is_empty() {
            lookup.own = self.orphans_of(job, last);
        }
        // Each file that is merged may have a guess from a run that kept them apart, which is no loss.
        if job.sources.len() > 1 && lookup.own.iter().any(|other| !are_alike(&lookup.own[0], other)) {
            let edited = edited(&lookup.own[under_its_name..]);
            if under_its_name > 0 || !edited.is_empty() {
                lookup.own.splice(under_its_name.., edited);
            }
        }
        let mut choice = lookup.choose()?;
        choice.warnings.extend(choice.avatar.as_ref().and_then(|avatar| stale_source(avatar, job)));
        Ok(choice)
    }

    /// The model that the job's avatar takes its bind pose from.
    pub fn reference(&self, job: &Job) -> Option<PathBuf> {
        read_avatar(&self.find(job, None, <[_]>::to_vec).ok()?.avatar?).ok()?.reference
    }

    /// Names each avatar that has lost its source and serves none of the rows, since it may hold edits.
    pub fn unused(&self, rows: &[Row]) -> Vec<Warning> {
        let used: HashSet<_> = rows.iter().flat_map(|row| &row.avatar).collect();
        let why = "its source is gone; correct its `source` if the model has moved, or else delete it";
        self.orphans.iter().filter(|file| !used.contains(file)).map(|file| not_used(file, why)).collect()
    }

    /// A model that was moved or renamed is known by its content, and from then on by the avatar that it last used.
    fn orphans_of(&self, job: &Job, last: Option<&Stamp>) -> Vec<PathBuf> {
        if self.orphans.is_empty() {
            return Vec::new();
        }
        let last = last.and_then(|stamp| stamp.path.below(self.folder).canonicalize().ok());
        if let Some(file) = last.and_then(|last| self.by_place.get(&last)) {
            return vec![file.clone()];
        }
        let contents = job.sources.iter().filter_map(|source| content(&source.path));
        let mut served: Vec<_> =
            contents.filter_map(|content| self.by_content.get(&content)).flatten().cloned().collect();
        served.sort();
        served.dedup();
        served
    }
}

/// A batch finds the model of such an avatar, but no other command does.
fn stale_source(avatar: &Path, job: &Job) -> Option<Warning> {
    model_of(avatar, Some(&named_source(avatar)?)).err()?;
    let source = yaml::quote(&source_text(avatar, &job.sources[0].path));
    let message = format!(
        "{} is used, but its source has moved; other commands need it to say `source: {source}`",
        avatar.display()
    );
    Some(Warning::new(WarningKind::Ignored, avatar.to_string_lossy(), message))
}
