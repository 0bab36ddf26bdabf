//! Levels as the original has them when its opening cinematics are skipped.

use std::sync::Arc;

use playpen_content::{LevelEntry, Library, Request, Result};
use playpen_sim::Level;

/// A library whose objects start where they are placed.
pub struct AsPlaced(pub Arc<dyn Library>);

impl Library for AsPlaced {
    fn title(&self) -> &str {
        self.0.title()
    }

    fn levels(&self) -> &[LevelEntry] {
        self.0.levels()
    }

    fn all_levels(&self) -> &[LevelEntry] {
        self.0.all_levels()
    }

    fn build(&self, level: &LevelEntry, mut request: Request) -> Result<Level> {
        request.cinematics = false;
        self.0.build(level, request)
    }
}
