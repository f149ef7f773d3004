//! The audition page: one HTML file that holds the characters, a pack of the clips, and the scripts of `web/`.

mod cast;

use super::web::{AUDITION, Page, Three, glb};
use super::{SheetOptions, SheetRows, Subject, sheet};
use crate::files::write::Guard;
use crate::motion::{self, Mode, PackOptions, Rates, RetargetOptions};
use crate::{Character, Error, Model, Result, Warning};
use cast::Member;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// The contact sheet is only for when three.js fails, so it is kept small.
const SHEET_CLIPS: usize = 8;
const SHEET_PIXELS: u32 = 160;

/// How an audition page is made.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PreviewOptions {
    /// Where the page gets three.js.
    pub three: Three,
    /// The play rates at which the page matches a gait to a speed.
    pub rates: Rates,
}

/// An audition page, made.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Preview {
    /// The page.
    #[serde(skip)]
    pub html: String,
    /// The characters' names.
    pub characters: Vec<String>,
    /// The clips' names.
    pub clips: Vec<String>,
    /// The folder of the three.js that is in the page; `None` if the page loads it from a CDN.
    #[serde(serialize_with = "crate::model::report::as_text_or_null")]
    pub three: Option<PathBuf>,
    /// What was lost, guessed or corrected. A character's own warnings start with its name.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    inputs: Vec<PathBuf>,
}

impl Preview {
    /// Writes the page, whole or not at all and never over an input.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        Guard::new(&self.inputs).write(path.as_ref(), self.html.as_bytes())
    }
}

/// Makes a page that plays every clip of `clips` on every model; with no `clips`, the models' own. A model that needs
/// a person is shown on its own skeleton, so that its bones can be clicked.
///
/// ```
/// use rigmap::view::{PreviewOptions, preview};
/// use rigmap::{Model, Options};
///
/// let toddler = Model::open("examples/characters/toddler.glb", &Options::default())?;
/// let page = preview(vec![toddler], &[], &PreviewOptions::default())?;
/// assert_eq!(page.characters, ["toddler"]);
/// # Ok::<(), rigmap::Error>(())
/// ```
pub fn preview(models: Vec<Model>, clips: &[Character], options: &PreviewOptions) -> Result<Preview> {
    if models.is_empty() {
        return Err(Error::usage("there is nothing to show").next("give at least one character"));
    }
    let mut warnings = Vec::new();
    let three = options.three.find(&mut warnings)?;
    let members: Vec<_> = models.into_par_iter().map(Member::new).collect();
    let mut cast = members.into_iter().collect::<Result<Vec<_>>>()?;
    cast::name_apart(&mut cast);
    warnings.extend(cast.iter().flat_map(Member::named_warnings));
    let own: Vec<_> = cast.iter().filter_map(|member| member.character.clone()).collect();
    let sources = if clips.is_empty() { &own } else { clips };
    let pack = pack(sources, !clips.is_empty(), &mut warnings)?;
    let packed = pack.as_ref().map(|pack| glb(&pack.scene)).transpose()?;
    let names: Vec<_> = cast.iter().map(|member| member.shown.name.clone()).collect();
    let bodies = cast.iter().enumerate().map(|(i, member)| (format!("character-{i}"), &*member.glb));
    let page = Page {
        template: include_str!("../../../web/page/page.html"),
        style: include_str!("../../../web/page/page.css"),
        modules: AUDITION,
        has_a_server: false,
        three: three.as_ref(),
        title: &(names[..names.len().min(3)].join(", ") + if names.len() > 3 { ", …" } else { "" }),
        data: serde_json::json!({ "characters": cast, "rates": options.rates }),
        files: bodies.chain(packed.as_deref().map(|pack| ("pack".into(), pack))).collect(),
        sheet: &contact_sheet(&cast, pack.as_ref())?,
    };
    let inputs = cast.iter().flat_map(|member| &member.inputs).chain(clips.iter().flat_map(Character::inputs));
    Ok(Preview {
        html: page.html(),
        characters: names,
        clips: pack.iter().flat_map(|pack| &pack.scene.clips).map(|clip| clip.name.clone()).collect(),
        three: three.map(|package| package.folder),
        warnings,
        inputs: inputs.cloned().collect(),
    })
}

/// Characters with no clips make a page too, but files that were given for their clips must have some.
fn pack(sources: &[Character], are_wanted: bool, warnings: &mut Vec<Warning>) -> Result<Option<Character>> {
    let has_clips = |source: &&Character| are_wanted || !source.scene.clips.is_empty();
    let sources: Vec<_> = sources.iter().filter(has_clips).cloned().collect();
    if sources.is_empty() {
        return Ok(None);
    }
    let pack = motion::pack(&sources, &PackOptions::default())?;
    warnings.extend(pack.warnings);
    Ok(Some(pack.character))
}

/// Each character at rest, and then the first clips on the first that can play them.
fn contact_sheet(cast: &[Member], pack: Option<&Character>) -> Result<Vec<u8>> {
    let mut subjects: Vec<Subject> = cast.iter().map(|member| member.subject.clone()).collect();
    if let (Some(pack), Some(hero)) = (pack, cast.iter().find_map(|member| member.character.as_ref())) {
        let (mut first_clips, mut hero) = (pack.clone(), hero.clone());
        first_clips.scene.clips.truncate(SHEET_CLIPS);
        hero.scene.clips.clear();
        let options = RetargetOptions { mode: Mode::Pack, ..RetargetOptions::default() };
        subjects.push(motion::retarget(&[first_clips], &hero, &options)?.character.into());
    }
    let options = SheetOptions { rows: SheetRows::Clips, moments: 3, size: Some(SHEET_PIXELS), ..Default::default() };
    Ok(sheet(subjects, &options)?.png)
}
