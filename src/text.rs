//! Text as people save and type it, and names made safe to show or to use in a path.

use crate::{Error, Result};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use std::borrow::Cow;
use std::collections::HashSet;

/// Text in any encoding, which a byte order mark or else the content tells. Line ends become `\n`.
pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The megabytes of numbers that follow a BVH's names say nothing, and would take longer than its conversion.
    let telling = bytes.len().min(bytes.iter().rposition(|byte| !byte.is_ascii()).map_or(0, |last| last + 64));
    detector.feed(&bytes[..telling], telling == bytes.len());
    // Stored avatars name bones as Windows-1252 spells them, so among the alphabets that one is preferred.
    let western = detector.guess(None, Utf8Detection::Allow).is_single_byte().then_some(&b"fr"[..]);
    let (text, ..) = detector.guess(western, Utf8Detection::Allow).decode(bytes);
    // DOS tools end a file with Ctrl-Z, and some exporters pad it with zeros.
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    if text.contains('\0') {
        return Err(Error::file("it is not a text file, or is UTF-16 with no byte order mark")
            .next("check that it is the right file, and save it as UTF-8"));
    }
    let text = text.replace("\r\n", "\n");
    Ok(if text.contains('\r') { text.replace('\r', "\n") } else { text })
}

/// Lower case, letters and digits only: `Left_Upper Arm` and `leftUpperArm` are one word.
pub(crate) fn fold(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Up to `most` of `names` that look like `typed`, the nearest first.
pub(crate) fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>, most: usize) -> Vec<&'a str> {
    /// Edit distance is quadratic, and no one mistypes a name this long.
    const LONGEST: usize = 128;
    let short = |name: &str| fold(name).chars().take(LONGEST).collect::<String>();
    let wanted = short(typed);
    let likeness = |name: &str| {
        let name = short(name);
        let alike = strsim::normalized_damerau_levenshtein(&wanted, &name);
        let contained = wanted.len().min(name.len()) >= 3 && (name.contains(&wanted) || wanted.contains(&name));
        if contained { alike.max(0.5 + alike / 2.0) } else { alike }
    };
    let mut scored: Vec<_> = names.into_iter().map(|name| (likeness(name), name)).filter(|s| s.0 >= 0.5).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = scored.first().map_or(0.0, |s| s.0);
    scored.into_iter().take_while(|s| s.0 > best - 0.1).take(most).map(|s| s.1).collect()
}

/// `did you mean "a" or "b"?`, if there is any name.
pub(crate) fn did_you_mean(names: &[impl AsRef<str>]) -> Option<String> {
    let quoted: Vec<_> = names.iter().map(|name| format!("{:?}", name.as_ref())).collect();
    (!quoted.is_empty()).then(|| format!("did you mean {}?", quoted.join(" or ")))
}

/// `"a", "b", "c" and 9 more`
pub(crate) fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 3;
    let more = if names.len() > SHOWN { format!(" and {} more", names.len() - SHOWN) } else { String::new() };
    names.take(SHOWN).map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ") + &more
}

/// The next step for a name that is none of the `known` ones.
pub(crate) fn suggestion(typed: &str, known: &[&str], otherwise: &str) -> String {
    did_you_mean(&nearest(typed, known.iter().copied(), 2)).unwrap_or_else(|| otherwise.into())
}

/// `1 clip`, `2 clips`.
pub(crate) fn count(n: usize, noun: &str) -> String {
    match (n, noun.strip_suffix("ex")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{n} {stem}ices"),
        (_, None) => format!("{n} {noun}s"),
    }
}

/// The text with its control characters spelled out, so that a name from a file cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return text.into();
    }
    text.chars().map(|c| if steers(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// A name from a file as one part of a path that is legal on Windows, macOS and Linux.
pub(crate) fn file_stem(name: &str) -> String {
    /// Leaves room for a prefix and an extension under the usual 255 bytes.
    const LONGEST: usize = 150;
    let mut stem = String::new();
    for c in name.chars() {
        if stem.len() < LONGEST {
            stem.push(if c.is_control() || r#"<>:"/\|?*"#.contains(c) { '_' } else { c });
        }
    }
    let stem = stem.trim_matches(['.', ' ']);
    let first = stem.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let numbered = |device| first.strip_prefix(device).is_some_and(|n: &str| n.len() == 1 && n.parse::<u8>().is_ok());
    let device = matches!(first.as_str(), "CON" | "PRN" | "AUX" | "NUL") || numbered("COM") || numbered("LPT");
    if stem.is_empty() || device { format!("_{stem}") } else { stem.to_owned() }
}

/// Hands out names that stay distinct under `key`, by adding `_1`, `_2` and so on.
pub(crate) struct UniqueNames {
    key: fn(&str) -> String,
    taken: HashSet<String>,
    next_suffix: std::collections::HashMap<String, usize>,
}

impl UniqueNames {
    pub fn new(key: fn(&str) -> String) -> Self {
        Self { key, taken: HashSet::new(), next_suffix: Default::default() }
    }

    /// For node names: three.js turns spaces into `_` and strips `[ ] . : /` before it binds a track.
    pub fn for_nodes() -> Self {
        Self::new(|name| {
            name.chars().filter(|c| !"[].:/".contains(*c)).map(|c| if c.is_whitespace() { '_' } else { c }).collect()
        })
    }

    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert((self.key)(&name)) {
            let suffix = self.next_suffix.entry(wanted.to_owned()).or_default();
            *suffix += 1;
            name = format!("{wanted}_{suffix}");
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_names_in_older_encodings_are_read() {
        use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
        for (encoding, name) in [
            (WINDOWS_1252, "Tête"),
            (WINDOWS_1252, "Fuß"),
            (SHIFT_JIS, "ヒップ"),
            (SHIFT_JIS, "右足"),
            (WINDOWS_1251, "Голова"),
        ] {
            let text = format!("JOINT {name}\n{}", "0.5 ".repeat(99));
            assert_eq!(decode(&encoding.encode(&text).0).unwrap(), text);
        }
    }

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let utf16 = |bytes: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for saved in [
            "ab: é\n".as_bytes().to_vec(),
            "\u{feff}ab: é\r\n".as_bytes().to_vec(),
            b"ab: \xe9\r".to_vec(),
            utf16(u16::to_le_bytes, "\u{feff}ab: é\r\n"),
            utf16(u16::to_be_bytes, "\u{feff}ab: é\n"),
        ] {
            assert_eq!(decode(&saved).unwrap(), "ab: é\n");
        }
    }

    #[test]
    fn utf_16_with_no_mark_is_refused_by_name() {
        assert!(decode(b"a\0:\0 \0b\0").unwrap_err().cause().contains("byte order mark"));
    }

    #[test]
    fn a_typo_or_a_missing_prefix_finds_its_name() {
        let bones = ["mixamorig:LeftArm", "mixamorig:RightArm", "mixamorig:Hips"];
        assert_eq!(nearest("mixamorig:LeftArn", bones, 1), ["mixamorig:LeftArm"]);
        assert_eq!(nearest("Hips", bones, 3), ["mixamorig:Hips"]);
        assert!(nearest("zzz", bones, 3).is_empty());
    }

    #[test]
    fn names_cannot_steer_a_terminal_or_leave_a_folder() {
        assert_eq!(printable("a\u{1b}[2J\n"), "a\\u{1b}[2J\\n");
        assert_eq!(file_stem("../a|b"), "_a_b");
        assert_eq!(file_stem("nul.x"), "_nul.x");
        assert_eq!(file_stem(".."), "_");
    }

    #[test]
    fn node_names_stay_distinct_for_three_js() {
        let mut names = UniqueNames::for_nodes();
        assert_eq!(["arm.L", "armL", "arm:L"].map(|name| names.claim(name)), ["arm.L", "armL_1", "arm:L_2"]);
    }
}
