//! Giving each job a name of its own, which it keeps from run to run whatever joins the set.

use super::cache::Cache;
use super::job::Job;
use super::set::{Set, at_target};
use super::stamp::RelativePath;
use crate::files::avatar_file::{is_source, named_source};
use crate::files::names::{AVATAR_ENDING, MODEL_EXTENSIONS, case_key, named};
use crate::files::paths::same_file;
use crate::{Error, Result};
use std::collections::HashSet;
use std::ffi::{OsStr, OsString};

/// Whose a name is, by what earlier runs left.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    ThisJob,
    Another,
    Nobody,
}

/// The set's own names come first, then the names that jobs had before, and then the free ones.
pub(super) fn assign(jobs: &mut [Job], set: &Set, cache: &Cache) -> Result<()> {
    let mut taken = HashSet::new();
    let (fixed, mut open): (Vec<_>, Vec<_>) = jobs.iter_mut().partition(|job| job.target.name.is_some());
    for job in fixed {
        let refuse = |cause: String, next: &str| Err(at_target(Error::usage(cause).next(next), &job.target, set));
        if !taken.insert(case_key(job.output())) {
            return refuse(format!("two models are named {:?}", job.stem), "give each its own name");
        } else if avatar_owner(job, &job.stem, cache) == Some(Owner::Another) {
            let cause = format!("{} is the avatar of another model", job.avatar().display());
            return refuse(cause, "choose another name, delete that avatar, or change its `source`");
        }
    }
    for wanted in [Owner::ThisJob, Owner::Nobody] {
        open.retain_mut(|job| {
            let output = |stem: &OsStr| case_key(job.output_named(stem));
            let fits = |stem: &OsString| !taken.contains(&output(stem)) && owner(job, stem, cache) == wanted;
            let Some(stem) = candidates(job, cache).find(fits) else { return true };
            taken.insert(output(&stem));
            job.stem = stem;
            false
        });
    }
    let refuse = |job: &&mut Job| {
        let error = Error::usage("every name for its output is another model's").next("choose another folder with -o");
        Err(error.in_file(&job.sources[0].label))
    };
    open.first().map_or(Ok(()), refuse)
}

/// `hero`; `hero.glb` beside a `hero.fbx`, as `auto` has it; `kids_hero`, after its folder; and `hero_` with a digest.
fn candidates(job: &Job, cache: &Cache) -> impl Iterator<Item = OsString> {
    let first = &job.sources[0];
    let with_ending = || {
        let others = MODEL_EXTENSIONS.map(|ending| first.path.with_extension(ending));
        let has_twin = job.sources.len() == 1 && others.iter().any(|other| *other != first.path && other.exists());
        first.path.file_name().filter(|_| has_twin).map(OsString::from)
    };
    let with_folder = || {
        let folder = std::path::absolute(&first.label).ok()?.parent()?.file_name()?.to_owned();
        Some(OsString::from_iter([
            crate::text::file_stem(&folder.to_string_lossy()).as_ref(),
            OsStr::new("_"),
            &job.wanted,
        ]))
    };
    let with_digest = || {
        let digest = format!("_{:08x}", RelativePath::new(cache.folder, &first.path).digest() >> 32);
        OsString::from_iter([&job.wanted, OsStr::new(&digest)])
    };
    let others = std::iter::once_with(with_ending).chain(std::iter::once_with(with_folder)).flatten();
    [job.wanted.clone()].into_iter().chain(others).chain(std::iter::once_with(with_digest))
}

/// `None` if there is no avatar that says. One whose source is gone stays with the files that were merged with that.
fn avatar_owner(job: &Job, stem: &OsStr, cache: &Cache) -> Option<Owner> {
    let place = Some(named(&job.folder, stem, AVATAR_ENDING)).filter(|place| place.exists())?;
    let source = named_source(&place)?;
    let is_ours = job.sources.iter().any(|own| is_source(&source, &own.path))
        || !source.exists() && last_owner(job, stem, cache) == Owner::ThisJob;
    Some(if is_ours { Owner::ThisJob } else { Owner::Another })
}

fn owner(job: &Job, stem: &OsStr, cache: &Cache) -> Owner {
    avatar_owner(job, stem, cache).unwrap_or_else(|| last_owner(job, stem, cache))
}

/// By the sources that the output was last made from.
fn last_owner(job: &Job, stem: &OsStr, cache: &Cache) -> Owner {
    let record = cache.record(&job.output_named(stem));
    let stamps = record.iter().flat_map(|record| &record.inputs.sources);
    let before: Vec<_> = stamps.map(|stamp| stamp.path.below(cache.folder)).filter(|path| path.exists()).collect();
    match before.iter().any(|path| job.sources.iter().any(|source| same_file(path, &source.path))) {
        true => Owner::ThisJob,
        false if before.is_empty() => Owner::Nobody,
        false => Owner::Another,
    }
}
