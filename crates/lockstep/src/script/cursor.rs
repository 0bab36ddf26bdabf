//! A position in a script's text, and the words and signs at it.

use std::ops::Range;

use psx_files::toml::Value;
use psx_files::{Error, ErrorKind, Origin, Result};

use crate::limits;
use crate::phrases::excerpt;

pub(super) struct Cursor<'t> {
    text: &'t str,
    at: usize,
    /// Where the last thing taken ended.
    taken_to: usize,
    /// Brackets now open. Inside any, a line's end is only space.
    pub brackets: usize,
    nesting: usize,
    /// Where the text is in its file. If escapes make the two differ, every place is all of it.
    whole: Origin,
    has_escapes: bool,
}

/// Parses the whole of a string with `parse`.
pub(super) fn read_all<T>(
    value: &Value,
    parse: impl FnOnce(&mut Cursor<'_>) -> Result<T>,
) -> Result<T> {
    let text = value.code()?;
    let whole = value.origin_of(0..text.len());
    let mut cursor = Cursor {
        text,
        at: 0,
        taken_to: 0,
        brackets: 0,
        nesting: 0,
        has_escapes: whole.text() != text,
        whole,
    };
    let parsed = parse(&mut cursor)?;
    cursor.skip_lines();
    if cursor.rest().is_empty() {
        Ok(parsed)
    } else {
        Err(cursor.expected("the end"))
    }
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '.' || c == ':'
}

impl<'t> Cursor<'t> {
    pub fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    /// Skips space and comments, and gives the position of what follows.
    pub fn start(&mut self) -> usize {
        loop {
            let spans_lines = self.brackets > 0;
            let is_space = |c: char| c.is_whitespace() && (spans_lines || c != '\n');
            let rest = self.rest().trim_start_matches(is_space);
            self.at = self.text.len() - rest.len();
            if !rest.starts_with('#') {
                return self.at;
            }
            self.at += rest.find('\n').unwrap_or(rest.len());
        }
    }

    pub fn skip_lines(&mut self) {
        self.brackets += 1;
        self.start();
        self.brackets -= 1;
    }

    pub fn at_line_end(&mut self) -> bool {
        self.start();
        self.rest().is_empty() || self.rest().starts_with('\n')
    }

    pub fn take(&mut self, bytes: usize) -> &'t str {
        let taken = &self.rest()[..bytes];
        self.at += bytes;
        self.taken_to = self.at;
        taken
    }

    /// Takes characters from the very position, with no space skipped.
    pub fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'t str {
        let rest = self.rest();
        self.take(rest.find(|c| !keep(c)).unwrap_or(rest.len()))
    }

    pub fn sees(&mut self, sign: &str) -> bool {
        self.start();
        self.rest().starts_with(sign)
    }

    pub fn eat(&mut self, sign: &str) -> bool {
        let seen = self.sees(sign);
        if seen {
            self.take(sign.len());
        }
        seen
    }

    pub fn require(&mut self, sign: &str) -> Result<()> {
        if self.eat(sign) {
            return Ok(());
        }
        Err(self.expected(&format!("`{sign}`")))
    }

    /// The letters, digits and dots that come next, which are not taken.
    pub fn word(&mut self) -> &'t str {
        self.start();
        let rest = self.rest();
        let word = &rest[..rest.find(|c| !is_name_char(c)).unwrap_or(rest.len())];
        word.split_once("..").map_or(word, |(first, _)| first)
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let seen = self.word().eq_ignore_ascii_case(keyword);
        if seen {
            self.take(keyword.len());
        }
        seen
    }

    pub fn require_keyword(&mut self, keyword: &str) -> Result<()> {
        if self.eat_keyword(keyword) {
            return Ok(());
        }
        Err(self.expected(&format!("`{keyword}`")))
    }

    /// A word, or anything in backquotes.
    pub fn name(&mut self) -> Result<&'t str> {
        if self.sees("`") {
            return self.quoted('`');
        }
        let word = self.word();
        if word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return Ok(self.take(word.len()));
        }
        Err(self.expected("a name"))
    }

    pub fn message(&mut self) -> Result<String> {
        let quote = if self.sees("'") { '\'' } else { '"' };
        self.quoted(quote).map(str::to_owned)
    }

    fn quoted(&mut self, quote: char) -> Result<&'t str> {
        self.require(&quote.to_string())?;
        let text = self.take_while(|c| c != quote && c != '\n');
        self.require(&quote.to_string())?;
        Ok(text)
    }

    /// Parses what lies between an opening bracket, already taken, and `close`.
    pub fn bracketed<T>(
        &mut self,
        close: &str,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.brackets += 1;
        let inside = parse(self)?;
        self.require(close)?;
        self.brackets -= 1;
        Ok(inside)
    }

    /// Items with commas between, up to a `)`. The `(` is already taken.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.bracketed(")", |cursor| {
            let mut items = Vec::new();
            while !cursor.sees(")") {
                items.push(item(cursor)?);
                if !cursor.eat(",") {
                    break;
                }
            }
            Ok(items)
        })
    }

    /// Runs `parse`, and gives back the levels that it went [`deeper`](Self::deeper) by.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.nesting;
        self.deeper()?;
        let parsed = parse(self)?;
        self.nesting = outer;
        Ok(parsed)
    }

    pub fn deeper(&mut self) -> Result<()> {
        self.nesting += 1;
        if self.nesting > limits::NESTING {
            let cause = format!("this is nested more than {} deep", limits::NESTING);
            let remedy = "move a part of it into a function or a procedure";
            return Err(self.place(self.at..self.at).over_limit(cause, remedy));
        }
        Ok(())
    }

    pub fn place(&self, range: Range<usize>) -> Origin {
        if self.has_escapes {
            self.whole.clone()
        } else {
            self.whole.part(range)
        }
    }

    /// The place of all that has been taken since `start`.
    pub fn since(&self, start: usize) -> Origin {
        self.place(start..self.taken_to.max(start))
    }

    pub fn expected(&mut self, wanted: &str) -> Error {
        let start = self.start();
        let line = self.rest().lines().next().unwrap_or_default();
        let next = line.split_whitespace().next().unwrap_or_default();
        let cause = match next {
            "" => format!("the line ends where {wanted} should be"),
            _ => format!("found `{}` where {wanted} should be", excerpt(next)),
        };
        let remedy = "docs/lockstep-profiles.md lists the statements and expressions";
        let place = self.place(start..start + next.len());
        ErrorKind::Syntax.error(cause, remedy).at(&place)
    }
}
