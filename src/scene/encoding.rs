//! How a scene's numbers are stored in a file.

/// A scene that was read is plain, whatever its file was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Plain,
    /// Rotation keys are normalised 16-bit integers, which core glTF allows.
    ShortRotations,
    /// `EXT_meshopt_compression`. Normals, tangents and weights have 8 bits. Any other list keeps its numbers, and is
    /// small if they lie on a [`Grid`].
    Meshopt {
        /// For each of the three numbers that a rotation key is stored as.
        rotation_bits: u32,
    },
}

impl Encoding {
    pub fn is_compressed(self) -> bool {
        matches!(self, Self::Meshopt { .. })
    }
}

/// The multiples of a power of two, which floats hold exactly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid(f64);

impl Grid {
    /// The widest whose step is no more than this.
    pub fn within(step: f64) -> Self {
        Self(step.max(f32::MIN_POSITIVE.into()).min(1e30).log2().floor().exp2())
    }

    /// Adding zero turns -0 into 0.
    pub fn round(self, number: f64) -> f64 {
        (number / self.0).round() * self.0 + 0.0
    }

    pub fn snap(self, numbers: &mut [f32]) {
        numbers.iter_mut().for_each(|number| *number = self.round(f64::from(*number)) as f32);
    }
}
