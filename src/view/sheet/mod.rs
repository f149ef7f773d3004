//! Contact sheets: labelled pictures of characters and clips, drawn with no GPU.
//!
//! A [`Subject`] gives rows (`rows`), which are measured and placed (`layout`), and each is drawn as a card (`card`).

mod camera;
mod canvas;
mod card;
mod faces;
mod framing;
mod labels;
mod layout;
mod material;
mod meshes;
mod raster;
mod rows;
mod skeleton;
mod subject;
#[cfg(test)]
mod tests;
mod texture;

pub use subject::Subject;

use crate::files::write::Guard;
use crate::{Error, Result, Slot, Warning};
use canvas::Canvas;
use layout::Layout;
use material::Shading;
use rayon::prelude::*;
use rows::Row;
use std::borrow::Borrow;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// What a contact sheet shows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SheetOptions {
    /// The views, in degrees around the body: 0 is its front, and 90 its left side. Those two are the default.
    pub yaws: Vec<f64>,
    /// Whether the rows are rest poses or clips.
    pub rows: SheetRows,
    /// Draws only the clips of these names, or else those that have one of them in their name.
    pub clip_names: Vec<String>,
    /// How many evenly spaced moments of each clip are drawn. The default is 5.
    pub moments: usize,
    /// The moments to draw instead, in seconds. One past a clip's end shows its end.
    pub times: Vec<f64>,
    /// The height of one picture in pixels, from 64 to 2048. By default it suits the number of pictures.
    pub size: Option<u32>,
    /// Draws the skeleton over the body, and names the bones of each rest pose.
    pub bones: bool,
    /// Draws every row at one scale. By default each subject fills its pictures.
    pub true_scale: bool,
    /// Fills each picture with this slot, and follows it through a clip. A subject that lacks it is drawn whole.
    pub zoom: Option<Slot>,
}

/// Which rows a sheet has for each subject.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SheetRows {
    /// The rest pose. A subject that is alone or has no mesh gets its clips too, and its expressions, unless bones
    /// are drawn.
    #[default]
    Auto,
    /// The rest pose alone.
    Rest,
    /// One row a clip; the rest pose for a subject that has none.
    Clips,
    /// A face's expressions, close up; the rest pose for a subject that has none.
    Expressions,
}

impl Default for SheetOptions {
    fn default() -> Self {
        Self {
            yaws: vec![0.0, 90.0],
            rows: SheetRows::Auto,
            clip_names: Vec::new(),
            moments: 5,
            times: Vec::new(),
            size: None,
            bones: false,
            true_scale: false,
            zoom: None,
        }
    }
}

impl SheetOptions {
    fn check(&self) -> Result<()> {
        let refuse = |cause: &str, next: &str| Err(Error::usage(cause).next(next));
        if !(1..=72).contains(&self.yaws.len()) || self.yaws.iter().any(|yaw| !yaw.is_finite()) {
            refuse("the views cannot be drawn", "give from 1 to 72 angles, in degrees")
        } else if !(1..=500).contains(&self.moments) || self.times.len() > 500 {
            refuse("the number of moments is out of range", "ask for 1 to 500")
        } else if self.times.iter().any(|time| !(0.0..f64::INFINITY).contains(time)) {
            refuse("a time is out of range", "give seconds from the clip's start, like 0.5")
        } else if self.size.is_some_and(|size| !(64..=2048).contains(&size)) {
            refuse("the size is out of range", "give from 64 to 2048 pixels")
        } else {
            Ok(())
        }
    }
}

/// A contact sheet, drawn.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Sheet {
    /// The picture, as a PNG file's bytes.
    #[serde(skip)]
    pub png: Vec<u8>,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// What it shows, in reading order.
    pub rows: Vec<SheetRow>,
    /// What could not be drawn.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    inputs: Vec<PathBuf>,
}

/// One row of pictures on a [`Sheet`].
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SheetRow {
    /// The subject's name.
    pub name: String,
    /// The clip; `None` for the rest pose.
    pub clip: Option<String>,
    /// The moments that are drawn, in seconds.
    pub times: Vec<f64>,
    /// The expressions that are drawn, if it is a row of those.
    pub expressions: Vec<String>,
    /// The scale of its pictures.
    pub pixels_per_metre: f64,
    /// Where it is on the sheet: left, top, width and height in pixels.
    pub rectangle: [u32; 4],
}

impl Sheet {
    /// Writes the PNG, whole or not at all and never over an input, such as a texture.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        Guard::new(&self.inputs).write(path.as_ref(), &self.png)
    }
}

/// Draws a contact sheet of characters, or of other [`Subject`]s.
///
/// ```
/// use rigmap::view::{SheetOptions, sheet};
/// use rigmap::{Character, Options};
///
/// let toddler = Character::open("examples/characters/toddler.glb", &Options::default())?;
/// let drawn = sheet([&toddler], &SheetOptions::default())?;
/// assert!(drawn.png.starts_with(b"\x89PNG"));
/// # Ok::<(), rigmap::Error>(())
/// ```
pub fn sheet(subjects: impl IntoIterator<Item = impl Into<Subject>>, options: &SheetOptions) -> Result<Sheet> {
    let subjects: Vec<Subject> = subjects.into_iter().map(Into::into).collect();
    rows::check_names(&subjects, &options.clip_names)?;
    if let Some(slot) =
        options.zoom.filter(|&slot| !subjects.is_empty() && subjects.iter().all(|it| it.joints[slot].is_none()))
    {
        return Err(
            Error::usage(format!("no model has a {slot} to zoom to")).next("`rigmap check` shows a model's slots")
        );
    }
    sheet_in_turn(subjects.len(), |index| Ok(&subjects[index]), options)
}

/// As [`sheet`], with few subjects in memory at once: each is loaded to be measured, and again to be drawn.
pub(crate) fn sheet_in_turn<S: Borrow<Subject>>(
    count: usize,
    load: impl Fn(usize) -> Result<S> + Sync,
    options: &SheetOptions,
) -> Result<Sheet> {
    options.check()?;
    if count == 0 {
        return Err(Error::usage("there is nothing to draw").next("give at least one model"));
    }
    let measure = |index| Ok(rows::of(load(index)?.borrow(), count == 1, options));
    let rows: Vec<Vec<Row>> = (0..count).into_par_iter().map(measure).collect::<Result<_>>()?;
    let layout = Layout::new(&rows, options)?;
    let page = Mutex::new(Canvas::new(layout.width, layout.height, canvas::PAPER));
    let draw = |index: usize| {
        let loaded = load(index)?;
        let subject = loaded.borrow();
        let (materials, warnings) = Shading::of(subject, layout.size);
        rows[index].par_iter().zip(&layout.frames[index]).for_each(|(row, frame)| {
            let card = card::draw(subject, &materials, row, frame, options);
            page.lock().unwrap_or_else(PoisonError::into_inner).paste(&card, frame.left, frame.top);
        });
        Ok((warnings, subject.inputs.clone()))
    };
    let (warnings, inputs): (Vec<_>, Vec<_>) = (0..count).into_par_iter().map(draw).collect::<Result<_>>()?;
    let describe = |(row, frame): (&Row, &layout::Frame)| SheetRow {
        name: row.name.clone(),
        clip: row.clip.as_ref().map(|clip| clip.1.clone()),
        times: row.clip.iter().flat_map(|_| row.moments.iter().map(|moment| moment.time)).collect(),
        expressions: row.moments.iter().filter_map(|moment| Some(moment.expression.as_ref()?.name.clone())).collect(),
        pixels_per_metre: frame.pixels_per_metre,
        rectangle: [frame.left, frame.top, frame.width, frame.height()],
    };
    Ok(Sheet {
        png: page.into_inner().unwrap_or_else(PoisonError::into_inner).png()?,
        width: layout.width,
        height: layout.height,
        rows: rows.iter().flatten().zip(layout.frames.iter().flatten()).map(describe).collect(),
        warnings: warnings.concat(),
        inputs: inputs.concat(),
    })
}
