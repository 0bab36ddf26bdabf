//! Lists of symbols: a linker's or splat's assignments, or [columns](super::columns), with comments.

use super::columns::{self, Row};
use super::expression::{self, is_name};
use super::file::Found;
use super::table::Symbol;
use crate::error::Result;

const FORMS: &str = "write `name = 0x80010000;` (splat), `name 80010000 f` (Ghidra) or `80010000 name` (PCSX-Redux), in hexadecimal";
/// The commands of a linker script that wrap an assignment.
const WRAPPERS: [&str; 3] = ["PROVIDE_HIDDEN", "PROVIDE", "HIDDEN"];
/// Those that define nothing.
const IGNORED: [&str; 4] = ["EXTERN", "ENTRY", "OUTPUT_ARCH", "OUTPUT_FORMAT"];
/// What a line ends with if its statement goes on in the next.
const UNFINISHED: [char; 10] = ['=', '+', '-', '*', '/', '|', '&', '<', '>', '('];
const MAX_STATEMENT_BYTES: usize = 64 << 10;

pub(super) fn read(text: &str, found: &mut Found<'_>) -> Result<()> {
    let mut code = String::new();
    let mut open_comment = None;
    for (number, line) in (1..).zip(text.lines()) {
        found.line = Some(number);
        let remark = split_comments(line, number, &mut open_comment, &mut code);
        let statements = code.trim();
        if statements.contains('=')
            && statements.ends_with(UNFINISHED)
            && code.len() < MAX_STATEMENT_BYTES
        {
            continue;
        }
        let is_script = statements.contains('=') && statements.contains(';');
        match if is_script {
            None
        } else {
            columns::read(statements)
        } {
            Some(Row::Symbol(symbol)) => found.add(symbol)?,
            Some(Row::Nothing) => {}
            None => read_statements(statements, remark, found)?,
        }
        code.clear();
    }
    if open_comment.is_some() {
        found.line = open_comment;
        return Err(found.error("this comment is never closed", "end it with `*/`"));
    }
    read_statements(&code, "", found)
}

/// Adds what is no comment to `code`, and returns the comment that follows `//`. `open_comment` is
/// the line on which a `/*` has been opened and not yet closed.
fn split_comments<'l>(
    mut line: &'l str,
    number: usize,
    open_comment: &mut Option<usize>,
    code: &mut String,
) -> &'l str {
    if open_comment.is_none() && line.trim_start().starts_with(['#', ';']) {
        return "";
    }
    loop {
        if open_comment.is_some() {
            let Some((_, after)) = line.split_once("*/") else {
                return "";
            };
            *open_comment = None;
            line = after;
        }
        let mut slashes = line.match_indices('/').map(|(at, _)| at);
        let start = slashes.find(|&at| line[at + 1..].starts_with(['/', '*']));
        let (before, comment) = line.split_at(start.unwrap_or(line.len()));
        code.push_str(before);
        code.push(' ');
        let Some(inside) = comment.strip_prefix("/*") else {
            return comment;
        };
        *open_comment = Some(number);
        line = inside;
    }
}

/// `name = value;` any number of times. splat's `key:value` pairs in `remark` are about the last.
fn read_statements(code: &str, remark: &str, found: &mut Found<'_>) -> Result<()> {
    let attribute = |key: &str| {
        let mut pairs = remark.trim_start_matches('/').split_whitespace();
        pairs.find_map(|pair| pair.strip_prefix(key)?.strip_prefix(':'))
    };
    // A name may have a `#` in it, as in `main::{closure#0}`.
    let mut hashes = code.match_indices('#').map(|(at, _)| at);
    let comment = hashes.find(|&at| code[..at].ends_with([' ', '\t', ';']));
    let code = &code[..comment.unwrap_or(code.len())];
    let mut statements = code
        .split(';')
        .map(str::trim)
        .filter(|statement| !statement.is_empty())
        .peekable();
    while let Some(statement) = statements.next() {
        let argument_of = |command: &str| {
            statement
                .strip_prefix(command)?
                .trim()
                .strip_prefix('(')?
                .strip_suffix(')')
        };
        let is_last = statements.peek().is_none();
        if IGNORED
            .into_iter()
            .any(|command| argument_of(command).is_some())
            || is_last
                && attribute("ignore").is_some_and(|value| value.eq_ignore_ascii_case("true"))
        {
            continue;
        }
        let assignment = WRAPPERS
            .into_iter()
            .find_map(argument_of)
            .unwrap_or(statement);
        let (name, value) = match assignment.split_once('=') {
            Some((name, value)) if name.split_whitespace().count() == 1 => {
                (name.trim().trim_matches('"'), value.trim())
            }
            _ => return Err(found.not_understood(statement, FORMS)),
        };
        match expression::evaluate(value, &|name| found.get(name)) {
            Ok(Some(address)) => {
                let size = attribute("size")
                    .and_then(|size| expression::evaluate(size, &|_| None).ok()?);
                let size = if is_last { size.unwrap_or(0) } else { 0 };
                found.add(Symbol {
                    size,
                    ..Symbol::new(name, address)
                })?;
            }
            Ok(None) if is_name(name) => found.add_pending(name, value)?,
            Ok(None) => return Err(found.not_understood(statement, FORMS)),
            Err(remedy) => return Err(found.not_understood(statement, remedy)),
        }
    }
    Ok(())
}
