//! The clip options: trimming, closing a cycle, travel, mirroring, masks and key rates.

mod climb;
mod cycle;
mod mirror;
mod travel;
mod trim;
mod windows;

pub(super) use travel::fold_root;
pub use trim::Trim;
pub use windows::WindowChoice;

use super::sources::blame;
use super::tracks::resample;
use crate::body::Body;
use crate::scene::{Clip, ClipEvent, ClipMetadata, Mask};
use crate::{Character, Error, Result, Warning};

/// What becomes of a clip's travel, which is along the ground unless the variant says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Travel {
    /// It stays as it is.
    #[default]
    Keep,
    /// It is removed and the sway is kept. The clip's `extras.speed_removed` has its speed.
    InPlace,
    /// As [`Self::InPlace`], but the hips stay right above the origin.
    Pin,
    /// It moves to `Root`, with the yaw. The body moves as it did.
    Root,
    /// As [`Self::InPlace`], and a climb's rise is removed too. A jump or a crouch stays.
    InPlaceAll,
    /// As [`Self::Root`], and a climb's rise moves to `Root` too. A jump or a crouch stays on the hips.
    RootAll,
}

impl Travel {
    pub(super) fn goes_to_root(self) -> bool {
        matches!(self, Self::Root | Self::RootAll)
    }
}

/// A named moment of a clip, such as a footstep or a hit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What the game calls it.
    pub name: String,
    /// Seconds from the start of the clip before any trim.
    pub time: f64,
}

impl Event {
    /// An event at `time` seconds.
    pub fn new(name: impl Into<String>, time: f64) -> Self {
        Self { name: name.into(), time }
    }
}

/// Changes to a clip, made in the order of the fields. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClipOptions {
    /// Added to the clip's `extras.events`.
    pub events: Vec<Event>,
    /// Where the jump is.
    pub jump: WindowChoice,
    /// Where the slide is.
    pub slide: WindowChoice,
    /// Stored as the clip's `extras.loop`, for the player. If it is true, a cycle that lacks its closing frame after
    /// the trim gets that frame.
    pub looped: Option<bool>,
    /// The part to keep. Events and windows move with it.
    pub trim: Option<Trim>,
    /// Swaps left and right.
    pub mirror: bool,
    /// What becomes of the travel.
    pub travel: Travel,
    /// The hips never rise above their start, for games whose physics owns the jump.
    pub clamp_up: bool,
    /// Keeps the channels of one half of the body.
    pub only: Option<Mask>,
    /// Keys a second, from 1 to 240.
    pub fps: Option<f64>,
}

impl ClipOptions {
    /// Whether it asks for something that only a humanoid's slots give a meaning to.
    pub(super) fn needs_a_body(&self) -> bool {
        let finds_window = matches!(self.trim, Some(Trim::Jump | Trim::Slide));
        finds_window || self.mirror || self.travel != Travel::Keep || self.clamp_up || self.only.is_some()
    }
}

/// The character with `options` applied to each of its clips. What that loses is added to its warnings.
pub fn edit(mut character: Character, options: &ClipOptions) -> Result<Character> {
    let (mut clips, mut warnings) = (std::mem::take(&mut character.scene.clips), Vec::new());
    let body = Body::of(&character);
    for clip in &mut clips {
        edit_clip(Some(&body), clip, options, &mut warnings).map_err(|error| blame(error, &character))?;
    }
    character.scene.clips = clips;
    character.warnings.extend(warnings);
    Ok(character)
}

/// With no `body`, only the options that need none are applied.
pub(super) fn edit_clip(
    body: Option<&Body>,
    clip: &mut Clip,
    options: &ClipOptions,
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    add_events(clip, &options.events)?;
    windows::set(clip, options.jump, options.slide)?;
    clip.metadata.looped = options.looped.or(clip.metadata.looped);
    if let Some(trim) = options.trim {
        trim.cut(body, clip, warnings)?;
    }
    if let Some(body) = body {
        if options.looped == Some(true) {
            cycle::close(body, clip);
        }
        if options.mirror {
            warnings.extend(mirror::mirror(body, clip));
        }
        warnings.extend(travel::apply(body, clip, options.travel));
        if options.clamp_up {
            travel::clamp_up(body, clip);
        }
        options.only.map(|half| keep_only(body, clip, half)).transpose()?;
    }
    options.fps.map(|fps| set_rate(clip, fps)).transpose()?;
    if options.trim.is_some() || options.needs_a_body() {
        clip.metadata.motion = None;
    }
    Ok(())
}

fn add_events(clip: &mut Clip, events: &[Event]) -> Result<()> {
    /// A time that was read off a table is rounded.
    const SLACK_SECONDS: f64 = 0.005;
    if let Some(Event { name, time }) = events.iter().find(|e| !(0.0..=clip.duration + SLACK_SECONDS).contains(&e.time))
    {
        let cause = format!("the event {name:?} is at {time} s, but clip {:?} lasts {:.2} s", clip.name, clip.duration);
        return Err(Error::usage(cause).next("give seconds from the start of the untrimmed clip"));
    }
    if !events.is_empty() {
        let all = clip.metadata.events.get_or_insert_default();
        all.extend(events.iter().map(|event| ClipEvent::new(&event.name, event.time.min(clip.duration))));
        all.sort_by(|a, b| a.time.total_cmp(&b.time));
        all.dedup();
    }
    Ok(())
}

fn keep_only(body: &Body, clip: &mut Clip, half: Mask) -> Result<()> {
    clip.nodes.retain(|tracks| Mask::around(body.slot_over(tracks.node)) == half);
    if half == Mask::Lower {
        clip.morphs.clear();
    }
    if clip.nodes.is_empty() {
        let name = if half == Mask::Upper { "upper" } else { "lower" };
        let cause = format!("clip {:?} comes out empty: it moves nothing in the {name} body", clip.name);
        return Err(Error::usage(cause).next("keep the other half, or leave the clip out with --skip"));
    }
    clip.metadata.mask = Some(half);
    Ok(())
}

fn set_rate(clip: &mut Clip, fps: f64) -> Result<()> {
    if !ClipMetadata::FPS_RANGE.contains(&fps) {
        return Err(Error::usage(format!("{fps} keys a second is out of range")).next("give a number from 1 to 240"));
    }
    let keys = clip.duration * fps * clip.channels().filter(|times| times.len() > 1).count() as f64;
    crate::limits::KEYS.check(keys as usize).map_err(|error| error.next("ask for fewer keys a second, or trim it"))?;
    resample(clip, fps);
    clip.metadata.fps = Some(fps);
    Ok(())
}
