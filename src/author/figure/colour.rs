//! A figure's colours, and the materials made of them.

use crate::Result;
use crate::author::values::suggestion;
use crate::scene::linear_from_srgb;
use crate::text::fold;
use crate::yaml::Yaml;
use serde_json::{Value, json};

/// Each is red, green and blue in sRGB, as a colour picker gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Colours {
    /// The face, the neck and the arms.
    pub skin: [u8; 3],
    /// The hair and the eyebrows.
    pub hair: [u8; 3],
    /// The eyes and the smile.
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
const NAMED: [(&str, u32); 12] = [
    ("red", 0xd9594c),
    ("orange", 0xee8f3c),
    ("yellow", 0xf5c84b),
    ("green", 0x5ca858),
    ("teal", 0x3fa79b),
    ("blue", 0x4a80cf),
    ("purple", 0x8a66bd),
    ("pink", 0xf096b4),
    ("brown", 0x6e472c),
    ("black", 0x26232a),
    ("grey", 0x8d9096),
    ("white", WHITE),
];

fn rgb(hex: u32) -> [u8; 3] {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue]
}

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
                *place = colour(value)?;
            }
        }
        Ok(())
    }

    pub(super) fn material(&self, paint: Paint) -> Value {
        const BLUSH: [f64; 3] = [1.0, 0.62, 0.66];
        let [red, green, blue] = match paint {
            Paint::Skin => linear(self.skin),
            Paint::Cheeks => std::array::from_fn(|channel| linear(self.skin)[channel] * BLUSH[channel]),
            Paint::Hair => linear(self.hair),
            Paint::Eyes => linear(self.eyes),
            Paint::White => linear(rgb(WHITE)),
            Paint::Shirt => linear(self.shirt),
            Paint::Trousers => linear(self.trousers),
            Paint::Shoes => linear(self.shoes),
        }
        .map(|channel| (channel * 1e4).round() / 1e4);
        let roughness = if paint == Paint::Eyes { 0.5 } else { 0.8 };
        json!({
            "name": format!("{paint:?}"),
            "pbrMetallicRoughness": {
                "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0, "roughnessFactor": roughness,
            },
        })
    }
}

fn linear(srgb: [u8; 3]) -> [f64; 3] {
    srgb.map(|level| linear_from_srgb(f64::from(level) / 255.0))
}

/// Three or six hexadecimal digits, with or without `#`, or a name.
fn colour(value: &Yaml) -> Result<[u8; 3]> {
    if value.is_null() {
        let next = "a bare # starts a comment, so write it like \"#3fa79b\" or 3fa79b";
        return Err(value.error("there is no colour here").next(next));
    }
    let hint = "give one like \"#3fa79b\", or a plain name such as red";
    let typed = value.as_text().ok_or_else(|| value.error("this is no colour").next(hint))?;
    let digits = typed.trim().trim_start_matches('#').chars().map(|digit| digit.to_digit(16).map(|digit| digit as u8));
    match digits.collect::<Option<Vec<_>>>().unwrap_or_default()[..] {
        [red, green, blue] => Ok([red, green, blue].map(|digit| digit * 17)),
        [a, b, c, d, e, f] => Ok([a * 16 + b, c * 16 + d, e * 16 + f]),
        _ => {
            let name = fold(typed).replace("gray", "grey");
            let next = || suggestion(typed, &NAMED.map(|named| named.0), hint);
            let found = NAMED.iter().find(|named| named.0 == name).map(|named| rgb(named.1));
            found.ok_or_else(|| value.error(format!("{typed:?} is no colour")).next(next()))
        }
    }
}
