//! Reading a cue sheet's text.

use std::fmt::Display;

use psx_files::{decode, encoding_remedy, suggest};

use crate::address::Msf;
use crate::disc::{Layout, TrackKind};
use crate::error::{Error, Result, invalid, too_large};
use crate::limits;

const COMMANDS: [&str; 13] = [
    "FILE",
    "TRACK",
    "INDEX",
    "PREGAP",
    "POSTGAP",
    "REM",
    "FLAGS",
    "CATALOG",
    "ISRC",
    "TITLE",
    "PERFORMER",
    "SONGWRITER",
    "CDTEXTFILE",
];
const FILE_TYPES: [&str; 7] = ["BINARY", "MOTOROLA", "WAVE", "AIFF", "MP3", "FLAC", "OGG"];
const QUOTES: [char; 4] = ['"', '“', '”', '„'];

const FORMATS: [(&str, TrackKind, Layout); 8] = [
    ("MODE2/2352", TrackKind::Mode2, Layout::Raw),
    ("AUDIO", TrackKind::Audio, Layout::Raw),
    ("MODE1/2352", TrackKind::Mode1, Layout::Raw),
    ("MODE1/2048", TrackKind::Mode2, Layout::DataOnly),
    ("MODE2/2048", TrackKind::Mode2, Layout::DataOnly),
    ("MODE2/2336", TrackKind::Mode2, Layout::Headerless),
    ("CDI/2336", TrackKind::Mode2, Layout::Headerless),
    ("CDI/2352", TrackKind::Mode2, Layout::Raw),
];

/// What a track of this type holds, and how it is kept.
pub(in crate::image) fn track_format(name: &str) -> Option<(TrackKind, Layout)> {
    FORMATS
        .into_iter()
        .find(|(known, ..)| known.eq_ignore_ascii_case(name))
        .map(|(_, kind, layout)| (kind, layout))
}

/// Whether the start of a file looks like a cue sheet's.
pub(in crate::image) fn is_sheet(head: &[u8]) -> bool {
    let text = decode(head);
    let has = |command: &str| {
        lines(&text).any(|line| split_word(unwrapped(line)).0.eq_ignore_ascii_case(command))
    };
    !text.trim_end_matches('\0').contains('\0') && has("FILE") && has("TRACK") && has("INDEX")
}

pub(super) struct Track {
    pub line: usize,
    pub kind: TrackKind,
    pub layout: Layout,
    /// Sectors before and after it that no file keeps.
    pub pregap: u32,
    pub postgap: u32,
    /// Whether it has had its index 1.
    started: bool,
}

/// An index 0 or 1.
pub(super) struct Mark {
    pub line: usize,
    /// Its place in the sheet's tracks.
    pub track: usize,
    pub is_start: bool,
    /// From the start of its file.
    pub sector: u32,
}

pub(super) struct File {
    pub line: usize,
    pub name: String,
    /// Whether samples have their high byte first.
    pub big_endian: bool,
    pub marks: Vec<Mark>,
}

pub(super) struct Sheet {
    pub name: String,
    /// What kind of description it was read from.
    pub format: &'static str,
    pub files: Vec<File>,
    pub tracks: Vec<Track>,
    pub repairs: Vec<&'static str>,
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .map(|line| line.trim_matches(['\0', '\x1a']).trim_ascii())
}

/// A line without the marks that pasting may have put round it, or round the whole sheet.
fn unwrapped(line: &str) -> &str {
    let is_mark = |letter: char| QUOTES.contains(&letter) || "'`‘’".contains(letter);
    let line = line.trim_start_matches(is_mark).trim_ascii();
    // Only a line that names something can rightly end in one.
    let trimmed = line.trim_end_matches(is_mark);
    if trimmed.ends_with(|letter: char| letter.is_ascii_digit()) && !trimmed.contains(is_mark) {
        trimmed
    } else {
        line
    }
}

/// The first word, and the rest.
fn split_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_at(line.find([' ', '\t', '"']).unwrap_or(line.len()));
    (word, rest.trim_ascii())
}

impl Sheet {
    pub fn new(name: &str, format: &'static str) -> Self {
        Self {
            name: name.into(),
            format,
            files: Vec::new(),
            tracks: Vec::new(),
            repairs: Vec::new(),
        }
    }

    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let text = decode(bytes);
        let mut sheet = Self::new(name, "cue sheet");
        for (line, text) in (1..).zip(lines(&text)) {
            let bare = unwrapped(text);
            if bare != text {
                sheet.repaired("the quotation marks round it are passed over");
            }
            if !bare.is_empty() && !bare.starts_with([';', '#']) && !bare.starts_with("//") {
                sheet.command(line, bare)?;
            }
        }
        sheet.close_track()?;
        match sheet.files.iter().find(|file| file.marks.is_empty()) {
            Some(file) => Err(sheet.error(
                file.line,
                "this file has no track",
                "follow it with `TRACK 01 MODE2/2352` and `INDEX 01 00:00:00`, or the like",
            )),
            None if sheet.files.is_empty() => Err(invalid(
                name,
                "the cue sheet names no file",
                "give the disc's .bin in its place",
            )),
            None => Ok(sheet),
        }
    }

    /// A line of the sheet, for a message. A sheet that was never written has only line 0.
    pub fn place(&self, line: usize) -> String {
        match line {
            0 => self.name.clone(),
            _ => format!("{}, line {line}", self.name),
        }
    }

    pub fn error(&self, line: usize, cause: impl Display, remedy: impl Display) -> Error {
        invalid(self.place(line), cause, remedy)
    }

    fn repaired(&mut self, what: &'static str) {
        if !self.repairs.contains(&what) {
            self.repairs.push(what);
        }
    }

    fn command(&mut self, line: usize, text: &str) -> Result<()> {
        let (word, rest) = split_word(text);
        let Some(command) = COMMANDS
            .into_iter()
            .find(|command| command.eq_ignore_ascii_case(word))
        else {
            let remedy = match encoding_remedy(word) {
                Some(remedy) => remedy.to_owned(),
                None => suggest(word, COMMANDS) + " (a comment starts with REM)",
            };
            return Err(self.error(line, format_args!("`{word:.40}` is not a command"), remedy));
        };
        if word != command {
            self.repaired("its commands are read as capitals");
        }
        let words: Vec<&str> = rest
            .split_ascii_whitespace()
            .map(|word| word.trim_matches(QUOTES))
            .collect();
        let time = |word: &str| {
            parse_time(word).ok_or_else(|| {
                self.error(
                    line,
                    format_args!("`{word:.40}` is not a time"),
                    "write minutes, seconds below 60 and sectors below 75, as 00:02:00",
                )
            })
        };
        match (command, words.as_slice()) {
            ("FILE", [_, ..]) => self.file(line, rest),
            ("TRACK", [number, format]) => self.add_track(line, number, format),
            ("INDEX", [number, at]) => self.add_index(line, number, time(at)?),
            ("PREGAP", [length]) => time(length)
                .and_then(|length| self.current(line).map(|track| track.pregap = length)),
            ("POSTGAP", [length]) => time(length)
                .and_then(|length| self.current(line).map(|track| track.postgap = length)),
            ("FILE" | "TRACK" | "INDEX" | "PREGAP" | "POSTGAP", _) => {
                let forms = "the forms are `FILE \"game.bin\" BINARY`, `TRACK 01 MODE2/2352`, `INDEX 01 00:00:00` and `PREGAP 00:02:00`";
                Err(self.error(
                    line,
                    format_args!("{command} has too few or too many words after it"),
                    forms,
                ))
            }
            _ => Ok(()),
        }
    }

    fn current(&mut self, line: usize) -> Result<&mut Track> {
        let error = self.error(
            line,
            "this comes before any TRACK",
            "put `TRACK 01 MODE2/2352` before it",
        );
        self.tracks.last_mut().ok_or(error)
    }

    fn file(&mut self, line: usize, rest: &str) -> Result<()> {
        if self.files.len() == 2 * limits::TRACKS {
            return Err(too_large(self.place(line), "files", 2 * limits::TRACKS));
        }
        let untyped = rest.trim_end_matches(QUOTES);
        let last = untyped
            .rsplit([' ', '\t'])
            .next()
            .and_then(|word| word.rsplit(QUOTES).next())
            .unwrap_or_default();
        let kind = FILE_TYPES
            .into_iter()
            .find(|kind| kind.eq_ignore_ascii_case(last) && last != untyped);
        let quoted = if kind.is_some() {
            untyped[..untyped.len() - last.len()].trim_ascii()
        } else {
            rest
        };
        if kind.is_none() && rest.matches(QUOTES).count() == 2 && !rest.ends_with(QUOTES) {
            return Err(self.error(
                line,
                format_args!("`{last:.40}` is not a type of file"),
                suggest(last, FILE_TYPES),
            ));
        }
        let unquoted = quoted.replace(QUOTES, "");
        let name = unquoted.trim_ascii();
        let name = name
            .strip_prefix('\'')
            .and_then(|name| name.strip_suffix('\''))
            .unwrap_or(name);
        if quoted != format!("\"{name}\"") {
            self.repaired("the quotation marks round a file's name are put right");
        }
        if kind.is_none() {
            self.repaired("a file with no type is taken as BINARY");
        }
        if name.len() > limits::PATH_BYTES {
            return Err(too_large(
                self.place(line),
                "bytes in a path",
                limits::PATH_BYTES,
            ));
        }
        self.add_file(line, name, kind == Some("MOTOROLA"));
        Ok(())
    }

    pub fn add_file(&mut self, line: usize, name: &str, big_endian: bool) {
        self.files.push(File {
            line,
            name: name.into(),
            big_endian,
            marks: Vec::new(),
        });
    }

    pub fn add_track(&mut self, line: usize, number: &str, format: &str) -> Result<()> {
        if let Some(last) = self.tracks.last()
            && number.parse() == Ok(self.tracks.len())
        {
            if last.started || track_format(format) != Some((last.kind, last.layout)) {
                let cause = format_args!("track {number:.40} comes twice");
                return Err(self.error(line, cause, "list every track once, in order from 1"));
            }
            self.repaired("a TRACK line that is repeated is read once");
            return Ok(());
        }
        self.close_track()?;
        let expected = self.tracks.len() + 1;
        if self.files.is_empty() {
            return Err(self.error(
                line,
                "this comes before any FILE",
                "put `FILE \"game.bin\" BINARY` before it",
            ));
        }
        if expected > limits::TRACKS {
            return Err(too_large(self.place(line), "tracks", limits::TRACKS));
        }
        if number.parse() != Ok(expected) {
            return Err(self.error(
                line,
                format_args!("track {number:.40} comes where track {expected} should"),
                "list every track, in order from 1",
            ));
        }
        let (kind, layout) = track_format(format).ok_or_else(|| {
            self.error(
                line,
                format_args!("`{format:.40}` is not a type of track"),
                suggest(format, FORMATS.map(|(name, ..)| name)),
            )
        })?;
        self.tracks.push(Track {
            line,
            kind,
            layout,
            pregap: 0,
            postgap: 0,
            started: false,
        });
        Ok(())
    }

    pub fn add_index(&mut self, line: usize, number: &str, sector: u32) -> Result<()> {
        let started = self.current(line)?.started;
        let track = self.tracks.len() - 1;
        let last = self.files.last().and_then(|file| file.marks.last());
        let is_start = match number.parse::<u8>() {
            _ if last.is_some_and(|last| last.sector > sector) => {
                return Err(self.error(
                    line,
                    "this index is earlier than the one before it",
                    "count each time from the start of its file",
                ));
            }
            Ok(0) if !started && last.is_none_or(|last| last.track != track) => false,
            Ok(1) if !started => true,
            Ok(2..=99) if started => return Ok(()),
            _ => {
                return Err(self.error(
                    line,
                    format_args!("index {number:.40} is out of place"),
                    "give a track INDEX 01 once, after its INDEX 00 if it has one",
                ));
            }
        };
        self.tracks[track].started = is_start;
        if let Some(file) = self.files.last_mut() {
            file.marks.push(Mark {
                line,
                track,
                is_start,
                sector,
            });
        }
        Ok(())
    }

    /// Sees that the last track has a start. One that has a file to itself can do without an index.
    fn close_track(&mut self) -> Result<()> {
        let Some(&Track {
            line,
            started: false,
            ..
        }) = self.tracks.last()
        else {
            return Ok(());
        };
        if !self
            .files
            .last()
            .is_some_and(|file| file.line < line && file.marks.is_empty())
        {
            return Err(self.error(
                line,
                "this track has no INDEX 01",
                "add one that gives its start, as `INDEX 01 00:00:00`",
            ));
        }
        self.repaired("a track with no INDEX is taken to start with its file");
        self.add_index(line, "1", 0)
    }
}

fn parse_time(word: &str) -> Option<u32> {
    let mut parts = word.split(':').map(|part| part.parse::<u8>().ok());
    let time = Msf {
        minute: parts.next()??,
        second: parts.next()??,
        frame: parts.next()??,
    };
    (parts.next().is_none() && time.second < 60 && time.frame < 75).then(|| time.sectors())
}
