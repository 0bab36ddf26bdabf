//! The line protocol's requests, and how lines are read.

use std::fmt::{self, Write as _};
use std::io::{self, BufRead, Read};
use std::str::FromStr;

use psx_pad::{Buttons, Frame, Pad, Stick};

use crate::{Error, Parameter, Picture, Result, Slot, Value};

/// The version of the line protocol.
pub const VERSION: u32 = 1;

/// The most bytes that a line may hold: enough for a picture of 1920 by 1080.
pub const MAX_LINE: usize = 16 << 20;
/// The most words after the first that a line may hold.
pub(crate) const MAX_WORDS: usize = 100_000;

/// One line from the harness. It parses from and displays as that line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    /// The version that the harness speaks.
    Hello(u32),
    /// [`Port::reset`](crate::Port::reset).
    Reset(Vec<Parameter>),
    /// [`Port::step`](crate::Port::step).
    Step(Frame),
    /// [`Port::get`](crate::Port::get).
    Get(Vec<String>),
    /// [`Port::set`](crate::Port::set).
    Set(Vec<(String, Value)>),
    /// [`Port::call`](crate::Port::call).
    Call(String, Vec<Value>),
    /// [`Port::save`](crate::Port::save).
    Save(Slot),
    /// [`Port::restore`](crate::Port::restore).
    Restore(Slot),
    /// [`Port::picture`](crate::Port::picture).
    Picture,
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hello(version) => write!(f, "hello {version}"),
            Self::Reset(parameters) => {
                f.write_str("reset")?;
                parameters
                    .iter()
                    .try_for_each(|each| write!(f, " {}={}", each.name, escape(&each.value)))
            }
            Self::Step(Frame { pad, dt }) => {
                let (buttons, left, right) = (pad.buttons.0, pad.stick, pad.right_stick);
                let sticks = format_args!("{} {} {} {}", left.x, left.y, right.x, right.y);
                write!(f, "step {buttons} {sticks} {dt}")
            }
            Self::Get(fields) => write!(f, "get {}", fields.join(" ")),
            Self::Set(values) => {
                f.write_str("set")?;
                values
                    .iter()
                    .try_for_each(|(name, value)| write!(f, " {name}={value}"))
            }
            Self::Call(action, arguments) => {
                write!(f, "call {action}")?;
                arguments.iter().try_for_each(|each| write!(f, " {each}"))
            }
            Self::Save(slot) => write!(f, "save {}", slot.index()),
            Self::Restore(slot) => write!(f, "restore {}", slot.index()),
            Self::Picture => f.write_str("picture"),
        }
    }
}

impl FromStr for Request {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let mut words = line.trim_start_matches('\u{feff}').split_whitespace();
        let verb = words.next().unwrap_or_default().to_ascii_lowercase();
        let words: Vec<&str> = words.take(MAX_WORDS + 1).collect();
        if words.len() > MAX_WORDS {
            let cause = format!("the request has over {MAX_WORDS} words; send it in parts");
            return Err(Error::Refused(cause));
        }
        let (request, form) = match verb.as_str() {
            "hello" => (only(&words).map(Self::Hello), "hello VERSION"),
            "reset" => (parameters(&words).map(Self::Reset), "reset NAME=VALUE ..."),
            "step" => (frame(&words).map(Self::Step), "step BUTTONS X Y RX RY DT"),
            "get" => (all(&words).map(Self::Get), "get FIELD ..."),
            "set" => (pairs(&words).map(Self::Set), "set FIELD=VALUE ..."),
            "call" => (call(&words), "call ACTION VALUE ..."),
            "save" => (slot(&words).map(Self::Save), "save SLOT, from 0 to 15"),
            "restore" => (
                slot(&words).map(Self::Restore),
                "restore SLOT, from 0 to 15",
            ),
            "picture" => (words.is_empty().then_some(Self::Picture), "picture"),
            _ => return Err(Error::Unsupported(excerpt(&verb).to_owned())),
        };
        request.ok_or_else(|| {
            let line = excerpt(line.trim());
            Error::Refused(format!("`{line}` is not of the form {form}"))
        })
    }
}

/// Every word as a `T`.
pub(crate) fn all<T: FromStr>(words: &[&str]) -> Option<Vec<T>> {
    words.iter().map(|word| word.parse().ok()).collect()
}

fn only<T: FromStr>(words: &[&str]) -> Option<T> {
    match words {
        [word] => word.parse().ok(),
        _ => None,
    }
}

fn slot(words: &[&str]) -> Option<Slot> {
    Slot::new(only(words)?)
}

fn call(words: &[&str]) -> Option<Request> {
    let (action, arguments) = words.split_first()?;
    Some(Request::Call((*action).to_owned(), all(arguments)?))
}

fn pairs<T: FromStr>(words: &[&str]) -> Option<Vec<(String, T)>> {
    let pair = |word: &&str| {
        let (name, value) = word.split_once('=')?;
        Some((name.to_owned(), value.parse().ok()?))
    };
    words.iter().map(pair).collect()
}

fn parameters(words: &[&str]) -> Option<Vec<Parameter>> {
    let parameter = |(name, value): (String, String)| {
        let value = unescape(&value)?;
        Some(Parameter { name, value })
    };
    pairs(words)?.into_iter().map(parameter).collect()
}

fn frame(words: &[&str]) -> Option<Frame> {
    let (buttons, bytes) = words.split_first()?;
    let [x, y, rx, ry, dt] = all::<u8>(bytes)?.try_into().ok()?;
    let pad = Pad {
        buttons: Buttons(buttons.parse().ok()?),
        stick: Stick { x, y },
        right_stick: Stick { x: rx, y: ry },
    };
    Some(Frame { pad, dt })
}

fn escape(text: &str) -> String {
    let escaped = |byte: u8| match byte {
        b'!'..=b'~' if byte != b'%' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    text.bytes().map(escaped).collect()
}

fn unescape(text: &str) -> Option<String> {
    let mut parts = text.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}

/// The results in the reply to `picture`.
pub(crate) fn write_picture(picture: &Picture) -> String {
    let mut text = format!("{} {} ", picture.width, picture.height);
    for byte in &picture.rgb {
        // Writing to a string cannot fail.
        let _ = write!(text, "{byte:02x}");
    }
    text
}

/// The inverse of [`write_picture`].
pub(crate) fn read_picture(words: &[&str]) -> Option<Picture> {
    let [width, height, hex] = words else {
        return None;
    };
    let (width, height): (u32, u32) = (width.parse().ok()?, height.parse().ok()?);
    if (u64::from(width) * u64::from(height)).checked_mul(6)? != hex.len() as u64 {
        return None;
    }
    let byte = |at: usize| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok();
    let rgb = (0..hex.len()).step_by(2).map(byte).collect::<Option<_>>()?;
    Some(Picture { width, height, rgb })
}

/// The next line without the space round it, or `None` at the end of the input.
pub(crate) fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    input
        .take(MAX_LINE as u64 + 1)
        .read_until(b'\n', &mut bytes)?;
    if bytes.len() > MAX_LINE {
        let cause = format!("a line is longer than {} MiB", MAX_LINE >> 20);
        return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    }
    let text = String::from_utf8_lossy(&bytes);
    Ok((!bytes.is_empty()).then(|| text.trim_start_matches('\u{feff}').trim().to_owned()))
}

/// Whether a line is to be skipped.
pub(crate) fn is_comment(line: &str) -> bool {
    line.is_empty() || line.starts_with('#')
}

/// As much of a line as a message should repeat.
pub(crate) fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(80)]
}
