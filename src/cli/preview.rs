//! `rigmap preview`

use super::analyze::RateArgs;
use super::shared::{FaceArgs, PartArgs, ReadArgs, open_all_clips, untextured};
use super::{Console, Outcome};
use rigmap::view::{PreviewOptions, Three, preview};
use rigmap::{Model, Opener, Report, Result};
use serde_json::json;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  rigmap preview hero.fbx -o hero.html                           The hero with its own clips
  rigmap preview cast/*.glb --clips moves/*.fbx -o cast.html     Every clip on every character
  rigmap preview hero.avatar.yaml --three ../game -o bones.html  With the game's three.js in the page";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Models or avatars
    #[arg(required = true)]
    characters: Vec<PathBuf>,
    /// Models, packs, manifests or pose files whose clips to play [default: the characters' own]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    clips: Vec<PathBuf>,
    /// The page to write
    #[arg(short, long, value_name = "OUT.html", value_parser = super::shared::path_ending_in(&[".html", ".htm"]))]
    output: PathBuf,
    #[command(flatten)]
    three: ThreeArgs,
    #[command(flatten)]
    rates: RateArgs,
    #[command(flatten)]
    parts: PartArgs,
    #[command(flatten)]
    face: FaceArgs,
    #[command(flatten)]
    read: ReadArgs,
}

/// For the commands that make a page.
#[derive(clap::Args)]
pub struct ThreeArgs {
    /// Put the three.js of this folder in the page [default: that of a node_modules nearby, else a CDN's]
    #[arg(long, value_name = "DIR")]
    three: Option<PathBuf>,
    /// Load three.js from a CDN even if it is nearby, for a page that is 3 MB smaller
    #[arg(long, conflicts_with = "three")]
    cdn: bool,
}

impl ThreeArgs {
    /// With no flag, it is looked for in and above this file's folder and the current one.
    pub fn near(&self, file: &Path) -> Three {
        match &self.three {
            Some(folder) => Three::Folder(folder.clone()),
            None if self.cdn => Three::Cdn,
            None => Three::Near(vec![file.parent().unwrap_or(Path::new(".")).into(), ".".into()]),
        }
    }
}

impl Args {
    fn preview_options(&self) -> Result<PreviewOptions> {
        let mut options = PreviewOptions::default();
        options.rates = self.rates.rates()?;
        options.three = self.three.near(&self.output);
        Ok(options)
    }
}

pub fn run(args: Args, console: &mut Console) -> Result<Outcome> {
    let (options, preview_options) = (args.read.options_for(&args.output), args.preview_options()?);
    let opener = Opener::new(&args.face.apply(args.parts.apply(options.clone())));
    let models = args.characters.iter().map(|file| opener.model(file)).collect::<Result<Vec<_>>>()?;
    let stuck: Vec<Report> = models.iter().map(Model::report).filter(|it| it.needs_person()).cloned().collect();
    let clips = open_all_clips(&args.clips, &Opener::new(&untextured(&options)), console)?;
    let page = preview(models, &clips, &preview_options)?;
    console.warn(&page.warnings);
    page.write(&args.output)?;
    stuck.iter().flat_map(Report::errors).for_each(|error| console.error(&error));
    console.wrote(&args.output);
    console.data(&json!({ "output": args.output.to_string_lossy() }));
    console.data(&page);
    Ok(if stuck.is_empty() { Outcome::Done } else { Outcome::NeedsPerson })
}
