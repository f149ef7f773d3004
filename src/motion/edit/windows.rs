//! Jump and slide windows that are set by hand.

use crate::scene::{Clip, SetWindows, rounded};
use crate::{Error, Result};

/// An end that is this near to the clip's own is the clip's own, rounded.
pub(super) const ROUNDING_SECONDS: f64 = 0.011;

/// Where a clip's jump or slide is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum WindowChoice {
    /// Wherever [`crate::motion::analyze()`] finds it, unless the clip has one set already.
    #[default]
    Measured,
    /// The clip has none.
    Absent,
    /// From the first time to the second, in the clip before any trim. The second is infinite for the clip's end.
    Seconds(f64, f64),
}

impl WindowChoice {
    /// As [`SetWindows`] has it.
    fn stored(self, clip: &Clip, what: &str) -> Result<Option<Vec<f64>>> {
        match self {
            Self::Measured => Ok(None),
            Self::Absent => Ok(Some(Vec::new())),
            Self::Seconds(start, end)
                if (0.0..end.min(clip.duration)).contains(&start)
                    && (end.is_infinite() || end <= clip.duration + ROUNDING_SECONDS) =>
            {
                Ok(Some(vec![start, rounded(end.min(clip.duration), 4)]))
            }
            Self::Seconds(start, end) => {
                let Clip { name, duration, .. } = clip;
                let cause = format!(
                    "a {what} from {start} to {end} s is no stretch of clip {name:?}, which lasts {duration:.2} s"
                );
                Err(Error::usage(cause).next("give a start and a later end, in seconds of the untrimmed clip"))
            }
        }
    }
}

pub(super) fn set(clip: &mut Clip, jump: WindowChoice, slide: WindowChoice) -> Result<()> {
    let (jump, slide) = (jump.stored(clip, "jump")?, slide.stored(clip, "slide")?);
    if jump.is_some() || slide.is_some() {
        let old = clip.metadata.windows.take().unwrap_or_default();
        clip.metadata.windows = Some(SetWindows { jump: jump.or(old.jump), slide: slide.or(old.slide) });
        clip.metadata.motion = None;
    }
    Ok(())
}

/// Keeps the part of each that is in a clip which now starts at `start`.
pub(super) fn follow_trim(clip: &mut Clip, start: f64) {
    let all = clip.metadata.windows.iter_mut().flat_map(|windows| [&mut windows.jump, &mut windows.slide]);
    for times in all.flatten() {
        times.iter_mut().for_each(|time| *time = rounded((*time - start).clamp(0.0, clip.duration), 4));
        if times.first() == times.last() {
            times.clear();
        }
    }
}
