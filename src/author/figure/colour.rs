//! A figure's colours, and the materials made of them.

use crate::Result;
use crate::scene::colour_factor;
use crate::text::fold;
use crate::yaml::{Yaml, rgb};
use serde_json::{Value, json};

/// Each is red, green and blue in sRGB, as a colour picker gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Colours {
    /// The face, the neck and the arms.
    pub skin: [u8; 3],
    /// The hair and the eyebrows.
    pub hair: [u8; 3],
    /// The eyes and the smile of a figure that has no [`super::Figure::face`].
    pub eyes: [u8; 3],
    /// The trunk and the sleeves.
    pub shirt: [u8; 3],
    /// The hips and the legs.
    pub trousers: [u8; 3],
    /// The shoes, but for their soles.
    pub shoes: [u8; 3],
}

impl Default for Colours {
    fn default() -> Self {
        Self {
            skin: rgb(0xf0bd96),
            hair: rgb(0x5d3a24),
            eyes: rgb(0x2a1a17),
            shirt: rgb(0x3fa79b),
            trousers: rgb(0x3f5680),
            shoes: rgb(0xd9594c),
        }
    }
}

const WHITE: u32 = 0xf6f3ec;

/// What a piece of a figure is made of. Each is a material of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Paint {
    Skin,
    Cheeks,
    Hair,
    Eyes,
    White,
    Shirt,
    Trousers,
    Shoes,
}

impl Colours {
    /// Takes those that a cast gives.
    pub(super) fn read(&mut self, map: &Yaml) -> Result<()> {
        let Self { skin, hair, eyes, shirt, trousers, shoes } = self;
        let keys = ["skin", "hair", "eyes", "shirt", "trousers", "shoes"];
        map.fields(&keys)?;
        for (key, place) in keys.into_iter().zip([skin, hair, eyes, shirt, trousers, shoes]) {
            // An empty value is not passed over: it is a colour that YAML took for a comment.
            if let Some(value) = map.entries()?.iter().find(|entry| fold(entry.key()) == key) {
                *place = value.colour()?;
            }
        }
        Ok(())
    }

    pub(super) fn material(&self, paint: Paint) -> Value {
        const BLUSH: [f64; 3] = [1.0, 0.62, 0.66];
        let srgb = match paint {
            Paint::Skin | Paint::Cheeks => self.skin,
            Paint::Hair => self.hair,
            Paint::Eyes => self.eyes,
            Paint::White => rgb(WHITE),
            Paint::Shirt => self.shirt,
            Paint::Trousers => self.trousers,
            Paint::Shoes => self.shoes,
        };
        let colour = colour_factor(srgb, if paint == Paint::Cheeks { BLUSH } else { [1.0; 3] });
        let roughness = if paint == Paint::Eyes { 0.5 } else { 0.8 };
        json!({
            "name": format!("{paint:?}"),
            "pbrMetallicRoughness": {
                "baseColorFactor": colour, "metallicFactor": 0.0, "roughnessFactor": roughness,
            },
        })
    }
}
