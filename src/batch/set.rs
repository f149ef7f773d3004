//! What a batch is asked to do.

use crate::motion::RetargetOptions;
use crate::{Error, Options};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// A set of models, and what is done with them. A set file holds the same: see [`Set::open`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Set {
    /// Models, avatars, zips and folders of them.
    pub inputs: Vec<PathBuf>,
    /// The folder to write in, which mirrors the contents of each input folder.
    pub output: Option<PathBuf>,
    /// How each model is converted. [`Options::avatar`] is applied to every model that has its bones.
    pub options: Options,
    /// Files whose clips are baked onto every model.
    pub clips: Vec<PathBuf>,
    /// How they are baked.
    pub retarget: RetargetOptions,
    /// A grips file, whose props every model gets after its clips.
    pub grips: Option<PathBuf>,
    /// Makes the files that hold the same body into one character with all their clips.
    pub merge: bool,
    /// Draws `sheet.png`: the whole set side by side, at one scale.
    pub sheet: bool,
    /// Converts even the models that have not changed.
    pub force: bool,
    /// Makes a model that is outside its ranges, or has a weak verdict, need a person. By default it is only flagged.
    pub strict: bool,
    /// How many models are converted at once. The default is one a core.
    pub jobs: Option<usize>,
    /// What is asked of some or all of the models. Where two ask the same of one model, the later one counts.
    pub targets: Vec<Target>,
    /// The set file, for messages.
    pub(super) file: Option<PathBuf>,
}

/// What is asked of one model, or of many.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Target {
    /// A model's name, the end of its path, or a folder or zip that holds it, in any case. Empty means every model.
    pub model: String,
    /// What its outputs are called, at the top of the output folder.
    pub name: Option<String>,
    /// The height to scale it to, in metres.
    pub height: Option<f64>,
    /// How many heads tall it should be.
    pub heads_tall: Option<RangeInclusive<f64>>,
    /// How many triangles it should have.
    pub triangles: Option<RangeInclusive<usize>>,
    /// Whether it is simplified to the top of `triangles` if it has more. By default it is only flagged.
    pub simplify: Option<bool>,
    /// Patterns that it adds to [`Options::exclude`].
    pub exclude: Vec<String>,
    /// Patterns that it adds to [`Options::include`].
    pub include: Vec<String>,
    /// Patterns that it adds to [`Options::clips`].
    pub clips: Vec<String>,
    /// Patterns that it adds to [`Options::skip`].
    pub skip: Vec<String>,
    /// Who made it, for a VRM. They take the place of the set's authors.
    pub authors: Vec<String>,
    /// Its line in the set file.
    #[serde(skip)]
    pub(super) line: Option<usize>,
}

impl Target {
    /// Whether it means the model at this path.
    pub(super) fn means(&self, path: &Path) -> bool {
        let steps = |path: &str| -> Vec<String> {
            path.split(['/', '\\']).filter(|step| !["", ".", ".."].contains(step)).map(str::to_lowercase).collect()
        };
        let is_named = |(step, typed): (&String, &String)| {
            step == typed || step.rsplit_once('.').is_some_and(|(stem, _)| stem == typed)
        };
        let typed = steps(&self.model);
        typed.is_empty()
            || steps(&path.to_string_lossy()).windows(typed.len()).any(|run| run.iter().zip(&typed).all(is_named))
    }

    /// This target, with whatever `later` asks in its place. Patterns add up.
    pub(super) fn then(self, later: &Self) -> Self {
        let Self { model, name, height, heads_tall, triangles, simplify, exclude, include, clips, skip, authors, line } =
            later.clone();
        Self {
            model,
            line: if name.is_some() { line } else { self.line },
            name: name.or(self.name),
            height: height.or(self.height),
            heads_tall: heads_tall.or(self.heads_tall),
            triangles: triangles.or(self.triangles),
            simplify: simplify.or(self.simplify),
            exclude: [self.exclude, exclude].concat(),
            include: [self.include, include].concat(),
            clips: [self.clips, clips].concat(),
            skip: [self.skip, skip].concat(),
            authors: if authors.is_empty() { self.authors } else { authors },
        }
    }
}

/// Points an error at the target's line of the set file.
pub(super) fn at_target(error: Error, target: &Target, set: &Set) -> Error {
    match (&set.file, target.line) {
        (Some(file), Some(line)) => error.in_file(file).at_line(line),
        _ => error,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_names_a_model_by_whole_steps_of_its_path() {
        let means =
            |model: &str| Target { model: model.into(), ..Target::default() }.means(Path::new("cast/Ann.zip/walk.glb"));
        assert_eq!(["walk", "WALK.glb", "ann", r".\cast\ann.zip", "cast/", ""].map(means), [true; 6]);
        assert_eq!(["wal", "walk.fbx", "cast/walk.glb", "glb"].map(means), [false; 4]);
    }
}
