//! `rigmap sheet`

use super::shared::ReadArgs;
use super::{Console, Outcome};
use clap::ValueEnum;
use rayon::prelude::*;
use rigmap::view::{SheetOptions, SheetRows, Subject, sheet};
use rigmap::{Model, Options, Result};
use serde_json::json;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  rigmap sheet hero.fbx -o hero.png                          The T-pose and every clip, front and side
  rigmap sheet cast/*.glb --true-scale -o cast.png           Many characters side by side
  rigmap sheet hero.fbx --clips walk.fbx --yaw 30 -o w.png   Another file's clips, from an angle
  rigmap sheet hero.avatar.yaml --bones -o bones.png         The bones with their names and chips";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Models or avatars
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png", value_parser = png_path)]
    output: PathBuf,
    /// Draw only this clip, or those with this in their name; may be given more than once
    #[arg(long, value_name = "NAME")]
    clip: Vec<String>,
    /// Draw the rest pose alone
    #[arg(long, conflicts_with_all = ["clip", "moments", "times"])]
    rest: bool,
    /// Draw this many moments of each clip [default: 5]
    #[arg(long, value_name = "COUNT", conflicts_with = "times")]
    moments: Option<usize>,
    /// Draw each clip at these seconds
    #[arg(long, value_name = "0,0.5,…", value_delimiter = ',')]
    times: Vec<f64>,
    /// The sides to draw [default: front,side]
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true)]
    views: Vec<View>,
    /// Draw from these angles: 0 is the front, and 90 the left side
    #[arg(long, value_name = "DEGREES,…", value_delimiter = ',', allow_hyphen_values = true)]
    yaw: Vec<f64>,
    /// Draw the skeleton, with each slot in its chip's colour, and the bones' names
    #[arg(long)]
    bones: bool,
    /// Draw the source's own bones and rest pose, not the shared skeleton
    #[arg(long)]
    keep_skeleton: bool,
    /// Draw all rows at one scale
    #[arg(long)]
    true_scale: bool,
    /// The height of one picture, from 64 to 2048 [default: to suit the sheet]
    #[arg(long, value_name = "PIXELS")]
    size: Option<u32>,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum View {
    Front,
    Quarter,
    #[value(alias = "left")]
    Side,
    Back,
    Right,
}

impl View {
    fn yaw(self) -> f64 {
        match self {
            Self::Front => 0.0,
            Self::Quarter => 40.0,
            Self::Side => 90.0,
            Self::Back => 180.0,
            Self::Right => 270.0,
        }
    }
}

fn png_path(text: &str) -> Result<PathBuf, String> {
    text.to_lowercase().ends_with(".png").then(|| text.into()).ok_or("give a file name that ends in .png".into())
}

impl Args {
    fn sheet_options(&self) -> SheetOptions {
        let mut options = SheetOptions::default();
        if !self.views.is_empty() || !self.yaw.is_empty() {
            options.yaws = self.views.iter().map(|view| view.yaw()).chain(self.yaw.iter().copied()).collect();
        }
        if self.rest {
            options.rows = SheetRows::Rest;
        } else if self.moments.is_some() {
            options.rows = SheetRows::Clips;
        }
        options.moments = self.moments.unwrap_or(options.moments);
        (options.clip_names, options.times) = (self.clip.clone(), self.times.clone());
        (options.size, options.bones, options.true_scale) = (self.size, self.bones, self.true_scale);
        options
    }

    fn subject(&self, file: &Path, options: &Options) -> Result<Subject> {
        let model = Model::open(file, options)?;
        let report = model.report().clone();
        if self.keep_skeleton || report.needs_person() {
            return Subject::unconverted(model);
        }
        Ok(Subject::from(model.convert()?).with_report(&report))
    }
}

pub fn run(args: Args, console: &mut Console) -> Result<Outcome> {
    let options = args.read.options_for(&args.output);
    let subjects: Vec<_> = args.files.par_iter().map(|file| args.subject(file, &options)).collect();
    let subjects = subjects.into_iter().collect::<Result<Vec<_>>>()?;
    args.files.iter().zip(&subjects).for_each(|(file, subject)| console.warn_in(file, subject.warnings()));
    let drawn = sheet(subjects, &args.sheet_options())?;
    console.warn(&drawn.warnings);
    drawn.write(&args.output)?;
    console.wrote(&args.output);
    console.data(&json!({ "output": args.output.to_string_lossy() }));
    console.data(&drawn);
    Ok(Outcome::Done)
}
