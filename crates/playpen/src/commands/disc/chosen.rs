//! The files of a disc or a card that the user has named.

use std::path::Path;

use miette::miette;
use psx_disc::{CardFile, Disc, Entry, Image, MemoryCard, TrackKind};

/// One disc or card, with those of its files that are wanted.
pub enum Chosen {
    Disc(Disc, Vec<Entry>),
    Card(MemoryCard, Vec<CardFile>),
}

impl Chosen {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Disc(..) => "disc",
            Self::Card(..) => "card",
        }
    }
}

/// Each disc or card at `path`, with its files at and under `names`, or all of them if there are none.
pub fn open(path: &Path, names: &[String]) -> miette::Result<Vec<Chosen>> {
    let mut missing: Vec<&String> = names.iter().collect();
    let mut all = Vec::new();
    for image in super::open(path)? {
        all.push(match image {
            Image::Disc(disc) if disc.tracks()[0].kind == TrackKind::Audio => {
                Chosen::Disc(disc, Vec::new())
            }
            Image::Disc(disc) => {
                let mut entries = disc.entries()?;
                let mut roots = Vec::new();
                for name in names {
                    if let Some(root) = disc.find(name)? {
                        missing.retain(|other| *other != name);
                        roots.push(root.path);
                    }
                }
                entries.retain(|entry| {
                    names.is_empty() || roots.iter().any(|root| is_under(entry, root))
                });
                Chosen::Disc(disc, entries)
            }
            Image::Card(card) => {
                let is_named =
                    |save: &CardFile, name: &str| save.name.trim_end() == name.trim_end();
                let mut saves = card.files();
                missing.retain(|name| !saves.iter().any(|save| is_named(save, name)));
                saves.retain(|save| {
                    names.is_empty() || names.iter().any(|name| is_named(save, name))
                });
                Chosen::Card(card, saves)
            }
            Image::Exe(_) => {
                return Err(miette!(
                    help = "`playpen disc info` describes it",
                    "{} is an executable, and has no files in it",
                    path.display()
                ));
            }
        });
    }
    match missing.first() {
        Some(name) => Err(miette!(
            help = "`playpen disc ls` lists what it has",
            "{} has no {name}",
            path.display()
        )),
        None => Ok(all),
    }
}

fn is_under(entry: &Entry, root: &str) -> bool {
    let rest = entry.path.strip_prefix(root.trim_end_matches('/'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
