//! Each row's scale, the width of its pictures, and its place on the page.

use super::rows::{Row, Span};
use super::{SheetOptions, labels};
use crate::{Error, Result};
use std::ops::Range;

/// Above a row's pictures, for its name and a line of details.
pub(super) const HEADER: u32 = 38;
/// Below them, for the view and the time.
pub(super) const FOOTER: u32 = 20;
/// To their left, for the heights.
pub(super) const RULER: u32 = 40;
const MARGIN: u32 = 10;
/// A picture has room for its caption, and a row for its name.
const NARROWEST_PICTURE: u32 = 64;
const NARROWEST_ROW: u32 = 200;
/// Rows stand side by side up to this width, and past it as far as keeps the page square.
const PAGE_WIDTH: f64 = 1900.0;
/// Past this many pixels the default size shrinks.
const COMFORTABLE_PIXELS: u64 = 32_000_000;
/// Common viewers refuse not much more than this.
const MOST_PIXELS: u64 = 160_000_000;
/// A picture takes 64 bytes a pixel while it is drawn.
const MOST_IN_PICTURE: u64 = 10_000_000;
const SMALLEST_DEFAULT_SIZE: u32 = 128;
/// The share of a picture's height that is left clear at each edge.
const PADDING: f64 = 0.05;

pub(super) struct Layout {
    pub width: u32,
    pub height: u32,
    /// The height of a picture.
    pub size: u32,
    /// For each subject, one a row.
    pub frames: Vec<Vec<Frame>>,
}

/// Where a row is drawn, in pixels.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    /// The height of a picture.
    pub size: u32,
    /// The width of the ruler; 0 where the row shares its neighbour's.
    pub ruler: u32,
    /// The width of each of the two columns of bone names around the first picture.
    pub names: u32,
    /// The width of a picture in each view.
    pub pictures: Vec<u32>,
    pub pixels_per_metre: f64,
    /// From the top of a picture.
    pub floor: f64,
}

impl Frame {
    pub fn height(&self) -> u32 {
        HEADER + self.size + FOOTER
    }
}

impl Layout {
    pub fn new(rows: &[Vec<Row>], options: &SheetOptions) -> Result<Self> {
        let has_names = rows.iter().flatten().any(|row| !row.labels.is_empty());
        let usual = match rows.iter().flatten().map(|row| row.moments.len()).sum::<usize>() {
            _ if has_names => 640,
            0..=3 => 480,
            _ => 256,
        };
        let mut layout = Self::at_size(rows, options.size.unwrap_or(usual), options);
        while options.size.is_none() && layout.pixels() > COMFORTABLE_PIXELS && layout.size > SMALLEST_DEFAULT_SIZE {
            layout = Self::at_size(rows, (layout.size * 4 / 5).max(SMALLEST_DEFAULT_SIZE), options);
        }
        let area = |frame: &Frame| u64::from(frame.size) * u64::from(frame.pictures.iter().copied().max().unwrap_or(0));
        if layout.pixels() > MOST_PIXELS || layout.frames.iter().flatten().any(|frame| area(frame) > MOST_IN_PICTURE) {
            let cause = format!("the sheet would be {} by {} pixels, which is too large", layout.width, layout.height);
            return Err(Error::usage(cause).next("draw fewer models, clips or moments, or give a smaller --size"));
        }
        Ok(layout)
    }

    fn pixels(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    fn at_size(subjects: &[Vec<Row>], size: u32, options: &SheetOptions) -> Self {
        let rows: Vec<&Row> = subjects.iter().flatten().collect();
        let mut frames: Vec<Frame> = if options.true_scale {
            let pixels_per_metre = true_scale(&rows, size);
            vec![Frame { pixels_per_metre, ..Frame::default() }; rows.len()]
        } else {
            subjects.iter().flat_map(|rows| fit_subject(rows, size)).collect()
        };
        set_widths(&rows, &mut frames, size, options);
        let (mut width, mut height) = (0, MARGIN);
        for line in lines(&rows, &frames, size) {
            let (rows, frames) = (&rows[line.clone()], &mut frames[line]);
            if options.true_scale {
                share_floor(rows, frames, size);
            }
            width = place(frames, height, options.true_scale).max(width);
            height = height.saturating_add(frames[0].height() + MARGIN);
        }
        let mut frames = frames.into_iter();
        let frames = subjects.iter().map(|rows| frames.by_ref().take(rows.len()).collect()).collect();
        Self { width, height, size, frames }
    }
}

/// The heights that a picture must show for these rows, and the width of the widest pose, in metres.
fn extent(rows: &[&Row]) -> (Span, f64) {
    /// A floor that is more than this many bodies away is left out of the picture.
    const FARTHEST_FLOOR: f64 = 3.0;
    const SMALLEST_METRES: f64 = 1e-6;
    let body = Span::of(rows.iter().flat_map(|row| row.heights.ends()));
    let widths = rows.iter().flat_map(|row| &row.moments).flat_map(|moment| &moment.across).map(|span| span.length());
    let width = widths.fold(SMALLEST_METRES, f64::max);
    let with_floor = Span::of([body.low, body.high, 0.0]);
    (if with_floor.length() <= (1.0 + FARTHEST_FLOOR) * body.length().max(width) { with_floor } else { body }, width)
}

fn padding(size: u32) -> f64 {
    f64::from(size) * PADDING
}

/// The largest scale at which all the rows fit one picture.
fn fit(rows: &[&Row], size: u32) -> Frame {
    /// A picture is at most this many times as wide as it is high.
    const WIDEST: f64 = 1.25;
    let (heights, width) = extent(rows);
    let pixels_per_metre = (f64::from(size) - 2.0 * padding(size)) / heights.length().max(width / WIDEST);
    let floor = f64::from(size) - padding(size) + heights.low * pixels_per_metre;
    Frame { size, pixels_per_metre, floor, ..Frame::default() }
}

/// The scale of each row alone, from the smallest.
fn scales<'a>(rows: impl Iterator<Item = &'a Row>, size: u32) -> Vec<f64> {
    let mut scales: Vec<_> = rows.map(|row| fit(&[row], size).pixels_per_metre).collect();
    scales.sort_by(f64::total_cmp);
    scales
}

/// A subject's rows share one scale, but for those that leap or sprawl far beyond the others.
fn fit_subject(rows: &[Row], size: u32) -> Vec<Frame> {
    /// What the usual row may shrink to, so that others can share its scale.
    const LEAST_SHARE: f64 = 0.85;
    let whole = scales(rows.iter().filter(|row| !row.is_of_expressions()), size);
    let least = LEAST_SHARE * whole.get(whole.len() / 2).unwrap_or(&0.0);
    let is_usual = |row: &&Row| !row.is_of_expressions() && fit(&[row], size).pixels_per_metre >= least;
    let shared = fit(&rows.iter().filter(is_usual).collect::<Vec<_>>(), size);
    rows.iter().map(|row| if is_usual(&row) { shared.clone() } else { fit(&[row], size) }).collect()
}

/// One giant must not make specks of the rest, so its line of the page grows instead, up to a point.
fn true_scale(rows: &[&Row], size: u32) -> f64 {
    const LEAST_SHARE: f64 = 0.75;
    const MOST_GROWTH: f64 = 4.0;
    let scales = scales(rows.iter().copied(), size);
    (LEAST_SHARE * scales[(scales.len() - 1) / 2]).clamp(scales[0], MOST_GROWTH * scales[0])
}

/// Stands the rows of a line on one floor, in pictures that are high enough for the tallest.
fn share_floor(rows: &[&Row], frames: &mut [Frame], size: u32) {
    /// Past this many usual heights, what is far above or below the floor is cut off.
    const HIGHEST: u32 = 8;
    let (heights, _) = extent(rows);
    for frame in frames {
        let needed = heights.length() * frame.pixels_per_metre + 2.0 * padding(size);
        frame.size = (needed.round() as u32).clamp(size, HIGHEST * size);
        frame.floor = f64::from(frame.size) - padding(size) + heights.low * frame.pixels_per_metre;
    }
}

/// Clips get pictures of one width in each view, so that their columns line up. Rest poses are packed.
fn set_widths(rows: &[&Row], frames: &mut [Frame], size: u32, options: &SheetOptions) {
    let views = 0..options.yaws.len();
    let mut for_clips = vec![0; views.len()];
    for (row, frame) in rows.iter().zip(frames.iter_mut()) {
        let needed = |view| (row.width(view) * frame.pixels_per_metre + 2.0 * padding(size)).ceil() as u32;
        frame.pictures = views.clone().map(|view| needed(view).max(NARROWEST_PICTURE)).collect();
        if row.clip.is_some() {
            for_clips.iter_mut().zip(&frame.pictures).for_each(|(widest, &width)| *widest = width.max(*widest));
        }
    }
    let names = rows.iter().map(|row| labels::column_width(&row.labels)).max().unwrap_or(0);
    for (row, frame) in rows.iter().zip(frames) {
        if row.clip.is_some() {
            frame.pictures.clone_from(&for_clips);
        }
        let moments = row.moments.len() as u32;
        let short = NARROWEST_ROW.saturating_sub(frame.pictures.iter().sum::<u32>() * moments);
        frame.pictures.iter_mut().for_each(|width| *width += short.div_ceil(moments * views.len() as u32));
        frame.names = if row.labels.is_empty() { 0 } else { names };
        frame.width = frame.pictures.iter().sum::<u32>() * moments + 2 * frame.names;
    }
}

/// Breaks the rows into lines, as words on a page. Rest poses and clips never share a line.
fn lines(rows: &[&Row], frames: &[Frame], size: u32) -> Vec<Range<usize>> {
    let area: f64 = frames.iter().map(|frame| f64::from(frame.width + RULER) * f64::from(HEADER + size + FOOTER)).sum();
    let limit = area.sqrt().max(PAGE_WIDTH) as u32;
    let (mut lines, mut used) = (Vec::<Range<usize>>::new(), 0);
    for (index, frame) in frames.iter().enumerate() {
        used += RULER + frame.width;
        match lines.last_mut() {
            Some(line) if used <= limit && rows[line.start].clip.is_some() == rows[index].clip.is_some() => {
                line.end += 1
            }
            _ => {
                lines.push(index..index + 1);
                used = RULER + frame.width;
            }
        }
    }
    lines
}

/// Sets the rows of a line side by side, and gives the width of page that they need.
fn place(frames: &mut [Frame], top: u32, shares_ruler: bool) -> u32 {
    let mut left = MARGIN;
    for frame in frames {
        frame.ruler = if shares_ruler && left > MARGIN { 0 } else { RULER };
        frame.width += frame.ruler;
        (frame.left, frame.top) = (left, top);
        left += frame.width + MARGIN;
    }
    left
}
