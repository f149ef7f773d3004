//! `rigmap analyze`

use super::console::{BOLD, Cell, DIM, PLAIN, YELLOW, cell};
use super::retarget::clips::penetration_cells;
use super::shared::{ReadArgs, open_all_clips, untextured};
use super::{Console, Outcome};
use rigmap::motion::{self, Analysis, Gait, GaitTable, Heading, Mode, Rates, RetargetOptions, SeamKind, Window};
use rigmap::{Character, Opener};
use serde::Serialize;
use serde_json::json;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  rigmap analyze moves.fbx                        Measures each clip on the body that it came with
  rigmap analyze walk.fbx run.fbx --on hero.glb   Gives the speeds that the hero will need
  rigmap analyze moves.glb --max-rate 1.3 --json  Allows less speeding up, and prints every measurement";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Models, avatars, packs, manifests or pose files that hold clips
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Retarget the clips to this character, and measure them there
    #[arg(long, value_name = "CHARACTER")]
    on: Option<PathBuf>,
    /// Measure them there as the player shows a pack of them
    #[arg(long, requires = "on")]
    as_pack: bool,
    /// Measure them there with no correction for the body's surface
    #[arg(long, requires = "on")]
    no_contact: bool,
    #[command(flatten)]
    rates: RateArgs,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(clap::Args)]
pub struct RateArgs {
    /// The slowest that a walk or run may be played
    #[arg(long, value_name = "RATE", default_value_t = Rates::default().min(), value_parser = rate)]
    min_rate: f64,
    /// The fastest that a walk or run may be played
    #[arg(long, value_name = "RATE", default_value_t = Rates::default().max(), value_parser = rate)]
    max_rate: f64,
}

impl RateArgs {
    pub fn rates(&self) -> rigmap::Result<Rates> {
        Rates::new(self.min_rate, self.max_rate)
    }
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.trim().trim_end_matches(['x', '×']).replace(',', ".").parse().or(Err("give a number, like 1.5"))
}

/// A clip in the JSON.
#[derive(Serialize)]
struct Measured<'a> {
    #[serde(flatten)]
    analysis: &'a Analysis,
    file: String,
}

pub fn run(args: Args, console: &mut Console) -> rigmap::Result<Outcome> {
    let (rates, opener) = (args.rates.rates()?, Opener::new(&untextured(&args.read.options())));
    let target = args.on.as_ref().map(|file| opener.model(file)?.convert()).transpose()?;
    args.on.iter().zip(&target).for_each(|(file, target)| console.warn_in(file, target.warnings()));
    let (mut files, mut clips) = (Vec::new(), Vec::new());
    for file in &args.files {
        let (mut bodies, mut title) = (open_clips(file, &opener, console)?, file.display().to_string());
        let mut reports = Vec::new();
        if let Some(target) = target.as_ref().filter(|_| !bodies.is_empty()) {
            let moved = motion::retarget(&bodies, target, &args.retarget_options())?;
            console.warn_in(file, &moved.warnings);
            (bodies, title, reports) = (vec![moved.character], format!("{title} on {}", target.name()), moved.clips);
        }
        let mut found: Vec<_> = bodies.iter().flat_map(motion::analyze).collect();
        // The source knows best whether a clip has a floor.
        found
            .iter_mut()
            .zip(reports)
            .for_each(|(found, report)| found.penetration = report.penetration.or(found.penetration));
        console.styled(title + &hips_heights(&found), BOLD);
        show_clips(console, &found);
        files.extend(found.iter().map(|_| file.to_string_lossy().into_owned()));
        clips.extend(found);
    }
    let tables = motion::gait_tables(&clips, rates);
    let measured: Vec<_> = clips.iter().zip(files).map(|(analysis, file)| Measured { analysis, file }).collect();
    tables.iter().for_each(|table| show_gaits(console, table, rates, &measured));
    console.warn(tables.iter().flat_map(|table| &table.warnings));
    console.data(&json!({ "clips": measured, "rates": rates, "gait_tables": tables }));
    Ok(Outcome::Done)
}

/// The clips of one file, on the bodies that they came with. A model with no clip gives none.
fn open_clips(file: &Path, opener: &Opener, console: &mut Console) -> rigmap::Result<Vec<Character>> {
    open_all_clips(&[file], opener, console).or_else(|error| {
        let is_bare = opener.clips(file).is_ok_and(|body| body.scene().clips().next().is_none());
        if is_bare { Ok(Vec::new()) } else { Err(error) }
    })
}

fn hips_heights(clips: &[Analysis]) -> String {
    let heights = || clips.iter().map(|clip| clip.hips_height);
    let ends = [heights().reduce(f64::min), heights().reduce(f64::max)];
    let mut ends: Vec<_> = ends.iter().flatten().map(|height| format!("{height:.2}")).collect();
    ends.dedup();
    if ends.is_empty() { String::new() } else { format!(" (hips {} m high)", ends.join(" to ")) }
}

impl Args {
    fn retarget_options(&self) -> RetargetOptions {
        let mut options = RetargetOptions::default();
        options.mode = if self.as_pack { Mode::Pack } else { Mode::Ik };
        (options.replace_clips, options.no_contact) = (true, self.no_contact);
        options
    }
}

fn show_clips(console: &Console, clips: &[Analysis]) {
    if clips.is_empty() {
        return console.line("  no clips");
    }
    let head = ["", "clip", "length", "speed", "direction", "stride", "steps", "foot slide", "loop", "jump", "slide"];
    let has_mesh = clips.iter().any(|clip| clip.penetration.is_some());
    let head = [&head[..], if has_mesh { &["buried", "sunk"] } else { &[] }].concat();
    let row = |clip: &Analysis| {
        clip_row(clip).into_iter().chain(penetration_cells(clip.penetration)).take(head.len()).collect()
    };
    let rows = std::iter::once(heads(&head)).chain(clips.iter().map(row));
    console.table(&rows.collect::<Vec<_>>());
}

fn heads(words: &[&str]) -> Vec<Cell> {
    words.iter().map(|&word| (word.to_owned(), DIM)).collect()
}

fn or_dash(text: Option<String>) -> Cell {
    text.map_or_else(|| ("-".into(), DIM), cell)
}

fn clip_row(clip: &Analysis) -> Vec<Cell> {
    let window = |window: Option<Window>| or_dash(window.map(|it| format!("{:.2}-{:.2} s", it.start, it.end)));
    let moves = clip.ground_speed > 0.0;
    let steps = clip.footsteps.left.len() + clip.footsteps.right.len();
    vec![
        cell(""),
        cell(&clip.name),
        cell(format!("{:.2} s", clip.duration)),
        or_dash(moves.then(|| format!("{:.2} m/s", clip.ground_speed))),
        or_dash(moves.then(|| direction(clip))),
        or_dash(clip.stride.map(|stride| format!("{stride:.2} m"))),
        or_dash((steps > 0).then(|| steps.to_string())),
        or_dash(clip.foot_slide.map(|slip| format!("{:.0} cm/s", slip * 100.0))),
        seam(clip),
        window(clip.jump),
        window(clip.slide),
    ]
}

fn direction(clip: &Analysis) -> String {
    let heading = match clip.direction {
        None => "winding".into(),
        Some(degrees) if (degrees - (degrees / 90.0).round() * 90.0).abs() < 10.0 => Heading::of(degrees).to_string(),
        Some(degrees) => format!("{:.0}° {}", degrees.abs(), if degrees > 0.0 { "left" } else { "right" }),
    };
    if clip.travel_speed > 0.0 { heading } else { format!("{heading}, in place") }
}

fn seam(clip: &Analysis) -> Cell {
    match clip.seam.kind {
        SeamKind::Seamless => cell("yes"),
        SeamKind::FrameShort => ("a frame short".into(), YELLOW),
        _ if clip.seam.degrees < 100.0 * clip.seam.rise.abs() => cell(format!("no: hips {:+.2} m", clip.seam.rise)),
        _ => cell(format!("no: {:.0}°", clip.seam.degrees)),
    }
}

/// With its file, if another clip has its name.
fn gait_name(gait: &Gait, clips: &[Measured]) -> String {
    let namesakes: Vec<_> = clips.iter().filter(|clip| clip.analysis.name == gait.clip).collect();
    let own = namesakes.iter().find(|clip| namesakes.len() > 1 && clip.analysis.ground_speed == gait.ground_speed);
    own.map_or_else(|| gait.clip.clone(), |own| format!("{} ({})", gait.clip, own.file))
}

fn show_gaits(console: &Console, table: &GaitTable, rates: Rates, clips: &[Measured]) {
    let range = |[from, to]: [f64; 2]| format!("{from:.2}-{to:.2} m/s");
    let mut rows = Vec::new();
    for gait in &table.gaits {
        let speed = format!("{:.2} m/s", gait.ground_speed);
        rows.push((gait.best[0], [range(gait.best), gait_name(gait, clips), speed, range(gait.band)], PLAIN));
    }
    for &gap in &table.gaps {
        let style = if gap[0] > 0.0 { YELLOW } else { DIM };
        rows.push((gap[0], [range(gap), "(no clip)".into(), String::new(), String::new()], style));
    }
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let row = |(_, texts, style): (f64, [String; 4], _)| [cell("")].into_iter().chain(texts.map(|text| (text, style)));
    let rows = rows.into_iter().map(|it| row(it).collect());
    console.line("");
    console.styled(format!("Going {}, at play rates from {} to {}", table.heading, rates.min(), rates.max()), BOLD);
    console.table(&[heads(&["", "at", "use", "own speed", "covers"])].into_iter().chain(rows).collect::<Vec<_>>());
}
