//! From text to values, within limits.

use super::{Value, Yaml};
use crate::{Error, Result};
use std::collections::{HashMap, HashSet};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

/// No format of ours nests half as deep.
const DEEPEST: usize = 32;
/// What aliases may repeat in all, counting each value and each byte of text.
const MOST_REPEATED: usize = 1 << 20;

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

/// A tab among spaces is read as one level. Where it stood for more, the error that follows says nothing of it.
pub(super) fn naming_tab(error: Error, text: &str) -> Error {
    let indented_with = |blank: char| {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        lines.filter(move |(_, line)| line[..line.len() - line.trim_start().len()].contains(blank)).map(|line| line.0)
    };
    let is_mixed = error.path().is_none() && indented_with(' ').next().is_some();
    let nearest = indented_with('\t').min_by_key(|line: &usize| line.abs_diff(error.line().unwrap_or(0)));
    let Some(line) = nearest.filter(|_| is_mixed) else { return error };
    let otherwise = error.next_step().map(|step| format!("; if it is not that, {step}")).unwrap_or_default();
    error.next(format!("line {line} is indented with a tab: replace it with spaces{otherwise}"))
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
                _ if error.info().contains("unknown anchor") => "put a pattern that starts with * in \"quotes\"",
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
    /// Its size, counted as for [`MOST_REPEATED`], and how many levels it has.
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
}
