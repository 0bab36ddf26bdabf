//! Taking a rule's phrase apart, word by word.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use psx_files::toml::{Value, Word};
use psx_files::{Result, fold};

/// The longest phrase, in bytes.
const MAX_BYTES: usize = 1000;

/// The words of a text value that have not been read yet. Spaces part words, and `+` is a word.
pub(super) struct Phrase<'v> {
    source: &'v Value,
    text: &'v str,
    read: usize,
    /// How the phrase should go, for errors.
    form: &'static str,
}

/// One kind of phrase: its form, whose first word is its keyword, and what reads the rest.
pub(super) type Entry<Reader> = (&'static str, Reader);

impl<'v> Phrase<'v> {
    /// Reads a value with `read`, which must use all of its words.
    pub fn parse<T>(source: &'v Value, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let text: &str = source.read()?;
        if text.len() > MAX_BYTES {
            return Err(source.over_limit(
                "this phrase is too long",
                format!("keep it to {MAX_BYTES} bytes"),
            ));
        }
        let mut phrase = Self {
            source,
            text,
            read: 0,
            form: "",
        };
        let result = read(&mut phrase)?;
        match phrase.next() {
            None => Ok(result),
            Some(extra) => Err(extra.error(
                format!("`{}` is left over", extra.text),
                format!(
                    "write `{}`; several phrases go in a list: [\"…\", \"…\"]",
                    phrase.form
                ),
            )),
        }
    }

    /// Says how the phrase should go.
    pub fn expect(&mut self, form: &'static str) {
        self.form = form;
    }

    /// Reads a keyword, whose words may be joined by spaces as well as by hyphens.
    pub fn keyword<R: Copy>(&mut self, what: &str, entries: &[Entry<R>]) -> Result<R> {
        let keyword = |form: &'static str| form.split(' ').next().unwrap_or_default();
        let mut longest_first: Vec<_> = entries.iter().collect();
        longest_first.sort_by_key(|(form, _)| std::cmp::Reverse(keyword(form).len()));
        if let Some((form, reader)) = longest_first
            .into_iter()
            .find(|(form, _)| self.eat(keyword(form)))
        {
            self.form = form;
            return Ok(*reader);
        }
        let first = self.next().unwrap_or_else(|| self.word_at(0..0));
        Err(first.unknown(what, entries.iter().map(|(form, _)| keyword(form))))
    }

    /// Passes over `keyword` if it comes next.
    pub fn eat(&mut self, keyword: &str) -> bool {
        let start = self.read;
        let mut said = String::new();
        while let Some(word) = self.next() {
            said += &fold(word.text);
            if said == keyword {
                return true;
            }
            said.push('-');
            if !keyword.starts_with(&said) {
                break;
            }
        }
        self.read = start;
        false
    }

    /// The next word, which must be there.
    pub fn word(&mut self) -> Result<Word<'v>> {
        let missing = self.next();
        missing.ok_or_else(|| {
            self.source
                .error("this phrase stops short", format!("write `{}`", self.form))
        })
    }

    /// The next word, which must be `keyword`.
    pub fn require(&mut self, keyword: &str) -> Result<()> {
        if self.eat(keyword) {
            return Ok(());
        }
        let other = self.word()?;
        Err(other.error(
            format!("`{keyword}` is wanted here"),
            format!("write `{}`", self.form),
        ))
    }

    /// One or more words with `+` between them.
    pub fn words(&mut self) -> Result<Vec<Word<'v>>> {
        let mut words = vec![self.word()?];
        while self.eat("+") {
            words.push(self.word()?);
        }
        Ok(words)
    }

    /// The next word as a number.
    pub fn number<T: FromStr + PartialOrd + Display>(
        &mut self,
        range: RangeInclusive<T>,
    ) -> Result<T> {
        self.eat("+");
        self.word()?.number(range)
    }

    /// All that is left, as it was written.
    pub fn rest(&mut self) -> Result<Word<'v>> {
        let start = self.word().map(|first| self.read - first.text.len())?;
        self.read = self.text.len();
        Ok(self.word_at(start..self.text.trim_end().len()))
    }

    pub fn is_over(&self) -> bool {
        self.text[self.read..].trim().is_empty()
    }

    /// Whether a number comes next.
    pub fn at_number(&self) -> bool {
        self.text[self.read..]
            .trim_start()
            .starts_with(|c: char| c.is_ascii_digit() || c == '-')
    }

    fn next(&mut self) -> Option<Word<'v>> {
        let rest = self.text[self.read..].trim_start();
        let start = self.text.len() - rest.len();
        let end = rest.find(|c: char| c.is_whitespace() || c == '+');
        self.read = start + end.map_or(rest.len(), |end| end.max("+".len()));
        (!rest.is_empty()).then(|| self.word_at(start..self.read))
    }

    fn word_at(&self, bytes: Range<usize>) -> Word<'v> {
        Word {
            text: &self.text[bytes.clone()],
            origin: self.source.origin_of(bytes),
        }
    }
}
