//! Which poses of a subject are drawn, and how much room each needs.

use super::camera::rightwards;
use super::faces::{self, Expression};
use super::framing::{CloseUp, Framing};
use super::skeleton::Skeleton;
use super::{SheetOptions, SheetRows, Subject, labels};
use crate::scene::{Clip, Interpolate, Pose};
use crate::text::{did_you_mean, fold, nearest};
use crate::{Error, Result};
use glam::DVec3;
use rayon::prelude::*;

/// A clip whose joints end within this angle of their start is a loop, and its end is not drawn twice.
const LOOP_DEGREES: f64 = 5.0;

/// The rest pose, a face's expressions, or one clip.
pub(super) struct Row {
    pub name: String,
    /// The clip's index and name.
    pub clip: Option<(usize, String)>,
    /// What follows the name.
    pub details: String,
    pub moments: Vec<Moment>,
    /// The heights that it reaches in any moment.
    pub heights: Span,
    /// The names of its bones, if they are to be drawn.
    pub labels: Vec<labels::Label>,
}

pub(super) struct Moment {
    pub time: f64,
    /// For each view, how far left and right the body reaches.
    pub across: Vec<Span>,
    /// For each view, how far it reaches towards the viewer. What is wholly nearer would hide it, and is not drawn.
    pub front: Vec<f64>,
    /// Its row's `heights` count from this one's middle.
    pub close_up: Option<CloseUp>,
    pub expression: Option<Expression>,
}

/// A stretch of an axis, in metres.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    /// From the least to the greatest of the numbers that are finite.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut finite = values.into_iter().filter(|value| value.is_finite());
        let first = finite.next().unwrap_or(0.0);
        finite.fold(Self { low: first, high: first }, |Self { low, high }, value| Self {
            low: low.min(value),
            high: high.max(value),
        })
    }

    pub fn ends(self) -> [f64; 2] {
        [self.low, self.high]
    }

    pub fn length(self) -> f64 {
        self.high - self.low
    }

    pub fn middle(self) -> f64 {
        self.low.midpoint(self.high)
    }
}

impl Row {
    /// The width of its widest moment in a view, in metres.
    pub fn width(&self, view: usize) -> f64 {
        self.moments.iter().map(|moment| moment.across[view].length()).fold(0.0, f64::max)
    }

    /// No one ruler fits close-ups that are at several heights, or that look down.
    pub fn has_ruler(&self) -> bool {
        self.moments[0].close_up.is_none_or(|close_up| close_up.pitch == 0.0 && self.moments.len() == 1)
    }

    pub fn is_of_expressions(&self) -> bool {
        self.moments[0].expression.is_some()
    }

    pub fn pose(&self, subject: &Subject, moment: &Moment) -> Pose {
        let mut pose = pose(subject, self.clip.as_ref().map(|clip| clip.0), moment.time);
        moment.expression.iter().for_each(|expression| expression.apply(&mut pose));
        pose
    }
}

fn pose(subject: &Subject, clip: Option<usize>, time: f64) -> Pose {
    let scene = &subject.scene;
    clip.map_or_else(|| scene.rest_pose(), |clip| scene.pose(&scene.clips[clip], time))
}

pub(super) fn of(subject: &Subject, is_alone: bool, options: &SheetOptions) -> Vec<Row> {
    let clips = chosen(&subject.scene.clips, &options.clip_names);
    let wants_moments = !options.clip_names.is_empty() || !options.times.is_empty();
    let is_plain = is_alone && !wants_moments && !options.bones && !options.true_scale && options.zoom.is_none();
    let wants_face = options.rows == SheetRows::Expressions || options.rows == SheetRows::Auto && is_plain;
    let face = wants_face.then(|| expressions(subject, options)).flatten();
    let (rest, motion) = match options.rows {
        SheetRows::Rest => (true, false),
        SheetRows::Expressions => (face.is_none(), false),
        SheetRows::Auto if !wants_moments => (true, !options.bones && (is_alone || !subject.has_mesh())),
        _ => (clips.is_empty(), true),
    };
    let shown: Vec<_> =
        rest.then_some(None).into_iter().chain(clips.into_iter().filter(|_| motion).map(Some)).collect();
    let mut rows: Vec<_> = shown.into_par_iter().map(|clip| measure(subject, clip, options)).collect();
    rows.splice(usize::from(rest)..usize::from(rest), face);
    rows
}

fn expressions(subject: &Subject, options: &SheetOptions) -> Option<Row> {
    let (close_up @ CloseUp { centre, radius, .. }, all) = faces::of(subject)?;
    let rights = || options.yaws.iter().map(|&yaw| rightwards(yaw));
    let moment = |expression| Moment {
        time: 0.0,
        across: rights().map(|right| Span::of([-0.6, 0.6].map(|side| centre.dot(right) + side * radius))).collect(),
        front: rights().map(|right| centre.dot(right.cross(DVec3::Y)) + 2.0 * radius).collect(),
        close_up: Some(close_up),
        expression: Some(expression),
    };
    let (name, moments) = (subject.name.clone(), all.into_iter().map(moment).collect());
    let heights = Span::of([-0.8 * radius, 0.8 * radius]);
    Some(Row { name, clip: None, details: "expressions".into(), moments, heights, labels: Vec::new() })
}

/// The indices of the clips that the names pick: all of them, if there is no name.
fn chosen(clips: &[Clip], names: &[String]) -> Vec<usize> {
    let picks = |typed: &String, clip: &Clip| {
        if clips.iter().any(|clip| clip.name.eq_ignore_ascii_case(typed)) {
            return clip.name.eq_ignore_ascii_case(typed);
        }
        !fold(typed).is_empty() && fold(&clip.name).contains(&fold(typed))
    };
    (0..clips.len()).filter(|&i| names.is_empty() || names.iter().any(|typed| picks(typed, &clips[i]))).collect()
}

/// Fails if a name picks no clip of any subject.
pub(super) fn check_names(subjects: &[Subject], names: &[String]) -> Result<()> {
    let is_found = |name: &String| {
        subjects.iter().any(|subject| !chosen(&subject.scene.clips, std::slice::from_ref(name)).is_empty())
    };
    let Some(lost) = names.iter().find(|name| !is_found(name)) else { return Ok(()) };
    let known = subjects.iter().flat_map(|subject| &subject.scene.clips).map(|clip| clip.name.as_str());
    let next = did_you_mean(&nearest(lost, known, 2)).unwrap_or("`rigmap inspect` lists a file's clips".into());
    Err(Error::usage(format!("there is no clip {lost:?}")).next(next))
}

fn times(clip: &Clip, options: &SheetOptions) -> Vec<f64> {
    let rotations = clip.nodes.iter().filter_map(|tracks| tracks.rotation.as_ref());
    let gap = rotations.map(|track| track.sample(0.0).gap(&track.sample(clip.duration))).fold(0.0, f64::max);
    let mut times: Vec<_> = if options.times.is_empty() {
        let is_loop = gap < LOOP_DEGREES.to_radians();
        clip.moments(options.moments + usize::from(is_loop)).take(options.moments).collect()
    } else {
        options.times.iter().map(|time| time.min(clip.duration)).collect()
    };
    times.dedup();
    times
}

fn measure(subject: &Subject, clip: Option<usize>, options: &SheetOptions) -> Row {
    let played = clip.map(|clip| &subject.scene.clips[clip]);
    let (mut moments, mut heights) = (Vec::new(), Vec::new());
    let (skeleton, framing) = (Skeleton::of(subject), Framing::new(subject, options.zoom, clip.is_none()));
    let mut labels = if options.bones && clip.is_none() { labels::of(subject, options.zoom) } else { Vec::new() };
    for time in played.map_or(vec![0.0], |clip| times(clip, options)) {
        let pose = pose(subject, clip, time);
        let close_up = framing.close_up(&pose);
        let mut points = if close_up.is_some() { Vec::new() } else { framing.points(&pose) };
        if options.bones || !subject.has_mesh() {
            points.extend(skeleton.outline(&pose));
        }
        let along = |axis: DVec3| match close_up {
            Some(CloseUp { centre, radius, .. }) => Span::of([centre.dot(axis) - radius, centre.dot(axis) + radius]),
            None => Span::of(points.iter().map(|point| point.dot(axis))),
        };
        let (rights, lift) = (options.yaws.iter().map(|&yaw| rightwards(yaw)), close_up.map(|it| it.centre.y));
        heights.extend(along(DVec3::Y).ends().map(|height| height - lift.unwrap_or(0.0)));
        labels.retain(|label| close_up.is_none_or(|close_up| label.is_in(close_up, &pose)));
        // The limb that leads to a close-up stays whole.
        let spare = close_up.map_or(0.0, |close_up| close_up.radius);
        let front = rights.clone().map(|right| along(right.cross(DVec3::Y)).high + spare).collect();
        moments.push(Moment { time, across: rights.map(along).collect(), front, close_up, expression: None });
    }
    let heights = Span::of(heights);
    let details = match played {
        Some(clip) => format!("{:.2} s long", clip.duration),
        None => {
            let height = subject
                .height
                .or((subject.has_mesh() && moments[0].close_up.is_none()).then(|| heights.length()))
                .map(|metres| format!("{metres:.2} m"));
            height.into_iter().chain(subject.details.iter().cloned()).collect::<Vec<_>>().join(" · ")
        }
    };
    let details = options
        .zoom
        .filter(|_| moments[0].close_up.is_some())
        .map_or(details.clone(), |slot| format!("{slot} · {details}"));
    Row {
        name: subject.name.clone(),
        clip: clip.zip(played).map(|(index, clip)| (index, clip.name.clone())),
        details,
        moments,
        heights,
        labels,
    }
}
