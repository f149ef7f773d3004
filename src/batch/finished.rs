//! A batch that has run, for the editor: its models, and converting one of them again.

use super::avatars::Avatars;
use super::cache::{Cache, write_if_changed};
use super::convert::Converter;
use super::job::Job;
use super::report::{Row, forget_patterns_that_match};
use super::set::Set;
use super::settings::Settings;
use super::stored;
use crate::files::editing::AvatarFile;
use crate::files::names::{BATCH_FOLDER, REPORT_FILE};
use crate::files::read::{is_foreign, read};
use crate::files::write::Guard;
use crate::{Options, Result};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub(crate) struct Finished {
    folder: PathBuf,
    set: Set,
    jobs: Vec<Job>,
}

impl Finished {
    /// `None` unless the folder has the options that its batch ran with.
    pub fn open(folder: &Path) -> Result<Option<Self>> {
        if !folder.join(BATCH_FOLDER).is_dir() {
            return Ok(None);
        }
        Ok(stored::recall(&Cache::open(folder)?).map(|(set, jobs)| Self { folder: folder.into(), set, jobs }))
    }

    /// Each model's name in the report, and its avatar, in order.
    pub fn avatar_files(&self) -> Result<Vec<(String, AvatarFile)>> {
        let set = Set { clips: Vec::new(), ..self.set.clone() };
        self.with_converter(&set, &Guard::default(), |converter, settings| {
            let file = |job: &Job| {
                let (avatar, is_shared) = converter.avatar_in_use(job);
                let opener = settings.opener.with(Options { avatar: None, ..converter.options(job) });
                (job.name(&self.folder), AvatarFile { source: job.sources[0].path.clone(), avatar, opener, is_shared })
            };
            self.jobs.iter().map(file).collect()
        })
    }

    /// Brings one model's output and its row of the report up to date.
    pub fn convert(&self, index: usize) -> Result<Row> {
        let (job, Set { clips, options, .. }) = (&self.jobs[index], &self.set);
        let sources = self.jobs.iter().flat_map(|job| &job.sources).map(|source| &source.path);
        let anothers = Some(job.output()).filter(|output| is_foreign(output));
        let guard = Guard::new(sources.chain(clips).chain(&options.profiles).chain(&anothers));
        self.with_converter(&self.set, &guard, |converter, _| {
            let row = converter.row(job);
            self.update_report(&row, &guard).map(|()| row)
        })?
    }

    fn with_converter<T>(&self, set: &Set, guard: &Guard, work: impl FnOnce(&Converter, &Settings) -> T) -> Result<T> {
        let (settings, cache) = (Settings::new(set, &self.folder, &mut Vec::new())?, Cache::open(&self.folder)?);
        let avatars = Avatars::new(&cache, &settings.opener.listings, &self.jobs);
        Ok(work(&Converter::new(set, &settings, &cache, guard, avatars), &settings))
    }

    fn update_report(&self, row: &Row, guard: &Guard) -> Result<()> {
        let (mut report, mut rows) = read_report(&self.folder);
        let Some(place) = rows.iter().position(|old| old.name == row.name) else { return Ok(()) };
        rows[place] = row.clone();
        forget_patterns_that_match(&self.set.options, &mut rows);
        report["models"][place] = json!(rows[place]);
        write_if_changed(guard, &self.folder.join(REPORT_FILE), format!("{report:#}\n").as_bytes())
    }
}

/// The report in a folder and its rows; none if it cannot be read.
pub(crate) fn read_report(folder: &Path) -> (Value, Vec<Row>) {
    let bytes = read(&folder.join(REPORT_FILE)).unwrap_or_default();
    let report: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let rows = serde_json::from_value(report["models"].clone()).unwrap_or_default();
    (report, rows)
}
