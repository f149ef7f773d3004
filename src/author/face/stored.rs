//! What a file says about its face, in `Root`'s `extras.face`. `docs/face.md` describes it for other players.

use super::landmarks::Landmarks;
use crate::scene::{Part, Scene};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

pub(super) const KEY: &str = "face";
/// In a material's extras, it says which patch the material is for.
pub(super) const PATCH_KEY: &str = "face_patch";
/// Each patch, and its place among the eyes, the brows and the mouth.
pub(super) const PATCHES: [(&str, usize); 4] = [("left_eye", 0), ("right_eye", 0), ("brows", 1), ("mouth", 2)];

/// Weights by the name of a part's node, and then of its morph target.
pub(crate) type Morphs = BTreeMap<String, BTreeMap<String, f64>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredFace {
    /// In hips heights, so that they hold at any size.
    pub landmarks: Landmarks,
    /// `neutral` is the first.
    pub expressions: Vec<StoredExpression>,
    /// The same in two files that have the same atlas.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub atlas: Option<String>,
    /// For the `eyes`, `brows` and `mouth`, the texture transform's offset that shows each cell.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cells: BTreeMap<String, BTreeMap<String, [f64; 2]>>,
    /// What a face of morph targets blinks, talks and looks with.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub shapes: BTreeMap<String, Morphs>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredExpression {
    pub name: String,
    pub eyes: String,
    pub brows: String,
    pub mouth: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub morphs: Morphs,
    /// For `blink` and `open`, the share of that shape's movement whose vertices these morphs have moved already.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub covers: BTreeMap<String, f64>,
}

impl StoredFace {
    pub fn of(scene: &Scene) -> Option<Self> {
        let stored = Self::deserialize(scene.shared_root()?.extras.as_ref()?.get(KEY)?).ok()?;
        (!stored.expressions.is_empty() && stored.landmarks.width > 0.0).then_some(stored)
    }

    pub(super) fn store(face: Option<&Self>, scene: &mut Scene) {
        scene.nodes[0].set_extra(KEY, face.and_then(|face| serde_json::to_value(face).ok()));
    }

    /// Each is a part's index, one of its morph targets, and its weight.
    pub fn targets(scene: &Scene, morphs: &Morphs) -> Vec<(usize, usize, f64)> {
        let mut all = Vec::new();
        for (index, part) in scene.parts.iter().enumerate() {
            let Some(own) = morphs.get(&scene.node(part.node).name) else { continue };
            let targets = part.mesh.morph_names.iter().enumerate();
            all.extend(targets.filter_map(|(target, name)| Some((index, target, *own.get(name)?))));
        }
        all
    }

    /// For each material that is a patch, the offset that shows these cells of the eyes, the brows and the mouth.
    pub fn offsets<'a>(&'a self, scene: &'a Scene, cells: [&'a str; 3]) -> impl Iterator<Item = (usize, [f64; 2])> {
        scene.materials.list.iter().enumerate().filter_map(move |(index, material)| {
            let feature = PATCHES[patch_of(material)?].1;
            Some((index, *self.cells.get(FEATURES[feature])?.get(cells[feature])?))
        })
    }
}

impl StoredExpression {
    pub fn cells(&self) -> [&str; 3] {
        [&self.eyes, &self.brows, &self.mouth]
    }
}

pub(super) const FEATURES: [&str; 3] = ["eyes", "brows", "mouth"];

/// An index into [`PATCHES`]. FBX keeps only a material's name.
pub(super) fn patch_of(material: &Value) -> Option<usize> {
    PATCHES
        .iter()
        .position(|patch| material["extras"][PATCH_KEY] == patch.0 || material["name"] == format!("face_{}", patch.0))
}

pub(super) fn is_patches(scene: &Scene, part: &Part) -> bool {
    let is_patch = |material: Option<usize>| material.and_then(|it| patch_of(&scene.materials.list[it])).is_some();
    !part.mesh.primitives.is_empty() && part.mesh.primitives.iter().all(|primitive| is_patch(primitive.material))
}
