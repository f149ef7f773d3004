//! From inputs to model files: through folders, zips and avatars.

use super::archive;
use super::cache::Cache;
use super::input::{Input, is_hidden, is_zip, shared_folder};
use super::report::Row;
use super::set::Set;
use super::stamp::written;
use super::workers::{Workers, contained};
use crate::export::Format;
use crate::files::avatar_file::{model_of, read_avatar};
use crate::files::names::{case_key, is_model, is_yaml, output_ending};
use crate::files::paths::same_file;
use crate::files::read::{is_artists_rig, is_foreign, unreadable};
use crate::{Error, Result, Warning, WarningKind};
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

/// What a search has found so far.
#[derive(Default)]
pub(super) struct Listed {
    sources: Vec<Input>,
    failures: Vec<Row>,
    /// The real paths of the files and folders met, so that none counts twice and links cannot make a loop.
    seen: HashSet<PathBuf>,
    /// Files that are named as outputs are, and are not converted. Each comes with whether it was given by name.
    like_outputs: Vec<(PathBuf, bool)>,
}

fn is_output(path: &Path) -> bool {
    Format::of_file(path).is_some_and(|format| case_key(path).ends_with(&output_ending(format)))
}

/// Whether it is anything but an output of rigmap's.
pub(super) fn is_original(path: &Path) -> bool {
    !is_output(path) || is_foreign(path)
}

/// The models and zips in the inputs' order, but for the `skipped` files.
pub(super) fn list(set: &Set, output: &Path, skipped: &[&Path], warnings: &mut Vec<Warning>) -> Result<Listed> {
    let mut listed = Listed::default();
    listed.seen.extend(skipped.iter().flat_map(fs::canonicalize));
    if !set.inputs.iter().any(|input| same_file(input, output)) {
        listed.seen.extend(fs::canonicalize(output));
    }
    for input in &set.inputs {
        let facts = input.metadata().map_err(|error| unreadable(input, &error))?;
        if facts.is_dir() {
            listed.walk(input, Path::new(""));
        } else if Set::is_set_file(input) {
            let next = "give it alone, and list the other inputs in it";
            return Err(Error::usage("this is no avatar, and a set file cannot be one of several inputs")
                .next(next)
                .in_file(input));
        } else if is_yaml(input) {
            listed.add_avatar(input);
        } else if is_zip(input) || is_model(input) && is_original(input) {
            listed.add(Input::new(input, Path::new("")));
        } else {
            listed.like_outputs.extend(is_output(input).then(|| (input.clone(), true)));
            let why = if is_output(input) {
                "it is named as an output of rigmap is"
            } else {
                "it is not named as a model or a zip is"
            };
            let message = format!("{} is skipped: {why}", input.display());
            warnings.push(Warning::new(WarningKind::Ignored, input.to_string_lossy(), message));
        }
    }
    if listed.sources.is_empty() && listed.failures.is_empty() {
        return Err(no_model(set));
    }
    Ok(listed)
}

pub(super) fn no_model(set: &Set) -> Error {
    let next = "give FBX, glTF, VRM or BVH files, or zips or folders that hold them; a *.rig.glb is no input";
    let error = Error::usage("there is no model to convert").next(next);
    if let [only] = &set.inputs[..] { error.in_file(only) } else { error }
}

impl Listed {
    /// The files among the inputs that no output may replace.
    pub fn files_to_spare(&self, cache: &Cache) -> Vec<PathBuf> {
        // A shell's `*.glb` names the outputs of the last run too.
        let is_as_written = |file: &Path| cache.record(file).is_some_and(|record| record.output == written(file));
        let is_input = |(file, is_named): &&(PathBuf, bool)| !is_as_written(file) && (*is_named || is_foreign(file));
        let like_outputs = self.like_outputs.iter().filter(is_input).map(|(file, _)| file);
        self.sources.iter().map(|source| &source.path).chain(like_outputs).cloned().collect()
    }

    fn is_new(&mut self, path: &Path) -> bool {
        self.seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()))
    }

    fn add(&mut self, source: Input) {
        if self.is_new(&source.path) {
            self.sources.push(source);
        }
    }

    /// It counts even if its model was met before, or its edits would be passed over.
    fn add_avatar(&mut self, avatar: &Path) {
        match read_avatar(avatar).and_then(|read| model_of(avatar, read.source.as_deref())) {
            Ok(model) => {
                if !self.is_new(&model) {
                    self.sources.retain(|met| met.avatar.is_some() || !same_file(&met.path, &model));
                }
                if self.is_new(avatar) {
                    self.sources.push(Input { avatar: Some(avatar.into()), ..Input::new(&model, Path::new("")) });
                }
            }
            Err(error) => self.failures.push(Row::unreadable(avatar, &error)),
        }
    }

    fn walk(&mut self, folder: &Path, mirror: &Path) {
        if !self.is_new(folder) {
            return;
        }
        let names = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
        let mut names: Vec<_> = match names {
            Ok(names) => names,
            Err(error) => {
                let error = Error::file(format!("cannot be listed: {error}")).next("check its permissions");
                return self.failures.push(Row::unreadable(folder, &error));
            }
        };
        names.sort();
        for name in names.iter().filter(|name| !is_hidden(&name.to_string_lossy())) {
            let path = folder.join(name);
            if path.is_dir() {
                self.walk(&path, &mirror.join(name));
            } else if is_zip(&path) || is_model(&path) && (!is_output(&path) || is_artists_rig(&path)) {
                self.add(Input::new(&path, mirror));
            } else if is_output(&path) {
                self.like_outputs.push((path, false));
            }
        }
    }
}

/// Puts each zip's models in its place. Gives the rows of what could not be read too.
pub(super) fn unpack(
    listed: Listed,
    cache: &Cache,
    workers: &Workers,
    warnings: &mut Vec<Warning>,
) -> (Vec<Input>, Vec<Row>) {
    let Listed { sources: listed, mut failures, .. } = listed;
    archive::forget_gone(cache);
    let zips: Vec<_> = listed.iter().filter(|source| is_zip(&source.path)).collect();
    let unpack = |zip: &&Input| contained(|| archive::unpack(&zip.path, cache));
    let mut folders = workers.each("unpacking", &zips, |zip| zip.bytes(), unpack).into_iter();
    let mut sources = Vec::new();
    for source in listed {
        match is_zip(&source.path).then(|| folders.next()).flatten() {
            None => sources.push(source),
            Some(Ok(folder)) => sources.extend(models_of_zip(&source, &folder, warnings)),
            Some(Err(error)) => failures.push(Row::unreadable(&source.label, &error)),
        }
    }
    (sources, failures)
}

/// A zip stands for a folder of its name. The folders that hold all of its models are not mirrored.
fn models_of_zip(zip: &Input, folder: &Path, warnings: &mut Vec<Warning>) -> Vec<Input> {
    let mut inside = Listed::default();
    inside.walk(folder, Path::new(""));
    inside.sources.iter_mut().for_each(|source| {
        source.label = zip.label.join(source.path.strip_prefix(folder).unwrap_or(&source.path));
    });
    let (zips, mut models): (Vec<_>, Vec<_>) = inside.sources.into_iter().partition(|source| is_zip(&source.path));
    let mut skip = |label: &Path, why: &str| {
        let message = format!("{} is skipped: {why}", label.display());
        warnings.push(Warning::new(WarningKind::Ignored, label.to_string_lossy(), message));
    };
    zips.iter().for_each(|inner| skip(&inner.label, "a zip in a zip is not opened; unpack the outer one"));
    if models.is_empty() {
        skip(&zip.label, "it holds no model");
    }
    let (shared, top) = (shared_folder(&models), zip.mirror.join(folder_name(&zip.path)));
    for model in &mut models {
        model.mirror = top.iter().chain(model.mirror.iter().skip(shared.iter().count())).collect();
    }
    models
}

/// A zip's name, less its ending. One called `...zip` must not become `..`.
fn folder_name(zip: &Path) -> String {
    crate::text::file_stem(&zip.file_stem().unwrap_or_default().to_string_lossy())
}
