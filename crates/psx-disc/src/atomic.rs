//! Filling a [`NewFile`], with this crate's errors.

use std::io::{self, Write};
use std::path::Path;

use psx_files::NewFile;

use crate::error::{Error, Result};

/// Writes bytes to the file being made.
pub(crate) type Sink<'a> = dyn FnMut(&[u8]) -> Result<()> + 'a;

/// Runs `fill` on the file that `start` makes for `path`, which takes its place only if all goes well.
pub(crate) fn write<'p>(
    path: &'p Path,
    start: fn(&'p Path) -> io::Result<NewFile>,
    fill: impl FnOnce(&mut Sink<'_>) -> Result<()>,
) -> Result<()> {
    let failed = |error| Error::writing(path.display(), &error);
    let mut file = start(path).map_err(failed)?;
    fill(&mut |bytes| file.write_all(bytes).map_err(failed))?;
    file.finish().map_err(failed)
}
