//! `playpen levels`.

use playpen_content::{Budget, LevelEntry, Result};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::output::{Answer, print};
use crate::source::Source;

/// Lists the levels, one a line: name, number and title
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playpen levels --pack my-pack --check")]
pub struct Levels {
    #[command(flatten)]
    source: Source,
    /// Builds every level, listed or not, and shows how much of the console's memory each takes
    #[arg(long)]
    check: bool,
    /// Prints a JSON list
    #[arg(long)]
    json: bool,
}

/// A level's line.
struct Row<'l> {
    entry: &'l LevelEntry,
    /// What it takes of the console's memory, if it has been built.
    bytes: Option<usize>,
}

impl Levels {
    pub fn run(self) -> miette::Result<Answer> {
        let library = self.source.open_whole()?;
        let mut rows: Vec<Row<'_>> = library
            .all_levels()
            .iter()
            .map(|entry| Row { entry, bytes: None })
            .collect();
        if self.check {
            // A pack with no levels has passed no check.
            library.hub()?;
            let build = |row: &mut Row<'_>| {
                let level = library.check_level(row.entry)?;
                row.bytes = Some(Budget::of(&level).total());
                Ok(())
            };
            // Gathered before any is raised, so that the error shown is always the first level's.
            let built: Vec<Result<()>> = rows.par_iter_mut().map(build).collect();
            built.into_iter().collect::<Result<()>>()?;
        }
        rows.retain(|row| library.levels().contains(row.entry));
        let width = rows
            .iter()
            .map(|row| row.entry.name.chars().count())
            .max()
            .unwrap_or(0);
        print(|out| {
            if self.json {
                writeln!(
                    out,
                    "{:#}",
                    rows.iter().map(Row::to_json).collect::<Value>()
                )
            } else {
                rows.iter()
                    .try_for_each(|row| writeln!(out, "{}", row.to_line(width)))
            }
        })?;
        Ok(Answer::Yes)
    }
}

impl Row<'_> {
    fn to_line(&self, width: usize) -> String {
        let mut line = format!("{:width$}  {:>2}  ", self.entry.name, self.entry.number.0);
        if let Some(bytes) = self.bytes {
            line += &format!("{:>3}%  ", 100 * bytes / Budget::LIMIT);
        }
        line += &self.entry.title;
        if !self.entry.lacks.is_empty() {
            line += &format!("  lacks {}", self.entry.lacks.join("; "));
        }
        line.replace(char::is_control, " ")
    }

    fn to_json(&self) -> Value {
        let entry = self.entry;
        let mut level =
            json!({ "name": entry.name, "number": entry.number.0, "title": entry.title });
        if !entry.lacks.is_empty() {
            level["lacks"] = json!(entry.lacks);
        }
        if let Some(bytes) = self.bytes {
            level["bytes"] = json!(bytes);
        }
        level
    }
}
