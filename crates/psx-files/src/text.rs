//! Reading text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// A file's bytes. It stops at one more than `limit`, so that the caller can tell a file that is too
/// long, and one that never ends is no danger.
pub fn read(path: impl AsRef<Path>, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let file = File::open(path)?;
    file.take((limit as u64).saturating_add(1))
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark, with `\n` between lines.
///
/// A byte that cannot be decoded becomes U+FFFD. That is harmless in a comment; for names and for
/// words that are shown, ask [`encoding_remedy`].
pub fn decode(bytes: &[u8]) -> String {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    // DOS ended a text file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\x1a');
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The remedy, if this part of a [decoded](decode) file shows that it was saved in another encoding.
/// UTF-16 with no byte-order mark shows as zeros between the letters.
pub fn encoding_remedy(text: &str) -> Option<&'static str> {
    text.contains([char::REPLACEMENT_CHARACTER, '\0'])
        .then_some("save the file as UTF-8")
}
