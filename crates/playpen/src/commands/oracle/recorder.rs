//! What `playpen oracle run` passes on while the console runs: text, logs, sound, saves and progress.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use psx_disc::{MemoryCard, StoredCard};
use psx_files::{Error, NewFile};
use psx_media::wav;
use psx_oracle::{Oracle, Stop};

use crate::output::{print, progress, tell};

/// A run that is over sooner shows no progress, and stores its cards only at its end.
const QUIET: Duration = Duration::from_secs(1);
/// A card that has stayed the same for this many blanks is not in the middle of a save.
const SAVE_PAUSE: u64 = 120;

/// A card in a slot, with its file.
pub struct Card {
    slot: usize,
    file: StoredCard,
    /// As it was at the last look.
    seen: MemoryCard,
}

impl Card {
    /// The file wins over a snapshot's card, which would otherwise undo later saves.
    pub fn insert(psx: &mut Oracle, slot: usize, path: &Path) -> miette::Result<Self> {
        let file = StoredCard::open(path)?;
        let seen = file.card().clone();
        if psx.card(slot) != Some(&seen) {
            psx.insert_card(slot, Some(seen.clone()));
        }
        Ok(Self { slot, file, seen })
    }

    pub fn store(&mut self, psx: &Oracle) -> miette::Result<()> {
        Ok(psx
            .card(self.slot)
            .map_or(Ok(()), |card| self.file.store(card))?)
    }

    /// Stores a finished save, so that even a run which is killed keeps it.
    fn store_if_settled(&mut self, psx: &Oracle) {
        match psx.card(self.slot) {
            Some(card) if *card != self.seen => self.seen = card.clone(),
            // What fails now is tried again, and reported, at the end.
            Some(card) if card != self.file.card() => _ = self.file.store(card),
            _ => {}
        }
    }
}

pub struct Recorder {
    pub cards: Vec<Card>,
    sound: Option<(PathBuf, wav::Stream<NewFile>)>,
    /// Whether the text goes inside a JSON string.
    is_json: bool,
    first_blank: u64,
    progress: ProgressBar,
    started: Instant,
}

impl Recorder {
    pub fn new(
        psx: &mut Oracle,
        blanks: u64,
        cards: Vec<Card>,
        wav: Option<&Path>,
        is_json: bool,
    ) -> miette::Result<Self> {
        let open = |path: &Path| {
            let stream = NewFile::create(path).and_then(|file| wav::Stream::new(file, 44_100));
            stream
                .map(|stream| (path.to_owned(), stream))
                .map_err(|error| Error::unwritable(path, &error))
        };
        psx.record_sound(wav.is_some());
        Ok(Self {
            cards,
            sound: wav.map(open).transpose()?,
            is_json,
            first_blank: psx.blanks(),
            progress: progress(blanks, "{wide_bar} {pos}/{len} blanks, {eta} left"),
            started: Instant::now(),
        })
    }

    pub fn observe(&mut self, psx: &mut Oracle, stop: &Stop) -> miette::Result<()> {
        if let Stop::Watch(access) = stop {
            self.beside_progress(|| tell(format_args!("blank {}: {access}", psx.blanks())));
            return Ok(());
        }
        if self.started.elapsed() > QUIET {
            self.progress.set_position(psx.blanks() - self.first_blank);
            if psx.blanks().is_multiple_of(SAVE_PAUSE) {
                self.cards
                    .iter_mut()
                    .for_each(|card| card.store_if_settled(psx));
            }
        }
        if let Some((path, stream)) = &mut self.sound {
            stream
                .write(&psx.take_sound())
                .map_err(|error| Error::unwritable(path, &error))?;
        }
        let late = psx.late_results().iter();
        let mut calls: Vec<String> = late
            .map(|call| format!("{call}, returning from blank {}", call.blanks))
            .collect();
        calls.extend(
            psx.take_calls()
                .iter()
                .map(|call| format!("{call}, in blank {}", call.blanks)),
        );
        let text = self.take_text(psx);
        if calls.is_empty() && text.is_empty() {
            return Ok(());
        }
        self.beside_progress(|| {
            calls.iter().for_each(tell);
            print(|out| out.write_all(&text))
        })
    }

    fn take_text(&self, psx: &mut Oracle) -> Vec<u8> {
        if !self.is_json {
            return psx.take_printed();
        }
        let quoted = serde_json::Value::from(psx.take_text()).to_string();
        quoted.as_bytes()[1..quoted.len() - 1].to_vec()
    }

    fn beside_progress<T>(&self, write: impl FnOnce() -> T) -> T {
        if self.progress.position() == 0 {
            write()
        } else {
            self.progress.suspend(write)
        }
    }

    /// Ends the progress bar, and puts the sound's file in its place if it is to be kept.
    pub fn finish(self, keeps: impl Fn(&Path) -> bool) -> miette::Result<()> {
        self.progress.finish_and_clear();
        match self.sound {
            Some((path, stream)) if keeps(&path) => stream
                .finish()
                .and_then(NewFile::finish)
                .map_err(|error| Error::unwritable(&path, &error).into()),
            _ => Ok(()),
        }
    }
}
