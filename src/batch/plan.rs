//! From model files to jobs: which files make one character, and what the set asks of each.

use super::cache::Cache;
use super::input::{Input, shared_folder};
use super::job::Job;
use super::set::{Set, Target, at_target};
use super::workers::Workers;
use super::{merge, places};
use crate::export::Format;
use crate::files::names::avatar_stem;
use crate::text::{did_you_mean, file_stem, nearest};
use crate::{Error, Opener, Result};
use std::ffi::OsString;

/// No two of them have the same outputs. Unless the sources are complete, a target that means none of them is let pass:
/// its model may be in a broken zip, which must not stop the rest.
pub(super) fn jobs(
    sources: Vec<Input>,
    are_complete: bool,
    set: &Set,
    opener: &Opener,
    cache: &Cache,
    workers: &Workers,
) -> Result<Vec<Job>> {
    let groups = if set.merge {
        merge::group(sources, opener, cache, workers)
    } else {
        sources.into_iter().map(|source| vec![source]).collect()
    };
    let mut jobs: Vec<_> =
        groups.into_iter().map(|sources| job(sources, set.options.export.resolved_format(), cache)).collect();
    for target in &set.targets {
        if are_complete || jobs.iter().any(|job| job.is_meant_by(target)) {
            apply(target, &mut jobs, cache).map_err(|error| at_target(error, target, set))?;
        }
    }
    places::assign(&mut jobs, set, cache)?;
    Ok(jobs)
}

fn job(sources: Vec<Input>, format: Format, cache: &Cache) -> Job {
    let wanted: OsString = match &sources[..] {
        [Input { avatar: Some(avatar), .. }] => avatar_stem(avatar).into(),
        [only] => only.path.file_stem().unwrap_or_default().into(),
        _ => merge::name(&sources).into(),
    };
    Job {
        bytes: sources.iter().map(Input::bytes).sum(),
        folder: cache.folder.iter().chain(&shared_folder(&sources)).collect(),
        stem: wanted.clone(),
        wanted,
        sources,
        target: Target::default(),
        format,
    }
}

fn apply(target: &Target, jobs: &mut [Job], cache: &Cache) -> Result<()> {
    let meant: Vec<_> = (0..jobs.len()).filter(|&index| jobs[index].is_meant_by(target)).collect();
    let model = &target.model;
    if meant.is_empty() && !model.is_empty() {
        let files = jobs.iter().flat_map(|job| &job.sources).filter_map(|source| source.label.file_name()?.to_str());
        let next = did_you_mean(&nearest(model, files, 2)).unwrap_or("add it to `inputs`, or remove it here".into());
        return Err(Error::usage(format!("no input is called {model:?}")).next(next));
    }
    if let Some(name) = &target.name {
        if meant.len() > 1 {
            let cause = format!("{model:?} means {} models, which cannot all be named {name:?}", meant.len());
            return Err(
                Error::usage(cause).next("give more of one model's path, or `merge: true` if they are one body")
            );
        } else if file_stem(name) != *name {
            let next = format!("use a plain name, such as {:?}", file_stem(name));
            return Err(Error::usage(format!("{name:?} cannot be a file's name")).next(next));
        }
    }
    for index in meant {
        let job = &mut jobs[index];
        job.target = std::mem::take(&mut job.target).then(target);
        if let Some(name) = &target.name {
            let without = |format: Format| name.strip_suffix(&format!(".{}", format.word()));
            let bare = without(job.format).or(without(Format::Glb));
            let stem = bare.map_or(&**name, |bare| bare.strip_suffix(".rig").unwrap_or(bare));
            (job.folder, job.stem) = (cache.folder.into(), stem.into());
        }
    }
    Ok(())
}
