//! A colour as people type it.

use super::Yaml;
use crate::Result;
use crate::text::{fold, suggestion};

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
    ("white", 0xf6f3ec),
];

/// Red, green and blue, from `0xrrggbb`.
pub(crate) const fn rgb(hex: u32) -> [u8; 3] {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue]
}

impl Yaml {
    /// In sRGB: three or six hexadecimal digits, with or without `#`, or a name.
    pub fn colour(&self) -> Result<[u8; 3]> {
        if self.is_null() {
            let next = "a bare # starts a comment, so write it like \"#3fa79b\" or 3fa79b";
            return Err(self.error("there is no colour here").next(next));
        }
        let hint = "give one like \"#3fa79b\", or a plain name such as red";
        let typed = self.as_text().ok_or_else(|| self.error("this is no colour").next(hint))?;
        let digits = typed.trim().trim_start_matches('#').chars().map(|it| it.to_digit(16).map(|digit| digit as u8));
        match digits.collect::<Option<Vec<_>>>().unwrap_or_default()[..] {
            [red, green, blue] => Ok([red, green, blue].map(|digit| digit * 17)),
            [a, b, c, d, e, f] => Ok([a * 16 + b, c * 16 + d, e * 16 + f]),
            _ => {
                let name = fold(typed).replace("gray", "grey");
                let next = || suggestion(typed, &NAMED.map(|named| named.0), hint);
                let found = NAMED.iter().find(|named| named.0 == name).map(|named| rgb(named.1));
                found.ok_or_else(|| self.error(format!("{typed:?} is no colour")).next(next()))
            }
        }
    }
}
