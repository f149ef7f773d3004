//! The YAML that people edit: every value knows its line, and a scalar stays text until it is asked for as more.
//!
//! So a bone named `007` or `no` is a name, and every complaint can point at a line.

mod colour;
mod edit;
mod parse;
mod quote;
#[cfg(test)]
mod tests;

pub(crate) use colour::rgb;
#[cfg(feature = "pictures")]
pub(crate) use edit::indent_of;
pub(crate) use edit::{Document, Span};
pub(crate) use parse::parse;
pub(crate) use quote::{list_entry, quote};

use crate::limits::YAML_BYTES;
use crate::text::{self, did_you_mean, fold, nearest};
use crate::{Error, Result};
use std::collections::HashSet;

use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub(crate) struct Yaml {
    pub line: usize,
    /// The key that this value stands under, for messages.
    key: String,
    value: Value,
}

#[derive(Clone, Debug)]
enum Value {
    Null,
    Text(String),
    List(Vec<Yaml>),
    Map(Vec<Yaml>),
}

/// A mapping whose keys are all known. Keys match in any case, with or without `_`, `-` and spaces.
pub(crate) struct Fields<'a> {
    owner: &'a Yaml,
    entries: &'a [Yaml],
}

/// Gives a file's top value to `interpret`.
pub(crate) fn from_bytes<T>(bytes: &[u8], interpret: impl FnOnce(&Yaml) -> Result<T>) -> Result<T> {
    YAML_BYTES.check(bytes.len())?;
    let text = text::decode(bytes)?;
    parse(&text).and_then(|top| interpret(&top)).map_err(|error| parse::naming_tab(error, &text))
}

impl Yaml {
    /// The key that this value stands under; empty for an item of a list.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// An error at this value's line, under its key.
    pub fn error(&self, cause: impl AsRef<str>) -> Error {
        let place = if self.key.is_empty() { String::new() } else { format!("{}: ", self.key) };
        Error::file(place + cause.as_ref()).at_line(self.line)
    }

    fn expected(&self, what: &str, example: &str) -> Error {
        let found = match &self.value {
            Value::Null => "nothing".into(),
            Value::Text(text) => format!("{:?}", text.chars().take(60).collect::<String>()),
            Value::List(_) => "a list".into(),
            Value::Map(_) => "keys and values".into(),
        };
        self.error(format!("expected {what}, found {found}")).next(example)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn text(&self) -> Result<&str> {
        self.as_text().ok_or_else(|| self.expected("text", "put it in \"quotes\" if it has brackets or a colon"))
    }

    /// A finite number. A typeset minus is read, and so is a decimal comma that cannot be a thousands mark.
    pub fn number(&self) -> Result<f64> {
        let typed = self.as_text().unwrap_or_default().trim().replace(['\u{2212}', '\u{2013}'], "-");
        let decimal_comma = typed.split_once(',').is_some_and(|(whole, part)| {
            part.len() != 3 || whole.ends_with('0') && whole.trim_start_matches('-').len() == 1
        });
        let number = if decimal_comma { typed.replacen(',', ".", 1).parse() } else { typed.parse::<f64>() };
        number
            .ok()
            .filter(|n| n.is_finite())
            .ok_or_else(|| self.expected("a number", "write it like 1.75, with no unit"))
    }

    pub fn number_in(&self, range: std::ops::RangeInclusive<f64>) -> Result<f64> {
        let number = self.number()?;
        let next = || format!("give a number from {} to {}", range.start(), range.end());
        if range.contains(&number) {
            Ok(number)
        } else {
            Err(self.error(format!("{number} is out of range")).next(next()))
        }
    }

    /// Exactly `N` numbers, in a list.
    pub fn numbers<const N: usize>(&self) -> Result<[f64; N]> {
        let wrong = || self.expected(&format!("{N} numbers"), &format!("write them like [{}]", ["0"; N].join(", ")));
        let Value::List(items) = &self.value else { return Err(wrong()) };
        let number = |item: &Self| Self { key: self.key.clone(), ..item.clone() }.number();
        items.iter().map(number).collect::<Result<Vec<_>>>()?.try_into().map_err(|_| wrong())
    }

    pub fn flag(&self) -> Result<bool> {
        match fold(self.as_text().unwrap_or_default()).as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(self.expected("true or false", "write true or false")),
        }
    }

    /// One of a few words, in any case and spelling.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let typed = self.text()?;
        let found = choices.iter().find(|choice| fold(choice.0) == fold(typed)).map(|choice| choice.1);
        let known: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        found.ok_or_else(|| self.error(format!("{typed:?} is not known")).next(suggest(typed, &known)))
    }

    /// A path with either kind of slash, relative to `folder`.
    pub fn path(&self, folder: &Path) -> Result<PathBuf> {
        let typed = self.text()?.replace('\\', "/");
        Ok(if folder == Path::new(".") { typed.into() } else { folder.join(typed) })
    }

    /// The items of a list. One value alone is a list of one, and no value a list of none.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::Null => &[],
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The values of a mapping with keys of the user's choosing; see [`Self::key`].
    pub fn entries(&self) -> Result<&[Self]> {
        match &self.value {
            Value::Null => Ok(&[]),
            Value::Map(entries) => Ok(entries),
            _ => Err(self.expected("lines of `key: value`", "put each on its own line, with a space after the colon")),
        }
    }

    /// The value of a key in any spelling, even an empty one. What is no mapping has none.
    pub fn entry(&self, key: &str) -> Option<&Self> {
        self.entries().ok()?.iter().find(|entry| fold(&entry.key) == fold(key))
    }

    /// A mapping that may have only these keys.
    pub fn fields(&self, known: &[&str]) -> Result<Fields<'_>> {
        let (entries, mut seen) = (self.entries()?, HashSet::new());
        for entry in entries {
            if !known.iter().any(|key| fold(key) == fold(&entry.key)) {
                return Err(entry.unknown("key", known));
            } else if !seen.insert(fold(&entry.key)) {
                return Err(entry.error("this key is given twice").next("keep one of them"));
            }
        }
        Ok(Fields { owner: self, entries })
    }

    /// The top of a file: [`Self::fields`], with a `version` that is absent or at most `newest`.
    pub fn document(&self, newest: u32, known: &[&str]) -> Result<Fields<'_>> {
        if let Some(version) = (Fields { owner: self, entries: self.entries()? }).get("version") {
            let number = version.number()?;
            if number.fract() != 0.0 || !(1.0..=newest.into()).contains(&number) {
                let cause = format!("this rigmap reads version {newest}, not {number}");
                return Err(version.error(cause).next("upgrade rigmap, or correct the number"));
            }
        }
        self.fields(&[&["version"], known].concat())
    }

    /// The error for a value whose key is none of the `known` ones.
    pub fn unknown(&self, what: &str, known: &[&str]) -> Error {
        Error::file(format!("unknown {what} {:?}", self.key)).at_line(self.line).next(suggest(&self.key, known))
    }
}

fn suggest(typed: &str, known: &[&str]) -> String {
    did_you_mean(&nearest(typed, known.iter().copied(), 2))
        .unwrap_or_else(|| format!("use one of: {}", known.join(", ")))
}

impl<'a> Fields<'a> {
    /// The value under a key, unless it is absent or empty.
    pub fn get(&self, key: &str) -> Option<&'a Yaml> {
        self.entries.iter().find(|entry| fold(&entry.key) == fold(key) && !entry.is_null())
    }

    /// [`Self::get`], read with `read`.
    pub fn read<T>(&self, key: &str, read: impl FnOnce(&'a Yaml) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// The one text or the list of texts under a key, which may be absent.
    pub fn texts(&self, key: &str) -> Result<Vec<String>> {
        self.get(key).map_or(&[][..], Yaml::items).iter().map(|item| item.text().map(Into::into)).collect()
    }

    pub fn require(&self, key: &str) -> Result<&'a Yaml> {
        self.get(key)
            .ok_or_else(|| self.owner.error(format!("`{key}` is missing")).next(format!("add a line `{key}: …`")))
    }
}
