//! The set's contact sheet: every converted model side by side, at one scale.

use super::cache::Cache;
use super::job::Job;
use super::report::{BatchReport, Row, SHEET_FILE};
use super::stamp::{digest, written};
use super::workers::Workers;
use crate::files::paths::same_file;
use crate::files::write::Guard;
use crate::scene::{Node, Trs};
use crate::view::{SheetOptions, SheetRows, Subject, sheet_in_turn};
use crate::{Error, Opener, Options, Result, Warning, WarningKind};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Serialize, Deserialize)]
struct Drawn {
    /// A digest of what it shows.
    content: u64,
    file: Option<u64>,
    warnings: Vec<Warning>,
}

/// Draws the outputs, not the sources: they are what a game gets, and are there even when nothing was converted.
pub(super) fn draw(
    jobs: &[Job],
    report: &mut BatchReport,
    guard: &Guard,
    cache: &Cache,
    workers: &Workers,
) -> Result<()> {
    let path = cache.folder.join(SHEET_FILE);
    let shown: Vec<_> = report.models.iter().filter_map(|row| Some((row, row.output.as_deref()?))).collect();
    if shown.is_empty() {
        report.warnings.push(Warning::new(
            WarningKind::Ignored,
            "sheet",
            "no sheet is drawn, since no model is converted",
        ));
        return Ok(());
    }
    let content =
        digest(&shown.iter().map(|(row, output)| (&row.name, words(row), written(output))).collect::<Vec<_>>());
    let known =
        cache.recall::<Drawn>("sheet", &path).filter(|old| old.content == content && old.file == written(&path));
    let drawn = match known {
        Some(drawn) => drawn,
        None => {
            refuse_texture(&path, jobs, cache)?;
            guard.check(&path)?;
            let warnings = render(&shown, &path, workers)?;
            Drawn { content, file: written(&path), warnings }
        }
    };
    cache.keep("sheet", &path, &drawn)?;
    report.warnings.extend(drawn.warnings);
    report.sheet = Some(path);
    Ok(())
}

/// The details and the alert after its name.
fn words(row: &Row) -> (Vec<String>, Option<String>) {
    let heads = row.heads_tall.map(|heads| format!("{heads:.1} heads"));
    (heads.into_iter().collect(), row.out_of_range().next().map(|_| "out of range".into()))
}

fn refuse_texture(path: &Path, jobs: &[Job], cache: &Cache) -> Result<()> {
    let mut side_files =
        jobs.iter().filter_map(|job| cache.record(&job.output())).flat_map(|old| old.inputs.side_files);
    if path.exists() && side_files.any(|file| same_file(&file.path.below(cache.folder), path)) {
        return Err(Error::usage("the sheet would replace a model's texture")
            .next("give -o another folder")
            .in_file(path));
    }
    Ok(())
}

fn render(shown: &[(&Row, &Path)], path: &Path, workers: &Workers) -> Result<Vec<Warning>> {
    let options = SheetOptions { rows: SheetRows::Rest, true_scale: true, ..SheetOptions::default() };
    let opener = Opener::new(&Options::default());
    let tick = workers.counter("drawing", 2 * shown.len());
    let load = |index: usize| {
        let ((row, output), (details, alert)) = (shown[index], words(shown[index].0));
        let mut scene = opener.load(output)?.decoded.scene;
        // An output for Unreal is in centimetres, with +Z up.
        if let Some(unit) = scene.header.metres_per_unit.filter(|&unit| unit != 1.0) {
            let rest = Trs { rotation: scene.header.upright_from_file, scale: DVec3::splat(unit), ..Trs::IDENTITY };
            scene.add_root(Node { name: "Metres".into(), rest, ..Node::default() });
        }
        tick();
        Ok(Subject::written(scene, &row.name, row.height, details, alert))
    };
    let sheet = workers.install(|| sheet_in_turn(shown.len(), load, &options))?;
    sheet.write(path)?;
    Ok(sheet.warnings)
}
