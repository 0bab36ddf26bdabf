//! A card's file that other processes may be saving to as well.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use psx_files::{Lock, NewFile};

use super::{BLOCK, BLOCKS, FREE, MemoryCard};
use crate::error::{Error, ErrorKind, Result, error_at};

/// The file of a card that is in a console.
#[derive(Clone, Debug)]
pub struct StoredCard {
    path: PathBuf,
    /// The console's card when it was opened or last stored. What differs from this is new.
    base: MemoryCard,
    /// Where the console's card has been put because it could not be merged.
    aside: Option<PathBuf>,
}

impl StoredCard {
    /// Reads the card, or takes an empty one if there is no file yet. A place that could not be
    /// written is refused now, before there is a save to lose.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let base = MemoryCard::open_or_formatted(path)?;
        NewFile::check(path).map_err(|error| Error::unwritable(path, &error))?;
        Ok(Self {
            path: path.into(),
            base,
            aside: None,
        })
    }

    /// The card as it was opened or last stored.
    pub fn card(&self) -> &MemoryCard {
        &self.base
    }

    /// Stores the saves that have changed on `card`, and keeps those that others have stored meanwhile.
    ///
    /// # Errors
    /// If both changed one save, or the saves do not fit on one card, the file is left as it is and
    /// `card` is written beside it. The error is then of the kind [`ErrorKind::WouldLose`], and says where.
    pub fn store(&mut self, card: &MemoryCard) -> Result<()> {
        if *card == self.base && self.path.metadata().is_ok_and(|file| file.len() > 0) {
            return Ok(());
        }
        let _lock =
            Lock::take(&self.path).map_err(|error| Error::unwritable(&self.path, &error))?;
        let merged = match MemoryCard::open_or_formatted(&self.path) {
            _ if !self.path.exists() => Some(card.clone()),
            Ok(theirs) => merge(&self.base, card, theirs),
            Err(_) => None,
        };
        let Some(merged) = merged else {
            return self.set_aside(card);
        };
        merged.save(&self.path)?;
        self.base = card.clone();
        Ok(())
    }

    fn set_aside(&mut self, card: &MemoryCard) -> Result<()> {
        let aside = self.aside.get_or_insert_with(|| unused_name(&self.path));
        card.save(&aside)?;
        Err(error_at(
            ErrorKind::WouldLose,
            self.path.display(),
            format_args!(
                "another program has changed the card, and its saves and this run's cannot share it; this run's card is in {}",
                aside.display()
            ),
            "both are whole: go on with the one that you want",
        ))
    }
}

/// `card.2.mcd` for `card.mcd`, or the first such name that is free.
fn unused_name(path: &Path) -> PathBuf {
    let mut number = 2;
    loop {
        let name = path.with_extension(format!("{number}.mcd"));
        if name.symlink_metadata().is_err() {
            return name;
        }
        number += 1;
    }
}

/// `theirs`, with the changes that led from `base` to `ours`, unless that would lose something.
fn merge(base: &MemoryCard, ours: &MemoryCard, mut theirs: MemoryCard) -> Option<MemoryCard> {
    if theirs == *base || theirs == *ours {
        return Some(ours.clone());
    }
    // A program may write to the card without going through its directory.
    let is_changed_outside_a_file = |block: u8| {
        let bytes = usize::from(block) * BLOCK..usize::from(block + 1) * BLOCK;
        ours.entry(block)[0] == FREE && ours.0[bytes.clone()] != base.0[bytes]
    };
    if !ours.is_formatted() || BLOCKS.into_iter().any(is_changed_outside_a_file) {
        return None;
    }
    let files = base.files().into_iter().chain(ours.files());
    let names: BTreeSet<String> = files.map(|file| file.name).collect();
    let mut written = Vec::new();
    for name in names {
        let [old, our, their] = [base, ours, &theirs].map(|card| card.read_file(&name));
        if our == old || our == their {
            continue;
        }
        if their == old && their.is_some() {
            theirs.delete(&name).ok()?;
        } else if their.is_some() && our.is_some() {
            return None;
        }
        written.extend(our.map(|bytes| (name, bytes)));
    }
    // These come last, so as to have the room that the deletions have made.
    for (name, bytes) in written {
        theirs.write_file(&name, &bytes).ok()?;
    }
    Some(theirs)
}
