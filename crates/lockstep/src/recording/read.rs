//! Reading a recording a row at a time, perhaps after a spreadsheet has saved it.

use std::collections::{HashMap, HashSet};
use std::io::{self, Cursor, Read, Take};

use csv::{ByteRecord, StringRecord};
use encoding_rs_io::DecodeReaderBytes;
use psx_files::{Error, Result};

use super::{RECORD_AGAIN, VERSION, step};
use crate::event::{Compared, Event};
use crate::limits;
use crate::phrases::excerpt;
use crate::plan::Plan;

/// The header must start within this many bytes.
const HEAD_BYTES: u64 = 1 << 16;
/// The fields', `frame` and `step`.
const MAX_COLUMNS: usize = limits::FIELDS + 2;

const OLD_VERSION: &str = "the recording is of version 1, which cannot tell that a symbol has moved, \
    a pool has grown or a built-in profile compares more; record it again";

/// The rows that are not blank.
struct Rows<'a> {
    csv: csv::Reader<Take<Box<dyn Read + 'a>>>,
    row: StringRecord,
    line: u64,
}

impl<'a> Rows<'a> {
    /// Gives `None` for a file with no header.
    fn new(input: impl Read + 'a) -> io::Result<Option<Self>> {
        let mut input = DecodeReaderBytes::new(input);
        let mut head = Vec::new();
        (&mut input).take(HEAD_BYTES).read_to_end(&mut head)?;
        let Some(delimiter) = delimiter(&String::from_utf8_lossy(&head)) else {
            return Ok(None);
        };
        let input: Box<dyn Read> = Box::new(Cursor::new(head).chain(input));
        let csv = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(input.take(0));
        Ok(Some(Self {
            csv,
            row: StringRecord::new(),
            line: 0,
        }))
    }

    /// Moves to the next row, and says whether there is one.
    fn advance(&mut self) -> Result<bool, String> {
        loop {
            let start = self.csv.position().clone();
            self.line = start.line();
            self.csv.get_mut().set_limit(2 * limits::LINE_BYTES as u64);
            let mut row = ByteRecord::from(std::mem::take(&mut self.row));
            let read = self.csv.read_byte_record(&mut row);
            if self.csv.position().byte() - start.byte() > limits::LINE_BYTES as u64 {
                let most = limits::LINE_BYTES >> 20;
                return Err(format!("the line is longer than {most} MiB"));
            }
            if !read.map_err(|error| error.to_string())? {
                return Ok(false);
            }
            if row.len() > MAX_COLUMNS {
                return Err(format!("there are more than {MAX_COLUMNS} columns"));
            }
            self.row = StringRecord::from_byte_record_lossy(row);
            if self.row.iter().any(|cell| !cell.trim().is_empty()) {
                return Ok(true);
            }
        }
    }

    fn cell(&self, column: usize) -> &str {
        self.row.get(column).unwrap_or_default().trim()
    }

    /// Moves to the row under the header. Rows above it, such as a title, are passed over.
    fn header(&mut self) -> Result<Header, String> {
        while self.advance()? {
            if let Some(header) = Header::of(&self.row) {
                self.advance()?;
                return Ok(header);
            }
        }
        Err("this is not a recording".to_owned())
    }
}

/// What a spreadsheet has put between the header's first two cells.
fn delimiter(text: &str) -> Option<u8> {
    let is_header = |line: &&str| {
        let line = excerpt(line).to_ascii_lowercase();
        line.contains("frame") && line.contains("step")
    };
    let header = text.split(['\n', '\r']).find(is_header)?;
    header.bytes().find(|byte| b",;\t|".contains(byte))
}

/// The version of the recording that `input` holds, if it holds one.
pub(super) fn version(input: impl Read) -> Option<String> {
    let mut rows = Rows::new(input).ok()??;
    let header = rows.header().ok()?;
    let rest = rows.cell(header.step).strip_prefix("recording ")?;
    rest.split(' ').next().map(|word| excerpt(word).to_owned())
}

/// Which column holds what.
#[derive(Default)]
struct Header {
    frame: usize,
    step: usize,
    fields: HashMap<String, usize>,
    in_lower_case: HashMap<String, usize>,
}

impl Header {
    fn of(row: &StringRecord) -> Option<Self> {
        let cells = || row.iter().map(str::trim);
        let column = |name: &str| cells().position(|cell| cell.eq_ignore_ascii_case(name));
        let mut header = Self {
            frame: column("frame")?,
            step: column("step")?,
            ..Self::default()
        };
        for (at, name) in cells().enumerate() {
            if at != header.frame && at != header.step {
                header.fields.insert(name.to_owned(), at);
                header.in_lower_case.insert(name.to_ascii_lowercase(), at);
            }
        }
        Some(header)
    }

    fn columns(&self, fields: &[Compared]) -> Result<Vec<(String, usize)>, String> {
        let mut seen = HashSet::new();
        let column = |Compared { name, .. }: &Compared| {
            let alike = || self.in_lower_case.get(&name.to_ascii_lowercase());
            match self.fields.get(name).or_else(alike) {
                Some(&column) if seen.insert(column) => Ok((name.clone(), column)),
                _ => Err(format!("there is no column for `{}`", excerpt(name))),
            }
        };
        fields.iter().map(column).collect()
    }
}

/// A recording's events. After an error there are no more.
pub(super) struct Reader<'a> {
    name: String,
    rows: Rows<'a>,
    header: Header,
    /// The name and the column of each field that is compared now.
    compared: Vec<(String, usize)>,
    /// To be given before the first event.
    note: Option<String>,
    rows_read: u64,
    frames: u32,
    idled: u32,
    is_over: bool,
}

impl<'a> Reader<'a> {
    /// Reads as far as the first event, and checks that the recording was made for `plan`.
    pub fn new(name: &str, input: impl Read + 'a, plan: &Plan) -> Result<Self> {
        let refusal = |cause: String| Error::new(cause, RECORD_AGAIN);
        let rows = Rows::new(input)
            .map_err(|error| refusal(format!("cannot read {name}: {error}")))?
            .ok_or_else(|| refusal(format!("{name} is not a recording")))?;
        let mut reader = Self {
            name: name.to_owned(),
            rows,
            header: Header::default(),
            compared: Vec::new(),
            note: None,
            rows_read: 1,
            frames: 0,
            idled: 0,
            is_over: false,
        };
        reader.begin(plan).map_err(|cause| reader.fault(&cause))?;
        Ok(reader)
    }

    fn fault(&self, cause: &str) -> Error {
        let cause = format!("{}:{}: {cause}", self.name, self.rows.line);
        Error::new(cause, RECORD_AGAIN)
    }

    fn begin(&mut self, plan: &Plan) -> Result<(), String> {
        self.header = self.rows.header()?;
        let words: Vec<&str> = self.rows.cell(self.header.step).split(' ').collect();
        let is_checked = !(plan.profile.is_built_in && words.get(1) == Some(&"1"));
        let (wanted, profile, scenario) = match words[..] {
            ["recording", VERSION, profile, scenario] => (plan.digests, profile, scenario),
            ["recording", "1", profile, scenario] => {
                self.note = Some(OLD_VERSION.to_owned());
                (plan.digests_of_version_1(), profile, scenario)
            }
            ["recording", version, ..] if version != "1" && version != VERSION => {
                return Err(format!(
                    "the recording is of version {}, and only versions 1 and {VERSION} are known",
                    excerpt(version)
                ));
            }
            _ => return Err(format!("this row should start with `recording {VERSION}`")),
        };
        if scenario != format!("scenario={:016x}", wanted.scenario) {
            Err("the recording is stale: the scenario has changed since it was made".to_owned())
        } else if is_checked && profile != format!("profile={:016x}", wanted.profile) {
            Err(
                "the recording is stale: the profile, or a symbol that it uses, has changed \
                 since it was made"
                    .to_owned(),
            )
        } else {
            Ok(())
        }
    }

    fn event(&mut self) -> Result<Option<Event>, String> {
        if !self.rows.advance()? {
            let frames = self.frames;
            return Err(format!("the recording is cut short after frame {frames}"));
        }
        let text = self.rows.cell(self.header.step);
        if text == step::ending(self.rows_read) {
            if self.rows.advance()? {
                return Err("there is more after the recording's end".to_owned());
            }
            return Ok(None);
        }
        if text.starts_with("end") {
            let rows = self.rows_read;
            return Err(format!("there are {rows} rows before `{}`", excerpt(text)));
        }
        self.rows_read += 1;
        let mut event =
            step::read(text).ok_or_else(|| format!("`{}` is not a step", excerpt(text)))?;
        match &mut event {
            Event::Compare(fields) => self.compared = self.header.columns(fields)?,
            Event::Idle(frames) => self.idled = self.idled.saturating_add(*frames),
            Event::Frame(_, values) => {
                self.frames += 1;
                *values = self.values()?;
            }
            _ => {}
        }
        if self.frames.max(self.idled) > limits::FRAMES {
            return Err(format!("there are more than {} frames", limits::FRAMES));
        }
        Ok(Some(event))
    }

    fn values(&self) -> Result<Vec<lockstep_port::Value>, String> {
        let frame = excerpt(self.rows.cell(self.header.frame));
        if whole(frame).parse() != Ok(self.frames) {
            let due = self.frames;
            return Err(format!("frame {due} should be here, not `{frame}`"));
        }
        let value = |(name, column): &(String, usize)| {
            let cell = excerpt(self.rows.cell(*column));
            whole(cell).parse().map_err(|_| {
                if cell.to_ascii_lowercase().contains("e+") {
                    format!("`{name}` is `{cell}`, which a spreadsheet may have rounded")
                } else {
                    format!("`{name}` should be a whole number or `none`, not `{cell}`")
                }
            })
        };
        self.compared.iter().map(value).collect()
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Event>;

    fn next(&mut self) -> Option<Result<Event>> {
        if let Some(note) = self.note.take() {
            return Some(Ok(Event::Note(note)));
        }
        if self.is_over {
            return None;
        }
        let event = self.event().map_err(|cause| self.fault(&cause)).transpose();
        self.is_over = !matches!(event, Some(Ok(_)));
        event
    }
}

/// A number without the `.0` that a spreadsheet may add. `.000` could be thousands.
fn whole(cell: &str) -> &str {
    match cell.split_once(['.', ',']) {
        Some((number, "0" | "00")) => number,
        _ => cell,
    }
}
