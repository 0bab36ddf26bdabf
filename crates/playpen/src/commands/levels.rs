//! `playpen levels`.

use playpen_content::{Budget, Detail, LevelEntry, Library};
use rayon::prelude::*;
use serde_json::json;

use crate::output::{Answer, print};
use crate::source::Source;

/// Lists the levels, one a line: name, number and title
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playpen levels --pack my-pack --check")]
pub struct Levels {
    #[command(flatten)]
    source: Source,
    /// Builds every level, and shows how much of the console's memory each takes
    #[arg(long)]
    check: bool,
    /// Prints a JSON list
    #[arg(long)]
    json: bool,
}

impl Levels {
    pub fn run(self) -> miette::Result<Answer> {
        let library = self.source.open()?;
        let measure = |entry| self.check.then(|| memory(&*library, entry)).transpose();
        // Gathered before any is raised, so that the error shown is always the first level's.
        let sizes: Vec<_> = library.levels().par_iter().map(measure).collect();
        let sizes = sizes.into_iter().collect::<Result<Vec<_>, _>>()?;
        let levels: Vec<_> = library.levels().iter().zip(sizes).collect();
        let width = levels
            .iter()
            .map(|(it, _)| it.name.chars().count())
            .max()
            .unwrap_or(0);
        print(|out| {
            if self.json {
                return writeln!(
                    out,
                    "{:#}",
                    levels.iter().map(to_json).collect::<serde_json::Value>()
                );
            }
            for (
                LevelEntry {
                    name,
                    number,
                    title,
                    lacks,
                    ..
                },
                bytes,
            ) in &levels
            {
                let share = bytes.map(|it| format!("{:>3}%  ", 100 * it / Budget::LIMIT));
                let mut line = format!(
                    "{name:width$}  {:>2}  {}{title}",
                    number.0,
                    share.unwrap_or_default()
                );
                if !lacks.is_empty() {
                    line += &format!("  lacks {}", lacks.join("; "));
                }
                writeln!(out, "{}", line.replace(char::is_control, " "))?;
            }
            Ok(())
        })?;
        Ok(Answer::Yes)
    }
}

fn memory(library: &dyn Library, entry: &LevelEntry) -> playpen_content::Result<usize> {
    Ok(Budget::of(&library.build(entry, Detail::Full.into())?).total())
}

fn to_json((entry, bytes): &(&LevelEntry, Option<usize>)) -> serde_json::Value {
    let mut level = json!({ "name": entry.name, "number": entry.number.0, "title": entry.title });
    if !entry.lacks.is_empty() {
        level["lacks"] = json!(entry.lacks);
    }
    if let Some(bytes) = bytes {
        level["bytes"] = json!(bytes);
    }
    level
}
