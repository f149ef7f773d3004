//! Placeholder people, built on the shared skeleton from a few proportions.

mod body;
mod cast;
mod colour;
mod head;
mod measures;
mod shape;
#[cfg(test)]
mod tests;

pub(crate) use cast::read_cast;
pub use colour::Colours;

use super::face::add_face;
use crate::avatar::face::Face;
use crate::scene::{Node, Part};
use crate::{Character, Error, Result};
use measures::Measures;
use shape::MeshBuilder;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A toy person's proportions. The head is the height over heads-tall, and the rest follows from it.
///
/// ```
/// let mut toddler = rigmap::author::Figure::new("toddler", 0.95, 2.4);
/// toddler.tummy = Some(0.8);
/// assert!((toddler.build()?.height() - 0.95).abs() < 0.01);
/// # Ok::<(), rigmap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// The name of the character and of its mesh.
    pub name: String,
    /// From the soles to the top of the hair, in metres.
    pub height: f64,
    /// The height over the head's, which goes from the chin to the top of the hair.
    pub heads_tall: f64,
    /// The share of the body below the neck that is below the crotch. `None`, here and below, suits `heads_tall`.
    pub legs: Option<f64>,
    /// The neck's length in heads.
    pub neck: Option<f64>,
    /// The head's width over its height.
    pub head_aspect: Option<f64>,
    /// From 0 for a flat stomach to 1 for a round one.
    pub tummy: Option<f64>,
    /// A factor on the width of the shoulders.
    pub shoulders: f64,
    /// A factor on the thickness of the trunk and the limbs.
    pub girth: f64,
    /// A factor on the length of the arms.
    pub reach: f64,
    /// Its skin, hair and clothes.
    pub colours: Colours,
    /// A face that can blink, talk and show expressions. With none, it has modelled eyes and a fixed smile.
    pub face: Option<Face>,
    /// Its cast says `face: false`.
    pub(crate) has_no_face: bool,
}

/// One of a figure's numbers: its key in a cast, the values that give a sound body, and how to get and set it.
struct Number {
    key: &'static str,
    range: RangeInclusive<f64>,
    get: fn(&Figure) -> Option<f64>,
    set: fn(&mut Figure, f64),
}

const NUMBERS: [Number; 9] = [
    Number { key: "height", range: 0.01..=50.0, get: |f| Some(f.height), set: |f, n| f.height = n },
    Number { key: "heads_tall", range: 2.0..=9.0, get: |f| Some(f.heads_tall), set: |f, n| f.heads_tall = n },
    Number { key: "legs", range: 0.3..=0.65, get: |f| f.legs, set: |f, n| f.legs = Some(n) },
    Number { key: "neck", range: 0.0..=0.4, get: |f| f.neck, set: |f, n| f.neck = Some(n) },
    Number { key: "head_aspect", range: 0.6..=1.4, get: |f| f.head_aspect, set: |f, n| f.head_aspect = Some(n) },
    Number { key: "tummy", range: 0.0..=1.0, get: |f| f.tummy, set: |f, n| f.tummy = Some(n) },
    Number { key: "shoulders", range: 0.7..=1.5, get: |f| Some(f.shoulders), set: |f, n| f.shoulders = n },
    Number { key: "girth", range: 0.6..=1.6, get: |f| Some(f.girth), set: |f, n| f.girth = n },
    Number { key: "reach", range: 0.6..=1.5, get: |f| Some(f.reach), set: |f, n| f.reach = n },
];

impl Figure {
    /// A figure of usual build and colours.
    pub fn new(name: impl Into<String>, height: f64, heads_tall: f64) -> Self {
        Self {
            name: name.into(),
            height,
            heads_tall,
            legs: None,
            neck: None,
            head_aspect: None,
            tummy: None,
            shoulders: 1.0,
            girth: 1.0,
            reach: 1.0,
            colours: Colours::default(),
            face: None,
            has_no_face: false,
        }
    }

    /// From 0 at 5.4 heads tall or more to 1 at 2.4 or less.
    fn childness(&self) -> f64 {
        ((5.4 - self.heads_tall) / (5.4 - 2.4)).clamp(0.0, 1.0)
    }

    /// Its name as a file's name that is legal on every system, with `.glb`.
    pub fn file_name(&self) -> String {
        crate::text::file_stem(&self.name) + ".glb"
    }

    /// The skinned character, bound in the T-pose. It fails if a number is out of range.
    pub fn build(&self) -> Result<Character> {
        self.check()?;
        let measures = Measures::of(self);
        let mut character = Character::skeleton(&self.name, &measures.joints());
        let mut builder = MeshBuilder::default();
        body::add(&measures, &mut builder);
        let landmarks = head::add(&measures, self.face.as_ref(), &mut builder);
        let (mesh, materials) = builder.finish(&self.name, &self.colours);
        let scene = &mut character.scene;
        let node = scene.push(Node { name: "Body".into(), ..Node::default() });
        scene.parts.push(Part { node, mesh: Arc::new(mesh), skin: Some(0), morph_weights: Vec::new() });
        scene.materials.list = materials;
        character.store_capsules();
        if let Some(face) = &self.face {
            // Pale brows would not show on the skin.
            let brow_colour = face.brow_colour.or(Some(self.colours.hair.map(|level| level - level / 4)));
            add_face(&mut character, &Face { brow_colour, ..face.clone() }, landmarks);
            character.inputs.extend(face.atlas.iter().map(|atlas| atlas.path.clone()));
        }
        Ok(character)
    }

    fn check(&self) -> Result<()> {
        for Number { key, range, get, .. } in &NUMBERS {
            if let Some(number) = get(self).filter(|number| !range.contains(number)) {
                let cause = format!("{}: {number} is out of range", key.replace('_', " "));
                return Err(Error::usage(cause).next(format!(
                    "give a number from {} to {}",
                    range.start(),
                    range.end()
                )));
            }
        }
        Ok(())
    }
}
