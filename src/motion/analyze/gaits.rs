//! Which locomotion clip to play at which speed. `web/moves.js` picks by the same rule.

use super::Analysis;
use crate::scene::rounded;
use crate::{Error, Result, Warning, WarningKind};
use serde::Serialize;
use std::fmt;

/// The slowest and fastest that a clip may be played, as multiples of its own pace. The default is 0.6 to 1.6.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rates {
    min: f64,
    max: f64,
}

impl Default for Rates {
    fn default() -> Self {
        Self { min: 0.6, max: 1.6 }
    }
}

impl Rates {
    /// Fails unless both are from 0.01 to 100, and `min` is no more than `max`.
    pub fn new(min: f64, max: f64) -> Result<Self> {
        if let Some(rate) = [min, max].into_iter().find(|rate| !(0.01..=100.0).contains(rate)) {
            return Err(Error::usage(format!("{rate} is no play rate")).next("give one from 0.01 to 100, like 1.5"));
        } else if min > max {
            let cause = format!("the slowest play rate, {min}, is above the fastest, {max}");
            return Err(Error::usage(cause).next("lower --min-rate or raise --max-rate"));
        }
        Ok(Self { min, max })
    }

    /// The slowest.
    pub fn min(self) -> f64 {
        self.min
    }

    /// The fastest.
    pub fn max(self) -> f64 {
        self.max
    }
}

/// The nearest of the four ways that a character can go. It prints, and is in JSON, in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Heading {
    Forward,
    Left,
    Backward,
    Right,
}

impl Heading {
    const ALL: [Self; 4] = [Self::Forward, Self::Left, Self::Backward, Self::Right];

    /// The nearest to an [`Analysis::direction`].
    pub fn of(degrees: f64) -> Self {
        Self::ALL[(degrees / 90.0).round().rem_euclid(4.0) as usize]
    }
}

impl fmt::Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["forward", "left", "backward", "right"][*self as usize])
    }
}

/// The locomotion clips that go one way. Speeds are m/s, and a range is `[from, to]`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GaitTable {
    /// The way that they go.
    pub heading: Heading,
    /// From the slowest to the fastest.
    pub gaits: Vec<Gait>,
    /// The speeds below the top of the fastest band that no clip covers. The first starts at 0.
    pub gaps: Vec<[f64; 2]>,
    /// Says so if the clips were measured on bodies of different sizes.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
}

/// One row of a [`GaitTable`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Gait {
    /// The clip's name.
    pub clip: String,
    /// Its speed at its own pace.
    pub ground_speed: f64,
    /// The speeds that it covers at the allowed rates.
    pub band: [f64; 2],
    /// The part of its band in which no other clip plays nearer to its own pace.
    #[serde(rename = "use")]
    pub best: [f64; 2],
}

/// One table for each heading that has a locomotion clip.
pub fn gait_tables(clips: &[Analysis], rates: Rates) -> Vec<GaitTable> {
    let table = |heading| {
        let goes = |clip: &&Analysis| clip.locomotion && clip.direction.map(Heading::of) == Some(heading);
        GaitTable::new(heading, clips.iter().filter(goes).collect(), rates)
    };
    Heading::ALL.into_iter().map(table).filter(|table| !table.gaits.is_empty()).collect()
}

impl GaitTable {
    fn new(heading: Heading, mut clips: Vec<&Analysis>, rates: Rates) -> Self {
        clips.sort_by(|a, b| a.ground_speed.total_cmp(&b.ground_speed));
        let warnings = mixed_sizes(&clips).into_iter().collect();
        let mut table = Self { heading, gaits: Vec::new(), gaps: Vec::new(), warnings };
        for &Analysis { ref name, ground_speed, .. } in clips {
            let band = [rates.min, rates.max].map(|rate| rounded(rate * ground_speed, 4));
            let mut best = band;
            match table.gaits.last_mut() {
                Some(slower) if slower.band[1] >= band[0] => {
                    // At the geometric mean one clip is sped up by as much as the other is slowed down.
                    best[0] = rounded((slower.ground_speed * ground_speed).sqrt(), 4).clamp(band[0], slower.band[1]);
                    slower.best[1] = best[0];
                }
                slower => table.gaps.push([slower.map_or(0.0, |slower| slower.band[1]), band[0]]),
            }
            table.gaits.push(Gait { clip: name.into(), ground_speed, band, best });
        }
        table
    }
}

fn mixed_sizes(clips: &[&Analysis]) -> Option<Warning> {
    /// Speeds are not measured more closely than this.
    const SAME_SIZE: f64 = 1.05;
    let heights = || clips.iter().map(|clip| clip.hips_height);
    let (low, high) = (heights().reduce(f64::min)?, heights().reduce(f64::max)?);
    let message = format!(
        "the gait table mixes bodies with hips from {low:.2} to {high:.2} m high; give --on CHARACTER to measure on one"
    );
    (high > SAME_SIZE * low).then(|| Warning::new(WarningKind::RigsDiffer, "gait table", message))
}
