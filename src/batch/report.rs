//! What became of each model.

use super::job::Job;
use crate::body::Body;
use crate::model::report::{as_text, as_text_or_null};
use crate::motion::Penetration;
use crate::optimize::OptimizeReport;
use crate::scene::rounded;
use crate::{Character, Error, Model, Options, RigVerdict, Status, Warning, WarningKind, pattern};
use serde::{Deserialize, Serialize, Serializer};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

pub(super) const SHEET_FILE: &str = "sheet.png";

/// What a run found. It serialises as `report.json`, which is the same whether a model was converted now or before.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BatchReport {
    /// In the order of the inputs, and then any folder, zip or avatar that could not be read.
    pub models: Vec<Row>,
    /// The contact sheet, if one was drawn.
    #[serde(serialize_with = "as_text_or_null")]
    pub sheet: Option<PathBuf>,
    /// About the set as a whole. Each model has its own.
    pub warnings: Vec<Warning>,
    /// Where the report was written.
    #[serde(skip)]
    pub file: PathBuf,
    #[serde(skip)]
    pub(super) is_avatar_unused: bool,
}

impl BatchReport {
    /// Whether any model does, or the shared avatar fits none.
    pub fn needs_person(&self) -> bool {
        self.is_avatar_unused || self.models.iter().any(|row| row.status != Verdict::Ok)
    }

    pub(super) fn to_json(&self) -> Vec<u8> {
        let mut json = serde_json::to_vec_pretty(self).unwrap_or_default();
        json.push(b'\n');
        json
    }
}

/// How a model ended. In JSON it is the name in kebab case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// Its output is up to date.
    #[default]
    Ok,
    /// A slot is red, it is no humanoid, or a strict set finds it outside a range or gives it a weak verdict.
    NeedsPerson,
    /// A file could not be read or written.
    Failed,
}

/// One model of a set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// Its output's path below the output folder, with no ending.
    pub name: String,
    /// How it ended.
    pub status: Verdict,
    /// Its file; for one from a zip, the path through the zip.
    #[serde(serialize_with = "as_text")]
    pub source: PathBuf,
    /// The other files whose clips were merged into it.
    #[serde(serialize_with = "as_texts")]
    pub merged: Vec<PathBuf>,
    /// The avatar in use.
    #[serde(serialize_with = "as_text_or_null")]
    pub avatar: Option<PathBuf>,
    /// The converted file, if it is up to date.
    #[serde(serialize_with = "as_text_or_null")]
    pub output: Option<PathBuf>,
    /// The rig's family, such as `mixamo`.
    pub rig: Option<String>,
    /// The verdict on its rig, as `rigmap check` gives it.
    #[serde(default)]
    pub verdict: Option<RigVerdict>,
    /// How many slots have each colour.
    pub chips: Option<Chips>,
    /// In metres.
    pub height: Option<f64>,
    /// Its height over that of its head, from chin to crown.
    pub heads_tall: Option<f64>,
    /// How many triangles it has.
    pub triangles: Option<usize>,
    /// The names of the output's clips.
    pub clips: Vec<String>,
    /// What is left inside the body or under the floor, by the name of each clip that was baked on with contact.
    #[serde(default)]
    pub penetration: BTreeMap<String, Penetration>,
    /// What making it small has saved and cost, if the set asks for that.
    #[serde(default)]
    pub optimized: Option<OptimizeReport>,
    /// What a person must see to.
    pub problems: Vec<Problem>,
    /// What was lost, guessed or corrected, and each measurement that is out of its range.
    pub warnings: Vec<Warning>,
    /// Whether this run wrote its output.
    #[serde(skip)]
    pub is_new: bool,
}

/// How many slots have each colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chips {
    /// Of the 21.
    pub ok: usize,
    /// Of the 21.
    pub unset: usize,
    /// Of the 21 and the extras.
    pub red: usize,
}

/// An [`Error`] as data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Problem {
    /// The file at fault.
    #[serde(serialize_with = "as_text_or_null")]
    pub file: Option<PathBuf>,
    /// The line of that file, from 1.
    pub line: Option<usize>,
    /// The cause.
    pub message: String,
    /// What to do about it.
    pub next_step: Option<String>,
}

impl From<&Error> for Problem {
    fn from(error: &Error) -> Self {
        let (file, next_step) = (error.path().map(Into::into), error.next_step().map(Into::into));
        Self { file, line: error.line(), message: error.cause().into(), next_step }
    }
}

impl Problem {
    /// The same as an error, to be shown as one.
    pub fn to_error(&self) -> Error {
        let error = self.file.iter().fold(Error::file(&self.message), |error, file| error.in_file(file));
        self.next_step.iter().fold(self.line.into_iter().fold(error, Error::at_line), Error::next)
    }
}

/// A pattern for the whole set is a mistake only if it matches in no model.
pub(super) fn forget_patterns_that_match(options: &Options, rows: &mut [Row]) {
    let Options { exclude, include, clips, skip, .. } = options;
    for (key, patterns) in [("exclude", exclude), ("include", include), ("clip", clips), ("skip", skip)] {
        for subject in patterns.iter().map(|pattern| pattern::subject(key, pattern)) {
            let is_other = |warning: &Warning| warning.subject != subject;
            if rows.iter().any(|row| row.output.is_some() && row.warnings.iter().all(is_other)) {
                rows.iter_mut().for_each(|row| row.warnings.retain(is_other));
            }
        }
    }
}

fn as_texts<S: Serializer>(paths: &[PathBuf], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
}

impl Row {
    pub(super) fn failed(error: &Error) -> Self {
        Self { status: Verdict::Failed, problems: vec![error.into()], ..Self::default() }
    }

    /// For a folder, a zip or an avatar, which would have led to models.
    pub(super) fn unreadable(path: &Path, error: &Error) -> Self {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        Self { name, source: path.into(), ..Self::failed(&error.clone().in_file(path)) }
    }

    pub(super) fn mapped(model: &Model) -> Self {
        let report = &model.report;
        let count = |status| report.slots.iter().filter(|chip| chip.status == status).count();
        let problems: Vec<_> = report.errors().iter().map(Problem::from).collect();
        Self {
            avatar: report.avatar.clone(),
            rig: Some(report.rig.clone()),
            verdict: Some(report.verdict),
            chips: Some(Chips { ok: count(Status::Ok), unset: count(Status::Unset), red: problems.len() }),
            triangles: Some(model.scene.triangles()),
            problems,
            warnings: report.warnings.clone(),
            ..Self::default()
        }
    }

    /// `error` is the first red slot's, if there is one. Any other is about the model's own file.
    pub(super) fn refused(mut self, error: &Error) -> Self {
        if self.problems.is_empty() {
            self.problems.push(Problem { file: None, ..error.into() });
        }
        Self { status: Verdict::NeedsPerson, ..self }
    }

    pub(super) fn converted(self, character: &Character) -> Self {
        let body = Body::of(character);
        let height = body.height();
        Self {
            height: Some(rounded(height, 4)),
            heads_tall: body.heads_tall(height).map(|heads| rounded(heads, 2)),
            triangles: Some(character.scene.triangles()),
            clips: character.scene.clips.iter().map(|clip| clip.name.clone()).collect(),
            warnings: character.warnings.clone(),
            is_new: true,
            ..self
        }
    }

    /// Adds what can change with no new conversion: the paths as they are typed now, and the set's ranges.
    pub(super) fn placed(mut self, job: &Job, folder: &Path, is_strict: bool) -> Self {
        self.name = job.name(folder);
        self.source.clone_from(&job.sources[0].label);
        self.merged = job.sources[1..].iter().map(|source| source.label.clone()).collect();
        for problem in &mut self.problems {
            let at_fault =
                job.sources.iter().find(|source| problem.file.as_ref().is_none_or(|file| *file == source.path));
            problem.file = at_fault.map(|source| source.label.clone()).or(problem.file.take());
        }
        if job.target.name.is_none() && job.stem != job.wanted {
            let message = format!("it is named {:?}, since {:?} is another model's", job.stem, job.wanted);
            self.warnings.push(Warning::new(WarningKind::Renamed, &self.name, message));
        }
        if self.status == Verdict::Ok {
            self.output = Some(job.output());
            self.check("heads_tall", self.heads_tall, &job.target.heads_tall, is_strict);
            self.check("triangles", self.triangles, &job.target.triangles, is_strict);
            if is_strict && self.verdict == Some(RigVerdict::Weak) {
                self.refuse_doubts();
            }
        }
        self
    }

    fn refuse_doubts(&mut self) {
        let avatar = self.avatar.as_ref().map_or("its avatar".into(), |path| path.to_string_lossy());
        let next = format!("if it looks right as it is, add `reviewed: true` to {avatar}");
        let problem = |doubt: &Warning| Problem::from(&Error::rig(&doubt.message).next(&next).in_file(&self.source));
        self.problems.extend(self.warnings.iter().filter(|warning| warning.lowers_the_verdict()).map(problem));
        self.status = Verdict::NeedsPerson;
    }

    fn check<T: Display + PartialOrd>(
        &mut self,
        key: &str,
        found: Option<T>,
        range: &Option<RangeInclusive<T>>,
        is_strict: bool,
    ) {
        let Some(range) = range else { return };
        let (what, asked) = (key.replace('_', " "), format!("{} to {}", range.start(), range.end()));
        let message = match found {
            Some(found) if range.contains(&found) => return,
            Some(found) => format!("{found} {what}, not {asked}"),
            None => format!("it should be {asked} {what}, and has no head to measure"),
        };
        if is_strict {
            let error = Error::rig(&message).next("change the model, or its range in the set").in_file(&self.source);
            self.problems.push((&error).into());
            self.status = Verdict::NeedsPerson;
        }
        self.warnings.push(Warning::new(WarningKind::OutOfRange, key, message));
    }

    /// The warnings about the measurements that are outside the set's ranges.
    pub fn out_of_range(&self) -> impl Iterator<Item = &Warning> {
        let is_ours = |warning: &&Warning| ["heads_tall", "triangles"].contains(&warning.subject.as_str());
        self.warnings.iter().filter(|warning| warning.kind == WarningKind::OutOfRange).filter(is_ours)
    }
}
