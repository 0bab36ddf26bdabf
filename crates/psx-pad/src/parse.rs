//! Reading pad scripts.
//!
//! Case, blank lines, a byte-order mark, any line ending and spaces around `+`, `=` and `,` make
//! no difference, nor do the quotes and separators that a spreadsheet puts round the count and the
//! buttons. Anything else that is not understood is an error.

use std::str::FromStr;

use psx_files::{Error, ErrorKind, Origin};

use crate::{Buttons, ConsoleScript, Controls, DiscChange, Frame, Pad, Script, Stick};

/// The newest version of the format.
const VERSION: &str = "1";
/// What starts a name that is meant for the second pad.
const SECOND_PORT: &str = "p2.";
/// More than there are names, so a line with this many different parts has a wrong one among them.
const MOST_PARTS: usize = 64;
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

/// A fault in a slice of the text being parsed.
struct Fault<'t> {
    kind: ErrorKind,
    at: &'t str,
    cause: String,
    remedy: String,
}

impl<'t> Fault<'t> {
    fn new(at: &'t str, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::Syntax,
            at,
            cause: cause.into(),
            remedy: remedy.into(),
        }
    }

    fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    fn locate(self, text: &str) -> Error {
        let start = self.at.as_ptr().addr() - text.as_ptr().addr();
        let place = Origin::new("pad script", text).part(start..start + self.at.len());
        let remedy = psx_files::typography_remedy(self.at).map_or(self.remedy, str::to_owned);
        self.kind.error(self.cause, remedy).at(&place)
    }
}

impl FromStr for Script {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut script = Self::default();
        read_lines(text, |count, held| {
            script.push(count, read_frame(held)?);
            Ok(())
        })?;
        Ok(script)
    }
}

impl FromStr for ConsoleScript {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut script = Self::default();
        read_lines(text, |count, held| {
            script.push(count, read_controls(held)?);
            Ok(())
        })?;
        Ok(script)
    }
}

/// Hands `add` each line's count and what follows it.
fn read_lines<'t>(
    text: &'t str,
    mut add: impl FnMut(usize, &'t str) -> Result<(), Fault<'t>>,
) -> Result<(), Error> {
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    let code = lines.map(|line| line.split_once('#').map_or(line, |(code, _)| code));
    let mut room = Script::MAX_FRAMES;
    for line in code.flat_map(|line| line.split('|')) {
        let line = split_line(line.trim_matches(parts_cells), room);
        if let Some((count, held)) = line.map_err(|fault| fault.locate(text))? {
            room -= count;
            add(count, held).map_err(|fault| fault.locate(text))?;
        }
    }
    Ok(())
}

/// Reads what follows the count on a script's line, such as `up+cross`.
impl FromStr for Frame {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        read_frame(text.trim()).map_err(|fault| fault.locate(text))
    }
}

fn parts_cells(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | '"')
}

/// The count, of `room` at most, and what follows it. A blank line or a version has neither.
fn split_line(line: &str, room: usize) -> Result<Option<(usize, &str)>, Fault<'_>> {
    if line.is_empty() {
        return Ok(None);
    }
    let (mut digits, held) = line.split_at(line.find(parts_cells).unwrap_or(line.len()));
    let held = held.trim_start_matches(parts_cells);
    if digits.eq_ignore_ascii_case("version") {
        return check_version(line, held.trim_start_matches(['=', ' '])).map(|()| None);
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
    let count = digits
        .parse()
        .ok()
        .filter(|count| *count <= room)
        .ok_or_else(|| {
            let cause = format!("the script is longer than {} frames", Script::MAX_FRAMES);
            Fault::new(digits, cause, "lower the count, or split the script")
                .of_kind(ErrorKind::Limit)
        })?;
    if held.is_empty() {
        let remedy = format!("write `{digits} none` to hold nothing");
        return Err(Fault::new(
            digits,
            "the count is not followed by any button",
            remedy,
        ));
    }
    Ok(Some((count, held)))
}

fn check_version<'t>(line: &'t str, version: &str) -> Result<(), Fault<'t>> {
    if version == VERSION {
        return Ok(());
    }
    let version = excerpt(version);
    let cause = format!("this script is of version {version}, and only version {VERSION} is known");
    Err(
        Fault::new(line, cause, "use the release that it was written for")
            .of_kind(ErrorKind::Version),
    )
}

/// One of the things that a line joins with `+`.
struct Part<'t> {
    /// As it was written, or the whole line if it is empty.
    text: &'t str,
    name: String,
    value: Option<&'t str>,
}

fn split_parts(held: &str) -> Result<Vec<Part<'_>>, Fault<'_>> {
    let mut parts: Vec<Part> = Vec::new();
    for text in held.split('+').map(str::trim) {
        let (name, value) = match text.split_once('=') {
            Some((name, value)) => (name.trim(), Some(value.trim())),
            None => (text, None),
        };
        let name = name.to_ascii_lowercase();
        match parts.iter().find(|earlier| earlier.name == name) {
            Some(earlier) if earlier.value.is_some() || value.is_some() => {
                let cause = format!("`{}` is given twice", excerpt(&name));
                return Err(Fault::new(text, cause, "remove one of them"));
            }
            Some(_) => continue,
            None if parts.len() == MOST_PARTS => break,
            None => {}
        }
        let text = if text.is_empty() { held } else { text };
        parts.push(Part { text, name, value });
    }
    Ok(parts)
}

fn read_frame(held: &str) -> Result<Frame, Fault<'_>> {
    let mut frame = Frame::IDLE;
    for part in split_parts(held)? {
        if matches!(&*part.name, "analog" | "lid" | "disc") || part.name.starts_with(SECOND_PORT) {
            return Err(Fault::new(
                part.text,
                format!(
                    "`{}` works a console, and this script is for one pad",
                    excerpt(part.text)
                ),
                "give it to `playpen oracle run --pad`, or to `play` in a profile",
            ));
        }
        match &*part.name {
            "dt" => frame.dt = read_dt(part.text, part.value)?,
            name => hold(&mut frame.pad, name, &part)?,
        }
    }
    Ok(frame)
}

fn read_controls(held: &str) -> Result<Controls, Fault<'_>> {
    let mut controls = Controls::default();
    for part in split_parts(held)? {
        let (port, name) = match part.name.strip_prefix(SECOND_PORT) {
            Some(name) => (1, name),
            None => (0, &*part.name),
        };
        match (port, name, part.value) {
            (_, "analog", None) => controls.analog[port] = true,
            (0, "lid", None) => controls.lid_is_open = true,
            (0, "disc", _) => {
                controls.lid_is_open = true;
                controls.disc = Some(read_disc(&part)?);
            }
            // A console's frame is a vertical blank, whatever length a game's would have.
            (0, "dt", _) => _ = read_dt(part.text, part.value)?,
            _ => hold(&mut controls.pads[port], name, &part)?,
        }
    }
    Ok(controls)
}

/// Adds a button or a stick to `pad`.
fn hold<'t>(pad: &mut Pad, name: &str, part: &Part<'t>) -> Result<(), Fault<'t>> {
    let button = Buttons::NAMED.iter().find(|(known, _)| *known == name);
    match (name, part.value, button) {
        ("none", None, _) => {}
        (_, None, Some((_, button))) => pad.buttons |= *button,
        ("stick", _, _) => pad.stick = read_stick(part.text, part.value)?,
        ("rstick", _, _) => pad.right_stick = read_stick(part.text, part.value)?,
        _ => return Err(unknown_name(part.text, name)),
    }
    Ok(())
}

fn read_disc<'t>(part: &Part<'t>) -> Result<DiscChange, Fault<'t>> {
    let value = part.value.unwrap_or_default();
    match value.parse::<u8>() {
        Ok(number @ 1..) => Ok(DiscChange::To(usize::from(number) - 1)),
        _ if value.eq_ignore_ascii_case("none") => Ok(DiscChange::Remove),
        _ => Err(Fault::new(
            part.text,
            format!("`{}` does not say which disc", excerpt(part.text)),
            "give its number in the set, from 1, or `none`: `disc=2`",
        )),
    }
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
    let names = buttons.chain(["none", "stick", "rstick", "dt", "analog", "lid"]);
    let meant = OTHER_NAMES.iter().find(|(_, other)| other.contains(&name));
    let remedy = match meant {
        Some((button, _)) => format!("did you mean `{button}`?"),
        None if name.contains(parts_cells) => "join the buttons with `+`: `up+left`".to_owned(),
        None if names.clone().any(|known| known == name) => format!("write just `{name}`"),
        None => psx_files::suggest(name, names),
    };
    Fault::new(part, format!("`{}` is not a button", excerpt(part)), remedy)
        .of_kind(ErrorKind::Unknown)
}

/// As much of the user's text as a message should repeat.
fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(40)]
}
