//! An outcome as text.

use std::fmt;

use crate::column::Column;
use crate::outcome::{Divergence, Outcome, Verdict};
use crate::phrases::{LISTED_NAMES, counted, first_few, never_changed};
use crate::tolerance::difference;

/// Fields listed with both their values.
const LISTED_FIELDS: usize = 20;
/// Lines of the pad that are shown.
const PAD_LINES: usize = 12;

impl Outcome {
    /// The result in one line, without the scenario's name.
    pub fn headline(&self) -> String {
        let line = match &self.divergence {
            Some(divergence) => divergence.to_string(),
            None => self.extent(),
        };
        let Some(known) = &self.known_failure else {
            return line;
        };
        match self.verdict() {
            Verdict::KnownFailure => format!("{line}: {}", known.reason),
            Verdict::Mended => format!("{line}; take out `known_failure`"),
            Verdict::Agrees | Verdict::Diverges => {
                let mut line = line + ", but the known failure is";
                if let Some(frame) = known.frame {
                    line += &format!(" at frame {frame}");
                }
                if !known.fields.is_empty() {
                    line += &format!(" in {}", known.fields.join(", "));
                } else if !self.forgiven.is_empty() {
                    line += &format!(" in {}", self.forgiven_fields());
                }
                line
            }
        }
    }

    /// How much was compared.
    fn extent(&self) -> String {
        let mut parts = Vec::new();
        if self.compared_frames > 0 {
            parts.push(counted(self.compared_frames, "frame"));
            parts.push(counted(self.columns.len(), "field"));
        }
        if self.checks > 0 {
            parts.push(counted(self.checks, "check"));
        }
        if self.tolerated().next().is_none() && self.forgiven.is_empty() {
            parts.push("exact".to_owned());
        }
        if let Some(why) = &self.stop {
            parts.push(format!("stopped after frame {}: {why}", self.frames));
        }
        let mut line = parts.join(", ");
        if self.compared_frames > 0 {
            let names: Vec<&str> = self.unchanged().map(|column| &*column.name).collect();
            line += &format!("; {}", never_changed(&names));
        }
        line
    }

    fn forgiven_fields(&self) -> String {
        first_few(self.forgiven.iter().map(String::as_str))
    }

    /// The fields that have a tolerance.
    pub fn tolerated(&self) -> impl Iterator<Item = &Column> {
        self.columns
            .iter()
            .filter(|column| !column.tolerance.is_exact())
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

    fn write_details(&self, divergence: &Divergence, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_table(&self.differences_table(divergence), 0, f)?;
        if divergence.between_frames {
            return Ok(());
        }
        write_table(&divergence.history_table(), 1, f)?;
        let runs = divergence.pad.runs();
        let shown = runs[runs.len().saturating_sub(PAD_LINES)..].iter();
        let shown: Vec<String> = shown
            .map(|run| format!("{} {}", run.count, run.frame))
            .collect();
        match runs.len() {
            0 => Ok(()),
            1..=PAD_LINES => writeln!(f, "\n    pad: {}", shown.join(" | ")),
            _ => writeln!(
                f,
                "\n    the pad's first {} frames end with: {}",
                divergence.pad.len(),
                shown.join(" | ")
            ),
        }
    }
}

impl Divergence {
    /// The frames up to it, with the input and the first differing fields, under a heading.
    pub(crate) fn history_table(&self) -> Vec<Vec<String>> {
        let input = match self.input_lag {
            0 => "input".to_owned(),
            lag => format!("input ({} after the pad)", counted(lag, "frame")),
        };
        let mut heading = vec!["frame".to_owned(), input];
        for name in self.fields().take(LISTED_NAMES) {
            heading.extend([name.to_owned(), "port's".to_owned()]);
        }
        let mut rows = vec![heading];
        for moment in &self.history {
            let mut row = vec![moment.frame.to_string(), moment.input.to_string()];
            row.extend(moment.samples.iter().flat_map(|sample| match sample {
                Some(sample) => [sample.original.to_string(), sample.port.to_string()],
                None => Default::default(),
            }));
            rows.push(row);
        }
        rows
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
        write!(
            f,
            "{when} frame {} in {}",
            self.frame,
            first_few(self.fields())
        )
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
        if verdict == Verdict::KnownFailure {
            writeln!(
                f,
                "    {}; forgiven in {}",
                self.extent(),
                self.forgiven_fields()
            )?;
        }
        for note in &self.notes {
            writeln!(f, "    note: {}", note.replace('\n', "\n          "))?;
        }
        for column in self.tolerated() {
            let Column {
                name,
                tolerance,
                most_forgiven,
                ..
            } = column;
            writeln!(
                f,
                "    tolerance of {name}: {tolerance}; largest difference forgiven {most_forgiven}"
            )?;
        }
        match &self.divergence {
            Some(divergence) if !verdict.passes() => self.write_details(divergence, f),
            _ => Ok(()),
        }
    }
}
