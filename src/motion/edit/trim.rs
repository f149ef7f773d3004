//! Cutting a clip to a part of it.

use super::windows::{self, ROUNDING_SECONDS, WindowChoice};
use crate::body::{Body, Playback};
use crate::motion::analyze::{jump_window, slide_window};
use crate::motion::tracks::{Rekey, SAME_SECONDS};
use crate::scene::{Clip, Interpolate, Track, rounded};
use crate::{Error, Result, Warning, WarningKind};
use std::str::FromStr;

/// The part of a clip to keep. It reads from `START:END`, `START:`, `:END`, `jump` and `slide`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Trim {
    /// From the first time to the second, which is infinite for the clip's end.
    Seconds(f64, f64),
    /// From take-off to touchdown.
    Jump,
    /// The first stretch where the hips are within 20% of the bottom of their drop.
    Slide,
}

impl FromStr for Trim {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let usage = || "give START:END in seconds, like 0.4:1.2 or 0.4:, or the word jump or slide".to_owned();
        let seconds = |typed: &str, if_empty: f64| match typed.trim().trim_end_matches('s').trim() {
            "" => Ok(if_empty),
            typed => {
                typed.replace(',', ".").parse().ok().filter(|s: &f64| s.is_finite() && *s >= 0.0).ok_or_else(usage)
            }
        };
        match text.trim().to_lowercase().as_str() {
            "jump" => Ok(Self::Jump),
            "slide" => Ok(Self::Slide),
            text => {
                let (start, end) = text.split_once(':').ok_or_else(usage)?;
                let (start, end) = (seconds(start, 0.0)?, seconds(end, f64::INFINITY)?);
                if start <= end { Ok(Self::Seconds(start, end)) } else { Err("put the start before the end".into()) }
            }
        }
    }
}

impl Trim {
    pub(super) fn cut(self, body: Option<&Body>, clip: &mut Clip, warnings: &mut Vec<Warning>) -> Result<()> {
        let (start, end) = self.window(body, clip)?;
        if end.is_finite() && end > clip.duration + ROUNDING_SECONDS {
            let message = format!("clip {:?} ends at {:.2} s, before the trim's {end} s", clip.name, clip.duration);
            warnings.push(Warning::new(WarningKind::OutOfRange, &clip.name, message));
        }
        let window = Window { start, end: end.min(clip.duration) };
        window.apply(clip);
        clip.duration = window.end - window.start;
        warnings.extend(window.move_events(clip));
        windows::follow_trim(clip, start);
        // What is left has no take-off to be found by.
        let whole = WindowChoice::Seconds(0.0, f64::INFINITY);
        windows::set(clip, if self == Self::Jump { whole } else { WindowChoice::Measured }, WindowChoice::Measured)
    }

    fn window(self, body: Option<&Body>, clip: &Clip) -> Result<(f64, f64)> {
        let lacks = |what: &str| {
            let cause = format!("clip {:?} has no {what} to trim to", clip.name);
            Error::usage(cause).next("`rigmap analyze` shows which clips have one; choose them with --clip")
        };
        match self {
            Self::Jump => body.and_then(|body| jump_window(Playback::new(body, clip))).ok_or_else(|| lacks("jump")),
            Self::Slide => body.and_then(|body| slide_window(Playback::new(body, clip))).ok_or_else(|| lacks("slide")),
            Self::Seconds(start, end) if (0.0..=clip.duration).contains(&start) && start <= end => Ok((start, end)),
            Self::Seconds(start, _) => {
                let Clip { name, duration, .. } = clip;
                let cause = format!(
                    "clip {name:?} comes out empty: it lasts {duration:.2} s, and the trim starts at {start} s"
                );
                Err(Error::usage(cause).next("give the trim in seconds, not frames"))
            }
        }
    }
}

struct Window {
    start: f64,
    end: f64,
}

impl Rekey for Window {
    fn rekey<T: Interpolate>(&self, track: &Track<T>) -> Track<T> {
        let mut cut = Track::constant(track.sample(self.start));
        if track.times.len() > 1 && self.end - self.start > SAME_SECONDS {
            let inside = self.start + SAME_SECONDS..self.end - SAME_SECONDS;
            for (time, value) in track.times.iter().zip(&track.values).filter(|key| inside.contains(key.0)) {
                cut.push(time - self.start, value.clone());
            }
            cut.push(self.end - self.start, track.sample(self.end));
        }
        cut
    }
}

impl Window {
    fn move_events(&self, clip: &mut Clip) -> Option<Warning> {
        let (events, inside) = (clip.metadata.events.as_mut()?, self.start - SAME_SECONDS..=self.end + SAME_SECONDS);
        let outside = events.extract_if(.., |event| !inside.contains(&event.time));
        let lost: Vec<_> = outside.map(|event| event.name.unwrap_or_else(|| "".into()).to_string()).collect();
        events.iter_mut().for_each(|event| event.time = rounded(event.time - self.start, 4));
        let message = format!("the trim of clip {:?} leaves out these events: {}", clip.name, lost.join(", "));
        (!lost.is_empty()).then(|| Warning::new(WarningKind::Dropped, &clip.name, message))
    }
}
