//! An avatar on the disk, and the model that its `source` names.

use super::names::{MODEL_EXTENSIONS, avatar_stem, case_key, named};
use super::paths::{folder_of, relative_to, same_file};
use super::read::{read_at_most, read_yaml};
use super::write::{Existing, Guard};
use super::yaml_kind::YamlKind;
use crate::avatar::{Avatar, with_face, with_joints};
use crate::limits::YAML_BYTES;
use crate::{Error, Model, Options, Result, text, yaml};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub(crate) fn read_avatar(path: &Path) -> Result<Avatar> {
    let avatar = read_yaml(path, |top| match YamlKind::of(top) {
        YamlKind::Avatar | YamlKind::Unknown => Avatar::from_yaml(top, folder_of(path)),
        _ => Err(Error::file("this is another kind of YAML file than an avatar")
            .next("give a model or its avatar; `rigmap pose` makes one of a pose file, and `pack` of a manifest")),
    })?;
    Ok(Avatar { source: avatar.source.map(unescaped), ..avatar })
}

pub(crate) fn read_text(path: &Path) -> Option<String> {
    text::decode(&read_at_most(path, YAML_BYTES.most).ok()?).ok()
}

/// The `source` of an avatar that may have a mistake on any other line.
pub(crate) fn named_source(path: &Path) -> Option<PathBuf> {
    let text = read_text(path)?;
    let source_in = |text: &str| yaml::parse(text).ok()?.entry("source")?.path(folder_of(path)).ok();
    let lines: Vec<_> = text.lines().collect();
    let entry = entry_lines(&lines, "source")
        .and_then(|entry| source_in(&lines[entry.clone()].join("\n")).or_else(|| source_in(lines[entry.start])));
    entry.or_else(|| source_in(&text)).map(unescaped)
}

/// The lines of a key and its value, which may go on, or start, on lines that are indented further.
fn entry_lines(lines: &[&str], key: &str) -> Option<Range<usize>> {
    let has_key = |line: &&str| line.split_once(':').is_some_and(|(it, _)| text::fold(it) == key && !it.contains('#'));
    let (first, indent) = (lines.iter().position(has_key)?, |line: &str| line.len() - line.trim_start().len());
    let goes_on = |line: &&&str| indent(line) > indent(lines[first]) || line.trim().is_empty() || line.starts_with('#');
    Some(first..first + 1 + lines[first + 1..].iter().take_while(goes_on).count())
}

/// Whether an avatar's `source` is the model. A source of the model's name that is gone is the model, moved.
pub(crate) fn is_source(source: &Path, model: &Path) -> bool {
    same_file(source, model) || !source.exists() && source.file_name().map(case_key) == model.file_name().map(case_key)
}

/// The model of the avatar at `path`, whose `source` is given.
pub(crate) fn model_of(path: &Path, source: Option<&Path>) -> Result<PathBuf> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let Some(source) = source else {
        let beside = MODEL_EXTENSIONS.map(|extension| named(folder, avatar_stem(path), &format!(".{extension}")));
        return match &beside.into_iter().filter(|model| model.is_file()).collect::<Vec<_>>()[..] {
            [only] => Ok(only.clone()),
            _ => Err(Error::file("`source` is missing").next("add a line like `source: hero.fbx`").in_file(path)),
        };
    };
    // A path from another computer, or in another case, still names the file beside the avatar.
    let beside = || {
        let mut entries = std::fs::read_dir(folder_of(path)).ok()?.flatten().map(|entry| entry.file_name());
        entries.find(|name| source.file_name().map(case_key) == Some(case_key(name))).map(|name| folder.join(name))
    };
    let gone = || source_gone(path, source).next("correct `source`, which is relative to this file");
    source.exists().then(|| source.to_owned()).or_else(beside).ok_or_else(gone)
}

pub(super) fn source_gone(avatar: &Path, source: &Path) -> Error {
    Error::file(format!("its source, {}, does not exist", source.display())).in_file(avatar)
}

/// The value of `source` by which an avatar at `path` names the model.
pub(crate) fn source_text(path: &Path, model: &Path) -> String {
    let steps: Vec<_> = relative_to(folder_of(path), model).iter().map(|step| step.to_owned()).collect();
    let is_text = steps.iter().all(|step| step.to_str().is_some_and(|step| !step.contains('\\')));
    let spell = |step: &std::ffi::OsString| match is_text || !cfg!(unix) {
        true => step.to_string_lossy().replace('\\', ""),
        false => percent_encoding::percent_encode(step.as_encoded_bytes(), ESCAPED).to_string(),
    };
    steps.iter().map(spell).collect::<Vec<_>>().join("/")
}

/// A Unix path that is not UTF-8, or has a backslash, is written as in a URL: `h%E9ros.glb`.
const ESCAPED: &percent_encoding::AsciiSet = &percent_encoding::CONTROLS.add(b'%').add(b'\\');

fn unescaped(source: PathBuf) -> PathBuf {
    #[cfg(unix)]
    if source.as_os_str().as_encoded_bytes().contains(&b'%') && !source.exists() {
        use std::os::unix::ffi::OsStringExt;
        // The avatar's own folder comes first in the path, and was never escaped.
        let folder = source.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new(""));
        let rest = source.strip_prefix(folder).unwrap_or(&source).as_os_str().as_encoded_bytes();
        let bytes: Vec<_> = percent_encoding::percent_decode(rest).collect();
        if bytes.contains(&b'\\') || str::from_utf8(&bytes).is_err() {
            return folder.join(std::ffi::OsString::from_vec(bytes));
        }
    }
    source
}

/// A guess, ready to be saved as a model's avatar.
pub(crate) struct NewAvatar {
    path: PathBuf,
    text: String,
    existing: Existing,
}

impl NewAvatar {
    /// The model's report refers to the file from now on. Only [`crate::Options::remap`] replaces one that exists.
    pub fn of(model: &mut Model, path: &Path, height: Option<f64>) -> Self {
        let text = model.avatar_text(path, &source_text(path, &model.report.source), height);
        Self {
            path: path.to_owned(),
            text,
            existing: if model.options.remap { Existing::Replace } else { Existing::Keep },
        }
    }

    /// The model's own avatar with the joints that an option has just fitted, if there are any. No other line changes.
    pub fn with_joints(model: &mut Model) -> Result<Option<Self>> {
        let (joints, Options { rig, repair, fingers, avatar: shared, .. }) = (model.new_joints(), &model.options);
        let is_asked = (*rig || *repair || *fingers) && !joints.is_empty();
        let Some(path) = model.report.avatar.clone().filter(|path| is_asked && Some(path) != shared.as_ref()) else {
            return Ok(None);
        };
        let text = edited(&read_at_most(&path, YAML_BYTES.most)?, |text| {
            // Someone may have saved it since the model was opened.
            let is_same = Avatar::from_text(&text)?.joints == model.avatar.joints;
            if is_same { with_joints(&text, &joints) } else { Err(saved_meanwhile()) }
        });
        let text = text.map_err(|error| error.in_file(&path))?;
        model.refer_to(&path, &text);
        Ok(Some(Self { path, text, existing: Existing::Replace }))
    }

    /// The model's own avatar with the face that the options ask for, if it says nothing of one. No other line changes.
    pub fn with_face(model: &Model) -> Result<Option<Self>> {
        let is_own = |path: &PathBuf| Some(path) != model.options.avatar.as_ref();
        let Some(path) = model.report.avatar.clone().filter(|path| is_own(path) && model.has_unsaved_face()) else {
            return Ok(None);
        };
        let text = edited(&read_at_most(&path, YAML_BYTES.most)?, |text| {
            let now = Avatar::from_text(&text)?;
            if now.face.is_some() || now.has_no_face { Err(saved_meanwhile()) } else { add_face(&text, &path, model) }
        });
        Ok(Some(Self { text: text.map_err(|error| error.in_file(&path))?, path, existing: Existing::Replace }))
    }

    /// A new avatar, with the face that the options ask for.
    pub fn and_face(mut self, model: &Model) -> Result<Self> {
        if model.has_unsaved_face() {
            self.text = add_face(&self.text, &self.path, model)?;
        }
        Ok(self)
    }

    /// The avatar at `from`, with its paths made relative to `path`. `None` if it cannot be read, or rewritten by the line.
    #[cfg(feature = "batch")]
    pub fn copy_of(from: &Path, path: &Path, model: &Path) -> Option<Self> {
        let (avatar, mut text) = (read_avatar(from).ok()?, read_text(from)?);
        for (key, file) in
            [("source", model)].into_iter().chain(avatar.reference.as_deref().map(|it| ("reference", it)))
        {
            let (mut lines, entry): (Vec<_>, _) =
                (text.lines().collect(), format!("{key}: {}", yaml::quote(&source_text(path, file))));
            lines.splice(entry_lines(&lines, key).unwrap_or(lines.len()..lines.len()), [&*entry]);
            text = lines.join("\n") + "\n";
        }
        let copy = yaml::parse(&text).and_then(|top| Avatar::from_yaml(&top, folder_of(path))).ok()?;
        let is_whole = avatar.face.as_ref().is_none_or(|face| face.atlas.is_none())
            && avatar.gives_the_same_as(&Avatar { reference: avatar.reference.clone(), ..copy });
        is_whole.then(|| Self { path: path.to_owned(), text, existing: Existing::Keep })
    }

    /// `false` if someone has saved an avatar there since it was looked for. Theirs stays.
    pub fn save(&self, guard: &Guard) -> Result<bool> {
        guard.write_with(&self.path, self.existing, |file| file.write_all(self.text.as_bytes()))
    }

    /// The error for a job that cannot go on with that avatar.
    pub fn in_the_way(&self) -> Error {
        saved_meanwhile().in_file(&self.path)
    }
}

fn add_face(text: &str, path: &Path, model: &Model) -> Result<String> {
    with_face(text, model.options.atlas.as_ref().map(|atlas| source_text(path, atlas)).as_deref())
}

pub(super) fn saved_meanwhile() -> Error {
    Error::file("this avatar was saved during the run, and is kept").next("run again to use it")
}

/// An avatar's text after an edit, with the line endings that most of its lines had, and any UTF-8 byte order mark.
pub(super) fn edited(old: &[u8], edit: impl FnOnce(String) -> Result<String>) -> Result<String> {
    let mark = if old.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
    let new = mark.to_owned() + &text::decode(old).and_then(edit)?;
    let count = |end: u8| old.iter().filter(|&&byte| byte == end).count();
    Ok(if 2 * count(b'\r') > count(b'\n') { new.replace('\n', "\r\n") } else { new })
}
