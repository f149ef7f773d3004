//! The flags that make an output small or plain, and the line that says what they cost.

use super::Console;
use clap::ValueEnum;
use rigmap::optimize::{OptimizeOptions, OptimizeReport, TextureFormat};
use serde_json::json;

#[derive(clap::Args)]
#[command(next_help_heading = "Making it small")]
pub struct OptimizeArgs {
    /// --meshopt, WebP of at most 1024 texels, and --tolerance 0.1; no triangle is dropped
    #[arg(long)]
    web: bool,
    /// Simplify the meshes to this many triangles in all
    #[arg(long, value_name = "N", value_parser = count::<usize>("triangles", 4000))]
    triangles: Option<usize>,
    /// Shrink each texture until no side is longer
    #[arg(long, value_name = "PX", value_parser = count::<u32>("texels", 1024))]
    texture_size: Option<u32>,
    /// Encode the textures in this format
    #[arg(long, value_enum, ignore_case = true, value_name = "FORMAT")]
    textures: Option<Format>,
    /// Quantise and compress meshes and clips; the engine needs a meshopt decoder
    #[arg(long)]
    meshopt: bool,
    /// Drop the keys without which no joint turns further than this
    #[arg(long, value_name = "DEGREES")]
    tolerance: Option<f64>,
    /// Make every material an ordinary lit surface: no metal, no shine and no glow of its own colour
    #[arg(long)]
    matte: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Png,
    #[value(alias = "jpg")]
    Jpeg,
    Webp,
}

fn count<T: std::str::FromStr + Default + PartialEq>(
    what: &'static str,
    example: u32,
) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| *number != T::default());
        number.ok_or_else(|| format!("give a number of {what} above 0, like {example}"))
    }
}

impl OptimizeArgs {
    /// Changes the options that were typed, and no others.
    pub fn apply(&self, options: &mut OptimizeOptions) {
        let format = self.textures.map(|format| match format {
            Format::Png => TextureFormat::Png,
            Format::Jpeg => TextureFormat::Jpeg,
            Format::Webp => TextureFormat::Webp,
        });
        options.triangles = self.triangles.or(options.triangles);
        options.texture_size = self.texture_size.or(options.texture_size);
        options.textures = format.or(options.textures);
        options.tolerance = self.tolerance.or(options.tolerance);
        options.meshopt |= self.meshopt;
        options.matte |= self.matte;
        options.web |= self.web;
    }
}

/// Says what was saved, if anything was asked for.
pub fn show(console: &mut Console, report: Option<&OptimizeReport>) {
    if let Some(report) = report {
        console.warn(&report.warnings);
        show_total(console, [report].into_iter());
        console.data(&json!({ "optimized": report }));
    }
}

/// One line for all the outputs, if there are any.
pub fn show_total<'a>(console: &Console, reports: impl Iterator<Item = &'a OptimizeReport> + Clone) {
    let Some(millimetres) = reports.clone().map(|report| report.millimetres).reduce(f64::max) else { return };
    let total = |figure: fn(&OptimizeReport) -> usize| reports.clone().map(figure).sum::<usize>();
    let [before, after] = [total(|it| it.bytes_before), total(|it| it.bytes_after)].map(|bytes| bytes.div_ceil(1000));
    let [many, few] = [total(|it| it.triangles_before), total(|it| it.triangles_after)];
    let triangles = if many == few { String::new() } else { format!("{many} to {few} triangles, ") };
    console.line(format!("optimised: {before} KB to {after} KB, {triangles}within {millimetres:.1} mm"));
}
