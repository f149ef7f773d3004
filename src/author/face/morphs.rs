//! Making a face of the morph targets that a model has under VRM's or ARKit's names.

use super::stored::{Morphs, StoredFace};
use crate::avatar::face::{Expression, Face};
use crate::scene::{Scene, as_index};
use crate::text::{fold, suggestion};
use crate::{Warning, WarningKind};
use glam::Vec3;
use serde_json::Value;
use std::collections::BTreeMap;

/// VRM 1's name for an expression, and then VRM 0's and VRoid's. A morph target may have any of them.
const VRM_NAMES: &[&[&str]] = &[
    &["happy", "joy", "fclalljoy"],
    &["sad", "sorrow", "fclallsorrow"],
    &["angry", "fclallangry"],
    &["surprised", "fclallsurprised"],
    &["blink", "fcleyeclose"],
    &["aa", "a", "fclmtha"],
    &["oh", "o", "fclmtho"],
    &["ee", "e", "fclmthe"],
];

/// A cell of the atlas or a way to look, VRM's name for it if it has one, and ARKit's targets with their weights.
type Shape = (&'static str, &'static str, &'static [(&'static str, f64)]);

/// What a player adds to an expression. An ARKit name with no side stands for both.
const SHAPES: [Shape; 8] = [
    ("blink", "blink", &[("eyeBlink", 1.0)]),
    ("open", "aa", &[("jawOpen", 0.55)]),
    ("round", "oh", &[("jawOpen", 0.3), ("mouthFunnel", 0.7)]),
    ("wide", "ee", &[("jawOpen", 0.15), ("mouthStretch", 0.6)]),
    ("look_left", "lookLeft", &[("eyeLookOutLeft", 1.0), ("eyeLookInRight", 1.0)]),
    ("look_right", "lookRight", &[("eyeLookInLeft", 1.0), ("eyeLookOutRight", 1.0)]),
    ("look_up", "lookUp", &[("eyeLookUp", 1.0)]),
    ("look_down", "lookDown", &[("eyeLookDown", 1.0)]),
];
/// The other cells that are not the face at rest.
const CELLS: [Shape; 5] = [
    ("raised", "", &[("browInnerUp", 0.6), ("browOuterUp", 0.7)]),
    ("sad", "", &[("browInnerUp", 1.0)]),
    ("angry", "", &[("browDown", 1.0), ("noseSneer", 0.4)]),
    ("smile", "", &[("mouthSmile", 0.9), ("cheekSquint", 0.4)]),
    ("frown", "", &[("mouthFrown", 0.8)]),
];

pub(super) struct Targets<'a> {
    scene: &'a Scene,
    /// By each target's folded name, its parts' nodes and its own name.
    named: BTreeMap<String, Vec<(&'a str, &'a str)>>,
}

impl<'a> Targets<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        let mut named = BTreeMap::<_, Vec<_>>::new();
        for part in &scene.parts {
            for name in &part.mesh.morph_names {
                // Maya and Unity put the deformer's name and a dot before it.
                let own = name.rsplit(['.', ':']).next().filter(|own| own.contains(char::is_alphabetic));
                named.entry(fold(own.unwrap_or(name))).or_default().push((&*scene.node(part.node).name, &**name));
            }
        }
        Self { scene, named }
    }

    /// Whether they are enough to be the face: they blink, talk, or show one of the usual expressions.
    pub fn make_a_face(&self) -> bool {
        let usual = Face::default().expressions;
        SHAPES[..2].iter().any(|shape| !self.shape(shape).is_empty())
            || usual[1..].iter().any(|expression| !self.expression(expression, &mut Vec::new()).is_empty())
    }

    /// Those that it has, of the features that are not left out.
    pub fn shapes(&self, face: &Face) -> BTreeMap<String, Morphs> {
        let is_kept =
            |shape: &&Shape| if ["open", "round", "wide"].contains(&shape.0) { face.mouth } else { face.eyes }.is_shown;
        let all = SHAPES.iter().filter(is_kept).map(|shape| (shape.0.to_owned(), self.shape(shape)));
        all.filter(|shape| !shape.1.is_empty()).collect()
    }

    /// The names of a VRM's expressions beside the usual ones, such as `relaxed`.
    pub fn more_expressions(&self) -> Vec<&'a str> {
        let Some(all) = self.scene.vrm.as_ref().and_then(|vrm| vrm.face.get("expressions")) else { return Vec::new() };
        let custom = all["custom"].as_object().into_iter().flatten().map(|custom| custom.0.as_str());
        ["relaxed"].into_iter().chain(custom).filter(|name| !self.of_vrm(name).is_empty()).collect()
    }

    /// The targets that a person named, or else the model's own of its name, or else those of its cells.
    pub fn expression(&self, expression: &Expression, warnings: &mut Vec<Warning>) -> Morphs {
        let Expression { name, cells: [eyes, brows, mouth], has_own_cells, morphs } = expression;
        let mut all = self.chosen(expression, warnings);
        if !has_own_cells && morphs.is_empty() && name != "neutral" {
            all = self.under_vrm_name(name);
        }
        if all.is_empty() || *has_own_cells {
            let lids = [("half", 0.4), ("closed", 1.0)].into_iter().find(|lids| lids.0 == *eyes);
            lids.into_iter().for_each(|(_, weight)| add(&mut all, self.shape(&SHAPES[0]), weight));
            let cells = SHAPES.iter().chain(&CELLS).filter(|shape| [brows, mouth].contains(&&shape.0));
            cells.for_each(|shape| add(&mut all, self.shape(shape), 1.0));
        }
        all
    }

    /// The targets that a person named.
    pub fn chosen(&self, Expression { name, morphs, .. }: &Expression, warnings: &mut Vec<Warning>) -> Morphs {
        let mut all = Morphs::new();
        for (target, weight) in morphs {
            let found = self.called([fold(target.rsplit(['.', ':']).next().unwrap_or(target)), fold(target)]);
            if found.is_empty() {
                let known: Vec<_> = self.named.values().map(|parts| parts[0].1).collect();
                let hint = suggestion(target, &known, "`rigmap inspect` lists them");
                let message = format!("the expression {name:?} names no morph target {target:?}; {hint}");
                warnings.push(Warning::new(WarningKind::Ignored, name, message));
            }
            add(&mut all, found, *weight);
        }
        all
    }

    fn shape(&self, (_, vrm, arkit): &Shape) -> Morphs {
        let mut all = self.under_vrm_name(vrm);
        if !all.is_empty() {
            return all;
        }
        for (name, weight) in *arkit {
            let spellings = ["", "left", "right", "l", "r"].map(|side| fold(name) + side);
            // Apple's own samples write `eyeBlink_L`.
            let short = fold(name).replace("left", "l").replace("right", "r");
            add(&mut all, self.called(spellings.into_iter().chain([short])), *weight);
        }
        all
    }

    fn under_vrm_name(&self, name: &str) -> Morphs {
        let others = VRM_NAMES.iter().filter(|names| names[0] == name).flat_map(|names| &names[1..]);
        let called = [name].into_iter().chain(others.copied()).map(|name| self.called([fold(name)]));
        [self.of_vrm(name)]
            .into_iter()
            .chain(called)
            .find(|found| !name.is_empty() && !found.is_empty())
            .unwrap_or_default()
    }

    /// At a weight of 1.
    fn called(&self, folded: impl IntoIterator<Item = String>) -> Morphs {
        let mut all = Morphs::new();
        for &(part, target) in folded.into_iter().filter_map(|name| self.named.get(&name)).flatten() {
            all.entry(part.into()).or_default().insert(target.into(), 1.0);
        }
        all
    }

    /// What a VRM's expression of that name binds.
    fn of_vrm(&self, name: &str) -> Morphs {
        let expressions = self.scene.vrm.as_ref().and_then(|vrm| vrm.face.get("expressions")).unwrap_or(&Value::Null);
        let found = expressions["preset"].get(name).unwrap_or(&expressions["custom"][name]);
        let mut all = Morphs::new();
        for bind in found["morphTargetBinds"].as_array().into_iter().flatten() {
            let part = self.scene.parts.iter().find(|part| Some(part.node.0) == as_index(&bind["node"]));
            let target = part.and_then(|part| part.mesh.morph_names.get(as_index(&bind["index"])?));
            if let (Some(part), Some(target), Some(weight @ 1e-3..)) = (part, target, bind["weight"].as_f64()) {
                all.entry(self.scene.node(part.node).name.clone()).or_default().insert(target.clone(), weight.min(1.0));
            }
        }
        all
    }
}

/// How much of a shape an expression has done or undone already, from 0 to 1. Adding all of it would overshoot.
pub(super) fn cover(scene: &Scene, expression: &Morphs, shape: &Morphs) -> f64 {
    let [expression, shape] = [expression, shape].map(|morphs| StoredFace::targets(scene, morphs));
    let (mut covered, mut whole) = (0.0, 0.0);
    for (index, part) in scene.parts.iter().enumerate().filter(|part| shape.iter().any(|it| it.0 == part.0)) {
        for primitive in &part.mesh.primitives {
            let moved = |targets: &[(usize, usize, f64)], vertex: usize| {
                let own = targets.iter().filter(|it| it.0 == index);
                let offsets = own
                    .filter_map(|it| Some(Vec3::from(*primitive.targets[it.1].positions.get(vertex)?) * it.2 as f32));
                f64::from(offsets.sum::<Vec3>().length())
            };
            for vertex in 0..primitive.positions.len() {
                let by_shape = moved(&shape, vertex);
                covered += by_shape * by_shape.min(moved(&expression, vertex));
                whole += by_shape * by_shape;
            }
        }
    }
    if whole > 0.0 { covered / whole } else { 0.0 }
}

fn add(all: &mut Morphs, more: Morphs, factor: f64) {
    for (part, targets) in more {
        for (target, weight) in targets {
            let sum = all.entry(part.clone()).or_default().entry(target).or_default();
            *sum = (*sum + weight * factor).min(1.0);
        }
    }
}
