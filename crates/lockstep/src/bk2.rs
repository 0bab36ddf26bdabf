//! BizHawk's `.bk2` movies as pad scripts.
//!
//! A movie is a zip file. Its input log has a key that names the controls, then a row for each
//! vertical blank. Columns are found by name, since their order differs from core to core.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::Path;

use psx_files::{Error, ErrorKind, Origin, Result};
use psx_pad::{Buttons, Frame, Pad, Script, Stick};
use zip::ZipArchive;

use crate::limits;
use crate::phrases::excerpt;

/// The most controls that a key may name: eight pads on two multitaps have under 200.
const MAX_CONTROLS: usize = 1000;
const MAX_HEADER_BYTES: usize = 1 << 20;
const SAVE_AGAIN: &str = "save the movie again from BizHawk";

/// The first pad's input in a BizHawk movie of a PlayStation game.
#[derive(Clone, Debug)]
pub struct Movie {
    blanks: Script,
    /// The controls that a pad script has no word for, each with the rows from its first use to its last.
    unheld: BTreeMap<String, RangeInclusive<usize>>,
    starts_with_card: bool,
    is_cut_short: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Control {
    Button(Buttons),
    /// Left x, left y, right x or right y.
    Axis(usize),
    /// A control of the console or of another pad.
    Other,
}

impl Movie {
    /// Reads a `.bk2` file, or an `Input Log.txt` taken out of one.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().to_string_lossy();
        let path = path.as_ref();
        let unreadable = |error| Error::unreadable(path, &error);
        let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
        let mut magic = Vec::new();
        (&mut file)
            .take(2)
            .read_to_end(&mut magic)
            .map_err(unreadable)?;
        if magic == b"PK" {
            return Self::read(&name, file);
        }
        Self::from_log(&name, Origin::open(path, limits::LOG_BYTES)?.text())
    }

    /// Reads a movie's bytes. `name` is for messages.
    pub fn read(name: &str, file: impl Read + Seek) -> Result<Self> {
        let mut zip = ZipArchive::new(file).map_err(|error| {
            Error::new(format!("{name} is not a whole movie: {error}"), SAVE_AGAIN)
        })?;
        let header = member(&mut zip, name, "Header", MAX_HEADER_BYTES)?;
        let setting = |key: &str| {
            let mut lines = header
                .lines()
                .flat_map(|line| line.trim().split_once(char::is_whitespace));
            let found = lines.find(|(other, _)| other.eq_ignore_ascii_case(key));
            found.map(|(_, value)| value.trim().to_ascii_uppercase())
        };
        let is_set = |key| setting(key).is_some_and(|value| value != "FALSE");
        if let Some(platform) = setting("Platform").filter(|platform| platform != "PSX") {
            let cause = format!("{name} is a movie for {}", excerpt(&platform));
            return Err(Error::new(cause, "only PlayStation movies can be imported"));
        }
        if is_set("StartsFromSavestate") {
            let cause = format!("{name} starts from a saved state, which only BizHawk can load");
            return Err(Error::new(cause, "record the movie from power-on"));
        }
        let mut movie = Self::from_log(
            name,
            &member(&mut zip, name, "Input Log", limits::LOG_BYTES)?,
        )?;
        movie.starts_with_card = is_set("StartsFromSaveRam");
        Ok(movie)
    }

    fn from_log(name: &str, log: &str) -> Result<Self> {
        let mut movie = Self {
            blanks: Script::default(),
            unheld: BTreeMap::new(),
            starts_with_card: false,
            is_cut_short: log.contains("[Input]") && !log.contains("[/Input]"),
        };
        let mut key = None;
        for (number, line) in (1..).zip(log.lines()) {
            let fault = |cause: String| {
                ErrorKind::Syntax.error(
                    format!("{name}, line {number} of the input log: {cause}"),
                    SAVE_AGAIN,
                )
            };
            if line.len() > limits::LINE_BYTES {
                return Err(fault(format!(
                    "it is longer than {} MiB",
                    limits::LINE_BYTES >> 20
                )));
            }
            let line = line.trim_start();
            if let Some(names) = line.strip_prefix("LogKey:") {
                key = Some(Key::read(names).map_err(fault)?);
            } else if line.starts_with('|') {
                let key = key
                    .as_mut()
                    .ok_or_else(|| fault("there is no `LogKey:` before it".into()))?;
                if movie.blanks.len() == Script::MAX_FRAMES {
                    return Err(fault(format!(
                        "there are more than {} rows",
                        Script::MAX_FRAMES
                    )));
                }
                let pad = key.row(line, |control| {
                    let row = movie.blanks.len();
                    // A log may have any number of keys.
                    if let Some(rows) = movie.unheld.get_mut(control) {
                        *rows = *rows.start()..=row;
                    } else if movie.unheld.len() < MAX_CONTROLS {
                        movie.unheld.insert(control.to_owned(), row..=row);
                    }
                });
                movie.blanks.push(1, pad.map_err(fault)?);
            }
        }
        if movie.blanks.is_empty() {
            return Err(Error::new(
                format!("{name} has no rows of input"),
                "give a .bk2 movie",
            ));
        }
        Ok(movie)
    }

    /// How many vertical blanks the movie lasts.
    pub fn blanks(&self) -> usize {
        self.blanks.len()
    }

    /// What the movie does that [`script`](Self::script) with the same arguments does not.
    pub fn losses(&self, skip: usize, every: NonZeroUsize) -> Vec<String> {
        let mut losses = Vec::new();
        if self.is_cut_short {
            losses
                .push("whatever followed the last row, since the log has no `[/Input]`".to_owned());
        }
        if self.starts_with_card {
            losses.push("the memory card that the movie starts with".to_owned());
        }
        for (control, rows) in &self.unheld {
            if *rows.end() >= skip {
                let (first, last) = rows.clone().into_inner();
                losses.push(format!(
                    "`{control}`, which is used from row {first} to row {last}"
                ));
            }
        }
        let all = presses(self.blanks.frames().skip(skip));
        let kept = presses(self.script(skip, every).frames());
        if kept < all {
            losses.push(format!(
                "{} of {all}, which fall between the rows that are taken; \
                 another `--skip` takes other rows, and `--every 1` all",
                match all - kept {
                    1 => "1 press".to_owned(),
                    lost => format!("{lost} presses"),
                }
            ));
        }
        losses
    }

    /// The input of every `every`th vertical blank, after the first `skip`.
    pub fn script(&self, skip: usize, every: NonZeroUsize) -> Script {
        self.blanks
            .frames()
            .skip(skip)
            .step_by(every.get())
            .collect()
    }
}

/// How often a button goes down, or a stick leaves its rest.
fn presses(frames: impl Iterator<Item = Frame>) -> u32 {
    let mut count = 0;
    let mut before = Pad::IDLE;
    for Frame { pad, .. } in frames {
        count += pad.buttons.without(before.buttons).0.count_ones();
        for (was, is) in [
            (before.stick, pad.stick),
            (before.right_stick, pad.right_stick),
        ] {
            count += u32::from(was == Stick::CENTRE && is != Stick::CENTRE);
        }
        before = pad;
    }
    count
}

/// The text of the member with this name, whatever its extension.
fn member(
    zip: &mut ZipArchive<impl Read + Seek>,
    name: &str,
    stem: &str,
    limit: usize,
) -> Result<String> {
    let damaged = |error: &dyn std::fmt::Display| {
        Error::new(
            format!("cannot read `{stem}` in {name}: {error}"),
            SAVE_AGAIN,
        )
    };
    for index in 0..zip.len() {
        let is_it = zip.by_index_raw(index).is_ok_and(|file| {
            let path = String::from_utf8_lossy(file.name_raw()).into_owned();
            Path::new(&path)
                .file_stem()
                .is_some_and(|other| other.eq_ignore_ascii_case(stem))
        });
        if is_it {
            let file = zip.by_index(index).map_err(|error| damaged(&error))?;
            let size = file.size();
            if size > limit as u64 {
                let cause = format!("`{stem}` in {name} is larger than {} MiB", limit >> 20);
                return Err(ErrorKind::Limit.error(cause, "check that it is the right file"));
            }
            let mut bytes = Vec::new();
            (file.take(size + 1).read_to_end(&mut bytes)).map_err(|error| damaged(&error))?;
            if bytes.len() as u64 > size {
                return Err(damaged(&"it is longer than the archive says"));
            }
            return Ok(psx_files::decode(&bytes));
        }
    }
    Err(Error::new(
        format!("{name} has no `{stem}.txt`"),
        "give a .bk2 movie",
    ))
}

/// The log's columns.
struct Key {
    /// Each control's name, its meaning, and its first number if it has one.
    controls: Vec<(String, Control, Option<i32>)>,
    /// Nymashock 2.8, known by its `Previous Disk`, writes axes in 16 bits.
    axis_shift: u32,
}

impl Key {
    fn read(names: &str) -> Result<Self, String> {
        let names = names
            .split('|')
            .map(|name| name.trim().trim_start_matches('#'));
        let names: Vec<&str> = names
            .filter(|name| !name.is_empty())
            .take(MAX_CONTROLS + 1)
            .collect();
        if names.len() > MAX_CONTROLS {
            return Err(format!("the key names more than {MAX_CONTROLS} controls"));
        }
        let controls: Vec<_> = names
            .iter()
            .map(|&name| (name.to_owned(), control(name), None))
            .collect();
        if controls
            .iter()
            .all(|(_, control, _)| *control == Control::Other)
        {
            return Err("the key names no control of a PlayStation pad in port 1".into());
        }
        let axis_shift = if names.contains(&"Previous Disk") {
            8
        } else {
            0
        };
        Ok(Self {
            controls,
            axis_shift,
        })
    }

    fn row(&mut self, mut row: &str, mut unheld: impl FnMut(&str)) -> Result<Pad, String> {
        let mut buttons = Buttons::NONE;
        let mut axes = [128; 4];
        for (name, control, first) in &mut self.controls {
            row = row.trim_start_matches('|');
            let number = excerpt(row).split_once(',');
            let number = number
                .and_then(|(digits, _)| Some((digits.trim().parse::<i32>().ok()?, digits.len())));
            match (*control, number) {
                (Control::Axis(axis), Some((value, _))) => {
                    let byte = u8::try_from(value >> self.axis_shift);
                    axes[axis] =
                        byte.map_err(|_| format!("{value} is out of range for `{name}`"))?;
                }
                (Control::Axis(_), None) => return Err(format!("there is no number for `{name}`")),
                (Control::Other, Some((value, _))) => {
                    if *first.get_or_insert(value) != value {
                        unheld(excerpt(name));
                    }
                }
                (control, _) => {
                    let mut letters = row.chars();
                    let letter = letters
                        .next()
                        .ok_or_else(|| format!("the row ends before `{}`", excerpt(name)))?;
                    row = letters.as_str();
                    match control {
                        _ if letter == '.' => {}
                        Control::Button(button) => buttons |= button,
                        _ => unheld(excerpt(name)),
                    }
                    continue;
                }
            }
            row = &row[number.map_or(0, |(_, length)| length + 1)..];
        }
        // BizHawk's sticks rest at 128, and a pad script's at 127.
        let stick = |x, y| {
            if (x, y) == (128, 128) {
                Stick::CENTRE
            } else {
                Stick { x, y }
            }
        };
        Ok(Pad {
            buttons,
            stick: stick(axes[0], axes[1]),
            right_stick: stick(axes[2], axes[3]),
        })
    }
}

/// What a name means, in Octoshock's spelling or Nymashock's.
fn control(name: &str) -> Control {
    let name = name.to_lowercase();
    let Some(name) = name.strip_prefix("p1 ") else {
        return Control::Other;
    };
    let name = match name.trim_start_matches("d-pad ") {
        "lstick x" | "left stick left / right" => return Control::Axis(0),
        "lstick y" | "left stick up / down" => return Control::Axis(1),
        "rstick x" | "right stick left / right" => return Control::Axis(2),
        "rstick y" | "right stick up / down" => return Control::Axis(3),
        "△" => "triangle",
        "x" => "cross",
        "□" => "square",
        "○" => "circle",
        "left stick, button" => "l3",
        "right stick, button" => "r3",
        same => same,
    };
    let button = Buttons::NAMED.iter().find(|(known, _)| *known == name);
    button.map_or(Control::Other, |(_, button)| Control::Button(*button))
}
