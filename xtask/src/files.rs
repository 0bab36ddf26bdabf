//! Reading and writing files, with errors that name them.

use std::io;
use std::path::{Path, PathBuf};

use miette::{Report, Result, miette};
use psx_files::Error;
use tempfile::TempDir;
use walkdir::WalkDir;

pub fn unreadable(path: &Path, error: impl std::fmt::Display) -> Report {
    let path = path.display();
    miette!(help = "check the path", "cannot read {path}: {error}")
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
    Ok(write().map_err(|error| Error::unwritable(path, &error))?)
}

/// The files at or under `path`, in the order of their paths, but for those that hold only tests.
pub fn sources_in(path: &Path) -> Result<Vec<PathBuf>> {
    let all = WalkDir::new(path).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in all.filter_entry(|entry| entry.path().file_stem() != Some("tests".as_ref())) {
        files.push(entry.map_err(|error| unreadable(path, error))?.into_path());
    }
    files.retain(|file| file.is_file());
    Ok(files)
}

/// A folder that is removed when it is dropped.
pub fn scratch() -> Result<TempDir> {
    Ok(TempDir::new().map_err(|error| Error::unwritable(&std::env::temp_dir(), &error))?)
}
