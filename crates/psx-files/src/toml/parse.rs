//! From a file's text to its tree.

use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::{Data, Entry, Value};
use crate::{ErrorKind, Origin, Result, fold, toml_remedy};

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 16 << 20;
/// Keys, values, signs, comments, line ends and runs of spaces. The parser keeps each in memory.
const MAX_TOKENS: usize = 500_000;
/// Lists and tables round one value.
const MAX_DEPTH: usize = 32;
const MAX_KEY_BYTES: usize = 1000;

impl Value {
    /// Reads and parses a file.
    ///
    /// # Errors
    /// If it cannot be read, is too large or is not TOML.
    pub fn open(path: &Path) -> Result<Self> {
        parse(&Origin::open(path, MAX_FILE_BYTES)?)
    }

    /// Parses a file's bytes. Errors call the file `name`.
    ///
    /// # Errors
    /// If it is too large or is not TOML.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        parse(&Origin::decode(name, bytes, MAX_FILE_BYTES)?)
    }
}

fn parse(file: &Origin) -> Result<Value> {
    let token = Source::new(file.text()).lex().nth(MAX_TOKENS);
    if let Some(token) = token.filter(|token| token.kind() != TokenKind::Eof) {
        return Err(file
            .part(token.span().start()..token.span().end())
            .over_limit(
                format!("by here there are over {MAX_TOKENS} words, signs and spaces"),
                "check that this is the right file, or split it",
            ));
    }
    let root = DeTable::parse(file.text()).map_err(|error| {
        let place = file.part(error.span().unwrap_or_default());
        let cause = format!("this is not TOML: {}", error.message());
        let remedy = toml_remedy(&place.first_line().concat(), place.text());
        ErrorKind::Syntax.error(cause, remedy).at(&place)
    })?;
    convert(file, 0..0, DeValue::Table(root.into_inner()), 0)
}

fn convert(file: &Origin, span: Range<usize>, value: DeValue<'_>, depth: usize) -> Result<Value> {
    let origin = file.part(span);
    if depth > MAX_DEPTH + 1 {
        let cause = format!("this is nested more than {MAX_DEPTH} deep");
        return Err(origin.over_limit(cause, "use fewer brackets and dots"));
    }
    let inner =
        |value: Spanned<DeValue<'_>>| convert(file, value.span(), value.into_inner(), depth + 1);
    let too_large = || origin.error("this number is out of range", "use a smaller one");
    let data = match value {
        DeValue::Boolean(flag) => Data::Bool(flag),
        DeValue::String(text) => Data::Text(text.into_owned()),
        DeValue::Datetime(date) => Data::Text(date.to_string()),
        DeValue::Integer(digits) => {
            let number = i64::from_str_radix(digits.as_str(), digits.radix());
            Data::Integer(number.map_err(|_| too_large())?)
        }
        DeValue::Float(digits) => {
            let number = digits
                .as_str()
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite());
            Data::Float(number.ok_or_else(too_large)?)
        }
        DeValue::Array(items) => Data::List(items.into_iter().map(inner).collect::<Result<_>>()?),
        DeValue::Table(table) => {
            let mut entries = Vec::with_capacity(table.len());
            for (key, value) in table {
                let key = Value {
                    origin: file.part(key.span()),
                    data: Data::Text(key.into_inner().into_owned()),
                };
                let text: &str = key.read()?;
                if text.len() > MAX_KEY_BYTES {
                    let cause = format!("this key is over {MAX_KEY_BYTES} bytes long");
                    return Err(key.origin.over_limit(cause, "shorten it"));
                }
                entries.push(Entry {
                    name: fold(text),
                    key,
                    value: inner(value)?,
                });
            }
            entries.sort_by_key(|entry| entry.key.origin.span().start);
            Data::Table(entries)
        }
    };
    Ok(Value { origin, data })
}
