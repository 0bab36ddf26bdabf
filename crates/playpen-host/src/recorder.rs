//! Keeping a run as it is played, without losing one that is there already.

use std::fmt;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use playpen_content::{Error, Kept, Library, Result, RunFile, Scenario};

/// Writes a run to the file that was named or, while that holds something worth keeping, beside it.
pub struct Recorder {
    library: Arc<dyn Library>,
    /// The file that was named, and then those beside it that hold this sitting's wins.
    files: Vec<RunFile>,
    /// A file beside them with an unfinished attempt, and the only one that may be removed.
    draft: Option<RunFile>,
    diversion: Option<Diversion>,
}

/// Why the last run is not in the file that was named.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diversion {
    /// The file that was named.
    pub named: PathBuf,
    /// What it holds.
    pub kept: Kept,
    /// Where the run is; none if it is only the start of one that is stored already.
    pub beside: Option<PathBuf>,
}

impl fmt::Display for Diversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}, so ", self.named.display(), self.kept)?;
        match &self.beside {
            Some(path) => write!(f, "the new run is in {}", path.display()),
            None => f.write_str("it is left as it was"),
        }
    }
}

impl Recorder {
    /// A recorder of runs that start as `run` does. It writes nothing yet.
    ///
    /// # Errors
    /// If the file holds a run of another level.
    pub fn new(file: RunFile, run: &Scenario, library: Arc<dyn Library>) -> Result<Self> {
        if file.holds_other_level(run, &*library) {
            let name = file.path().display();
            let cause = format!("{name} {}, and will not be written over", Kept::OtherLevel);
            return Err(Error::new(cause, "choose another name, or move it away"));
        }
        Ok(Self {
            library,
            files: vec![file],
            draft: None,
            diversion: None,
        })
    }

    /// Stores the run so far. One that is `won` can from then on be replaced only by a quicker win.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save(&mut self, run: &Scenario, won: bool) -> Result<()> {
        let mut reasons = Vec::new();
        let beside = loop {
            let Some(file) = self.files.get_mut(reasons.len()) else {
                break Some(self.save_draft(run, won)?);
            };
            let kept = file.save(run, &self.library)?;
            if won {
                // Opened afresh, it weighs later runs against the win.
                *file = RunFile::open(file.path())?;
            }
            let holder = match kept {
                None => Some(file.path().to_owned()),
                Some(kept @ Kept::Unplayed { .. }) => {
                    reasons.push(kept);
                    None
                }
                Some(kept) => {
                    reasons.push(kept);
                    continue;
                }
            };
            if let Some(draft) = self.draft.take() {
                // One that stays is only untidy.
                let _ = fs::remove_file(draft.path());
            }
            break holder;
        };
        self.diversion = reasons.into_iter().next().map(|kept| Diversion {
            named: self.files[0].path().to_owned(),
            kept,
            beside,
        });
        Ok(())
    }

    /// What became of the last run, unless it is in the file that was named.
    pub fn diversion(&self) -> Option<&Diversion> {
        self.diversion.as_ref()
    }

    fn save_draft(&mut self, run: &Scenario, won: bool) -> Result<PathBuf> {
        let draft = self.draft.get_or_insert_with(|| self.files[0].beside());
        // Another window may have taken the same name at the same moment.
        while draft.save(run, &self.library)?.is_some() {
            *draft = self.files[0].beside();
        }
        let path = draft.path().to_owned();
        if won {
            self.draft = None;
            self.files.push(RunFile::open(&path)?);
        }
        Ok(path)
    }
}
