//! Words of a command that is printed for the user to paste into a shell.

use std::ffi::OsStr;
use std::path::Path;

/// A way of quoting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    /// `sh`, `bash` and `zsh`.
    Posix,
    /// PowerShell, and `cmd` too unless the word has a `$`, a `%`, a backquote or a double quote.
    Windows,
}

/// One word, quoted for this system's shell.
pub fn word(word: impl AsRef<OsStr>) -> String {
    let shell = if cfg!(windows) {
        Shell::Windows
    } else {
        Shell::Posix
    };
    shell.quote(word)
}

/// A path as one word, which no program will take for a flag.
pub fn path(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        word(Path::new(".").join(path))
    } else {
        word(path)
    }
}

impl Shell {
    /// One word, quoted if it has to be.
    pub fn quote(self, word: impl AsRef<OsStr>) -> String {
        match self {
            Self::Posix => for_posix(word.as_ref()),
            Self::Windows => for_windows(&word.as_ref().to_string_lossy()),
        }
    }
}

fn for_posix(word: &OsStr) -> String {
    let printable = word
        .to_str()
        .filter(|text| !text.contains(char::is_control));
    match printable.map(shlex::try_quote) {
        Some(Ok(quoted)) => quoted.into(),
        // Bytes that a terminal cannot show are spelt out.
        _ => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}

fn for_windows(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || r"-_./\:".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    if !word.contains(['$', '`', '"', '“', '”', '„']) {
        // A backslash before the closing quote would escape it.
        let backslashes = &word[word.trim_end_matches('\\').len()..];
        return format!("\"{word}{backslashes}\"");
    }
    let mut quoted = String::from("'");
    for letter in word.chars() {
        // PowerShell takes curly quotes for straight ones.
        if "'‘’‚‛".contains(letter) {
            quoted.push(letter);
        }
        quoted.push(letter);
    }
    quoted + "'"
}
