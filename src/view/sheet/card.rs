//! Drawing one row: its name, its ruler and floor, and a picture for each view and moment.

use super::camera::{Camera, view_name};
use super::canvas::{Canvas, Color, GREY, INK, LARGE, PAPER, RED, SMALL, legible, text_width};
use super::layout::{Frame, HEADER};
use super::material::Shading;
use super::meshes::PosedMeshes;
use super::raster::Raster;
use super::rows::{Moment, Row};
use super::skeleton::Skeleton;
use super::{SheetOptions, Subject, labels};
use glam::Vec2;
use std::ops::Range;

/// Darker than a white body, and far lighter than a black one.
const SKY: Color = [209, 217, 229];
const GRID: Color = [195, 204, 218];
const GROUND: Color = [184, 191, 203];
const FLOOR: Color = [92, 99, 112];
/// How much of the body shows under its bones.
const BODY_UNDER_BONES: f32 = 0.5;

struct Card<'a> {
    canvas: Canvas,
    subject: &'a Subject,
    row: &'a Row,
    frame: &'a Frame,
    options: &'a SheetOptions,
    /// The metres between two lines of the ruler.
    step: f64,
    /// From the top of the picture that is being drawn. A close-up follows its slot up and down.
    floor: f64,
}

pub(super) fn draw(subject: &Subject, materials: &Shading, row: &Row, frame: &Frame, options: &SheetOptions) -> Canvas {
    let canvas = Canvas::new(frame.width, frame.height(), PAPER);
    let mut card = Card { canvas, subject, row, frame, options, step: ruler_step(frame), floor: frame.floor };
    card.heading();
    card.follow(&row.moments[0]);
    if row.has_ruler() {
        card.ruler();
    }
    let skeleton = Skeleton::of(subject);
    for (column, moment) in row.moments.iter().enumerate() {
        card.moment(column, moment, materials, &skeleton);
    }
    card.canvas
}

/// The least round length whose lines have room for their numbers.
fn ruler_step(frame: &Frame) -> f64 {
    let least = (f64::from(frame.size) / 9.0).clamp(24.0, 60.0) / frame.pixels_per_metre;
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= least).unwrap_or(10.0 * power)
}

/// The multiples of `step` in a range, each with its count.
fn multiples(step: f64, range: Range<f64>) -> impl Iterator<Item = (i64, f64)> {
    /// No picture has room for as many; a scale that is out of all proportion could ask for more.
    const MOST: usize = 1000;
    let counts = (range.start / step).ceil() as i64..=(range.end / step).floor() as i64;
    counts.take(MOST).map(move |count| (count, count as f64 * step))
}

impl Card<'_> {
    fn heading(&mut self) {
        let Row { name, clip, details, .. } = self.row;
        let clip = clip.as_ref().map(|clip| clip.1.as_str()).filter(|clip| clip != name);
        self.words(17.0, LARGE, [(clip.unwrap_or_default(), INK), (name, if clip.is_some() { GREY } else { INK })]);
        self.words(32.0, SMALL, [(self.subject.alert.as_deref().unwrap_or_default(), RED), (details, GREY)]);
    }

    /// One line of the heading, cut to the row's width.
    fn words(&mut self, baseline: f32, size: f32, words: [(&str, Color); 2]) {
        const GAP: f32 = 10.0;
        let mut pen = Vec2::new(self.frame.ruler as f32 + 1.0, baseline);
        for (text, color) in words.into_iter().filter(|word| !word.0.is_empty()) {
            let room = self.frame.width as f32 - pen.x;
            if room > 2.0 * size {
                pen = self.canvas.text(pen, &legible(text, size, room), size, color) + Vec2::X * GAP;
            }
        }
    }

    fn follow(&mut self, moment: &Moment) {
        self.floor =
            self.frame.floor + moment.close_up.map_or(0.0, |close_up| close_up.centre.y) * self.frame.pixels_per_metre;
    }

    /// The row of pixels at a height.
    fn level(&self, metres: f64) -> u32 {
        (self.floor - metres * self.frame.pixels_per_metre).clamp(0.0, self.frame.size.into()).round() as u32 + HEADER
    }

    /// The heights of the ruler's lines.
    fn heights(&self) -> Vec<f64> {
        let (&Frame { size, pixels_per_metre, .. }, floor) = (self.frame, self.floor);
        let shown = (floor - f64::from(size) + 1.0) / pixels_per_metre..(floor - 4.0) / pixels_per_metre;
        multiples(self.step, shown).map(|multiple| multiple.1).collect()
    }

    fn ruler(&mut self) {
        let decimals = (-self.step.log10().floor()).max(0.0) as usize;
        for height in self.heights().into_iter().filter(|_| self.frame.ruler > 0) {
            let text = if height == 0.0 { "0 m".into() } else { format!("{height:.decimals$}") };
            let start =
                Vec2::new(self.frame.ruler as f32 - 5.0 - text_width(&text, SMALL), self.level(height) as f32 + 4.0);
            self.canvas.text(start, &text, SMALL, GREY);
        }
    }

    /// Pictures are grouped by view, so that a row reads as a film strip from each side.
    fn columns(&self, view: usize, column: usize) -> Range<u32> {
        let Frame { ruler, names, pictures, .. } = self.frame;
        let before = pictures[..view].iter().sum::<u32>() * self.row.moments.len() as u32;
        let left = ruler + names * if view == 0 { 1 } else { 2 } + before + pictures[view] * column as u32;
        left..left + pictures[view]
    }

    fn moment(&mut self, column: usize, moment: &Moment, materials: &Shading, skeleton: &Skeleton) {
        self.follow(moment);
        let (&Frame { size, pixels_per_metre, .. }, floor) = (self.frame, self.floor);
        let pose = self.row.pose(self.subject, moment);
        let offsets = moment.expression.as_ref().map_or(&[][..], |expression| &expression.offsets);
        let body = PosedMeshes::new(&self.subject.scene, materials, &pose, offsets);
        for (view, &yaw) in self.options.yaws.iter().enumerate() {
            let columns = self.columns(view, column);
            let origin = columns.len() as f64 / 2.0 - moment.across[view].middle() * pixels_per_metre;
            let camera = Camera::new(
                yaw,
                pixels_per_metre,
                [origin + f64::from(columns.start), floor + f64::from(HEADER)],
                moment.close_up,
            );
            self.backdrop(&columns, &camera, moment.close_up.is_none_or(|close_up| close_up.pitch == 0.0));
            self.caption(&columns, yaw, column, moment);
            if self.subject.has_mesh() {
                let mut raster = Raster::new(columns.len() as u32, size);
                body.draw(
                    &mut raster,
                    &Camera::new(yaw, pixels_per_metre, [origin, floor], moment.close_up),
                    moment.front[view],
                );
                let opacity = if self.options.bones { BODY_UNDER_BONES } else { 1.0 };
                raster.resolve(&mut self.canvas, columns.start, HEADER, opacity);
            }
            if view == 0 && !self.row.labels.is_empty() {
                let picture = [columns.start as f32..columns.end as f32, HEADER as f32..(HEADER + size) as f32];
                labels::draw(&mut self.canvas, &self.row.labels, &camera, &pose, picture);
            }
            self.canvas.within([columns, HEADER..HEADER + size], |canvas| {
                if self.options.bones {
                    skeleton.draw_chips(canvas, &camera, &pose, size, moment.front[view]);
                } else if !self.subject.has_mesh() {
                    skeleton.draw_figure(canvas, &camera, &pose);
                }
            });
        }
    }

    /// The view follows the body, so the floor has marks that stay where they are in the world.
    fn backdrop(&mut self, columns: &Range<u32>, camera: &Camera, is_level: bool) {
        let (inside, bottom) = (columns.start + 1..columns.end - 1, HEADER + self.frame.size);
        self.canvas.fill(inside.clone(), HEADER..bottom, SKY);
        if !is_level {
            return;
        }
        for level in self.heights().into_iter().map(|height| self.level(height)).collect::<Vec<_>>() {
            self.canvas.fill(inside.clone(), level..level + 1, GRID);
        }
        let floor = self.level(0.0);
        self.canvas.fill(inside.clone(), floor..bottom, GROUND);
        if floor == HEADER || floor == bottom {
            return;
        }
        self.canvas.fill(inside.clone(), floor..floor + 1, FLOOR);
        let from_origin = |x: u32| f64::from(x) - camera.origin[0];
        let step = self.step * camera.pixels_per_metre;
        for (count, offset) in multiples(step, from_origin(inside.start)..from_origin(inside.end - 1)) {
            let (x, length) = ((camera.origin[0] + offset) as u32, if count == 0 { 11 } else { 5 });
            self.canvas.fill(x..x.saturating_add(1), floor..(floor + length).min(bottom), FLOOR);
        }
    }

    fn caption(&mut self, columns: &Range<u32>, yaw: f64, column: usize, moment: &Moment) {
        let (view, room, time) = (view_name(yaw), columns.len() as f32, moment.time);
        let both = format!("{view} · {time:.2} s");
        let text = match self.row.clip {
            Some(_) if column > 0 => format!("{time:.2} s"),
            Some(_) if text_width(&both, SMALL) <= room => both,
            _ => moment.expression.as_ref().map_or(view, |expression| legible(&expression.name, SMALL, room)),
        };
        let left = columns.start as f32 + (room - text_width(&text, SMALL)) / 2.0;
        self.canvas.text(Vec2::new(left, (HEADER + self.frame.size) as f32 + 14.0), &text, SMALL, GREY);
    }
}
