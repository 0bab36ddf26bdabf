//! Reading and writing files, with errors that name them.

use std::io;
use std::path::Path;

use miette::{Report, Result, miette};
use tempfile::TempDir;

pub fn unreadable(path: &Path, error: impl std::fmt::Display) -> Report {
    let path = path.display();
    miette!(help = "check the path", "cannot read {path}: {error}")
}

fn unwritable(path: &Path, error: io::Error) -> Report {
    let help = "check that the folder may be written to and has room";
    miette!(help = help, "cannot write {}: {error}", path.display())
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| unreadable(path, error))
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(psx_files::decode(&read(path)?))
}

/// Writes a file whole or not at all, and makes its folder if need be.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path);
        std::fs::create_dir_all(folder)?;
        psx_files::write(&path, bytes)
    };
    write().map_err(|error| unwritable(path, error))
}

/// Whether a file or folder among a crate's sources holds only tests.
pub fn is_of_tests(path: &Path) -> bool {
    path.file_stem().is_some_and(|name| name == "tests")
}

/// A folder that is removed when it is dropped.
pub fn scratch() -> Result<TempDir> {
    TempDir::new().map_err(|error| unwritable(&std::env::temp_dir(), error))
}
