//! Reads a folder of sources again whenever it changes.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use playpen_content::{Library, Pack, Result};

const PERIOD: Duration = Duration::from_millis(400);

pub(super) struct Watcher {
    folder: PathBuf,
    /// The last reading, unless it failed.
    pack: Option<Arc<Pack>>,
    looked: Instant,
}

impl Watcher {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            pack: Pack::open(&folder).ok().map(Arc::new),
            folder,
            looked: Instant::now(),
        }
    }

    /// The folder read afresh, if it is time to look and it has changed or could not be read before.
    pub fn poll(&mut self) -> Option<Result<Arc<dyn Library>>> {
        if self.looked.elapsed() < PERIOD {
            return None;
        }
        self.looked = Instant::now();
        if self.pack.as_ref().is_some_and(|pack| !pack.has_changed()) {
            return None;
        }
        let read = Pack::open(&self.folder).map(Arc::new);
        self.pack = read.as_ref().ok().cloned();
        Some(read.map(|pack| pack as Arc<dyn Library>))
    }
}
