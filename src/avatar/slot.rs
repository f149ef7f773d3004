//! The joints of the shared skeleton.

use crate::Result;
use crate::text::fold;
use crate::yaml::Yaml;
use std::fmt;
use std::ops::{Index, IndexMut};

macro_rules! slots {
    ($($name:ident)*) => {
        /// A joint of the shared skeleton: one of the 21 that every character has, or a finger, an eye or the jaw.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "the names say it all")]
        pub enum Slot { $($name),* }

        const ALL: [Slot; COUNT] = [$(Slot::$name),*];
        const NAMES: [&str; COUNT] = [$(stringify!($name)),*];
    };
}

slots! {
    Hips Spine Chest Neck Head
    LeftShoulder LeftUpperArm LeftLowerArm LeftHand
    RightShoulder RightUpperArm RightLowerArm RightHand
    LeftUpperLeg LeftLowerLeg LeftFoot LeftToes
    RightUpperLeg RightLowerLeg RightFoot RightToes
    LeftThumbMetacarpal LeftThumbProximal LeftThumbDistal
    LeftIndexProximal LeftIndexIntermediate LeftIndexDistal
    LeftMiddleProximal LeftMiddleIntermediate LeftMiddleDistal
    LeftRingProximal LeftRingIntermediate LeftRingDistal
    LeftLittleProximal LeftLittleIntermediate LeftLittleDistal
    RightThumbMetacarpal RightThumbProximal RightThumbDistal
    RightIndexProximal RightIndexIntermediate RightIndexDistal
    RightMiddleProximal RightMiddleIntermediate RightMiddleDistal
    RightRingProximal RightRingIntermediate RightRingDistal
    RightLittleProximal RightLittleIntermediate RightLittleDistal
    LeftEye RightEye Jaw
}

const COUNT: usize = 54;
const CORE_COUNT: usize = 21;

/// The character's own left or right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The sign of X on this side.
    pub fn sign(self) -> f64 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }

    pub fn word(self) -> &'static str {
        ["left", "right"][self as usize]
    }

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// Shoulder, upper arm, lower arm, hand.
    pub fn arm(self) -> [Slot; 4] {
        run(Slot::LeftShoulder, 4 * self as usize)
    }

    /// Upper leg, lower leg, foot, toes.
    pub fn leg(self) -> [Slot; 4] {
        run(Slot::LeftUpperLeg, 4 * self as usize)
    }

    /// Thumb, index, middle, ring and little finger, each from the hand outwards.
    pub fn fingers(self) -> [[Slot; 3]; 5] {
        std::array::from_fn(|finger| run(Slot::LeftThumbMetacarpal, 15 * self as usize + 3 * finger))
    }

    /// A file's words for the two sides.
    pub fn words(list: &Yaml) -> Result<[String; 2]> {
        match list.items() {
            [left, right] => Ok([left.text()?.into(), right.text()?.into()]),
            _ => Err(list.error("expected two words").next("write the left one first, like [L, R]")),
        }
    }
}

fn run<const N: usize>(first: Slot, skip: usize) -> [Slot; N] {
    std::array::from_fn(|i| ALL[first as usize + skip + i])
}

impl Slot {
    pub(crate) const TRUNK: [Self; 5] = [Self::Hips, Self::Spine, Self::Chest, Self::Neck, Self::Head];

    /// The 21 slots, parents first.
    pub fn core() -> &'static [Self] {
        &ALL[..CORE_COUNT]
    }

    /// The fingers, the eyes and the jaw, parents first.
    pub fn extras() -> &'static [Self] {
        &ALL[CORE_COUNT..]
    }

    pub(crate) fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        ALL.into_iter()
    }

    /// The joint's name in a converted file.
    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }

    /// The bone's name in VRM 1.
    pub(crate) fn vrm_name(self) -> String {
        self.name()[..1].to_lowercase() + &self.name()[1..]
    }

    /// The slot of that name, in any case and spelling: `LeftUpperArm`, `left_upper_arm`.
    pub fn from_name(name: &str) -> Option<Self> {
        let folded = fold(name);
        Self::all().find(|slot| slot.name().eq_ignore_ascii_case(&folded))
    }

    /// The slot that a YAML entry's key names.
    pub(crate) fn of_key(entry: &Yaml) -> Result<Self> {
        Self::from_name(entry.key()).ok_or_else(|| entry.unknown("slot", Self::names()))
    }

    /// As [`Self::of_key`], but a key with no side, such as `UpperArm`, names both.
    pub(crate) fn meant_by(entry: &Yaml) -> Result<Vec<Self>> {
        let both = Self::from_name(&format!("Left{}", entry.key())).map(|left| vec![left, left.mirrored()]);
        both.map_or_else(|| Ok(vec![Self::of_key(entry)?]), Ok)
    }

    pub(crate) fn names() -> &'static [&'static str] {
        &NAMES
    }

    pub(crate) fn is_extra(self) -> bool {
        self as usize >= CORE_COUNT
    }

    /// Whether it is the hips, the head or one of a limb's three main joints, where a wrong bone is plain to see.
    pub(crate) fn is_main(self) -> bool {
        !self.is_extra()
            && !matches!(self.on_left(), Self::Spine | Self::Chest | Self::Neck | Self::LeftShoulder | Self::LeftToes)
    }

    /// Whether it is a shoulder or hangs from one.
    pub(crate) fn is_in_arm(self) -> bool {
        self.ancestors().chain([self]).any(|slot| matches!(slot, Self::LeftShoulder | Self::RightShoulder))
    }

    /// The slots after this one in its trunk, limb or finger.
    pub(crate) fn onward(self) -> impl Iterator<Item = Self> {
        let next = |slot: &Self| {
            let next = *ALL.get(*slot as usize + 1)?;
            (next.parent() == Some(*slot)).then_some(next)
        };
        std::iter::successors(next(&self), next)
    }

    /// The same slot on the left.
    pub(crate) fn on_left(self) -> Self {
        if self.side() == Some(Side::Right) { self.mirrored() } else { self }
    }

    /// `None` for the hips, whose parent is `Root`.
    pub fn parent(self) -> Option<Self> {
        let index = self as usize;
        Some(match self {
            Self::Hips => return None,
            Self::LeftShoulder | Self::RightShoulder => Self::Chest,
            Self::LeftUpperLeg | Self::RightUpperLeg => Self::Hips,
            Self::LeftEye | Self::RightEye | Self::Jaw => Self::Head,
            _ if self.is_extra() && (index - CORE_COUNT).is_multiple_of(3) => self.side()?.arm()[3],
            _ => ALL[index - 1],
        })
    }

    /// The parent, its parent and so on up to the hips.
    pub(crate) fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |slot| slot.parent())
    }

    pub(crate) fn side(self) -> Option<Side> {
        match self.name().as_bytes()[0] {
            b'L' => Some(Side::Left),
            b'R' => Some(Side::Right),
            _ => None,
        }
    }

    /// The same slot on the other side, or itself in the middle.
    pub(crate) fn mirrored(self) -> Self {
        let gap = match self {
            Self::LeftEye | Self::RightEye => 1,
            _ if self.is_extra() => 15,
            _ => 4,
        };
        match self.side() {
            Some(Side::Left) => ALL[self as usize + gap],
            Some(Side::Right) => ALL[self as usize - gap],
            None => self,
        }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One value for each slot.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PerSlot<T>([T; COUNT]);

impl<T> PerSlot<T> {
    pub fn from_fn(value: impl FnMut(Slot) -> T) -> Self {
        Self(ALL.map(value))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Slot, &T)> {
        Slot::all().zip(&self.0)
    }
}

impl<T: Copy> PerSlot<Option<T>> {
    /// The slots that have a value.
    pub fn set(&self) -> impl Iterator<Item = (Slot, T)> + '_ {
        self.iter().filter_map(|(slot, value)| Some((slot, (*value)?)))
    }

    /// The value of the first of `slots` that has one.
    pub fn first(&self, slots: impl IntoIterator<Item = Slot>) -> Option<T> {
        slots.into_iter().find_map(|slot| self[slot])
    }
}

impl<T: Default> Default for PerSlot<T> {
    fn default() -> Self {
        Self::from_fn(|_| T::default())
    }
}

/// As a map of the slots that have a value.
impl<T: serde::Serialize> serde::Serialize for PerSlot<Option<T>> {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.iter().filter_map(|(slot, value)| Some((slot, value.as_ref()?))))
    }
}

impl<'de, T: serde::Deserialize<'de>> serde::Deserialize<'de> for PerSlot<Option<T>> {
    fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let mut values = std::collections::BTreeMap::<Slot, T>::deserialize(source)?;
        Ok(Self::from_fn(|slot| values.remove(&slot)))
    }
}

impl<T> Index<Slot> for PerSlot<T> {
    type Output = T;

    fn index(&self, slot: Slot) -> &T {
        &self.0[slot as usize]
    }
}

impl<T> IndexMut<Slot> for PerSlot<T> {
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        &mut self.0[slot as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parents_come_first_and_mirrors_swap_the_side_only() {
        for slot in Slot::all() {
            assert!(slot.parent().is_none_or(|parent| parent < slot));
            assert_eq!(slot.mirrored().name().replace("Right", "Left"), slot.name().replace("Right", "Left"));
            assert_eq!(slot.mirrored().side(), slot.side().map(Side::other));
        }
        assert_eq!(Slot::RightRingProximal.parent(), Some(Slot::RightHand));
        assert_eq!(Slot::from_name("left_upper arm"), Some(Slot::LeftUpperArm));
    }
}
