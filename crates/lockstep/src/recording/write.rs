//! Writing a recording.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{Seek, Write};

use psx_files::{Error, ErrorKind, Result};
use tempfile::SpooledTempFile;

use super::{VERSION, step};
use crate::digest::Digests;
use crate::event::Event;
use crate::fields::too_many_fields;
use crate::limits;

/// Rows are kept in memory up to this size, and in a temporary file beyond it.
const SPOOL_BYTES: usize = 1 << 20;

/// The header names every field that is ever compared, so the rows wait until the end.
pub(super) struct Writer {
    spool: csv::Writer<SpooledTempFile>,
    header: Vec<String>,
    columns: HashMap<String, usize>,
    /// The column of each field that is compared now.
    compared: Vec<usize>,
    frames: u32,
    rows: u64,
}

impl Writer {
    pub fn new(Digests { profile, scenario }: Digests) -> Result<Self> {
        let spool = SpooledTempFile::new(SPOOL_BYTES);
        let mut writer = Self {
            spool: csv::WriterBuilder::new().flexible(true).from_writer(spool),
            header: vec!["frame".to_owned(), "step".to_owned()],
            columns: HashMap::new(),
            compared: Vec::new(),
            frames: 0,
            rows: 0,
        };
        let heading =
            format!("recording {VERSION} profile={profile:016x} scenario={scenario:016x}");
        writer.row(&[String::new(), heading])?;
        Ok(writer)
    }

    pub fn write(&mut self, event: &Event) -> Result<()> {
        let mut cells = vec![String::new(), step::write(event)];
        match event {
            Event::Compare(fields) => {
                self.compared = fields
                    .iter()
                    .map(|field| self.column(&field.name))
                    .collect();
                if self.columns.len() > limits::FIELDS {
                    return Err(too_many_fields().during("the recording"));
                }
            }
            Event::Frame(_, values) => {
                self.frames += 1;
                cells[0] = self.frames.to_string();
                cells.resize(self.header.len(), String::new());
                for (column, value) in self.compared.iter().zip(values) {
                    cells[*column] = value.to_string();
                }
            }
            _ => {}
        }
        self.row(&cells)
    }

    fn column(&mut self, name: &str) -> usize {
        *self.columns.entry(name.to_owned()).or_insert_with(|| {
            self.header.push(name.to_owned());
            self.header.len() - 1
        })
    }

    fn row(&mut self, cells: &[String]) -> Result<()> {
        self.rows += 1;
        self.spool.write_record(cells).map_err(unwritable)
    }

    pub fn finish(mut self, out: &mut dyn Write) -> Result<()> {
        self.row(&[String::new(), step::ending(self.rows)])?;
        let mut spool = self.spool.into_inner().map_err(unwritable)?;
        spool.rewind().map_err(unwritable)?;
        let mut rows = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .from_reader(spool);
        let mut out = csv::Writer::from_writer(out);
        out.write_record(&self.header).map_err(unwritable)?;
        let mut row = csv::ByteRecord::new();
        while rows.read_byte_record(&mut row).map_err(unwritable)? {
            row.extend(std::iter::repeat_n(b"", self.header.len() - row.len()));
            out.write_byte_record(&row).map_err(unwritable)?;
        }
        out.flush().map_err(unwritable)
    }
}

fn unwritable(error: impl Display) -> Error {
    ErrorKind::Io.error(
        format!("cannot write the recording: {error}"),
        "check that its disk, and that of the temporary folder, have room",
    )
}
