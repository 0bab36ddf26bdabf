//! Booted originals, kept on disk.
//!
//! An entry is named by a hash of all that its boot depended on, and ends with a hash of its name and
//! content. It is written under another name and then renamed, so a reader in another process sees
//! all of it or none. Whatever goes wrong here costs only a boot, so nothing is an error.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use psx_files::NewFile;
use xxhash_rust::xxh3::xxh3_128_with_seed;

const ENTRY: &str = "boot";
/// Larger than any snapshot.
const MAX_ENTRY_BYTES: usize = 64 << 20;
/// The age at which an unfinished entry must have been left by a process that was killed.
const ABANDONED: Duration = Duration::from_secs(600);

/// A folder of cached boots. They belong to one build of the oracle; another makes its own.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    limit: u64,
}

impl Cache {
    /// A cache in `folder` of at most [`limits::CACHE_BYTES`](crate::limits::CACHE_BYTES).
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            limit: crate::limits::CACHE_BYTES,
        }
    }

    /// The same cache with another limit, in bytes.
    #[must_use]
    pub fn limited_to(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    fn path(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{key:032x}.{ENTRY}"))
    }

    /// The entry's content, if it is there and undamaged.
    pub(super) fn load(&self, key: u128) -> Option<Vec<u8>> {
        let mut bytes = psx_files::read(self.path(key), MAX_ENTRY_BYTES).ok()?;
        let (content, stored) = bytes.split_last_chunk()?;
        let length = (seal(key, content) == *stored).then_some(content.len())?;
        // The time of its last use decides which entry goes first.
        let touched = File::options().write(true).open(self.path(key));
        let _ = touched.and_then(|file| file.set_modified(SystemTime::now()));
        bytes.truncate(length);
        Some(bytes)
    }

    pub(super) fn store(&self, key: u128, content: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = NewFile::in_place_of(self.path(key))?;
        file.write_all(content)?;
        file.write_all(&seal(key, content))?;
        file.finish()?;
        self.make_room()
    }

    /// Removes the entries used longest ago until the rest fit. Other files are left alone.
    fn make_room(&self) -> io::Result<()> {
        let mut entries = Vec::new();
        for path in fs::read_dir(&self.folder)?
            .flatten()
            .map(|entry| entry.path())
        {
            let Ok((used, size)) =
                fs::metadata(&path).and_then(|data| Ok((data.modified()?, data.len())))
            else {
                continue;
            };
            if path.extension().is_some_and(|extension| extension == ENTRY)
                && path.file_stem().is_some_and(|stem| stem.len() == 32)
            {
                entries.push((used, size, path));
            } else if is_unfinished(&path) && used.elapsed().is_ok_and(|age| age > ABANDONED) {
                let _ = fs::remove_file(path);
            }
        }
        entries.sort();
        let mut total = 0;
        for (_, size, path) in entries.into_iter().rev() {
            total += size;
            if total > self.limit {
                // Another process may have removed it first.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

fn seal(key: u128, content: &[u8]) -> [u8; 16] {
    xxh3_128_with_seed(content, key as u64).to_le_bytes()
}

/// Whether `path` has the name that an entry has while it is being written.
fn is_unfinished(path: &std::path::Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.starts_with('.') && stem.ends_with(&format!(".{ENTRY}"))
}
