//! The YAML that people edit: every value knows its line, and a scalar stays text until it is asked for as more.
//!
//! So a bone named `007` or `no` is a name, and every complaint can point at a line.

use crate::limits::YAML_BYTES;
use crate::text::{self, did_you_mean, fold, nearest};
use crate::{Error, Result};
use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

/// No format of ours nests half as deep.
const DEEPEST: usize = 32;
/// What aliases may repeat in all, counting each value and each byte of text.
const MOST_REPEATED: usize = 1 << 20;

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

/// Reads a file and gives its top value to `interpret`, naming the file in any error.
pub(crate) fn read<T>(path: &Path, interpret: impl FnOnce(&Yaml) -> Result<T>) -> Result<T> {
    let mut bytes = Vec::new();
    let mut file = crate::formats::open(path)?.take(YAML_BYTES.most as u64 + 1);
    file.read_to_end(&mut bytes).map_err(|error| Error::reading(path, &error))?;
    from_bytes(&bytes).and_then(|top| interpret(&top)).map_err(|error| error.in_file(path))
}

pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Yaml> {
    YAML_BYTES.check(bytes.len())?;
    parse(&text::decode(bytes)?)
}

pub(crate) fn parse(text: &str) -> Result<Yaml> {
    let spaces = text.lines().map(|line| line.len() - line.trim_start_matches(' ').len()).find(|&spaces| spaces > 0);
    let tab = " ".repeat(spaces.unwrap_or(2).min(8));
    let tidy: Vec<_> = text.lines().map(|line| tidy_line(line, &tab)).collect();
    let tidy = tidy.join("\n") + "\n";
    let mut reader = Reader { parser: Parser::new_from_str(&tidy), anchors: HashMap::new(), repeated: 0, lines: text };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => break,
            (Event::StreamStart | Event::DocumentStart | Event::DocumentEnd, _) => {}
            (event, line) => documents.push(reader.value(event, line, 0)?),
        }
    }
    documents.retain(|document| !document.is_null());
    match documents.len() {
        0 => Err(Error::file("the file is empty").next("fill it in, or delete it")),
        1 => Ok(documents.remove(0)),
        _ => Err(documents[1].error("a second document starts here").next("remove the `---` above it")),
    }
}

/// YAML forbids tabs and no-break spaces where editors and web pages put them, and the fence of a pasted code block.
fn tidy_line(line: &str, tab: &str) -> String {
    if line.starts_with("```") {
        return String::new();
    }
    let is_blank = |c| matches!(c, ' ' | '\t' | '\u{a0}');
    let body = line.trim_start_matches(is_blank);
    let indent = line[..line.len() - body.len()].replace('\t', tab).replace('\u{a0}', " ");
    indent + &body.trim_end_matches(is_blank).replace(":\t", ": ").replace(":\u{a0}", ": ").replace("-\t", "- ")
}

struct Reader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    anchors: HashMap<usize, Yaml>,
    repeated: usize,
    lines: &'a str,
}

impl Reader<'_> {
    fn next(&mut self) -> Result<(Event, usize)> {
        let (event, marker) = self.parser.next_token().map_err(|error| {
            let mut line = error.marker().line().min(self.lines.lines().count()).max(1);
            // A key with no space after its colon is noticed on the next line.
            let lacks_space = |text: &str| {
                text.contains(':')
                    && !text.contains(": ")
                    && !text.trim_end().ends_with(':')
                    && !text.trim_start().starts_with(['#', '-'])
            };
            line -= usize::from(line > 1 && self.lines.lines().nth(line - 2).is_some_and(lacks_space));
            let next = match self.lines.lines().nth(line - 1).unwrap_or_default() {
                text if text.contains('"') && text.contains('\\') => {
                    "write paths with / or put them in 'single quotes'"
                }
                _ => "check the indentation and the space after each colon, and put unusual names in \"quotes\"",
            };
            Error::file(format!("this is not valid YAML: {}", error.info())).at_line(line).next(next)
        })?;
        Ok((event, marker.line()))
    }

    fn value(&mut self, event: Event, line: usize, depth: usize) -> Result<Yaml> {
        let refuse = |cause: &str, next: &str| Err(Error::file(cause).at_line(line).next(next));
        let (value, anchor) = match event {
            _ if depth > DEEPEST => return refuse("values are nested too deeply", "check that it is the right file"),
            Event::Scalar(text, TScalarStyle::Plain, anchor, _) if is_null(&text) => (Value::Null, anchor),
            Event::Scalar(text, _, anchor, _) => (Value::Text(text), anchor),
            Event::SequenceStart(anchor, _) => (Value::List(self.items(depth)?), anchor),
            Event::MappingStart(anchor, _) => (Value::Map(self.entries(depth)?), anchor),
            Event::Alias(anchor) => {
                let Some(original) = self.anchors.get(&anchor) else {
                    return refuse("an alias refers to the value that it is part of", "write the value out");
                };
                let (size, height) = original.measure();
                self.repeated += size;
                if self.repeated > MOST_REPEATED || depth + height > DEEPEST {
                    return refuse("its aliases expand to far more than any real file", "write the values out");
                }
                (original.value.clone(), 0)
            }
            _ => return refuse("the file ends in the middle of a value", "close each bracket and quote"),
        };
        let yaml = Yaml { line, key: String::new(), value };
        if anchor != 0 {
            self.anchors.insert(anchor, yaml.clone());
        }
        Ok(yaml)
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Yaml>> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(items),
                (event, line) => items.push(self.value(event, line, depth + 1)?),
            }
        }
    }

    fn entries(&mut self, depth: usize) -> Result<Vec<Yaml>> {
        let (mut entries, mut keys) = (Vec::new(), HashSet::new());
        loop {
            let (key, line) = match self.next()? {
                (Event::MappingEnd, _) => return Ok(entries),
                (Event::Scalar(key, ..), line) => (key, line),
                (_, line) => {
                    return Err(Error::file("a key must be plain text").at_line(line).next("put it in quotes"));
                }
            };
            if !keys.insert(key.clone()) {
                return Err(Error::file(format!("{key:?} is given twice")).at_line(line).next("keep one of them"));
            }
            let (event, _) = self.next()?;
            entries.push(Yaml { key, ..self.value(event, line, depth + 1)? });
        }
    }
}

fn is_null(plain: &str) -> bool {
    matches!(plain, "" | "~" | "null" | "Null" | "NULL")
}

impl Yaml {
    fn measure(&self) -> (usize, usize) {
        let own = 1 + self.key.len();
        match &self.value {
            Value::Null => (own, 0),
            Value::Text(text) => (own + text.len(), 0),
            Value::List(all) | Value::Map(all) => {
                all.iter().map(Self::measure).fold((own, 0), |sum, one| (sum.0 + one.0, sum.1.max(one.1 + 1)))
            }
        }
    }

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

    pub fn require(&self, key: &str) -> Result<&'a Yaml> {
        self.get(key)
            .ok_or_else(|| self.owner.error(format!("`{key}` is missing")).next(format!("add a line `{key}: …`")))
    }
}

/// The text as a YAML scalar that any parser reads back as that text.
pub(crate) fn quote(text: &str) -> String {
    let word = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"].contains(&text.to_lowercase().as_str());
    let starts_well = text.starts_with(|c: char| c.is_alphabetic() || c == '_') || text.starts_with("../");
    let harmless = text.chars().all(|c| c.is_alphanumeric() || "_-.:|/ ()".contains(c));
    if starts_well && harmless && !word && !text.contains(": ") && !text.ends_with([' ', ':']) {
        return text.to_owned();
    }
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control()
            || matches!(c, '\u{a0}' | '\u{2028}'..='\u{202e}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') =>
        {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_survives_quoting() {
        for name in ["007", "no", "null", "~", "", "a: b", "a #b", "*x", "1e3", "é 左", "a\n\u{1b}\"\\", " a ", "a:\tb"]
        {
            let top = parse(&format!("k: {}  # note", quote(name))).unwrap();
            assert_eq!(top.entries().unwrap()[0].text().unwrap(), name);
        }
    }

    #[test]
    fn tabs_and_decimal_commas_are_read() {
        let top = parse("a:\n\tb:\t1,75\t\n\tc: 12,000\n").unwrap();
        let inner = top.entries().unwrap()[0].fields(&["b", "c"]).unwrap();
        assert_eq!(inner.require("b").unwrap().number().unwrap(), 1.75);
        assert_eq!(inner.require("c").unwrap().number().unwrap_err().line(), Some(3));
    }

    #[test]
    fn a_tab_among_spaces_and_a_pasted_fence_are_read() {
        let top = parse("```yaml\na:\n    b: 1\n\tc: 2\n```\n").unwrap();
        assert_eq!(top.entries().unwrap()[0].entries().unwrap().len(), 2);
    }

    #[test]
    fn an_unknown_key_gets_its_line_and_the_nearest_right_one() {
        let error = parse("scale: 1\nfoward: +Z\n").unwrap().fields(&["scale", "forward"]).err().unwrap();
        assert_eq!(error.to_string(), "line 2: unknown key \"foward\"\n  did you mean \"forward\"?");
    }

    #[test]
    fn an_alias_bomb_and_deep_nesting_are_refused() {
        let levels = (1..20).map(|i| format!("a{i}: &a{i} [{}]\n", vec![format!("*a{}", i - 1); 9].join(", ")));
        let bomb = "a0: &a0 [x]\n".to_owned() + &levels.collect::<String>();
        assert!(parse(&bomb).unwrap_err().cause().contains("aliases expand"));
        assert!(parse(&"- ".repeat(10_000)).unwrap_err().cause().contains("too deeply"));
    }
}
