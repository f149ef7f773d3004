//! `rigmap sheet`

use super::shared::{PartArgs, ReadArgs, RiggingArgs, open_all_clips, untextured};
use super::{Console, Outcome};
use clap::ValueEnum;
use rayon::prelude::*;
use rigmap::author::Grips;
use rigmap::motion::{Mode, RetargetOptions, retarget};
use rigmap::view::{SheetOptions, SheetRows, Subject, sheet};
use rigmap::{Character, Error, Model, Opener, Options, Result, Slot, Warning, WarningKind};
use serde_json::json;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  rigmap sheet hero.fbx -o hero.png                          The T-pose and every clip, front and side
  rigmap sheet cast/*.glb --true-scale -o cast.png           Many characters side by side
  rigmap sheet hero.fbx --clips walk.fbx --yaw 30 -o w.png   Another file's clips, from an angle
  rigmap sheet hero.avatar.yaml --bones -o bones.png         The bones with their names and chips
  rigmap sheet hero.fbx --zoom RightHand -o hand.png         One slot, close up, in every clip
  rigmap sheet hero.glb --face --expressions -o face.png     Each expression of its face
  rigmap sheet hero.fbx --grips grips.yaml -o props.png      Its props in every clip, from three sides";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Models, avatars or pose files
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png", value_parser = super::shared::path_ending_in(&[".png"]))]
    output: PathBuf,
    /// Play the clips of these files on each character, in place of its own
    #[arg(long, value_name = "FILES", num_args = 1.., conflicts_with_all = ["rest", "keep_skeleton"])]
    clips: Vec<PathBuf>,
    /// Draw those clips as the player shows a pack of them
    #[arg(long, requires = "clips")]
    as_pack: bool,
    /// Draw those clips with no correction for the body's surface
    #[arg(long, requires = "clips")]
    no_contact: bool,
    /// Mount the props of this grips file, and draw them in every clip from the front and both sides
    #[arg(long, value_name = "FILE", conflicts_with = "keep_skeleton")]
    grips: Option<PathBuf>,
    /// Draw only this clip, or those with this in their name; may be given more than once
    #[arg(long, value_name = "NAME")]
    clip: Vec<String>,
    /// Draw the rest pose alone
    #[arg(long, conflicts_with_all = ["clip", "moments", "times"])]
    rest: bool,
    /// Draw a face's expressions alone, close up, from the front and at an angle
    #[arg(long, conflicts_with_all = ["rest", "clip", "clips", "moments", "times", "zoom", "bones", "keep_skeleton"])]
    expressions: bool,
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
    /// Fill each picture with this slot, such as LeftHand
    #[arg(long, value_name = "SLOT", value_parser = super::shared::slot)]
    zoom: Option<Slot>,
    /// Draw all rows at one scale
    #[arg(long)]
    true_scale: bool,
    /// The height of one picture, from 64 to 2048 [default: to suit the sheet]
    #[arg(long, value_name = "PIXELS")]
    size: Option<u32>,
    #[command(flatten)]
    parts: PartArgs,
    #[command(flatten)]
    rigging: RiggingArgs,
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

impl Args {
    fn sheet_options(&self) -> SheetOptions {
        let mut options = SheetOptions::default();
        if self.grips.is_some() {
            options.yaws = [View::Front, View::Side, View::Right].map(View::yaw).to_vec();
            (options.rows, options.moments) = (SheetRows::Clips, 3);
        }
        if self.expressions {
            (options.yaws, options.rows) =
                ([View::Front, View::Quarter].map(View::yaw).to_vec(), SheetRows::Expressions);
        }
        if !self.views.is_empty() || !self.yaw.is_empty() {
            options.yaws = self.views.iter().map(|view| view.yaw()).chain(self.yaw.iter().copied()).collect();
        }
        if self.rest {
            options.rows = SheetRows::Rest;
        } else if self.moments.is_some() || !self.clips.is_empty() {
            options.rows = SheetRows::Clips;
        }
        options.moments = self.moments.unwrap_or(options.moments);
        (options.clip_names, options.times) = (self.clip.clone(), self.times.clone());
        options.zoom = self.zoom;
        (options.size, options.bones, options.true_scale) = (self.size, self.bones, self.true_scale);
        options
    }
}

/// What is put on each character before it is drawn.
struct Additions {
    clips: Vec<Character>,
    retarget: RetargetOptions,
    grips: Option<Grips>,
}

/// A file, ready to be drawn.
struct Prepared {
    subject: Subject,
    /// From playing the clips on it.
    warnings: Vec<Warning>,
    /// Why the clips or props are not on it.
    refusal: Option<Error>,
}

impl Additions {
    fn open(args: &Args, options: &Options, console: &mut Console) -> Result<Self> {
        let clips = open_all_clips(&args.clips, &Opener::new(&untextured(options)), console)?;
        let grips = args.grips.as_ref().map(|file| Grips::open(file, options)).transpose()?;
        console.warn(grips.iter().flat_map(Grips::warnings));
        let mut retarget = RetargetOptions::default();
        (retarget.mode, retarget.no_contact) = (if args.as_pack { Mode::Pack } else { Mode::Ik }, args.no_contact);
        Ok(Self { clips, retarget, grips })
    }

    /// A pose file is no model, and is drawn as any file of clips is.
    fn open_and_prepare(&self, file: &Path, opener: &Opener, keep_skeleton: bool) -> Result<Prepared> {
        match opener.model(file) {
            Ok(model) => self.prepare(model, keep_skeleton),
            Err(_) => Ok(Prepared { subject: opener.clips(file)?.into(), warnings: Vec::new(), refusal: None }),
        }
    }

    fn prepare(&self, model: Model, keep_skeleton: bool) -> Result<Prepared> {
        let report = model.report().clone();
        if keep_skeleton || report.needs_person() {
            let is_bare = self.clips.is_empty() && self.grips.is_none();
            let refusal = if is_bare { None } else { model.clone().convert().err() };
            return Ok(Prepared { subject: Subject::unconverted(model)?, warnings: Vec::new(), refusal });
        }
        let dress = |character| {
            let armed = self.grips.iter().fold(character, |character, grips| grips.mount(character));
            Subject::from(armed).with_report(&report)
        };
        let character = model.convert()?;
        if self.clips.is_empty() {
            return Ok(Prepared { subject: dress(character), warnings: Vec::new(), refusal: None });
        }
        let mut baked = retarget(&self.clips, &character, &self.retarget)?;
        // Its own clips are not drawn, so it is no news that one was replaced.
        let is_own = |name: &str| character.scene().clips().any(|clip| clip.0 == name);
        baked.warnings.retain(|warning| warning.kind != WarningKind::Dropped || !is_own(&warning.subject));
        let played: Vec<_> = baked.clips.into_iter().map(|clip| clip.name).collect();
        Ok(Prepared {
            subject: dress(baked.character).with_only_clips(&played),
            warnings: baked.warnings,
            refusal: None,
        })
    }
}

pub fn run(args: Args, console: &mut Console) -> Result<Outcome> {
    let options = args.read.options_for(&args.output);
    let additions = Additions::open(&args, &options, console)?;
    let opener = Opener::new(&args.parts.apply(args.rigging.apply(options)));
    let prepare = |file: &PathBuf| additions.open_and_prepare(file, &opener, args.keep_skeleton);
    let prepared: Vec<_> = args.files.par_iter().map(prepare).collect();
    let prepared = prepared.into_iter().collect::<Result<Vec<_>>>()?;
    let (mut outcome, is_about_one_clip) =
        (Outcome::Done, |warning: &Warning| warning.kind == WarningKind::Penetration);
    for (file, Prepared { subject, warnings, refusal }) in args.files.iter().zip(&prepared) {
        console.warn_in(file, subject.warnings().iter().chain(warnings).filter(|it| !is_about_one_clip(it)));
        if let Some(error) = refusal {
            console.error(error);
            outcome = Outcome::NeedsPerson;
        }
    }
    let warnings: Vec<_> = prepared.iter().map(|it| [&it.warnings[..], it.subject.warnings()].concat()).collect();
    let subjects = prepared.into_iter().map(|it| it.subject);
    let drawn = sheet(subjects, &args.sheet_options())?;
    let is_drawn = |warning: &&Warning| drawn.rows.iter().any(|row| row.clip.as_ref() == Some(&warning.subject));
    for (file, warnings) in args.files.iter().zip(&warnings) {
        console.warn_in(file, warnings.iter().filter(|it| is_about_one_clip(it)).filter(is_drawn));
    }
    console.warn(&drawn.warnings);
    drawn.write(&args.output)?;
    console.wrote(&args.output);
    console.data(&json!({ "output": args.output.to_string_lossy() }));
    console.data(&drawn);
    Ok(outcome)
}
