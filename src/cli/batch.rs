//! `rigmap batch`

use super::console::{BOLD, Cell, DIM, GREEN, PLAIN, RED, YELLOW, cell};
use super::shared::{OwnClipArgs, ReadArgs, WriteArgs};
use super::{Console, Outcome, optimize};
use indicatif::{ProgressBar, ProgressStyle};
use rigmap::batch::{self, BatchReport, Chips, Progress, Row, Set, Verdict};
use rigmap::{Result, Warning, WarningKind};
use serde_json::json;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  rigmap batch downloads -o cast --merge --sheet           One character a body, from Meshy's zips, and a picture
  rigmap batch heroes -o cast --avatar fixed.avatar.yaml   One corrected map for all that have its bones
  rigmap batch heroes -o cast --clips walk.fbx run.fbx     The same clips on all
  rigmap batch heroes -o cast --grips grips.yaml --face    The same props on all, and a face
  rigmap batch set.yaml                                    Inputs, options, names, heights and budgets from a file

Run it, correct the red avatars and run it again: only what has changed is converted.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Models, avatars, zips and folders, or one set file
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// The folder to write in
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Apply this avatar to every model that has its bones
    #[arg(long, value_name = "FILE")]
    avatar: Option<PathBuf>,
    /// Bake the clips of these files onto every model
    #[arg(long, value_name = "FILES", num_args = 1..)]
    clips: Vec<PathBuf>,
    /// Give every model the props of this grips file
    #[arg(long, value_name = "FILE")]
    grips: Option<PathBuf>,
    /// Let a body go through itself and the floor in those clips
    #[arg(long)]
    no_contact: bool,
    /// Leave out each model's own clips
    #[arg(long)]
    replace_clips: bool,
    /// Make the files of one body into one character with all their clips
    #[arg(long)]
    merge: bool,
    /// Draw the whole set side by side, at true scale, in sheet.png
    #[arg(long)]
    sheet: bool,
    /// Exit with 1 if a model is outside the set's ranges, or has a weak guess or a faulty rig
    #[arg(long)]
    strict: bool,
    /// Convert even what has not changed
    #[arg(long)]
    force: bool,
    /// Guess every map again, and replace the avatars in the output folder; their edits are lost
    #[arg(long, conflicts_with = "avatar")]
    remap: bool,
    /// How many models to convert at once [default: one a core]
    #[arg(short, long, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    #[command(flatten)]
    write: WriteArgs,
    #[command(flatten)]
    own_clips: OwnClipArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Args {
    /// A flag overrides the set file, or adds to its list.
    fn set(self) -> Result<Set> {
        let mut set = Set::default();
        match &self.inputs[..] {
            [only] if Set::is_set_file(only) => set = Set::open(only)?,
            _ => set.inputs = self.inputs,
        }
        let reading = self.read.options();
        set.options = self.own_clips.apply(self.write.apply(set.options)?);
        set.retarget.no_contact |= self.no_contact;
        set.retarget.replace_clips |= self.replace_clips;
        set.options.profiles.splice(..0, reading.profiles);
        set.options.assets.splice(..0, reading.assets);
        set.options.avatar = self.avatar.or(set.options.avatar);
        set.options.remap = self.remap;
        set.output = self.output.or(set.output);
        set.clips.extend(self.clips);
        set.grips = self.grips.or(set.grips);
        set.merge |= self.merge;
        set.sheet |= self.sheet;
        set.strict |= self.strict;
        (set.force, set.jobs) = (self.force, self.jobs.map(usize::from));
        Ok(set)
    }
}

pub fn run(args: Args, console: &mut Console) -> Result<Outcome> {
    let set = args.set()?;
    // It draws on standard error, and only if that is a terminal.
    let style = ProgressStyle::with_template("{msg:10} {bar:40} {pos}/{len}  {eta} left");
    let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let report = batch::run(&set, |progress| advance(&bar, progress));
    bar.finish_and_clear();
    let report = report?;
    show(console, &report);
    Ok(if report.needs_person() { Outcome::NeedsPerson } else { Outcome::Done })
}

fn advance(bar: &ProgressBar, progress: Progress) {
    if progress.done > 0 {
        bar.inc(1);
    } else if progress.total > 0 {
        bar.set_message(progress.stage);
        bar.set_length(progress.total as u64);
        bar.reset();
    }
}

/// The report has a measure of a body that goes through itself, and none of a prop that does.
fn is_about_a_prop(warning: &Warning) -> bool {
    warning.kind == WarningKind::Penetration && warning.message.contains(": prop \"")
}

fn show(console: &mut Console, report: &BatchReport) {
    let heading = ["model", "status", "verdict", "rig", "chips", "height", "heads", "triangles", "clips", "notes"];
    let heading = heading.map(|word| (word.to_owned(), BOLD)).to_vec();
    console.table(&[heading].into_iter().chain(report.models.iter().map(cells)).collect::<Vec<_>>());
    console.warn(&report.warnings);
    for row in &report.models {
        console.warn_in(&row.source, row.out_of_range().filter(|_| row.status == Verdict::Ok));
        console.warn_in(
            &row.source,
            row.warnings
                .iter()
                .filter(|it| it.kind == WarningKind::Ignored || it.subject == "budget" || is_about_a_prop(it)),
        );
        row.problems.iter().for_each(|problem| console.error(&problem.to_error()));
    }
    let count = |word: &str| report.models.iter().filter(|row| status(row).0 == word).count();
    let counts = ["converted", "unchanged", "needs a person", "failed"].map(|word| (word, count(word)));
    let counts = counts.iter().filter(|count| count.1 > 0).map(|(word, count)| format!("{word}: {count}"));
    console.line(counts.collect::<Vec<_>>().join(", "));
    optimize::show_total(console, report.models.iter().filter_map(|row| row.optimized.as_ref()));
    console.line(format!("report: {}", report.file.display()));
    report.sheet.iter().for_each(|sheet| console.line(format!("sheet: {}", sheet.display())));
    console.data(report);
    let new: Vec<_> = report.models.iter().filter(|row| row.is_new).map(|row| &row.name).collect();
    console.data(&json!({ "converted": new }));
}

fn status(row: &Row) -> Cell {
    let (word, style) = match row.status {
        Verdict::Ok if row.is_new => ("converted", GREEN),
        Verdict::Ok => ("unchanged", DIM),
        Verdict::NeedsPerson => ("needs a person", RED),
        _ => ("failed", RED),
    };
    (word.into(), style)
}

fn cells(row: &Row) -> Vec<Cell> {
    let measurement = |key: &str, text: Option<String>| {
        let is_flagged = row.out_of_range().any(|warning| warning.subject == key);
        let text = text.unwrap_or("-".into());
        if is_flagged { (text + " !", YELLOW) } else { (text, PLAIN) }
    };
    vec![
        cell(&row.name),
        status(row),
        row.verdict.map_or(cell("-"), super::chips::verdict),
        cell(row.rig.as_deref().unwrap_or("-")),
        row.chips.map_or(cell("-"), chips),
        measurement("height", row.height.map(|metres| format!("{metres:.2} m"))),
        measurement("heads_tall", row.heads_tall.map(|heads| format!("{heads:.1}"))),
        measurement("triangles", row.triangles.map(|count| count.to_string())),
        measurement("clips", row.output.as_ref().map(|_| row.clips.len().to_string())),
        notes(row),
    ]
}

fn chips(Chips { ok, unset, red, .. }: Chips) -> Cell {
    let counts = [(ok, "ok"), (unset, "unset"), (red, "red")].into_iter().filter(|count| count.0 > 0);
    let words: Vec<_> = counts.map(|(count, word)| format!("{count} {word}")).collect();
    let style = match (red, unset) {
        (0, 0) => GREEN,
        (0, _) => YELLOW,
        _ => RED,
    };
    (words.join(", "), style)
}

/// The first problem, or a word for each kind of warning. The sentences are in the report.
fn notes(row: &Row) -> Cell {
    const LONGEST: usize = 60;
    if let Some(problem) = row.problems.first() {
        let start: String = problem.message.chars().take(LONGEST).collect();
        return (if start == problem.message { start } else { start + "…" }, RED);
    }
    let mut words = Vec::from_iter((!row.merged.is_empty()).then(|| format!("{} files merged", row.merged.len() + 1)));
    for warning in &row.warnings {
        let word = match warning.kind {
            WarningKind::Size => "size fixed".into(),
            WarningKind::Axes => "axes fixed".into(),
            WarningKind::WeakGuess if warning.subject == "humanoid" => "may be no humanoid".into(),
            WarningKind::Weights => "weights changed".into(),
            WarningKind::Approximated if warning.subject == "face" => "face guessed".into(),
            WarningKind::Ignored => "see warning".into(),
            WarningKind::Renamed if warning.subject == row.name => "name taken".into(),
            // Most rigs have a side bone or a mesh that gives way to a slot's name, which needs no one's eye.
            WarningKind::Renamed => continue,
            WarningKind::Dropped if warning.subject == "controls" => "control bones left out".into(),
            WarningKind::Dropped if warning.subject == "parts" => "parts left out".into(),
            WarningKind::Dropped if row.clips.contains(&warning.subject) => format!("see clip {}", warning.subject),
            WarningKind::Dropped => "data left out".into(),
            kind => json!(kind).as_str().unwrap_or_default().replace('-', " "),
        };
        if !words.contains(&word) {
            words.push(word);
        }
    }
    cell(words.join(", "))
}
