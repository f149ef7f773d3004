//! Everything that reaches the terminal: text for people, or one JSON object.

use super::Outcome;
use anstyle::{AnsiColor, Style};
use rigmap::{Error, ErrorKind, Warning, printable};
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::cell::OnceCell;
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use unicode_width::UnicodeWidthStr;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const RED: Style = AnsiColor::Red.on_default().bold();

/// One cell of a table.
pub type Cell = (String, Style);

pub fn cell(text: impl ToString) -> Cell {
    (text.to_string(), PLAIN)
}

/// Every method makes its text printable, so a name from a file cannot steer the terminal.
pub struct Console {
    json: bool,
    object: Map<String, Value>,
    warnings: Vec<Warning>,
    said: HashSet<Warning>,
    /// The first failure to write to standard output.
    failure: OnceCell<io::Error>,
    has_told_failure: bool,
}

impl Console {
    pub fn new(json: bool) -> Self {
        Self {
            json,
            object: Map::new(),
            warnings: Vec::new(),
            said: HashSet::new(),
            failure: OnceCell::new(),
            has_told_failure: false,
        }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    /// One line on standard output, unless JSON was asked for.
    pub fn line(&self, text: impl AsRef<str>) {
        self.styled(text, PLAIN);
    }

    pub fn styled(&self, text: impl AsRef<str>, style: Style) {
        self.table(&[vec![(text.as_ref().to_owned(), style)]]);
    }

    /// Rows with their columns aligned, unless JSON was asked for.
    pub fn table(&self, rows: &[Vec<Cell>]) {
        if self.json {
            return;
        }
        let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in rows {
            row.iter().zip(&mut widths).for_each(|(cell, width)| *width = printable(&cell.0).width().max(*width));
        }
        let mut text = String::new();
        for row in rows {
            let used = row.iter().rposition(|cell| !cell.0.is_empty()).map_or(0, |last| last + 1);
            for (column, (content, style)) in row[..used].iter().enumerate() {
                let content = printable(content);
                let gap = if column + 1 < used { widths[column] - content.width() + 2 } else { 0 };
                text += &format!("{style}{content}{style:#}{}", " ".repeat(gap));
            }
            text.push('\n');
        }
        self.printed(anstream::stdout().write_all(text.as_bytes()));
    }

    /// Takes the result of a write to standard output, whose failure fails the command.
    pub fn printed(&self, result: io::Result<()>) {
        if let Err(error) = result.and_then(|()| io::stdout().flush()) {
            self.failure.get_or_init(|| error);
        }
    }

    /// Whether standard output can still be written.
    pub fn is_open(&self) -> bool {
        self.failure.get().is_none()
    }

    pub fn wrote(&self, path: &Path) {
        self.line(format!("wrote {}", path.display()));
    }

    /// Prints on standard error, or adds to the JSON's `warnings`. A warning is given once.
    pub fn warn<'a>(&mut self, warnings: impl IntoIterator<Item = &'a Warning>) {
        self.warn_about(None, warnings);
    }

    /// As [`Self::warn`], for a command with several inputs: each message starts with its file.
    pub fn warn_in<'a>(&mut self, file: &Path, warnings: impl IntoIterator<Item = &'a Warning>) {
        self.warn_about(Some(file), warnings);
    }

    fn warn_about<'a>(&mut self, file: Option<&Path>, warnings: impl IntoIterator<Item = &'a Warning>) {
        for mut warning in warnings.into_iter().cloned() {
            file.into_iter().for_each(|file| warning.message = format!("{}: {}", file.display(), warning.message));
            if self.said.insert(warning.clone()) {
                if !self.json {
                    let _ = writeln!(anstream::stderr(), "{YELLOW}warning:{YELLOW:#} {}", printable(&warning.message));
                }
                self.warnings.push(warning);
            }
        }
    }

    /// Prints on standard error, with or without JSON.
    pub fn error(&self, error: &Error) {
        let place = match (error.path(), error.line()) {
            (Some(path), Some(line)) => format!("{}:{line}: ", path.display()),
            (Some(path), None) => format!("{}: ", path.display()),
            (None, _) => String::new(),
        };
        let next = error.next_step().map(|step| format!("\n  {}", printable(step))).unwrap_or_default();
        let _ = writeln!(anstream::stderr(), "{RED}error:{RED:#} {}{next}", printable(&(place + error.cause())));
    }

    /// Adds the fields of `value` to the JSON object. Its `warnings` come from [`Self::warn`] alone.
    pub fn data(&mut self, value: &impl Serialize) {
        if let (true, Ok(Value::Object(fields))) = (self.json, serde_json::to_value(value)) {
            self.object.extend(fields);
        }
    }

    /// Prints the error and the JSON object, and starts afresh.
    pub fn finish(&mut self, outcome: rigmap::Result<Outcome>) -> ExitCode {
        let (mut object, mut warnings) = (std::mem::take(&mut self.object), std::mem::take(&mut self.warnings));
        self.said.clear();
        if let Err(error) = &outcome {
            self.error(error);
            warnings.extend(error.as_warning().filter(|new| warnings.iter().all(|old| old.kind != new.kind)));
            let file = error.path().map(Path::to_string_lossy);
            let fields =
                json!({"file": file, "line": error.line(), "message": error.cause(), "next_step": error.next_step()});
            object.insert("error".into(), fields);
        }
        if self.json {
            object.insert("warnings".into(), json!(warnings));
            self.printed(io::stdout().write_all(format!("{}\n", Value::Object(object)).as_bytes()));
        }
        // A reader that has closed the pipe wants no more, which is no failure.
        if let Some(failure) = self.failure.get().filter(|failure| failure.kind() != io::ErrorKind::BrokenPipe) {
            let error = Error::new(ErrorKind::File, format!("standard output cannot be written: {}", failure.kind()));
            if !std::mem::replace(&mut self.has_told_failure, true) {
                self.error(&error.next("free some disk space, or send the output elsewhere"));
            }
            return ExitCode::from(2);
        }
        ExitCode::from(match outcome {
            Ok(Outcome::Done) => 0,
            Ok(Outcome::NeedsPerson) => 1,
            Err(error) if error.kind() == ErrorKind::Rig => 1,
            Err(_) => 2,
        })
    }
}
