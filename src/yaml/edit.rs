//! Changing entries in a file's text, and leaving every other line and every comment as it was typed.

use super::{Value, Yaml, list_entry, parse, quote};
use crate::{Error, Result};
use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// A file of keys, some of which hold a list or a section of entries. Layouts that cannot be changed by the line come
/// out wrong, so read the result back.
pub(crate) struct Document {
    lines: Vec<String>,
    /// The top keys in their usual order, which places a new one.
    order: &'static [&'static str],
}

/// The lines of one entry, from 0, without the comments that follow it.
pub(crate) type Span = Range<usize>;

impl Document {
    pub fn new(text: &str, order: &'static [&'static str]) -> Self {
        Self { lines: text.lines().map(String::from).collect(), order }
    }

    pub fn text(&self) -> String {
        self.lines.join("\n") + "\n"
    }

    /// The error for a layout that cannot be changed by the line, such as JSON's.
    pub fn refusal() -> Error {
        Error::usage("this cannot be changed without touching other entries")
            .next("give each key a line of its own, with no anchor and no braces around the file, or edit it by hand")
    }

    pub fn top(&self) -> Result<Yaml> {
        parse(&self.text()).map_err(|_| Self::refusal())
    }

    fn span(&self, top: &Yaml, siblings: &[Yaml], entry: &Yaml) -> Span {
        let others = siblings.iter().chain(top.entries().unwrap_or_default());
        let next = others.map(|it| it.line - 1).filter(|&line| line >= entry.line).min().unwrap_or(self.lines.len());
        let is_filler =
            |line: &str| line.is_empty() || ["#", "...", "---", "```"].iter().any(|it| line.starts_with(it));
        let last = (entry.line..next).rfind(|&line| !is_filler(self.lines[line].trim()));
        entry.line - 1..last.map_or(entry.line, |last| last + 1)
    }

    pub fn find(&self, key: &str) -> Result<Option<Span>> {
        let top = self.top()?;
        Ok(top.entry(key).map(|entry| self.span(&top, &[], entry)))
    }

    /// An entry of a section, which first gets a line for each entry if it is between braces.
    pub fn find_in(&mut self, section: &str, is_key: impl Fn(&str) -> bool) -> Result<Option<Span>> {
        let has_key = |top: &Yaml| entries(top, section).iter().position(|entry| is_key(&entry.key));
        let Some(place) = has_key(&self.top()?) else { return Ok(None) };
        self.unfold(section)?;
        let top = self.top()?;
        let all = entries(&top, section);
        Ok(all.get(place).map(|entry| self.span(&top, all, entry)))
    }

    /// A line's content, and its comment.
    fn split(&self, line: usize) -> (&str, &str) {
        static QUOTED_OR_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
            let quoted = r#"(?:^|[:\[{,-])[ \t]*(?:"(?:\\.|[^"\\])*"|'(?:''|[^'])*')"#;
            Regex::new(&format!("{quoted}|(?:^|[ \t])(#)")).expect("the pattern is sound")
        });
        let text = &self.lines[line];
        text.split_at(
            QUOTED_OR_COMMENT
                .captures_iter(text)
                .find_map(|found| found.get(1))
                .map_or(text.len(), |mark| mark.start()),
        )
    }

    pub fn comment(&self, span: &Span) -> &str {
        self.split(span.start).1
    }

    /// The comments on these lines, each on a line of its own.
    fn comments(&self, lines: Span) -> Vec<String> {
        let alone = |(content, comment): (&str, &str)| (!comment.is_empty()).then(|| indent_of(content) + comment);
        lines.filter_map(|line| alone(self.split(line))).collect()
    }

    /// Gives an entry this value and this comment, which stays in its column if there is room.
    pub fn set(&mut self, span: Span, value: &str, comment: &str) {
        let content = self.split(span.start).0;
        let entry = format!("{}: {value}", content.split(':').next().unwrap_or(content));
        let (width, gap) = if content.ends_with("  ") { (content.chars().count() - 2, "  ") } else { (0, " ") };
        let first = format!("{:<width$}{gap}{comment}", entry.trim_end()).trim_end().to_owned();
        let lines = [vec![first], self.comments(span.start + 1..span.end)].concat();
        self.lines.splice(span, lines);
    }

    fn set_value(&mut self, span: Span, value: &str) {
        let comment = self.comment(&span).to_owned();
        self.set(span, value, &comment);
    }

    /// Its comments stay.
    pub fn remove(&mut self, span: Span) {
        let comments = self.comments(span.clone());
        self.lines.splice(span, comments);
    }

    /// Adds the line of a top key, after the key that usually comes before it.
    pub fn add(&mut self, key: &str, line: &str) -> Result<()> {
        let top = self.top()?;
        let before = self.order.iter().take_while(|&&other| other != key).filter_map(|other| top.entry(other)).last();
        let first = top.entries()?.first().map_or(0, |first| first.line - 1);
        let (place, indent) =
            (before.map_or(first, |before| self.span(&top, &[], before).end), indent_of(&self.lines[first]));
        // Comments that are indented under a section are its own.
        let own =
            self.lines[place..].iter().take_while(|line| before.is_some() && indent_of(line).len() > indent.len());
        self.lines.insert(place + own.count(), indent + line);
        Ok(())
    }

    /// Adds a line at the end of a section that is there.
    pub fn add_in(&mut self, section: &str, line: &str) -> Result<()> {
        self.unfold(section)?;
        let top = self.top()?;
        let Some(heading) = top.entry(section) else { return Ok(()) };
        let indent = self.inner_indent(&top, section);
        if heading.is_null() {
            self.set_value(self.span(&top, &[], heading), "");
        }
        let end = self.find(section)?.map_or(heading.line, |span| span.end);
        self.lines.insert(end, indent + line);
        Ok(())
    }

    /// That of the section's entries, or failing that of any section's.
    fn inner_indent(&self, top: &Yaml, section: &str) -> String {
        let sections = top.entry(section).into_iter().chain(top.entries().unwrap_or_default());
        let mut firsts = sections.filter_map(|it| it.entries().ok()?.first().filter(|first| first.line > it.line));
        let indent = |entry: &Yaml| indent_of(&self.lines[entry.line - 1]);
        firsts.next().map_or_else(|| top.entry(section).map(indent).unwrap_or_default() + "  ", indent)
    }

    /// Writes a section that is between braces with a line for each entry.
    fn unfold(&mut self, section: &str) -> Result<()> {
        let (top, Some(span)) = (self.top()?, self.find(section)?) else { return Ok(()) };
        let content: String = span.clone().map(|line| self.split(line).0).collect();
        if content.split_once(':').is_some_and(|(_, value)| value.trim_start().starts_with('{')) {
            let (indent, mut lines) = (self.inner_indent(&top, section), Vec::new());
            let line = |entry: &Yaml| format!("{indent}{}: {}", entry.key, entry.on_one_line()).trim_end().to_owned();
            for old in span.clone() {
                let mut own: Vec<_> = entries(&top, section).iter().filter(|it| it.line == old + 1).map(line).collect();
                match (own.last_mut(), Some(self.split(old).1).filter(|it| old > span.start && !it.is_empty())) {
                    (Some(last), Some(comment)) => *last += &format!(" {comment}"),
                    (None, Some(comment)) => own.push(indent.clone() + comment),
                    (_, None) => {}
                }
                lines.extend(own);
            }
            self.lines.splice(span.start + 1..span.end, lines);
            self.set_value(span.start..span.start + 1, "");
        }
        Ok(())
    }

    pub fn is_empty(&self, section: &str) -> Result<bool> {
        Ok(entries(&self.top()?, section).is_empty())
    }

    /// Gives a top key these texts. In a list with a line for each item, the items that stay keep their lines.
    pub fn set_list(&mut self, key: &str, texts: &[String]) -> Result<()> {
        let (top, whole) = (self.top()?, list_entry(key, texts));
        let Some(entry) = top.entry(key) else { return self.add(key, &whole) };
        let (span, items) = (self.span(&top, &[], entry), entry.items());
        let dash = items.first().map(|first| &self.lines[first.line - 1]).filter(|it| it.trim_start().starts_with('-'));
        match dash.map(|line| indent_of(line) + "- ") {
            _ if texts.is_empty() => self.remove(span),
            None => self.set_value(span, &whole[key.len() + 2..]),
            Some(dash) => {
                let new = texts.iter().filter(|&text| items.iter().all(|item| item.as_text() != Some(text)));
                self.lines.splice(span.end..span.end, new.map(|text| dash.clone() + &quote(text)));
                let gone = items.iter().rev().filter(|item| texts.iter().all(|text| item.as_text() != Some(text)));
                gone.for_each(|item| self.remove(item.line - 1..item.line));
            }
        }
        Ok(())
    }
}

impl Yaml {
    /// For text, or a list of numbers.
    fn on_one_line(&self) -> String {
        let number = |item: &Self| item.number().unwrap_or_default().to_string();
        match &self.value {
            Value::Text(text) => quote(text),
            Value::List(items) => format!("[{}]", items.iter().map(number).collect::<Vec<_>>().join(", ")),
            Value::Null | Value::Map(_) => String::new(),
        }
    }
}

fn entries<'a>(top: &'a Yaml, section: &str) -> &'a [Yaml] {
    top.entry(section).and_then(|section| section.entries().ok()).unwrap_or_default()
}

pub(crate) fn indent_of(line: &str) -> String {
    line.chars().take_while(|c| c.is_whitespace()).collect()
}
