//! An outcome as text.

use std::fmt;

use psx_pad::Script;

use crate::outcome::{Column, Divergence, Outcome, Verdict};
use crate::tolerance::difference;

/// Frames shown before a divergence.
const FRAMES_BEFORE: u32 = 5;
/// Fields named in the first line, and followed through the frames before.
const LEADING_FIELDS: usize = 3;
/// Fields listed with both their values.
const LISTED_FIELDS: usize = 20;
/// Lines of the pad that are shown.
const PAD_LINES: usize = 12;

/// `count` and `noun`, in the plural if need be.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

impl Outcome {
    /// The result in one line, without the scenario's name.
    pub fn headline(&self) -> String {
        let mut line = match &self.divergence {
            Some(divergence) => divergence.to_string(),
            None => self.agreement(),
        };
        if let Some(known) = &self.known_failure {
            let frame = known.frame.map(|frame| format!(" at frame {frame}"));
            let field = known.field.as_ref().map(|field| format!(" in {field}"));
            let place = frame.unwrap_or_default() + &field.unwrap_or_default();
            line += &match self.verdict() {
                Verdict::KnownFailure => format!(": {}", known.reason),
                Verdict::Mended => "; take out `known_failure`".to_owned(),
                _ => format!(", but the known failure is{place}"),
            };
        }
        line
    }

    fn agreement(&self) -> String {
        let mut parts = Vec::new();
        if self.compared_frames > 0 {
            parts.push(counted(self.compared_frames, "frame"));
            parts.push(counted(self.columns.len(), "field"));
        }
        if self.checks > 0 {
            parts.push(counted(self.checks, "check"));
        }
        if self.tolerated().next().is_none() {
            parts.push("exact".to_owned());
        }
        let stop = self
            .stop
            .iter()
            .map(|why| format!("stopped after frame {}: {why}", self.frames()));
        parts.extend(stop);
        parts.join(", ")
    }

    /// The fields that have a tolerance.
    pub fn tolerated(&self) -> impl Iterator<Item = &Column> {
        self.columns
            .iter()
            .filter(|column| !column.tolerance.is_exact())
    }

    /// The pad that the port was given, up to the divergence if there is one.
    pub fn pad(&self) -> Script {
        let frames = self
            .divergence
            .as_ref()
            .map_or(self.frames(), |divergence| divergence.frame);
        self.inputs.iter().copied().take(frames as usize).collect()
    }

    /// Each differing field with both values and how far apart they are, under a heading.
    pub(crate) fn differences_table(&self, divergence: &Divergence) -> Vec<Vec<String>> {
        let mut rows = vec![
            ["field", "original", "port", "difference"]
                .map(String::from)
                .to_vec(),
        ];
        for each in divergence.differences.iter().take(LISTED_FIELDS) {
            let wraps = self.column(&each.field).and_then(|column| column.wraps);
            let apart = difference(each.original, each.port, wraps);
            let apart = apart.map(|apart| format!("{apart:+}")).unwrap_or_default();
            rows.push(vec![
                each.field.clone(),
                each.original.to_string(),
                each.port.to_string(),
                apart,
            ]);
        }
        if let Some(more @ 1..) = divergence.differences.len().checked_sub(LISTED_FIELDS) {
            rows.push(vec![format!("and {more} more")]);
        }
        rows
    }

    /// The frames up to the divergence, with the input and the first differing fields, under a heading.
    pub(crate) fn history_table(&self, divergence: &Divergence) -> Vec<Vec<String>> {
        let columns = divergence
            .fields()
            .take(LEADING_FIELDS)
            .flat_map(|name| self.column(name));
        let columns: Vec<&Column> = columns.collect();
        let mut rows = vec![vec!["frame".to_owned(), "input".to_owned()]];
        rows[0].extend(
            columns
                .iter()
                .flat_map(|column| [column.name.clone(), "port's".to_owned()]),
        );
        for frame in divergence.frame.saturating_sub(FRAMES_BEFORE).max(1)..=divergence.frame {
            let mut row = vec![
                frame.to_string(),
                self.inputs[frame as usize - 1].to_string(),
            ];
            row.extend(columns.iter().flat_map(|column| match column.at(frame) {
                Some(sample) => [sample.original.to_string(), sample.port.to_string()],
                None => Default::default(),
            }));
            rows.push(row);
        }
        rows
    }

    fn write_details(&self, divergence: &Divergence, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_table(&self.differences_table(divergence), 0, f)?;
        if divergence.between_frames {
            return Ok(());
        }
        write_table(&self.history_table(divergence), 1, f)?;
        let pad = self.pad();
        let skipped = pad.runs().len().saturating_sub(PAD_LINES);
        let runs = pad.runs()[skipped..]
            .iter()
            .map(|run| format!("{} {}", run.count, run.frame));
        let runs = (skipped > 0)
            .then(|| "…".to_owned())
            .into_iter()
            .chain(runs);
        writeln!(f, "\n    pad: {}", runs.collect::<Vec<_>>().join(" | "))
    }
}

/// Writes rows in columns. The column `words` is set to the left, and the others to the right.
fn write_table(rows: &[Vec<String>], words: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let width = |column: usize| {
        rows.iter()
            .flat_map(|row| row.get(column))
            .map(|cell| cell.chars().count())
            .max()
    };
    writeln!(f)?;
    for row in rows {
        let mut line = "  ".to_owned();
        for (column, cell) in row.iter().enumerate() {
            let width = width(column).unwrap_or(0);
            line += &if column == words {
                format!("  {cell:width$}")
            } else {
                format!("  {cell:>width$}")
            };
        }
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let when = if self.between_frames { "after" } else { "at" };
        let leading: Vec<&str> = self.fields().take(LEADING_FIELDS).collect();
        write!(f, "{when} frame {} in {}", self.frame, leading.join(", "))?;
        match self.differences.len() - leading.len() {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = self.verdict();
        writeln!(
            f,
            "{:8}  {}: {}",
            verdict.word(),
            self.name,
            self.headline()
        )?;
        for column in self.tolerated() {
            let (tolerance, most) = (column.tolerance, column.most_forgiven());
            writeln!(
                f,
                "    tolerance of {}: {tolerance}; largest difference forgiven {most}",
                column.name
            )?;
        }
        match &self.divergence {
            Some(divergence) if !verdict.passes() => self.write_details(divergence, f),
            _ => Ok(()),
        }
    }
}
