//! `playpen disc ls`.

use std::path::PathBuf;

use miette::miette;
use psx_disc::{CardFile, Disc, Entry, Image, MemoryCard, Storage};
use serde_json::{Value, json};

use crate::output::{self, Answer};

/// Lists the files on a disc or a memory card
#[derive(clap::Args)]
#[command(
    after_help = "On a disc, a line is a path, a size in bytes, a first sector and a kind.\n\n\
Examples:\n  playpen disc ls game.cue\n  playpen disc ls game.chd DATA/SOUND --json\n  playpen disc ls card.mcd"
)]
pub struct List {
    /// A disc image or a memory card
    image: PathBuf,
    /// Only these files and directories of a disc
    paths: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// The entries at and under `paths`, or all of them if there are none.
pub fn chosen(disc: &Disc, paths: &[String]) -> miette::Result<Vec<Entry>> {
    let mut entries = disc.entries()?;
    let find = |path: &String| -> miette::Result<String> {
        let missing = || {
            miette!(
                help = "`playpen disc ls` lists what it has",
                "{} has no {path}",
                disc.name()
            )
        };
        Ok(disc.find(path)?.ok_or_else(missing)?.path)
    };
    let roots = paths.iter().map(find).collect::<miette::Result<Vec<_>>>()?;
    let is_under = |entry: &Entry, root: &str| {
        entry
            .path
            .strip_prefix(root.trim_end_matches('/'))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    entries.retain(|entry| roots.is_empty() || roots.iter().any(|root| is_under(entry, root)));
    Ok(entries)
}

/// The saves named by `names`, or all of them if there are none.
pub fn chosen_saves(card: &MemoryCard, names: &[String]) -> miette::Result<Vec<CardFile>> {
    let mut files = card.files();
    let is_named = |file: &CardFile, name: &String| file.name.trim_end() == name.trim_end();
    if let Some(name) = names
        .iter()
        .find(|name| !files.iter().any(|file| is_named(file, name)))
    {
        return Err(miette!(
            help = "`playpen disc ls` lists what it has",
            "the card has no {name}"
        ));
    }
    files.retain(|file| names.is_empty() || names.iter().any(|name| is_named(file, name)));
    Ok(files)
}

fn kind_of(entry: &Entry) -> &'static str {
    match entry.storage {
        Storage::Directory => "directory",
        Storage::Stream => "stream",
        Storage::Audio => "audio",
        _ => "file",
    }
}

impl List {
    pub fn run(self) -> miette::Result<Answer> {
        let (lines, values): (Vec<String>, Vec<Value>) = match super::open(&self.image)? {
            Image::Disc(disc) => {
                let entries = chosen(&disc, &self.paths)?;
                let width = entries
                    .iter()
                    .map(|entry| entry.path.len().min(60))
                    .max()
                    .unwrap_or(0);
                let row = |entry: &Entry| {
                    let (
                        Entry {
                            path, size, lba, ..
                        },
                        kind,
                    ) = (entry, kind_of(entry));
                    (
                        format!("{path:<width$}  {size:>10}  {lba:>6}  {kind}"),
                        json!({ "path": path, "size": size, "sector": lba.0, "kind": kind }),
                    )
                };
                entries.iter().map(row).unzip()
            }
            Image::Card(card) => {
                let row = |file: CardFile| {
                    let (name, size, title) = (
                        file.name.replace(char::is_control, "\u{fffd}"),
                        file.size(),
                        card.title(&file.name),
                    );
                    let line = format!(
                        "{name:<20}  {size:>6}  {}",
                        title.as_deref().unwrap_or_default()
                    );
                    (
                        line,
                        json!({ "path": file.name, "size": size, "blocks": file.blocks, "title": title }),
                    )
                };
                chosen_saves(&card, &self.paths)?
                    .into_iter()
                    .map(row)
                    .unzip()
            }
            Image::Exe(_) => return Err(super::has_no_files(&self.image)),
        };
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
