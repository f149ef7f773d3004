//! Every score of the guess. They share one scale, on which a name that fits its slot is worth [`bone::WORD`].
//!
//! Three decisions add them up: [`layout`] picks the lines that the limbs lie on, [`bone`] and [`shape`] pick the bone of
//! each slot, and [`likeness`] says whether the result is a humanoid. [`front`] settles left and right.

/// For taking two pairs of chains as the legs and the arms.
pub mod layout {
    /// A pair's length as a share of the body's size, times how alike its two chains are.
    pub const LENGTH: f64 = 1.0;
    /// The names on a pair's chains fit its four slots.
    pub const NAMES: f64 = 2.0;
    /// A pair is named as a wing, a skirt, an ear or the like.
    pub const APPENDAGE: f64 = -1.5;
    /// The root of a pair's share of the mesh.
    pub const MESH: f64 = 0.6;
    /// Each of a pair's first three bones.
    pub const JOINT: f64 = 0.2;
    /// The clips swing a pair.
    pub const MOVES: f64 = 0.8;
    /// The legs point away from the arms.
    pub const LEGS_DOWN: f64 = 0.5;
    /// No other pair reaches further down than the legs.
    pub const LEGS_LOWEST: f64 = 1.0;
    /// The arms are far shorter than half the legs, as brows and plaits are.
    pub const SHORT_ARMS: f64 = -3.0;
    /// The arms are above the legs by the file's own axes.
    pub const UPRIGHT: f64 = 0.4;
    /// Both pairs are side by side in the same direction, about one middle.
    pub const SQUARE: f64 = 1.0;
    pub const HEAD: f64 = 0.5;
    pub const FINGERS: f64 = 0.3;
    /// The legs join nearer to the root than the arms do.
    pub const LEGS_FIRST: f64 = 0.2;
    /// A layout this far behind the best is not tried.
    pub const WORTH_TRYING: f64 = 1.0;
}

/// For one bone in one slot, before its neighbours are known.
pub mod bone {
    use crate::avatar::Slot;

    pub const USERS_PROFILE: f64 = 8.0;
    pub const PROFILE: f64 = 3.0;
    /// For each place that a name is down its profile's list.
    pub const LATER_IN_PROFILE: f64 = -0.05;
    pub const WORD: f64 = 2.0;
    /// What a word is multiplied by where the profile gives its bone another slot.
    pub const OVERRULED_WORD: f64 = 0.3;
    /// It is on the line that the layout has for the slot.
    pub const ON_ITS_LINE: f64 = 0.6;
    /// The arms hang from it, for the chest.
    pub const CARRIES_THE_ARMS: f64 = 0.7;
    /// It is above the arms, for the spine or the chest.
    pub const ABOVE_THE_ARMS: f64 = -2.0;
    /// The fingers hang from it, for a hand.
    pub const CARRIES_THE_FINGERS: f64 = 0.2;
    /// It is named as another part, a helper or an appendage.
    pub const NAMED_OTHERWISE: f64 = -1.2;
    /// It is named as a finger, a prop or an antenna, or lies in the fan of fingers.
    pub const NEVER_A_SLOT: f64 = -3.0;
    /// It moves no vertex, but a descendant does.
    pub const ONLY_HOLDS: f64 = -0.45;
    /// Neither it nor a descendant moves a vertex.
    pub const MOVES_NOTHING: f64 = -1.2;
    /// A bone at the same place moves the vertices, and the profile prefers that one.
    pub const HAS_DEFORMING_TWIN: f64 = -2.5;
    /// It only marks the end of a chain: by the mesh or the clips, and in a rig with neither.
    pub const END_MARKER: f64 = -1.0;
    pub const LIKELY_END_MARKER: f64 = -0.6;
    /// It is a plain node, in a file that has bones.
    pub const NO_BONE: f64 = -0.8;
    /// The clips swing its limb and not it: for a shoulder, hip, elbow or knee, and for a wrist or ankle.
    pub const STIFF_JOINT: f64 = -0.8;
    pub const STIFF_END: f64 = -0.3;
    /// It never moves, and the clips swing another bone that is named for the slot.
    pub const STILL_BESIDE_MOVING: f64 = -1.5;
    /// It starts on the body's middle line, for a thigh or an upper arm.
    pub const ON_THE_MIDDLE_LINE: f64 = -1.5;

    /// For filling a slot at all. Where a limb has too few bones, the slots that matter most get them.
    pub fn need(slot: Slot) -> f64 {
        match slot.on_left() {
            Slot::Hips => 2.5,
            Slot::Head => 1.5,
            Slot::LeftUpperArm | Slot::LeftUpperLeg => 1.2,
            Slot::LeftLowerArm | Slot::LeftLowerLeg => 0.8,
            Slot::LeftHand | Slot::LeftFoot => 0.6,
            Slot::Spine => 0.4,
            _ => 0.3,
        }
    }
}

/// For the shape that the bones of one limb, or of the trunk, make together.
pub mod shape {
    /// The share of a limb that its two long bones take.
    pub const LONG_BONES: f64 = 1.5;
    /// For each step of e between the lengths of the two long bones: up to a third apart, and beyond.
    pub const UNEVEN: f64 = -0.2;
    pub const VERY_UNEVEN: f64 = -1.5;
    /// For each length of the limb by which a hand or a foot is longer than a large one.
    pub const LONG_END: f64 = -2.0;
    /// For each length of the limb by which it starts further out than on a stout body.
    pub const FAR_OUT: f64 = -1.0;
    /// The arms start closer together than the legs.
    pub const NARROW_SHOULDERS: f64 = -0.8;
    /// A joint inside a long bone, and one there that the clips bend.
    pub const SKIPPED_JOINT: f64 = -0.05;
    pub const SKIPPED_BEND: f64 = -0.8;
    /// The joint just before the hand or the foot is named for it too, as a wrist is before a palm.
    pub const SKIPPED_NAMESAKE: f64 = -0.6;
    /// For each joint that one long bone has more than the other. Twist bones come in both or in neither.
    pub const UNEVEN_SKIPS: f64 = -0.2;
    /// A slot is unset before one that is filled: by a bone that is named for it, and by any other.
    pub const GAP: f64 = -0.7;
    pub const UNNAMED_GAP: f64 = -2.0;
    /// A bone lies between the foot and the toes.
    pub const LATE_TOES: f64 = -0.4;
    /// The most that uneven bones cost: where all are named, and elsewhere.
    pub const MOST_UNEVEN_IF_NAMED: f64 = -1.0;
    pub const MOST_UNEVEN: f64 = -2.0;
    /// Two slots in a row are at one place.
    pub const NO_LENGTH: f64 = -1.5;
    /// A thigh or a shin lies across the body, in a bind pose and in a frame of a clip. A crouch slants it forwards or
    /// backwards, which counts for a share of that.
    pub const CROUCH_SHARE: f64 = 0.5;
    pub const SLANT_WHEN_BOUND: f64 = -1.0;
    pub const SLANT_WHEN_POSED: f64 = -0.3;
    /// The left and the right differ in one slot.
    pub const LOPSIDED: f64 = -0.5;
    /// There are no hips, or there is a neck and no head. Then a bone of another name must serve.
    pub const NO_HIPS: f64 = -4.0;
    pub const NECK_WITH_NO_HEAD: f64 = -2.5;
    pub const HIPS_CARRY_THE_LEGS: f64 = 0.2;
    /// For each length of the back by which the hips are further from the thighs than they may be.
    pub const HIPS_AWAY: f64 = -2.0;
    pub const HIPS_ON_THE_FLOOR: f64 = -4.5;
    /// For each length of the back that the bone is above the thighs.
    pub const SPINE_HEIGHT: f64 = -0.6;
    pub const CHEST_HEIGHT: f64 = 0.4;
    pub const NECK_HEIGHT: f64 = -1.0;
    /// The root of the head's share of the mesh, and each of two more children than one.
    pub const HEAD_MESH: f64 = 2.0;
    pub const FACE_BONE: f64 = 0.2;
    /// The neck's vertices spread wider than the head's.
    pub const NECK_LARGER_THAN_HEAD: f64 = -1.5;
    /// For each share of the way from the neck's base to the crown that the head starts above halfway.
    pub const LONG_NECK: f64 = -4.0;
    /// A bone between the neck and the head has vertices that spread about as wide as the head's.
    pub const HEAD_SKIPPED: f64 = -0.7;
    /// A back of one bone is the spine unless its name says otherwise.
    pub const CHEST_ALONE: f64 = -1.4;
    /// No shape makes up for this much less evidence.
    pub const MOST: f64 = 3.0;
    /// A runner-up this close makes a choice with no name behind it weak: for the head or a limb's main joint, and for any other.
    pub const CLOSE: f64 = 0.3;
    pub const CLOSE_ELSEWHERE: f64 = 0.1;
}

/// For the map's left being the body's left.
pub mod front {
    pub const NAMES: f64 = 0.75;
    pub const TOE_JOINTS: f64 = 1.0;
    pub const SOLES: f64 = 1.0;
    /// Knees bend forwards and elbows backwards: as they are bound, and in the clips.
    pub const BOUND_HINGES: f64 = 0.3;
    pub const PLAYED_HINGES: f64 = 0.8;
    /// The eyes and the jaw are in front, and a tail is behind.
    pub const FACE_AND_TAIL: f64 = 0.6;
    /// It faces the way that its format says.
    pub const DECLARED: f64 = 0.4;
    /// A sum nearer to nothing than this leaves the sides in doubt.
    pub const CLEAR: f64 = 0.25;
}

/// Against a body being a humanoid.
pub mod likeness {
    pub const ANIMAL_NAMES: f64 = 3.0;
    pub const MORE_LEGS: f64 = 2.0;
    pub const LEGS_OFF_THE_FLOOR: f64 = 1.5;
    pub const ON_ALL_FOURS: f64 = 1.5;
    pub const HANDS_ON_THE_FLOOR: f64 = 1.0;
    pub const SPRAWLED_LEGS: f64 = 1.0;
    pub const STOOPED: f64 = 1.0;
    pub const NO_BACK: f64 = 1.0;
    pub const LOW_HEAD: f64 = 1.0;
    pub const WINGSPAN: f64 = 1.0;
    pub const OFF_SQUARE: f64 = 1.0;
    pub const SPARE_LIMB: f64 = 1.0;
    pub const STUB_ARMS: f64 = 1.0;
    pub const STUMPS: f64 = 1.0;
    pub const NOT_UPRIGHT: f64 = 0.5;
    /// Its arms and its legs are named as a person's.
    pub const HUMAN_NAMES: f64 = -3.0;
    /// From this sum it is in doubt, and from the next it is refused.
    pub const DOUBTED: f64 = 1.0;
    pub const REFUSED: f64 = 2.0;
}
