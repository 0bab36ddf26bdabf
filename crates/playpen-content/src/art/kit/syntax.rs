//! The words of a kit's lines, and reading numbers and options from them.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};
use psx_files::toml::Value;
use psx_files::{Error, ErrorKind, Origin, Result, fold, suggest};

/// The largest number that a kit may state: the console keeps coordinates in 16 bits.
const MAX_NUMBER: f32 = 32767.0;

/// A run of text, folded to lower case, with the place that it came from.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: String,
    pub origin: Origin,
}

impl Word {
    /// A name that a level's source gives.
    pub fn of(value: &Value) -> Result<Self> {
        Ok(Self {
            text: fold(value.read::<psx_files::toml::Word<'_>>()?.text),
            origin: value.origin.clone(),
        })
    }

    pub fn fault(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        self.origin.error(cause, remedy)
    }

    pub fn over_limit(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        self.origin.over_limit(cause, remedy)
    }

    /// The error for this word's not being one of the `known` names of a `kind`.
    pub fn unknown<'a>(&self, kind: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
        let cause = format!("there is no {kind} `{}`", self.text);
        self.fault(cause, suggest(&self.text, known))
            .of_kind(ErrorKind::Unknown)
    }

    /// A part of this word. Errors in it point at the whole.
    pub fn part(&self, text: &str) -> Self {
        Self {
            text: text.into(),
            origin: self.origin.clone(),
        }
    }

    /// One of the alternatives of `a/b/c`, going round them as `index` grows.
    pub fn choice(&self, index: usize) -> Self {
        self.part(self.text.split('/').cycle().nth(index).unwrap_or_default())
    }

    fn is_numeric(&self) -> bool {
        self.text
            .starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '.')
    }

    /// Its comma-separated numbers.
    pub fn list(&self) -> Result<Vec<f32>> {
        let number = |text: &str| {
            let value = text.parse().ok().filter(|n: &f32| n.abs() <= MAX_NUMBER);
            value.ok_or_else(|| {
                self.fault(
                    format!("`{text}` is not a number that can be used here"),
                    format!("write a number from -{MAX_NUMBER} to {MAX_NUMBER}"),
                )
            })
        };
        self.text.split(',').map(number).collect()
    }

    pub fn numbers<const N: usize>(&self) -> Result<[f32; N]> {
        self.list()?.try_into().map_err(|found: Vec<f32>| {
            self.fault(
                format!("this has {} numbers, not {N}", found.len()),
                format!("write {N}, with commas between them"),
            )
        })
    }

    pub fn number(&self) -> Result<f32> {
        self.numbers().map(|[value]| value)
    }

    pub fn count(&self, range: RangeInclusive<u32>) -> Result<u32> {
        let count = self.text.parse().ok().filter(|n| range.contains(n));
        count.ok_or_else(|| {
            self.fault(
                format!("`{}` cannot be used here", self.text),
                format!(
                    "write a whole number from {} to {}",
                    range.start(),
                    range.end()
                ),
            )
        })
    }

    pub fn pair(&self) -> Result<Vec2> {
        self.numbers().map(Vec2::from_array)
    }

    pub fn point(&self) -> Result<Vec3> {
        self.numbers().map(Vec3::from_array)
    }

    /// `N` sizes above 0, or one that stands for them all.
    pub fn sizes<const N: usize>(&self) -> Result<[f32; N]> {
        let sizes = match self.list()?[..] {
            [all] => [all; N],
            _ => self.numbers()?,
        };
        if sizes.iter().all(|size| *size >= 0.01) {
            Ok(sizes)
        } else {
            Err(self.fault("a size must be above 0", "make it larger"))
        }
    }

    pub fn size(&self) -> Result<f32> {
        self.sizes().map(|[size]| size)
    }
}

/// Splits one line, which starts at byte `start` of `source`, dropping its comment. Spaces beside a
/// comma or an equals sign do not part words.
pub(crate) fn words(source: &Origin, start: usize, line: &str) -> Vec<Word> {
    const JOINS: [char; 3] = [',', '=', '>'];
    let code = line.split('#').next().unwrap_or_default();
    let mut words: Vec<Word> = Vec::new();
    let mut word_start = 0;
    for piece in code.split_whitespace() {
        let from = start + (piece.as_ptr().addr() - line.as_ptr().addr());
        let mut text = fold(piece);
        match words.pop_if(|last| last.text.ends_with(JOINS) || text.starts_with(JOINS)) {
            Some(last) => text = last.text + &text,
            None => word_start = from,
        }
        let origin = source.part(word_start..from + piece.len());
        words.push(Word { text, origin });
    }
    words
}

/// One statement: a keyword, arguments in order, `key=value` options and flags.
///
/// Reading takes words out of it, and [`Line::finish`] refuses whatever is left.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub keyword: Word,
    rest: Vec<Word>,
    asked: Vec<&'static str>,
}

impl Line {
    pub fn new(mut words: Vec<Word>) -> Option<Self> {
        (!words.is_empty()).then(|| Self {
            keyword: words.remove(0),
            rest: words,
            asked: Vec::new(),
        })
    }

    pub fn is(&self, keyword: &str) -> bool {
        self.keyword.text == keyword
    }

    /// Takes the first word that `wanted` accepts.
    pub fn take(&mut self, wanted: impl Fn(&str) -> bool) -> Option<Word> {
        let index = self.rest.iter().position(|word| wanted(&word.text))?;
        Some(self.rest.remove(index))
    }

    /// The next argument, if any.
    pub fn maybe(&mut self) -> Option<Word> {
        self.take(|text| !text.contains(['=', '>']))
    }

    /// The next argument, which `what` describes.
    pub fn next(&mut self, what: &str) -> Result<Word> {
        self.maybe().ok_or_else(|| {
            let cause = format!("this `{}` lacks {what}", self.keyword.text);
            self.keyword.fault(cause, format!("add {what} to the line"))
        })
    }

    /// The run of numeric arguments that comes next; at least `least` of them.
    pub fn run<T>(&mut self, least: usize, read: impl Fn(&Word) -> Result<T>) -> Result<Vec<T>> {
        const MAX_POINTS: usize = 64;
        let count = self
            .rest
            .iter()
            .take_while(|word| word.is_numeric())
            .count();
        if !(least..=MAX_POINTS).contains(&count) {
            return Err(self.keyword.over_limit(
                format!("this `{}` has {count} points", self.keyword.text),
                format!("give it from {least} to {MAX_POINTS}"),
            ));
        }
        self.rest.drain(..count).map(|word| read(&word)).collect()
    }

    pub fn flag(&mut self, name: &'static str) -> bool {
        self.asked.push(name);
        self.take(|text| text == name).is_some()
    }

    pub fn option(&mut self, key: &'static str) -> Option<Word> {
        self.asked.push(key);
        let word = self.take(|text| text.split_once('=').is_some_and(|(name, _)| name == key))?;
        Some(word.part(&word.text[key.len() + 1..]))
    }

    /// An option as `read` takes it, or else `default`.
    pub fn or<T>(
        &mut self,
        key: &'static str,
        default: T,
        read: impl FnOnce(&Word) -> Result<T>,
    ) -> Result<T> {
        self.option(key).map_or(Ok(default), |word| read(&word))
    }

    pub fn number(&mut self, key: &'static str, default: f32) -> Result<f32> {
        self.or(key, default, Word::number)
    }

    /// Takes every remaining word that has `sign` in it, as its two halves.
    pub fn pairs(&mut self, sign: char) -> Vec<(Word, Word)> {
        let halves = |word: Word| {
            let (left, right) = word.text.split_once(sign)?;
            Some((word.part(left), word.part(right)))
        };
        let pairs = self.rest.extract_if(.., |word| word.text.contains(sign));
        pairs.filter_map(halves).collect()
    }

    pub fn finish(self) -> Result<()> {
        let Some(word) = self.rest.first() else {
            return Ok(());
        };
        let name = word.text.split('=').next().unwrap_or_default();
        let cause = format!("`{}` does not take `{}`", self.keyword.text, word.text);
        let remedy = if self.asked.contains(&name) {
            "give it once, as `name=value` if it is an option and bare if it is a flag".into()
        } else if self.asked.is_empty() {
            "remove it".into()
        } else {
            suggest(name, self.asked)
        };
        Err(word.fault(cause, remedy))
    }
}
