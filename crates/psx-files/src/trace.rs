//! Writing a trace, a frame at a time.

use std::io::{self, Write};

/// Writes fields' values after each frame, counting frames from 1.
///
/// ```
/// let mut text = Vec::new();
/// let mut trace = psx_files::TraceWriter::csv(&mut text, &["x", "f(1,2)"], "none")?;
/// trace.row([Some(5), None])?;
/// trace.finish()?;
/// assert_eq!(text, b"frame,x,\"f(1,2)\"\n1,5,none\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct TraceWriter<W: Write> {
    format: Format<W>,
    frames: u64,
}

enum Format<W: Write> {
    Csv {
        out: Box<csv::Writer<W>>,
        absent: &'static str,
    },
    Json {
        out: W,
        keys: Vec<String>,
    },
}

impl<W: Write> TraceWriter<W> {
    /// CSV under a header, with `absent` for a field that has no value.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn csv(out: W, names: &[impl AsRef<str>], absent: &'static str) -> io::Result<Self> {
        let mut out = Box::new(csv::Writer::from_writer(out));
        out.write_field("frame").map_err(io_error)?;
        out.write_record(names.iter().map(|name| as_text(name.as_ref())))
            .map_err(io_error)?;
        Ok(Self {
            format: Format::Csv { out, absent },
            frames: 0,
        })
    }

    /// A JSON object on each line, with `null` for a field that has no value.
    pub fn json(out: W, names: &[impl AsRef<str>]) -> Self {
        let keys = names
            .iter()
            .map(|name| json_string(name.as_ref()))
            .collect();
        Self {
            format: Format::Json { out, keys },
            frames: 0,
        }
    }

    /// Writes the next frame.
    ///
    /// # Errors
    /// If the output fails.
    pub fn row(&mut self, values: impl IntoIterator<Item = Option<i64>>) -> io::Result<()> {
        self.frames += 1;
        let mut digits = itoa::Buffer::new();
        match &mut self.format {
            Format::Csv { out, absent } => {
                out.write_field(digits.format(self.frames))
                    .map_err(io_error)?;
                for value in values {
                    out.write_field(value.map_or(*absent, |value| digits.format(value)))
                        .map_err(io_error)?;
                }
                out.write_record(None::<&str>).map_err(io_error)
            }
            Format::Json { out, keys } => {
                write!(out, "{{\"frame\":{}", self.frames)?;
                for (key, value) in keys.iter().zip(values) {
                    write!(
                        out,
                        ",{key}:{}",
                        value.map_or("null", |value| digits.format(value))
                    )?;
                }
                writeln!(out, "}}")
            }
        }
    }

    /// Writes out what is buffered.
    ///
    /// # Errors
    /// If the output fails.
    pub fn finish(self) -> io::Result<()> {
        match self.format {
            Format::Csv { mut out, .. } => out.flush(),
            Format::Json { mut out, .. } => out.flush(),
        }
    }
}

/// Keeps a spreadsheet from taking a name for a formula.
fn as_text(name: &str) -> String {
    if name.starts_with(['=', '+', '-', '@']) {
        format!("'{name}")
    } else {
        name.to_owned()
    }
}

/// `serde_json` would bring its comparisons of numbers to every user of this crate, and with them
/// errors of type inference.
fn json_string(name: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' | ..' ' => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", name.chars().map(escape).collect::<String>())
}

/// The `csv` crate's own conversion hides the kind, and with it a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
