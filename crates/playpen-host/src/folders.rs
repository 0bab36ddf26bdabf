//! The files that the settings and saves are kept in.

use std::fmt::Display;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use playpen_app::{Kept, Request, Save, Settings, VERSION};
use playpen_content::{Error, Result};
use psx_files::Lock;
use psx_files::toml::Value;

/// A quick save is a few kilobytes.
const MAX_QUICK_BYTES: u64 = 16 << 20;

/// Where one game's files are.
#[derive(Debug)]
pub struct Folders {
    settings: PathBuf,
    save: PathBuf,
    quick_save: PathBuf,
}

impl Folders {
    /// The platform's usual folders, or the one that `PLAYPEN_HOME` names; none if there is no home
    /// folder. `game` tells one game's saves from another's.
    pub fn usual(game: &str) -> Option<Self> {
        if let Some(home) = std::env::var_os("PLAYPEN_HOME").filter(|home| !home.is_empty()) {
            return Some(Self::new(home.as_ref(), home.as_ref(), game));
        }
        let usual = directories::ProjectDirs::from("", "", "Playpen")?;
        Some(Self::new(usual.config_dir(), usual.data_dir(), game))
    }

    /// Settings in one folder, and the saves of `game` under another.
    pub fn new(settings: &Path, data: &Path, game: &str) -> Self {
        let words = game.split(|letter: char| !letter.is_alphanumeric());
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let name: String = words.join("-").to_lowercase().chars().take(48).collect();
        let save = data.join("saves").join(format!("{name}.toml"));
        Self {
            settings: settings.join("settings.toml"),
            quick_save: save.with_extension("quick"),
            save,
        }
    }

    /// Reads what is there, and adds what could not be read to `faults`. A damaged file is set aside
    /// under another name; one from a later version is left alone.
    pub fn load(&self, faults: &mut Vec<Error>) -> Kept {
        let small = fs::metadata(&self.quick_save).is_ok_and(|file| file.len() <= MAX_QUICK_BYTES);
        Kept {
            settings: load(&self.settings, Settings::read, faults).unwrap_or_default(),
            save: self.load_save(faults).unwrap_or_default(),
            quick_save: small.then(|| fs::read(&self.quick_save).ok()).flatten(),
        }
    }

    /// The same for the save alone; none if there is none that can be read.
    pub fn load_save(&self, faults: &mut Vec<Error>) -> Option<Save> {
        load(&self.save, Save::read, faults)
    }

    /// Brings up to date the file that `request` is about, if it is about one. What other programs have
    /// stored there is kept. A damaged file is set aside, as by [`Self::load`].
    ///
    /// # Errors
    /// If it cannot be written, or is from a later version. It is then as it was.
    pub fn keep(&self, request: &Request, faults: &mut Vec<Error>) -> Result<()> {
        // Where a file has gone there is nothing to merge with, and all that this window has is written.
        match request {
            Request::KeepSettings(change) => {
                update(&self.settings, Settings::read, faults, |stored| {
                    let mut settings = stored.unwrap_or_else(|| change.before.clone());
                    change.apply(&mut settings);
                    settings
                })
            }
            Request::KeepSave(change) => update(&self.save, Save::read, faults, |stored| {
                let mut save = stored.unwrap_or_else(|| change.before.clone());
                change.apply(&mut save);
                save
            }),
            Request::KeepQuickSave(bytes) => {
                let path = &self.quick_save;
                let written = make_folder_for(path).and_then(|()| psx_files::write(path, bytes));
                written.map_err(|error| Error::unwritable(path, &error))
            }
            _ => Ok(()),
        }
    }
}

type Parse<T> = fn(&Value) -> Result<T>;

fn load<T>(path: &Path, parse: Parse<T>, faults: &mut Vec<Error>) -> Option<T> {
    // Where no lock can be made, no file can be set aside either.
    let _turn = Lock::take(path);
    read(path, parse, faults).unwrap_or_else(|error| {
        faults.push(error);
        None
    })
}

/// Reads, changes and writes a file, while no other process can.
fn update<T: Display>(
    path: &Path,
    parse: Parse<T>,
    faults: &mut Vec<Error>,
    change: impl FnOnce(Option<T>) -> T,
) -> Result<()> {
    let unwritable = |error: io::Error| Error::unwritable(path, &error);
    make_folder_for(path).map_err(unwritable)?;
    let _turn = Lock::take(path).map_err(unwritable)?;
    let changed = change(read(path, parse, faults)?);
    psx_files::write(path, changed.to_string()).map_err(unwritable)
}

/// What a file holds; none if there is no file, or it was damaged and has been set aside. An error
/// means that it holds something else, and must not be written.
fn read<T>(path: &Path, parse: Parse<T>, faults: &mut Vec<Error>) -> Result<Option<T>> {
    if !path.exists() {
        return Ok(None);
    }
    let source = Value::open(path);
    let version = source
        .as_ref()
        .ok()
        .and_then(|source| source.peek("version"));
    let is_later = version.is_some_and(|version| {
        version
            .read()
            .is_ok_and(|number: i64| number > VERSION.into())
    });
    let error = match source.and_then(|source| parse(&source)) {
        Ok(kept) => return Ok(Some(kept)),
        Err(error) => error,
    };
    let name = path.display();
    let is_damaged = !is_later && path.is_file() && fs::File::open(path).is_ok();
    let mut names = (1..).map(|count| path.with_extension(format!("damaged-{count}.toml")));
    if is_damaged
        && let Some(aside) = names.find(|aside| !aside.exists())
        && fs::rename(path, &aside).is_ok()
    {
        let cause = format!(
            "{name} is damaged, and has been set aside as {}",
            aside.display()
        );
        let remedy = "to use it again, mend it and give it back its name";
        faults.extend([error, Error::new(cause, remedy)]);
        return Ok(None);
    }
    let cause = format!(
        "{name} will not be written, since it cannot be read: {}",
        error.cause()
    );
    Err(Error::new(
        cause,
        "use the Playpen that wrote it, or move it away",
    ))
}

fn make_folder_for(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}
