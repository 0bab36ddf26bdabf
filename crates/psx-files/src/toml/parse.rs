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
/// Opening braces and dots, each of which can start a table of a kilobyte.
const MAX_TABLES: usize = 50_000;
/// Brackets, braces and the dots of keys, round one value.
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

/// Refuses text that would take far more memory or stack to parse than its size suggests.
///
/// The parser limits brackets and dots each by itself, which still allows a tree thousands deep.
fn check_bulk(file: &Origin) -> Result<()> {
    // The depth just inside each bracket that is open.
    let mut open = Vec::new();
    let mut depth = 0;
    let mut tables = 0;
    for (count, token) in Source::new(file.text()).lex().enumerate() {
        let kind = token.kind();
        tables += usize::from(matches!(kind, TokenKind::Dot | TokenKind::LeftCurlyBracket));
        match kind {
            TokenKind::Dot => depth += 1,
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                depth += 1;
                open.push(depth);
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = open.pop().map_or(0, |inside| inside - 1);
            }
            TokenKind::Comma => depth = open.last().copied().unwrap_or(0),
            TokenKind::Newline if open.is_empty() => depth = 0,
            _ => {}
        }
        let cause = if depth > MAX_DEPTH {
            format!("this is nested more than {MAX_DEPTH} deep")
        } else if tables > MAX_TABLES {
            format!("by here there are over {MAX_TABLES} braces and dots")
        } else if count >= MAX_TOKENS && kind != TokenKind::Eof {
            format!("by here there are over {MAX_TOKENS} words, signs and spaces")
        } else {
            continue;
        };
        let place = file.part(token.span().start()..token.span().end());
        return Err(place.over_limit(
            cause,
            "close any brackets before it, use fewer, or split the file",
        ));
    }
    Ok(())
}

fn parse(file: &Origin) -> Result<Value> {
    check_bulk(file)?;
    let root = DeTable::parse(file.text()).map_err(|error| {
        let place = file.part(error.span().unwrap_or_default());
        let cause = format!("this is not TOML: {}", error.message());
        let remedy = toml_remedy(&place.first_line().concat(), place.text());
        ErrorKind::Syntax.error(cause, remedy).at(&place)
    })?;
    convert(file, 0..0, DeValue::Table(root.into_inner()))
}

fn convert(file: &Origin, span: Range<usize>, value: DeValue<'_>) -> Result<Value> {
    let origin = file.part(span);
    let inner = |value: Spanned<DeValue<'_>>| convert(file, value.span(), value.into_inner());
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
                    return Err(key.over_limit(cause, "shorten it"));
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
