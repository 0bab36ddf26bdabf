//! Refusing TOML that would take far more memory or stack to parse than its size suggests.
//!
//! The parser keeps every token, takes a kilobyte for each table, and recurses into what is nested.

use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// Keys, values, signs, comments, line ends and runs of spaces.
const MAX_TOKENS: usize = 500_000;
/// Opening braces and dots, each of which can start a table.
const MAX_TABLES: usize = 50_000;
/// Brackets, braces and the dots of keys, round one value.
const MAX_DEPTH: usize = 32;
const MAX_KEY_BYTES: usize = 1000;

/// Where some TOML goes past a limit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Excess {
    /// The bytes of the first token that is too much.
    pub span: Range<usize>,
    /// What there is too much of.
    pub cause: String,
    /// How to put it right.
    pub remedy: &'static str,
}

/// Checks TOML against the limits on its tokens, tables, nesting and keys, in one pass that keeps
/// none of it. Faults of syntax are left to the parser.
pub fn check_toml_bulk(text: &str) -> Result<(), Excess> {
    const SPLIT: &str = "check that this is the right file, or split it";
    // The depth just inside each bracket that is open, and the depth here.
    let (mut open, mut depth) = (Vec::new(), 0);
    let (mut tables, mut in_heading, mut last) = (0, true, 0..0);
    for (count, token) in Source::new(text).lex().enumerate() {
        let (kind, span) = (token.kind(), token.span().start()..token.span().end());
        let ends_key = matches!(kind, TokenKind::Equals | TokenKind::Dot)
            || kind == TokenKind::RightSquareBracket && in_heading;
        tables += usize::from(matches!(kind, TokenKind::Dot | TokenKind::LeftCurlyBracket));
        match kind {
            TokenKind::Dot => depth += 1,
            TokenKind::Equals => in_heading = false,
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                depth += 1;
                open.push(depth);
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = open.pop().map_or(0, |inside| inside - 1);
            }
            TokenKind::Comma => depth = open.last().copied().unwrap_or(0),
            TokenKind::Newline if open.is_empty() => (depth, in_heading) = (0, true),
            _ => {}
        }
        let (span, cause, remedy) = if ends_key && last.len() > MAX_KEY_BYTES {
            let cause = format!("this key is over {MAX_KEY_BYTES} bytes long");
            (last, cause, "shorten it")
        } else if depth > MAX_DEPTH {
            let cause = format!("this is nested more than {MAX_DEPTH} deep");
            (span, cause, "close the brackets before it, or use fewer")
        } else if tables > MAX_TABLES {
            let cause = format!("by here there are over {MAX_TABLES} braces and dots");
            (span, cause, SPLIT)
        } else if count >= MAX_TOKENS && kind != TokenKind::Eof {
            let cause = format!("by here there are over {MAX_TOKENS} words, signs and spaces");
            (span, cause, SPLIT)
        } else {
            if kind != TokenKind::Whitespace {
                last = span;
            }
            continue;
        };
        return Err(Excess {
            span,
            cause,
            remedy,
        });
    }
    Ok(())
}
