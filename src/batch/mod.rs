//! A whole set of models in one run: [`crate::auto`] for each, in parallel, with a report.
//!
//! ```
//! use rigmap::batch::{self, Set};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let output = folder.path();
//! let mut set = Set::default();
//! set.inputs.push("examples/characters/toddler.glb".into());
//! set.output = Some(output.into());
//! let report = batch::run(&set, |_| {})?;
//! assert!(!report.needs_person());
//! assert!(report.models[0].heads_tall.is_some_and(|heads| heads < 5.0));
//! # Ok::<(), rigmap::Error>(())
//! ```

mod archive;
mod avatars;
mod cache;
mod convert;
mod find;
#[cfg(feature = "editor")]
mod finished;
mod input;
mod job;
#[cfg(feature = "pictures")]
mod lineup;
mod merge;
mod places;
mod plan;
mod report;
mod set;
mod set_file;
mod settings;
mod stamp;
mod stored;
mod workers;

pub use report::{BatchReport, Chips, Problem, Row, Verdict};
pub use set::{Set, Target};
pub use workers::Progress;
#[cfg(feature = "editor")]
pub(crate) use {
    cache::may_have_made,
    finished::{Finished, read_report},
    workers::{STACK_BYTES, contained},
};

use crate::files::names::REPORT_FILE;
use crate::files::paths::reachable;
use crate::files::write::Guard;
use crate::{Error, Result, Warning, WarningKind};
use avatars::Avatars;
use cache::{Cache, write_if_changed};
use convert::Converter;
use report::forget_patterns_that_match;
use settings::Settings;
use std::collections::BTreeSet;
use std::path::Path;
use workers::Workers;

/// Converts each model of the set that has changed, and writes `report.json`. `progress` is called from any thread.
///
/// A model that fails gets its row in the report and stops nothing else. An error is about the set as a whole.
pub fn run(set: &Set, progress: impl Fn(Progress) + Sync) -> Result<BatchReport> {
    let folder = &set.output.as_deref().map(reachable).ok_or_else(|| {
        Error::usage("there is no output folder").next("give one with -o DIR, or with `output` in the set file")
    })?;
    #[cfg(not(feature = "pictures"))]
    if set.sheet {
        return Err(Error::needs_feature("drawing a sheet", "pictures"));
    }
    let workers = Workers::new(set.jobs, &progress)?;
    let mut warnings = Vec::new();
    let settings = Settings::new(set, folder, &mut warnings)?;
    let listed = find::list(set, folder, &settings.clips_alone(), &mut warnings)?;
    let cache = Cache::open(folder)?;
    let clip_files = settings.clips.iter().flat_map(|clips| &clips.inputs);
    let mut spared = listed.files_to_spare(&cache);
    let (sources, mut models) = find::unpack(listed, &cache, &workers, &mut warnings);
    if sources.is_empty() && models.is_empty() {
        return Err(find::no_model(set));
    }
    let jobs = plan::jobs(sources, models.is_empty(), set, &settings.opener, &cache, &workers)?;
    cache.remove_partial_files(jobs.iter().map(|job| job.folder.as_path()));
    stored::keep(set, &jobs, &cache)?;
    let avatars = Avatars::new(&cache, &settings.opener.listings, &jobs);
    let shared_reference = settings.avatar.as_ref().and_then(|(_, avatar)| avatar.reference.clone());
    let references: BTreeSet<_> =
        jobs.iter().filter_map(|job| avatars.reference(job)).chain(shared_reference).collect();
    spared.extend(references.into_iter().filter(|file| find::is_original(file)));
    let guard = Guard::new(spared.iter().chain(clip_files).chain(&set.file).chain(&set.options.profiles));
    let converter = Converter::new(set, &settings, &cache, &guard, avatars);
    models.splice(..0, workers.each("converting", &jobs, |job| job.bytes, |job| converter.row(job)));
    forget_patterns_that_match(&set.options, &mut models);
    warnings.extend(converter.unused_avatars(&models));
    let mut report =
        BatchReport { models, sheet: None, warnings, file: folder.join(REPORT_FILE), is_avatar_unused: false };
    if let Some(avatar) = &set.options.avatar {
        check_avatar_is_used(avatar, &mut report);
    }
    #[cfg(feature = "pictures")]
    let drawn = set.sheet.then(|| lineup::draw(&jobs, &mut report, &guard, &cache, &workers));
    write_if_changed(&guard, &report.file, &report.to_json())?;
    #[cfg(feature = "pictures")]
    drawn.transpose()?;
    Ok(report)
}

/// A slip in one bone's name makes the avatar fit no model at all.
fn check_avatar_is_used(avatar: &Path, report: &mut BatchReport) {
    report.is_avatar_unused = !report.models.iter().any(|row| row.avatar.as_deref() == Some(avatar));
    if report.is_avatar_unused {
        let message = format!("{0} fits no model of the set; see why with: rigmap check {0}", avatar.display());
        report.warnings.push(Warning::new(WarningKind::Ignored, avatar.to_string_lossy(), message));
    }
}
