//! Each row's scale, the width of its pictures, and its place on the page.

use super::rows::{Row, Span};
use super::{SheetOptions, labels};
use crate::{Error, Result};

/// Above a row's pictures, for its name.
pub(super) const HEADER: u32 = 26;
/// Below them, for the view and the time.
pub(super) const FOOTER: u32 = 20;
/// To their left, for the heights.
const RULER: u32 = 44;
const MARGIN: u32 = 10;
/// A picture has room for its caption, and a row for its name.
const NARROWEST_PICTURE: u32 = 64;
const NARROWEST_ROW: u32 = 240;
/// Rows stand side by side up to this width, and past it as far as keeps the page square.
const PAGE_WIDTH: f64 = 1900.0;
/// Past this many pixels the default size shrinks.
const COMFORTABLE_PIXELS: u64 = 32_000_000;
/// Common viewers refuse not much more than this.
const MOST_PIXELS: u64 = 160_000_000;
const SMALLEST_DEFAULT_SIZE: u32 = 64;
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
        if layout.pixels() > MOST_PIXELS {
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
            vec![fit(&rows, size, 3.0); rows.len()]
        } else {
            subjects.iter().flat_map(|rows| fit_subject(rows, size)).collect()
        };
        set_widths(&rows, &mut frames, options);
        let (width, height) = flow(&rows, &mut frames, options.true_scale);
        let mut frames = frames.into_iter();
        let frames = subjects.iter().map(|rows| frames.by_ref().take(rows.len()).collect()).collect();
        Self { width, height, size, frames }
    }
}

/// The largest scale at which all the rows fit pictures that are at most `widest` times as wide as high.
fn fit(rows: &[&Row], size: u32, widest: f64) -> Frame {
    /// A floor that is more than this many bodies away is left out of the picture.
    const FARTHEST_FLOOR: f64 = 3.0;
    const SMALLEST_METRES: f64 = 1e-6;
    let body = Span::of(rows.iter().flat_map(|row| row.heights.ends()));
    let widths = rows.iter().flat_map(|row| &row.moments).flat_map(|moment| &moment.across).map(|span| span.length());
    let width = widths.fold(SMALLEST_METRES, f64::max);
    let with_floor = Span::of([body.low, body.high, 0.0]);
    let heights =
        if with_floor.length() <= (1.0 + FARTHEST_FLOOR) * body.length().max(width) { with_floor } else { body };
    let (padding, room) = (f64::from(size) * PADDING, f64::from(size) * (1.0 - 2.0 * PADDING));
    let pixels_per_metre = room / heights.length().max(width / widest);
    let floor = f64::from(size) - padding + heights.low * pixels_per_metre;
    Frame { size, pixels_per_metre, floor, ..Frame::default() }
}

/// A subject's rows share one scale, but for those that leap or sprawl far beyond the others.
fn fit_subject(rows: &[Row], size: u32) -> Vec<Frame> {
    /// What the usual row may shrink to, so that others can share its scale.
    const LEAST_SHARE: f64 = 0.85;
    const WIDEST: f64 = 1.25;
    let alone: Vec<_> = rows.iter().map(|row| fit(&[row], size, WIDEST)).collect();
    let mut scales: Vec<_> = alone.iter().map(|frame| frame.pixels_per_metre).collect();
    scales.sort_by(f64::total_cmp);
    let is_usual = |frame: &Frame| frame.pixels_per_metre >= LEAST_SHARE * scales[scales.len() / 2];
    let usual: Vec<_> = rows.iter().zip(&alone).filter(|pair| is_usual(pair.1)).map(|pair| pair.0).collect();
    let shared = fit(&usual, size, WIDEST);
    alone.into_iter().map(|frame| if is_usual(&frame) { shared.clone() } else { frame }).collect()
}

/// Rows of one kind get pictures of one width, so that their columns line up. A line-up is packed instead.
fn set_widths(rows: &[&Row], frames: &mut [Frame], options: &SheetOptions) {
    let needed = |row: &Row, frame: &Frame, view: usize| {
        let padding = 2.0 * PADDING * f64::from(frame.size);
        ((row.width(view) * frame.pixels_per_metre + padding).ceil() as u32).max(NARROWEST_PICTURE)
    };
    let views = 0..options.yaws.len();
    let mut widest = [vec![0; views.len()], vec![0; views.len()]];
    for (row, frame) in rows.iter().zip(frames.iter_mut()) {
        frame.pictures = views.clone().map(|view| needed(row, frame, view)).collect();
        let kind = &mut widest[usize::from(row.clip.is_some())];
        kind.iter_mut().zip(&frame.pictures).for_each(|(widest, &width)| *widest = width.max(*widest));
    }
    for (row, frame) in rows.iter().zip(frames) {
        if row.clip.is_some() || !options.true_scale {
            frame.pictures.clone_from(&widest[usize::from(row.clip.is_some())]);
        }
        frame.names = labels::column_width(&row.labels);
        frame.width =
            (frame.pictures.iter().sum::<u32>() * row.moments.len() as u32 + 2 * frame.names).max(NARROWEST_ROW);
    }
}

/// Places the rows as words on a page, and gives the page's size. Rest poses and clips never share a line.
fn flow(rows: &[&Row], frames: &mut [Frame], shares_ruler: bool) -> (u32, u32) {
    let area: f64 = frames.iter().map(|frame| f64::from(frame.width + RULER) * f64::from(frame.height())).sum();
    let limit = area.sqrt().max(PAGE_WIDTH) as u32;
    let (mut left, mut top, mut page) = (MARGIN, MARGIN, (0, 0));
    for (index, frame) in frames.iter_mut().enumerate() {
        let changes_kind = index > 0 && rows[index - 1].clip.is_some() != rows[index].clip.is_some();
        if left > MARGIN && (changes_kind || left + RULER + frame.width > limit) {
            (left, top) = (MARGIN, page.1);
        }
        frame.ruler = if shares_ruler && left > MARGIN { 0 } else { RULER };
        frame.width += frame.ruler;
        (frame.left, frame.top) = (left, top);
        left += frame.width;
        page = (page.0.max(left + MARGIN), top.saturating_add(frame.height() + MARGIN));
    }
    page
}
