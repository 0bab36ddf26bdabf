//! Cutting source text into statements and operands, with quotes respected.

/// A label with its colon, an assignment, a directive or an instruction.
pub(super) struct Statement<'a> {
    pub line: usize,
    pub text: &'a str,
}

pub(super) fn statements(source: &str) -> Vec<Statement<'_>> {
    let mut statements = Vec::new();
    for (line, text) in (1..).zip(source.trim_start_matches('\u{feff}').lines()) {
        let code = split(text, '#')[0];
        let parts = split(code, ';').into_iter();
        for text in parts.flat_map(labels_then_rest) {
            if !text.is_empty() {
                statements.push(Statement { line, text });
            }
        }
    }
    statements
}

fn labels_then_rest(mut text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some(colon) = text.find(':').filter(|&colon| is_name(&text[..colon])) {
        parts.push(&text[..=colon]);
        text = text[colon + 1..].trim_start();
    }
    parts.push(text);
    parts
}

pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The characters of `text` that are outside quotes, with their positions.
pub(super) fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut quote = None;
    let mut escaped = false;
    text.char_indices().filter(move |&(_, c)| {
        let outside = quote.is_none();
        match quote {
            _ if escaped => escaped = false,
            Some(_) if c == '\\' => escaped = true,
            Some(open) if c == open => quote = None,
            None if c == '"' || c == '\'' => quote = Some(c),
            _ => {}
        }
        outside
    })
}

/// The trimmed pieces of `text` between unquoted separators; always at least one.
pub(super) fn split(text: &str, separator: char) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, _) in unquoted(text).filter(|&(_, c)| c == separator) {
        pieces.push(text[start..at].trim());
        start = at + 1;
    }
    pieces.push(text[start..].trim());
    pieces
}

/// The bytes of a literal between two `quote`s.
pub(super) fn literal(text: &str, quote: char) -> Result<Vec<u8>, String> {
    let inner = text
        .strip_prefix(quote)
        .and_then(|rest| rest.strip_suffix(quote))
        .ok_or_else(|| format!("`{text}` must begin and end with {quote}"))?;
    let mut bytes = inner.bytes();
    let mut result = Vec::new();
    while let Some(byte) = bytes.next() {
        result.push(match byte {
            b'\\' => match bytes.next() {
                Some(b'n') => b'\n',
                Some(b'r') => b'\r',
                Some(b't') => b'\t',
                Some(b'0') => 0,
                Some(same @ (b'\\' | b'"' | b'\'')) => same,
                _ => return Err(r#"unknown escape; use \n \r \t \0 \\ \" or \'"#.to_owned()),
            },
            _ => byte,
        });
    }
    Ok(result)
}
