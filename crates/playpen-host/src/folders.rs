//! The files that the settings and saves are kept in.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use playpen_app::{Kept, Request, Save, Settings, VERSION};
use playpen_content::{Error, Result};
use psx_files::toml::Value;

/// A quick save is a few kilobytes.
const MAX_QUICK_BYTES: u64 = 16 << 20;

/// Where one game's files are.
#[derive(Debug)]
pub struct Folders {
    settings: PathBuf,
    save: PathBuf,
    quick_save: PathBuf,
    /// Files that hold something that could not be read, and so must not be written.
    spared: Vec<PathBuf>,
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
            spared: Vec::new(),
        }
    }

    /// Reads what is there, and says what could not be read. A damaged file is set aside under
    /// another name; one from a later version is left alone, and never written.
    pub fn load(&mut self) -> (Kept, Vec<Error>) {
        let mut troubles = Vec::new();
        let small = fs::metadata(&self.quick_save).is_ok_and(|file| file.len() <= MAX_QUICK_BYTES);
        let kept = Kept {
            settings: self.read(self.settings.clone(), Settings::read, &mut troubles),
            save: self.read(self.save.clone(), Save::read, &mut troubles),
            quick_save: small.then(|| fs::read(&self.quick_save).ok()).flatten(),
        };
        (kept, troubles)
    }

    /// Writes the file that `request` is about, if it is about one, whole or not at all.
    ///
    /// # Errors
    /// If it cannot be written. The old one is then as it was.
    pub fn keep(&self, request: &Request) -> Result<()> {
        let (path, bytes) = match request {
            Request::KeepSettings(settings) => (&self.settings, settings.to_string().into_bytes()),
            Request::KeepSave(save) => (&self.save, save.to_string().into_bytes()),
            Request::KeepQuickSave(bytes) => (&self.quick_save, bytes.clone()),
            _ => return Ok(()),
        };
        if self.spared.contains(path) {
            return Ok(());
        }
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        folder
            .and_then(|()| psx_files::write(path, &bytes))
            .map_err(|error| cannot_write(path, &error))
    }

    fn read<T: Default>(
        &mut self,
        path: PathBuf,
        read: fn(&Value) -> Result<T>,
        troubles: &mut Vec<Error>,
    ) -> T {
        if !path.exists() {
            return T::default();
        }
        let source = Value::open(&path);
        let version = source
            .as_ref()
            .ok()
            .and_then(|source| source.peek("version")?.read::<u32>().ok());
        let error = match source.and_then(|source| read(&source)) {
            Ok(kept) => return kept,
            Err(error) => error,
        };
        let damaged =
            fs::File::open(&path).is_ok() && version.is_none_or(|version| version <= VERSION);
        let mut names = (1..).map(|count| path.with_extension(format!("damaged-{count}.toml")));
        let aside = names.find(|name| !name.exists());
        let aside = aside.filter(|name| damaged && fs::rename(&path, name).is_ok());
        troubles.push(error);
        troubles.push(match aside {
            Some(aside) => Error::new(
                format!(
                    "{} is damaged, and has been set aside as {}",
                    path.display(),
                    aside.display()
                ),
                "to use it again, mend it and give it back its name",
            ),
            None => {
                let cause = format!(
                    "{} cannot be read, so it will not be written",
                    path.display()
                );
                self.spared.push(path);
                Error::new(cause, "use the Playpen that wrote it, or move it away")
            }
        });
        T::default()
    }
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::new(
        format!("cannot write {}: {error}", path.display()),
        "check that the folder exists, may be written to and has room",
    )
}
