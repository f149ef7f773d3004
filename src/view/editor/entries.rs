//! The models that the editor was given, and how each is converted once its avatar is saved.

use crate::batch::{Finished, Problem, Row, Verdict, may_have_made, read_report};
use crate::export::Format;
use crate::files::editing::{AvatarFile, batch_folder};
use crate::files::names::{avatar_stem, named, output_ending};
use crate::files::paths::{folder_of, resolved};
use crate::{Error, Opener, Options, Result, RigVerdict};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Serialize)]
pub(super) struct Entry {
    pub name: String,
    /// As it is saved. A model that cannot be read is red.
    pub verdict: RigVerdict,
    #[serde(skip)]
    pub file: AvatarFile,
    #[serde(skip)]
    conversion: Conversion,
}

enum Conversion {
    /// By `auto`, of this model or avatar.
    Auto(PathBuf),
    /// By a batch, of its model with this index.
    Batch(Arc<Finished>, usize),
    /// A batch made its output with options that are not known, and others would lose its clips or its format.
    Unknown,
}

/// What became of a model after a save.
#[derive(Serialize)]
pub(super) struct Converted {
    #[serde(serialize_with = "crate::model::report::as_text_or_null")]
    pub output: Option<PathBuf>,
    pub problem: Option<Problem>,
}

/// Those that need a person come first, and then the weak ones.
pub(super) fn list(path: &Path, opener: &Opener) -> Result<Vec<Entry>> {
    let entries = match AvatarFile::all_in(path, opener) {
        Some(avatar_files) => in_folder(path, avatar_files)?,
        None => vec![alone(path, opener)?],
    };
    let none =
        || Error::usage("there is no avatar in this folder").next("give a model, or the output folder of a batch");
    if entries.is_empty() { Err(none().in_file(path)) } else { Ok(entries) }
}

/// The models of the last batch in a folder, if it has kept its options.
fn of_batch(folder: &Path) -> Result<Vec<Entry>> {
    let Some(batch) = Finished::open(folder)?.map(Arc::new) else { return Ok(Vec::new()) };
    let entry = |(index, (name, file))| Entry {
        name,
        verdict: RigVerdict::Red,
        file,
        conversion: Conversion::Batch(batch.clone(), index),
    };
    Ok(batch.avatar_files()?.into_iter().enumerate().map(entry).collect())
}

/// One of a batch's models stays that, however it is named.
fn alone(path: &Path, opener: &Opener) -> Result<Entry> {
    let file = AvatarFile::of(path, opener)?;
    let members =
        batch_folder(folder_of(&file.avatar)).map(|folder| of_batch(&folder)).transpose()?.unwrap_or_default();
    let member = members.into_iter().find(|entry| entry.file.is_same_as(&file));
    let name = file.source.file_stem().unwrap_or_default().to_string_lossy().into();
    Ok(member.unwrap_or_else(|| outside_a_batch(name, file, path)))
}

/// `path` is the model or its avatar. An earlier batch than its folder's last may have had it.
fn outside_a_batch(name: String, file: AvatarFile, path: &Path) -> Entry {
    let output = named(folder_of(&file.avatar), avatar_stem(&file.avatar), &output_ending(Format::Glb));
    let is_a_batchs = batch_folder(folder_of(&file.avatar)).is_some_and(|folder| may_have_made(&folder, &output));
    let conversion = if is_a_batchs { Conversion::Unknown } else { Conversion::Auto(path.into()) };
    Entry { name, verdict: RigVerdict::Red, file, conversion }
}

fn in_folder(folder: &Path, avatar_files: Vec<AvatarFile>) -> Result<Vec<Entry>> {
    let top = batch_folder(folder).unwrap_or(folder.into());
    let (mut entries, real) = (of_batch(&top)?, resolved(folder));
    entries.retain(|entry| top == folder || resolved(&entry.file.avatar).starts_with(&real));
    let listed: HashSet<_> = entries.iter().map(|entry| resolved(&entry.file.source)).collect();
    for file in avatar_files.into_iter().filter(|file| !listed.contains(&resolved(&file.source))) {
        let (avatar, below) = (file.avatar.clone(), file.avatar.strip_prefix(folder).unwrap_or(&file.avatar));
        let name = below.with_file_name(avatar_stem(below)).to_string_lossy().replace('\\', "/");
        entries.push(outside_a_batch(name, file, &avatar));
    }
    let rows = read_report(&top).1;
    let rows: HashMap<_, _> = rows.iter().map(|row| (&row.name, row)).collect();
    entries.par_iter_mut().for_each(|entry| {
        entry.verdict = rows.get(&entry.name).and_then(|row| verdict_of(row)).unwrap_or_else(|| entry.checked());
    });
    // Pointing at the body cannot mend a file that could not be read.
    let has_failed = |entry: &Entry| rows.get(&entry.name).is_some_and(|row| row.status == Verdict::Failed);
    entries.sort_by_key(|entry| (std::cmp::Reverse(entry.verdict as u8), has_failed(entry)));
    Ok(entries)
}

/// `None` for a row of a report from before there were verdicts.
fn verdict_of(row: &Row) -> Option<RigVerdict> {
    row.verdict.or((row.status != Verdict::Ok).then_some(RigVerdict::Red))
}

impl Entry {
    pub fn is_in_a_batch(&self) -> bool {
        matches!(self.conversion, Conversion::Batch(..))
    }

    fn checked(&self) -> RigVerdict {
        let opener = self.file.opener.with(Options { textures: false, ..self.file.opener.options.clone() });
        opener.model(&self.file.avatar).map_or(RigVerdict::Red, |model| model.report.verdict)
    }

    /// A model with a red slot gets no output, and that is no problem.
    pub fn convert(&self) -> Converted {
        let auto = |path: &Path| {
            let done = crate::auto(path, &self.file.opener.options)?;
            Ok(Converted { output: done.converted.map(|converted| converted.0), problem: None })
        };
        let converted = match &self.conversion {
            Conversion::Auto(path) => auto(path),
            Conversion::Batch(batch, index) => batch.convert(*index).map(|row| {
                let problem = row.problems.into_iter().next().filter(|_| row.status == Verdict::Failed);
                Converted { output: row.output, problem }
            }),
            Conversion::Unknown => Err(Error::usage("its folder does not hold the options that its batch ran with")
                .next("run the batch again, which converts it and keeps them")),
        };
        converted.unwrap_or_else(|error| Converted { output: None, problem: Some((&error).into()) })
    }
}
