//! Reading pad scripts.
//!
//! Case, blank lines, a byte-order mark, any line ending and spaces around `+`, `=` and `,` make
//! no difference. Anything else that is not understood is an error.

use std::ops::Range;
use std::str::FromStr;

use miette::{Diagnostic, SourceSpan};

use crate::{Buttons, Frame, Script, Stick};

/// A line of a pad script that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Diagnostic)]
#[error("line {line} of the pad script: {cause}")]
#[non_exhaustive]
pub struct ScriptError {
    /// The line, counted from 1.
    pub line: usize,
    /// The bytes at fault within the text that was parsed.
    #[label]
    pub span: SourceSpan,
    /// What is wrong.
    pub cause: String,
    /// How to put it right.
    #[help]
    pub remedy: String,
}

/// A fault in a slice of the text being parsed.
struct Fault<'t> {
    at: &'t str,
    cause: String,
    remedy: String,
}

impl<'t> Fault<'t> {
    fn new(at: &'t str, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            at,
            cause: cause.into(),
            remedy: remedy.into(),
        }
    }

    fn locate(self, text: &str) -> ScriptError {
        let start = self.at.as_ptr().addr() - text.as_ptr().addr();
        let span: Range<usize> = start..start + self.at.len();
        let before = &text[..start];
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        ScriptError {
            line,
            span: span.into(),
            cause: self.cause,
            remedy: self.remedy,
        }
    }
}

impl FromStr for Script {
    type Err = ScriptError;

    fn from_str(text: &str) -> Result<Self, ScriptError> {
        let mut script = Self::default();
        for line in text.trim_start_matches('\u{feff}').split(['\n', '\r']) {
            let line = line.split_once('#').map_or(line, |(code, _)| code).trim();
            if !line.is_empty() {
                add_line(&mut script, line).map_err(|fault| fault.locate(text))?;
            }
        }
        Ok(script)
    }
}

/// Reads what follows the count on a script's line, such as `up+cross`.
impl FromStr for Frame {
    type Err = ScriptError;

    fn from_str(text: &str) -> Result<Self, ScriptError> {
        read_frame(text.trim()).map_err(|fault| fault.locate(text))
    }
}

fn add_line<'t>(script: &mut Script, line: &'t str) -> Result<(), Fault<'t>> {
    let (digits, held) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        let cause = format!("`{}` is not a count of frames", excerpt(digits));
        return Err(Fault::new(
            digits,
            cause,
            "write a count, a space and the buttons: `12 up+left`",
        ));
    }
    let room = Script::MAX_FRAMES - script.len();
    let count = digits
        .parse()
        .ok()
        .filter(|count| *count <= room)
        .ok_or_else(|| {
            let cause = format!("the script is longer than {} frames", Script::MAX_FRAMES);
            Fault::new(digits, cause, "lower the count, or split the script")
        })?;
    if held.is_empty() {
        let remedy = format!("write `{digits} none` to hold nothing");
        return Err(Fault::new(
            digits,
            "the count is not followed by any button",
            remedy,
        ));
    }
    script.push(count, read_frame(held.trim())?);
    Ok(())
}

fn read_frame(held: &str) -> Result<Frame, Fault<'_>> {
    let mut frame = Frame::IDLE;
    let mut settings: Vec<String> = Vec::new();
    for part in held.split('+').map(str::trim) {
        let (name, value) = match part.split_once('=') {
            Some((name, value)) => (name.trim().to_ascii_lowercase(), Some(value.trim())),
            None => (part.to_ascii_lowercase(), None),
        };
        if settings.contains(&name) {
            return Err(Fault::new(
                part,
                format!("`{name}` is given twice"),
                "remove one of them",
            ));
        }
        let button = Buttons::NAMED.iter().find(|(known, _)| *known == name);
        match (name.as_str(), value, button) {
            ("none", None, _) => {}
            (_, None, Some((_, button))) => frame.pad.buttons |= *button,
            ("stick", _, _) => frame.pad.stick = read_stick(part, value)?,
            ("rstick", _, _) => frame.pad.right_stick = read_stick(part, value)?,
            ("dt", _, _) => frame.dt = read_dt(part, value)?,
            _ => {
                return Err(unknown_name(
                    if part.is_empty() { held } else { part },
                    &name,
                ));
            }
        }
        if value.is_some() {
            settings.push(name);
        }
    }
    Ok(frame)
}

fn read_stick<'t>(part: &'t str, value: Option<&str>) -> Result<Stick, Fault<'t>> {
    let axis = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|axis| (-127..=128).contains(axis))
    };
    value
        .and_then(|value| value.split_once(','))
        .and_then(|(x, y)| Some(Stick::from_offset(axis(x)?, axis(y)?)))
        .ok_or_else(|| {
            let cause = format!("`{}` is not a position of a stick", excerpt(part));
            Fault::new(
                part,
                cause,
                "give x then y, each from -127 to 128: `stick=0,-127`",
            )
        })
}

fn read_dt<'t>(part: &'t str, value: Option<&str>) -> Result<u8, Fault<'t>> {
    let dt = value.and_then(|value| value.parse().ok());
    dt.filter(|dt| Frame::DT_RANGE.contains(dt)).ok_or_else(|| {
        let (least, most) = Frame::DT_RANGE.into_inner();
        let remedy = format!("give the frame's length in 1/300 s, from {least} to {most}: `dt=15`");
        Fault::new(
            part,
            format!("`{}` is not a frame's length", excerpt(part)),
            remedy,
        )
    })
}

fn unknown_name<'t>(part: &'t str, name: &str) -> Fault<'t> {
    let names = || Buttons::NAMED.iter().map(|(name, _)| *name).chain(["none"]);
    if name.is_empty() {
        return Fault::new(
            part,
            "a `+` has no button beside it",
            "remove the `+`, or add the button",
        );
    }
    let name = excerpt(name);
    let nearest = names()
        .chain(["stick", "rstick", "dt"])
        .map(|known| (strsim::damerau_levenshtein(known, name), known))
        .min()
        .filter(|(distance, _)| *distance <= 2 && name.len() > *distance);
    let remedy = match nearest {
        _ if name.contains([' ', '\t', ',']) => "join the buttons with `+`: `up+left`".to_owned(),
        _ if name == "x" => "did you mean `cross`?".to_owned(),
        Some((_, known)) => format!("did you mean `{known}`?"),
        None => format!("the buttons are {}", names().collect::<Vec<_>>().join(", ")),
    };
    Fault::new(part, format!("`{}` is not a button", excerpt(part)), remedy)
}

/// As much of the user's text as a message should repeat.
fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(40)]
}
