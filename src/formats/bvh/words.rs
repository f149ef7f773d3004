//! The words of a BVH file, with the line that each is on.

use crate::Error;
use crate::Result;

#[derive(Clone)]
pub(super) struct Words<'a> {
    rest: &'a str,
    /// The line of the last word, from 1.
    line: usize,
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    /// A brace is a word of its own, and a colon is a space.
    fn next(&mut self) -> Option<&'a str> {
        let is_space = |c: char| c.is_whitespace() || c == ':';
        let (space, rest) = self.rest.split_at(self.rest.find(|c| !is_space(c))?);
        self.line += space.bytes().filter(|&byte| byte == b'\n').count();
        let length = rest.find(|c| is_space(c) || c == '{' || c == '}').unwrap_or(rest.len());
        let word;
        (word, self.rest) = rest.split_at(length.max(1));
        Some(word)
    }
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    /// The next word, which must be there. `wanted` says what it should be.
    pub fn require(&mut self, wanted: &str) -> Result<&'a str> {
        self.next().ok_or_else(|| self.fault(format!("the file is cut off: it ends where {wanted} should be")))
    }

    /// Takes the next word if it is `keyword`, in any case.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let mut ahead = self.clone();
        let found = ahead.next().is_some_and(|word| word.eq_ignore_ascii_case(keyword));
        if found {
            *self = ahead;
        }
        found
    }

    pub fn keyword(&mut self, keyword: &str) -> Result<()> {
        let wanted = format!("`{keyword}`");
        let word = self.require(&wanted)?;
        if word.eq_ignore_ascii_case(keyword) { Ok(()) } else { Err(self.unexpected(word, &wanted)) }
    }

    pub fn number(&mut self) -> Result<f64> {
        let word = self.require("a number")?;
        parse_number(word).ok_or_else(|| self.unexpected(word, "a number"))
    }

    pub fn whole_number(&mut self) -> Result<usize> {
        let word = self.require("a count")?;
        let whole = parse_number(word).filter(|number| *number >= 0.0 && number.fract() == 0.0);
        whole.map(|number| number as usize).ok_or_else(|| self.unexpected(word, "a count"))
    }

    /// The rest of the line, up to an opening brace: a name may hold spaces and colons.
    pub fn name(&mut self) -> &'a str {
        let name;
        (name, self.rest) = self.rest.split_at(self.rest.find(['\n', '{']).unwrap_or(self.rest.len()));
        name.trim().trim_matches('"')
    }

    /// The lines that are left and not blank, each with its number.
    pub fn into_lines(self) -> impl Iterator<Item = (usize, &'a str)> {
        (self.line..).zip(self.rest.lines()).filter(|(_, line)| !line.trim().is_empty())
    }

    pub fn line(&self) -> usize {
        self.line
    }

    pub fn fault(&self, cause: String) -> Error {
        Error::damaged(cause).at_line(self.line)
    }

    pub fn unexpected(&self, word: &str, wanted: &str) -> Error {
        unexpected(word, wanted).at_line(self.line)
    }
}

pub(super) fn unexpected(word: &str, wanted: &str) -> Error {
    /// Enough of a word to find it in its line.
    const SHOWN_CHARS: usize = 40;
    let shown: String = word.chars().take(SHOWN_CHARS).collect();
    Error::file(format!("{shown:?} stands where {wanted} should be")).next("correct that line, or export it again")
}

/// A finite number. Words are parted by spaces, so a comma inside one is a decimal comma.
pub(super) fn parse_number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replacen(',', ".", 1).parse()).ok().filter(|number: &f64| number.is_finite())
}
