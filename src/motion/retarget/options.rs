//! How clips are retargeted.

/// How a clip is carried to another body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Mode {
    /// Each bone gets the rotation keys of the source's bone in its slot, as they are. For rigs that are the same.
    Copy,
    /// Each joint turns from its T-pose as the source's does from its own, and the hips' travel is scaled.
    Pose,
    /// As [`Self::Pose`], and then feet that stand still in the source stand still on the floor. The body is kept out of
    /// the floor and the arms out of the body, and hands touch what the source's do.
    #[default]
    Ik,
    /// As the three.js player shows a [`crate::motion::pack()`] of the clips: copied rotations, corrected by the character's
    /// capsules.
    Pack,
}

/// How [`crate::motion::retarget()`] works.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct RetargetOptions {
    /// How each clip is carried over.
    pub mode: Mode,
    /// Keeps hands together where the source's are near each other or hold one hilt, and not only where they touch. It
    /// needs [`Mode::Ik`].
    pub hands: bool,
    /// Lets the body go through itself and the floor, and does not measure that. [`Mode::Ik`] still plants the feet.
    pub no_contact: bool,
    /// Leaves out the character's meshes and its own clips.
    pub no_mesh: bool,
    /// Leaves out the character's own clips. With `*` in [`crate::Options::skip`] too, they are not converted first.
    pub replace_clips: bool,
}
