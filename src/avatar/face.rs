//! What an avatar or a cast asks of a face, under its key `face`.

use crate::text::fold;
use crate::yaml::Yaml;
use crate::{Error, Result};
use glam::DVec2;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) const EYES: [&str; 3] = ["open", "half", "closed"];
pub(crate) const BROWS: [&str; 4] = ["level", "raised", "sad", "angry"];
pub(crate) const MOUTHS: [&str; 6] = ["rest", "smile", "frown", "open", "round", "wide"];

const BUILT_IN: [(&str, [&str; 3]); 5] = [
    ("neutral", ["open", "level", "rest"]),
    ("happy", ["open", "raised", "smile"]),
    ("sad", ["open", "sad", "frown"]),
    ("angry", ["half", "angry", "frown"]),
    ("surprised", ["open", "raised", "round"]),
];
/// It bounds the work that a file can ask for.
const MOST_EXPRESSIONS: usize = 256;

/// Eyes, brows and a mouth that can blink, talk and show expressions. The default has all three where rigmap puts
/// them; a cast file or an avatar can say more.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    pub(crate) eyes: Feature,
    pub(crate) brows: Feature,
    pub(crate) mouth: Feature,
    pub(crate) has_lashes: bool,
    /// In sRGB.
    pub(crate) brow_colour: Option<[u8; 3]>,
    /// Morph targets take the place of the patches, if the model has any that suit.
    pub(crate) uses_morphs: bool,
    pub(crate) atlas: Option<Atlas>,
    /// `neutral` is the first.
    pub(crate) expressions: Vec<Expression>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Feature {
    pub is_shown: bool,
    /// To the character's left and up, in widths of the face.
    pub shift: DVec2,
    pub size: f64,
    /// A factor on the distance between the two of a pair.
    pub apart: f64,
}

/// A user's own picture of the cells.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Atlas {
    pub path: PathBuf,
    /// Empty until [`Face::read_atlas`].
    pub bytes: Arc<Vec<u8>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expression {
    pub name: String,
    /// One each of [`EYES`], [`BROWS`] and [`MOUTHS`].
    pub cells: [&'static str; 3],
    /// Whether a person chose a cell, so that the model's own morph target of this name is not meant.
    pub has_own_cells: bool,
    /// Morph targets by name, with their weights.
    pub morphs: Vec<(String, f64)>,
}

impl Default for Face {
    fn default() -> Self {
        let feature = Feature { is_shown: true, shift: DVec2::ZERO, size: 1.0, apart: 1.0 };
        Self {
            eyes: feature,
            brows: feature,
            mouth: feature,
            has_lashes: false,
            brow_colour: None,
            uses_morphs: true,
            atlas: None,
            expressions: BUILT_IN.iter().map(|&(name, cells)| Expression::new(name, cells)).collect(),
        }
    }
}

impl Atlas {
    pub fn at(path: PathBuf) -> Self {
        Self { path, bytes: Arc::default() }
    }

    /// Fetches its bytes, and fails unless they are a PNG with alpha.
    pub fn read(&mut self, read: impl FnOnce(&Path) -> Result<Vec<u8>>) -> Result<()> {
        let next = "correct the path of the atlas; `rigmap atlas` writes one to paint over";
        let bytes = read(&self.path).map_err(|error| error.next(next))?;
        let refuse =
            |cause| Error::file(cause).next("save the atlas as a PNG with a clear background").in_file(&self.path);
        let reader = png::Decoder::new(std::io::Cursor::new(&bytes)).read_info();
        let mut reader = reader.map_err(|_| refuse("it is no PNG"))?;
        reader.finish().map_err(|_| refuse("it is damaged"))?;
        let png::Info { color_type, trns, .. } = reader.info();
        if !matches!(color_type, png::ColorType::Rgba | png::ColorType::GrayscaleAlpha) && trns.is_none() {
            return Err(refuse("it has no alpha, so each patch would be a solid square"));
        }
        self.bytes = bytes.into();
        Ok(())
    }
}

impl Face {
    /// This face, with what `value` says in its place; `None` for `false`. Its paths are relative to `folder`.
    pub(crate) fn changed_by(mut self, value: &Yaml, folder: &Path) -> Result<Option<Self>> {
        if !value.is_map() {
            return Ok(value.flag()?.then_some(self));
        }
        let fields = value.fields(&["eyes", "brows", "mouth", "atlas", "morphs", "expressions"])?;
        if let Some(eyes) = fields.get("eyes") {
            self.eyes.read(eyes, &["apart", "lashes"])?;
            self.has_lashes = eyes.entry("lashes").map_or(Ok(self.has_lashes), Yaml::flag)?;
        }
        if let Some(brows) = fields.get("brows") {
            self.brows.read(brows, &["apart", "colour", "color"])?;
            let colour = brows.entry("colour").or(brows.entry("color")).map(Yaml::colour);
            self.brow_colour = colour.transpose()?.or(self.brow_colour);
        }
        fields.read("mouth", |mouth| self.mouth.read(mouth, &[]))?;
        self.atlas = fields.read("atlas", |path| path.path(folder))?.map(Atlas::at).or(self.atlas);
        self.uses_morphs = fields.read("morphs", Yaml::flag)?.unwrap_or(self.uses_morphs);
        for entry in fields.read("expressions", Yaml::entries)?.unwrap_or_default() {
            self.read_expression(entry)?;
        }
        Ok(Some(self))
    }

    fn read_expression(&mut self, entry: &Yaml) -> Result<()> {
        let fields = entry.fields(&["eyes", "brows", "mouth", "morphs"])?;
        let all = &mut self.expressions;
        let index = all.iter().position(|known| fold(&known.name) == fold(entry.key())).unwrap_or(all.len());
        if index == MOST_EXPRESSIONS {
            return Err(entry.error("there are too many expressions").next(format!("keep {MOST_EXPRESSIONS}")));
        } else if index == all.len() {
            all.push(Expression::new(entry.key(), all[0].cells));
        }
        let Expression { cells, has_own_cells, morphs, .. } = &mut all[index];
        for (cell, (key, names)) in cells.iter_mut().zip([("eyes", &EYES[..]), ("brows", &BROWS), ("mouth", &MOUTHS)]) {
            if let Some(value) = fields.get(key) {
                *cell = value.choice(&names.iter().map(|&name| (name, name)).collect::<Vec<_>>())?;
                *has_own_cells = true;
            }
        }
        for target in fields.read("morphs", Yaml::entries)?.unwrap_or_default() {
            morphs.push((target.key().into(), target.number_in(0.0..=1.0)?));
        }
        Ok(())
    }

    /// Fetches its own atlas, if it names one.
    pub(crate) fn read_atlas(&mut self, read: impl FnOnce(&Path) -> Result<Vec<u8>>) -> Result<()> {
        self.atlas.as_mut().map_or(Ok(()), |atlas| atlas.read(read))
    }

    /// For comparing the faces of avatars in different folders.
    pub(crate) fn without_folder(&self) -> Self {
        let atlas = self.atlas.as_ref().and_then(|atlas| atlas.path.file_name()).map(|name| Atlas::at(name.into()));
        Self { atlas, ..self.clone() }
    }
}

impl Expression {
    pub fn new(name: &str, cells: [&'static str; 3]) -> Self {
        Self { name: name.into(), cells, has_own_cells: false, morphs: Vec::new() }
    }
}

impl Feature {
    fn read(&mut self, value: &Yaml, more_keys: &[&str]) -> Result<()> {
        self.is_shown = value.is_map() || value.flag()?;
        if !value.is_map() {
            return Ok(());
        }
        let fields = value.fields(&[&["shift", "size"], more_keys].concat())?;
        if let Some(shift) = fields.get("shift") {
            self.shift = shift.numbers()?.into();
            if self.shift.abs().max_element() > 5.0 {
                return Err(shift.error("this is far off the head").next("give widths of the face, like [0, 0.1]"));
            }
        }
        self.size = fields.read("size", |size| size.number_in(0.1..=10.0))?.unwrap_or(self.size);
        self.apart = fields.read("apart", |apart| apart.number_in(0.0..=10.0))?.unwrap_or(self.apart);
        Ok(())
    }
}
