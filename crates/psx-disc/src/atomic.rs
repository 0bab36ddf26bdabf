//! Writing a user's file whole or not at all.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// Writes bytes to the file being made.
pub(crate) type Sink<'a> = dyn FnMut(&[u8]) -> Result<()> + 'a;

/// Runs `fill` on a new file beside `path`, which takes `path`'s place only once it is complete.
/// A link at `path` is replaced, not followed.
pub(crate) fn write(path: &Path, fill: impl FnOnce(&mut Sink<'_>) -> Result<()>) -> Result<()> {
    let failed = |error| Error::writing(path.display(), &error);
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let file = tempfile::Builder::new()
        .make_in(folder.unwrap_or(Path::new(".")), |name| {
            File::create_new(name)
        })
        .map_err(failed)?;
    let mut buffered = BufWriter::with_capacity(1 << 16, file.as_file());
    fill(&mut |bytes| buffered.write_all(bytes).map_err(failed))?;
    buffered.flush().map_err(failed)?;
    drop(buffered);
    file.as_file().sync_all().map_err(failed)?;
    file.persist(path)
        .map(drop)
        .map_err(|persist| failed(persist.error))
}
