//! The clip options that `retarget`, `pack` and `extract` share.

use crate::cli::Console;
use crate::cli::console::{BOLD, Cell, DIM, PLAIN, YELLOW};
use crate::cli::export::FormatArgs;
use crate::cli::shared::{ReadArgs, untextured};
use clap::ValueEnum;
use rigmap::export::ExportOptions;
use rigmap::motion::{ClipOptions, Mask, Penetration, Selection, Travel, Trim, gather};
use rigmap::{Character, Names, Options};
use std::path::PathBuf;

/// For the commands that write a skeleton with no mesh.
#[derive(clap::Args)]
pub struct SkeletonArgs {
    /// Write the joints under other names, the same as the characters'
    #[arg(long, value_name = "mixamo|unity|unreal|vrm|blender|FILE")]
    names: Option<PathBuf>,
    #[command(flatten)]
    pub clips: ClipArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl SkeletonArgs {
    pub fn export(&self) -> ExportOptions {
        self.format.apply(ExportOptions::default())
    }

    pub fn names(&self) -> rigmap::Result<Names> {
        self.names.as_ref().map_or_else(|| Ok(Names::default()), Names::open)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Clips")]
pub struct ClipArgs {
    /// Take only this clip; * stands for any text; may be given more than once
    #[arg(long, value_name = "NAME")]
    clip: Vec<String>,
    /// Leave this clip out; * stands for any text; may be given more than once
    #[arg(long, value_name = "NAME")]
    skip: Vec<String>,
    /// Rename a clip; NEW alone will do if there is only one; may be given more than once
    #[arg(long, value_name = "OLD=NEW")]
    rename: Vec<String>,
    /// Keep these seconds only, or the clip's jump or slide
    #[arg(long, value_name = "START:END|jump|slide")]
    trim: Option<Trim>,
    /// Remove the travel and keep the sway; with =pin, hold the hips' X and Z still; with =all, remove a climb's rise too
    #[arg(long, value_enum, value_name = "HOW", num_args = 0..=1, require_equals = true, default_missing_value = "sway")]
    in_place: Option<InPlace>,
    /// Move the travel and the yaw to Root; with =all, a climb's rise too
    #[arg(long, value_enum, value_name = "WHAT", num_args = 0..=1, require_equals = true, default_missing_value = "ground")]
    #[arg(conflicts_with = "in_place")]
    root_motion: Option<RootMotion>,
    /// Never let the hips rise above their start, for games whose physics owns the jump
    #[arg(long)]
    clamp_up: bool,
    /// Swap left and right
    #[arg(long)]
    mirror: bool,
    /// Keep one half of the body
    #[arg(long, value_enum, value_name = "HALF", ignore_case = true)]
    only: Option<Half>,
    /// Resample to this many keys a second
    #[arg(long, value_name = "N")]
    fps: Option<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum InPlace {
    Sway,
    Pin,
    All,
}

#[derive(Clone, Copy, ValueEnum)]
enum RootMotion {
    Ground,
    All,
}

#[derive(Clone, Copy, ValueEnum)]
enum Half {
    Upper,
    Lower,
}

impl ClipArgs {
    pub fn selection(&self) -> Selection {
        let pair = |typed: &String| {
            let (old, new) = typed.rsplit_once('=').unwrap_or(("*", typed));
            (old.to_owned(), new.to_owned())
        };
        let mut selection = Selection::default();
        (selection.clips, selection.skip) = (self.clip.clone(), self.skip.clone());
        selection.rename = self.rename.iter().map(pair).collect();
        selection
    }

    pub fn edits(&self) -> ClipOptions {
        let mut edits = ClipOptions::default();
        (edits.trim, edits.clamp_up, edits.mirror, edits.fps) = (self.trim, self.clamp_up, self.mirror, self.fps);
        edits.travel = match (self.in_place, self.root_motion) {
            (Some(InPlace::Sway), _) => Travel::InPlace,
            (Some(InPlace::Pin), _) => Travel::Pin,
            (Some(InPlace::All), _) => Travel::InPlaceAll,
            (None, Some(RootMotion::Ground)) => Travel::Root,
            (None, Some(RootMotion::All)) => Travel::RootAll,
            (None, None) => Travel::Keep,
        };
        edits.only = self.only.map(|half| match half {
            Half::Upper => Mask::Upper,
            Half::Lower => Mask::Lower,
        });
        edits
    }

    /// Opens the files, and prints their warnings.
    pub fn open(&self, files: &[PathBuf], options: &Options, console: &mut Console) -> rigmap::Result<Vec<Character>> {
        let hint =
            |error: rigmap::Error| match error.path().filter(|file| !file.exists()).and_then(|file| file.to_str()) {
                Some(way @ ("pin" | "sway" | "all")) if self.in_place.is_some() => {
                    let next = format!("write --in-place={way}");
                    error.next(next)
                }
                Some(what @ ("ground" | "all")) if self.root_motion.is_some() => {
                    let next = format!("write --root-motion={what}");
                    error.next(next)
                }
                _ => error,
            };
        let sources = gather(files, &self.selection(), &self.edits(), &untextured(options)).map_err(hint)?;
        sources.iter().for_each(|source| warn(source, console));
        Ok(sources)
    }
}

/// Prints a character's warnings, each with its file.
pub fn warn(character: &Character, console: &mut Console) {
    let file = character.inputs().first().cloned().unwrap_or_else(|| character.name().into());
    console.warn_in(&file, character.warnings());
}

/// The columns "buried" and "sunk".
pub fn penetration_cells(left: Option<Penetration>) -> [Cell; 2] {
    let Some(left) = left else { return [("-".into(), DIM), ("-".into(), DIM)] };
    let style = |shows: bool| if shows { YELLOW } else { PLAIN };
    [
        (format!("{:.1}%, {:.0}% at most", 100.0 * left.buried, 100.0 * left.most_buried), style(left.is_buried())),
        (left.sunk.map_or("no floor".into(), |metres| format!("{:.1} cm", 100.0 * metres)), style(left.is_sunk())),
    ]
}

/// Prints one row for each clip, under the titles.
pub fn table(console: &Console, titles: &[&str], rows: impl Iterator<Item = Vec<Cell>>) {
    let heading = titles.iter().map(|&title| (title.to_owned(), BOLD)).collect();
    console.table(&std::iter::once(heading).chain(rows).collect::<Vec<_>>());
}
