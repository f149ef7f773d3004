//! A run's options and jobs, kept in its folder, so that one model can be converted again as the run would convert it.

use super::cache::Cache;
use super::input::Input;
use super::job::Job;
use super::set::{Set, Target};
use super::stamp::RelativePath;
use crate::motion::RetargetOptions;
use crate::{Options, Result};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const KIND: &str = "set";

/// Its paths are from the output folder, so it is the same wherever the run was started.
#[derive(Serialize, Deserialize)]
struct Stored {
    /// With no paths.
    options: Options,
    profiles: Vec<RelativePath>,
    assets: Vec<RelativePath>,
    avatar: Option<RelativePath>,
    clips: Vec<RelativePath>,
    atlas: Option<RelativePath>,
    grips: Option<RelativePath>,
    retarget: RetargetOptions,
    strict: bool,
    jobs: Vec<StoredJob>,
}

#[derive(Serialize, Deserialize)]
struct StoredJob {
    sources: Vec<StoredInput>,
    /// Its outputs' folder and stem.
    place: RelativePath,
    wanted: RelativePath,
    target: Target,
}

#[derive(Serialize, Deserialize)]
struct StoredInput {
    path: RelativePath,
    label: RelativePath,
    mirror: RelativePath,
    avatar: Option<RelativePath>,
}

pub(super) fn keep(set: &Set, jobs: &[Job], cache: &Cache) -> Result<()> {
    let relative = |path: &PathBuf| RelativePath::new(cache.folder, path);
    let input = |input: &Input| StoredInput {
        path: relative(&input.path),
        label: relative(&input.label),
        mirror: input.mirror.clone().into(),
        avatar: input.avatar.as_ref().map(relative),
    };
    let job = |job: &Job| StoredJob {
        sources: job.sources.iter().map(input).collect(),
        place: job.folder.strip_prefix(cache.folder).unwrap_or(Path::new("")).join(&job.stem).into(),
        wanted: PathBuf::from(&job.wanted).into(),
        target: job.target.clone(),
    };
    let mut options = Options { output_folder: None, remap: false, ..set.options.clone() };
    let stored = Stored {
        profiles: options.profiles.drain(..).map(|path| relative(&path)).collect(),
        assets: options.assets.drain(..).map(|path| relative(&path)).collect(),
        avatar: options.avatar.take().as_ref().map(relative),
        atlas: options.atlas.take().as_ref().map(relative),
        grips: set.grips.as_ref().map(relative),
        options,
        clips: set.clips.iter().map(relative).collect(),
        retarget: set.retarget.clone(),
        strict: set.strict,
        jobs: jobs.iter().map(job).collect(),
    };
    cache.keep(KIND, &cache.folder.join(KIND), &stored)
}

/// The set has no inputs, since the jobs have them. No output leaves the folder, whatever its file says.
#[cfg(feature = "editor")]
pub(super) fn recall(cache: &Cache) -> Option<(Set, Vec<Job>)> {
    use crate::files::paths::relative_to;
    let stored: Stored = cache.recall(KIND, &cache.folder.join(KIND))?;
    let from_here = |path: &RelativePath| relative_to(Path::new("."), &path.below(cache.folder));
    let all = |paths: &[RelativePath]| paths.iter().map(from_here).collect();
    let options = Options {
        profiles: all(&stored.profiles),
        assets: all(&stored.assets),
        avatar: stored.avatar.as_ref().map(from_here),
        atlas: stored.atlas.as_ref().map(from_here),
        remap: false,
        ..stored.options
    };
    let input = |input: &StoredInput| Input {
        path: from_here(&input.path),
        label: from_here(&input.label),
        mirror: input.mirror.below(Path::new("")),
        avatar: input.avatar.as_ref().map(from_here).filter(|avatar| avatar.exists()),
    };
    let job = |job: StoredJob| {
        let place = job.place.below(Path::new(""));
        let is_inside = place.components().all(|step| matches!(step, std::path::Component::Normal(_)));
        (is_inside && !job.sources.is_empty()).then_some(Job {
            sources: job.sources.iter().map(input).collect(),
            bytes: 0,
            folder: cache.folder.iter().chain(place.parent()?).collect(),
            stem: place.file_name()?.into(),
            wanted: job.wanted.below(Path::new("")).into(),
            target: job.target,
            format: options.export.resolved_format(),
        })
    };
    let jobs = stored.jobs.into_iter().map(job).collect::<Option<_>>()?;
    let (clips, retarget, strict) = (all(&stored.clips), stored.retarget, stored.strict);
    Some((
        Set { options, clips, grips: stored.grips.as_ref().map(from_here), retarget, strict, ..Set::default() },
        jobs,
    ))
}
