//! Fields' values, frame by frame.

use std::borrow::Cow;
use std::fmt;

use psx_pad::Script;

use crate::{Port, Result, Value};

/// The values of some fields after each frame. It displays as CSV, with `frame` first and from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    fields: Vec<String>,
    rows: Vec<Vec<Value>>,
}

impl Trace {
    /// A trace of `fields` with no frames yet.
    pub fn new(fields: Vec<String>) -> Self {
        let rows = Vec::new();
        Self { fields, rows }
    }

    /// Plays `script` on `port` from its present state.
    pub fn play(port: &mut dyn Port, script: &Script, fields: &[String]) -> Result<Self> {
        let mut trace = Self::new(fields.to_vec());
        for frame in script.frames() {
            port.step(frame)?;
            trace.push(port.get(fields)?);
        }
        Ok(trace)
    }

    /// Adds a frame, with a value for each field.
    pub fn push(&mut self, row: Vec<Value>) {
        self.rows.push(row);
    }

    /// The fields' names.
    pub fn fields(&self) -> &[String] {
        &self.fields
    }

    /// The values after each frame; frame 1 is first.
    pub fn rows(&self) -> &[Vec<Value>] {
        &self.rows
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("frame")?;
        for field in &self.fields {
            write!(f, ",{}", quoted(field))?;
        }
        for (frame, row) in (1..).zip(&self.rows) {
            write!(f, "\n{frame}")?;
            row.iter().try_for_each(|value| write!(f, ",{value}"))?;
        }
        writeln!(f)
    }
}

fn quoted(cell: &str) -> Cow<'_, str> {
    if cell.contains([',', '"', '\r', '\n']) {
        format!("\"{}\"", cell.replace('"', "\"\"")).into()
    } else {
        cell.into()
    }
}
