//! Reading pad scripts.
//!
//! Case, blank lines, a byte-order mark, any line ending and spaces around `+`, `=` and `,` make
//! no difference, nor do the quotes and separators that a spreadsheet puts round the count and the
//! buttons. Anything else that is not understood is an error.

use std::ops::Range;
use std::str::FromStr;

use miette::{Diagnostic, SourceSpan};

use crate::{Buttons, Frame, Script, Stick};

/// The newest version of the format.
const VERSION: &str = "1";
/// What people write for a button, other than its name.
const OTHER_NAMES: [(&str, &[&str]); 12] = [
    ("cross", &["x", "×", "✕", "south", "jump"]),
    ("circle", &["o", "○", "east"]),
    ("square", &["□", "west"]),
    ("triangle", &["△", "tri", "north"]),
    ("l1", &["lb"]),
    ("r1", &["rb"]),
    ("l2", &["lt"]),
    ("r2", &["rt"]),
    ("up", &["forward"]),
    ("down", &["back", "backward"]),
    ("start", &["pause"]),
    ("none", &["wait", "idle", "nothing", "-"]),
];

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
            remedy: psx_files::typography_remedy(self.at).map_or(self.remedy, str::to_owned),
        }
    }
}

impl FromStr for Script {
    type Err = ScriptError;

    fn from_str(text: &str) -> Result<Self, ScriptError> {
        let mut script = Self::default();
        for line in text.trim_start_matches('\u{feff}').split(['\n', '\r']) {
            let line = line.split_once('#').map_or(line, |(code, _)| code);
            let line = line.trim_matches(parts_cells);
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

fn parts_cells(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | '"')
}

fn add_line<'t>(script: &mut Script, line: &'t str) -> Result<(), Fault<'t>> {
    let (mut digits, held) = line.split_at(line.find(parts_cells).unwrap_or(line.len()));
    let held = held.trim_start_matches(parts_cells);
    if digits.eq_ignore_ascii_case("version") {
        return check_version(line, held.trim_start_matches(['=', ' ']));
    }
    // As in `1,000 up`.
    if held.starts_with(|letter: char| letter.is_ascii_digit()) {
        digits = line;
    }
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
    script.push(count, read_frame(held)?);
    Ok(())
}

fn check_version<'t>(line: &'t str, version: &str) -> Result<(), Fault<'t>> {
    if version == VERSION {
        return Ok(());
    }
    let version = excerpt(version);
    let cause = format!("this script is of version {version}, and only version {VERSION} is known");
    Err(Fault::new(
        line,
        cause,
        "use the release that it was written for",
    ))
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
    if name.is_empty() {
        return Fault::new(
            part,
            "a `+` has no button beside it",
            "remove the `+`, or add the button",
        );
    }
    let buttons = Buttons::NAMED.iter().map(|(name, _)| *name);
    let names = buttons.chain(["none", "stick", "rstick", "dt"]);
    let meant = OTHER_NAMES.iter().find(|(_, other)| other.contains(&name));
    let remedy = match meant {
        Some((button, _)) => format!("did you mean `{button}`?"),
        None if name.contains(parts_cells) => "join the buttons with `+`: `up+left`".to_owned(),
        None if names.clone().any(|known| known == name) => format!("write just `{name}`"),
        None => psx_files::suggest(name, names),
    };
    Fault::new(part, format!("`{}` is not a button", excerpt(part)), remedy)
}

/// As much of the user's text as a message should repeat.
fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(40)]
}
