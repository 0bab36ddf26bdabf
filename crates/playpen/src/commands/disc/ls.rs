//! `playpen disc ls`.

use std::path::PathBuf;

use psx_disc::{CardFile, Entry, MemoryCard, Storage};
use serde_json::{Value, json};

use super::chosen::{self, Chosen};
use crate::output::{self, Answer, tell};

/// Lists the files on a disc or a memory card
#[derive(clap::Args)]
#[command(
    after_help = "On a disc, a line is a path, a size in bytes, a first sector and a kind.\n\n\
Examples:\n  playpen disc ls game.cue\n  playpen disc ls game.chd DATA/SOUND --json\n  playpen disc ls card.mcd"
)]
pub struct List {
    /// A disc image, a playlist or a memory card
    image: PathBuf,
    /// Only these files and directories
    paths: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// One file, as a line for people and as a value for programs.
struct Row {
    line: String,
    value: Value,
}

fn entry_rows(entries: &[Entry]) -> Vec<Row> {
    let width = entries
        .iter()
        .map(|entry| entry.path.len().min(60))
        .max()
        .unwrap_or(0);
    let row = |entry: &Entry| {
        let Entry {
            path, size, lba, ..
        } = entry;
        let kind = match entry.storage {
            Storage::Data => "file",
            Storage::Stream => "stream",
            Storage::Audio => "audio",
            Storage::Directory => "directory",
        };
        Row {
            line: format!("{path:<width$}  {size:>10}  {lba:>6}  {kind}"),
            value: json!({ "path": path, "size": size, "sector": lba.0, "kind": kind }),
        }
    };
    entries.iter().map(row).collect()
}

fn save_row(card: &MemoryCard, save: &CardFile) -> Row {
    if let Some(damage) = card.damage_to(save) {
        tell(format_args!("note: {damage}"));
    }
    let name = save.name.replace(char::is_control, "\u{fffd}");
    let size = save.size();
    let title = card.title(&save.name);
    Row {
        line: format!(
            "{name:<20}  {size:>6}  {}",
            title.as_deref().unwrap_or_default()
        ),
        value: json!({ "path": save.name, "size": size, "blocks": save.blocks, "title": title }),
    }
}

impl List {
    pub fn run(self) -> miette::Result<Answer> {
        let all = chosen::open(&self.image, &self.paths)?;
        let mut lines = Vec::new();
        let mut values = Vec::new();
        for (number, chosen) in (1..).zip(&all) {
            let rows = match chosen {
                Chosen::Disc(_, entries) => entry_rows(entries),
                Chosen::Card(card, saves) => {
                    saves.iter().map(|save| save_row(card, save)).collect()
                }
            };
            if all.len() > 1 {
                lines.push(format!("{} {number}:", chosen.kind()));
            }
            for Row { line, mut value } in rows {
                if all.len() > 1 {
                    value[chosen.kind()] = json!(number);
                }
                lines.push(line);
                values.push(value);
            }
        }
        output::print(|out| {
            if self.json {
                return writeln!(out, "{:#}", Value::Array(values));
            }
            lines
                .iter()
                .try_for_each(|line| writeln!(out, "{}", line.trim_end()))
        })?;
        Ok(Answer::Yes)
    }
}
